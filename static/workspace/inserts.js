// "/" in a reply offers saved answers, and articles' passages and links, and inserts one as text.
//
// It counts only before a word, so "and/or", a date and an address offer nothing. Enter takes the
// first offer only if the slash begins its line. Within a sentence it takes an arrow key first.

const BOXES = "#write-reply [name=reply], #write-note [name=note], #fields.letter textarea";
// Up to six words.
const ASKING = /(?<=^|\s)\/((?:[\p{L}\p{M}\p{N}'’_-]+(?: |$)){0,6})$/u;
const LONGEST = 100;
const PAUSE_MS = 120;
const PATIENCE_MS = 5_000;
const GAP = 4;
const TALLEST = 320;

const make = (properties) => Object.assign(document.createElement("div"), properties);
const list = make({ id: "inserts", role: "listbox", ariaLabel: "Saved answers and articles", hidden: true });
const status = make({ className: "skip", role: "status" });

// What is being asked for now, the last thing that was waved away, and the insertions that wait.
let asked, dismissed;
const awaited = new Set();

const options = () => [...list.children];
const chosen = () => list.querySelector("[aria-selected=true]");

function askedIn(box) {
  const { value, selectionStart, selectionEnd: end } = box;
  const slash = value.lastIndexOf("/", end - 1);
  if (selectionStart !== end || slash < 0 || end - slash > LONGEST || /\S/.test(value[end] ?? "")) return null;
  const [typed, query] = ASKING.exec(value.slice(Math.max(slash - 1, 0), end)) ?? [];
  const beginsLine = !value.slice(0, slash).split("\n").at(-1).trim();
  return typed && { box, typed, query, start: slash, end, isMeant: beginsLine && Boolean(query) };
}

async function fetchOffers(query, signal) {
  await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  const url = `${document.getElementById("composer").dataset.insertsUrl}?${new URLSearchParams({ q: query })}`;
  const response = await fetch(url, {
    signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]),
    redirect: "error",
  });
  if (!response.ok) throw new Error(response.statusText);
  return [...new DOMParser().parseFromString(await response.text(), "text/html").body.children];
}

// Beside the box, on the side that has more room, or over the top of one that fills the screen.
function place() {
  if (list.hidden) return;
  const { y, bottom, left, width } = asked.box.getBoundingClientRect();
  const top = Math.max(y, TALLEST / 2);
  const below = innerHeight - bottom;
  const isBelow = below >= Math.min(top, TALLEST);
  Object.assign(list.style, {
    left: `${left}px`,
    width: `${width}px`,
    top: isBelow ? `${bottom + GAP}px` : "",
    bottom: isBelow ? "" : `${innerHeight - top + GAP}px`,
    maxHeight: `${Math.min(TALLEST, (isBelow ? below : top) - 2 * GAP)}px`,
  });
}

function choose(option) {
  for (const [at, each] of options().entries()) {
    Object.assign(each, { id: `insert-${at}`, ariaSelected: String(each === option) });
  }
  if (!option) return asked.box.removeAttribute("aria-activedescendant");
  asked.box.setAttribute("aria-activedescendant", option.id);
  option.scrollIntoView({ block: "nearest" });
}

function show(offers) {
  asked.isAnswered = true;
  list.replaceChildren(...(offers ?? []));
  list.hidden = !offers?.length;
  place();
  choose(asked.isMeant && offers?.[0]);
  if (!offers) status.textContent = "Articles can't be searched just now.";
  else status.textContent = offers.length ? `${offers.length} to insert. Choose with the arrow keys and Enter.` : "";
}

function close() {
  if (!asked) return;
  show([]);
  for (const name of ["aria-autocomplete", "aria-controls"]) asked.box.removeAttribute(name);
  if (!awaited.has(asked)) asked.request.abort();
  asked = null;
}

function dismiss() {
  dismissed = asked;
  close();
}

function offer(box) {
  const now = askedIn(box);
  const isDismissed = now?.query && dismissed?.box === box && dismissed.start === now.start;
  if (!isDismissed) dismissed = null;
  if (!now || isDismissed) return close();
  asked?.request.abort();
  asked = Object.assign(now, { request: new AbortController() });
  if (list.parentNode !== box.form) box.form.append(list, status);
  box.ariaAutoComplete = "list";
  box.setAttribute("aria-controls", list.id);
  // What is still shown was found for other words.
  choose(null);
  now.offers = fetchOffers(now.query.trim(), now.request.signal).catch(() => null);
  now.offers.then((offers) => asked === now && show(offers));
}

// As if it were typed, so that it is kept, checked and undone like any other text.
function replace({ box, typed, start, end }, text) {
  if (document.activeElement !== box || box.value.slice(start, end) !== typed) return;
  const typedSince = Math.max(box.selectionEnd - end, 0);
  box.setSelectionRange(start, end);
  document.execCommand("insertText", false, text);
  box.selectionStart = box.selectionEnd += typedSince;
  for (const later of [...awaited].filter((each) => each.start > start)) {
    later.start += text.length - typed.length;
    later.end += text.length - typed.length;
  }
  close();
}

// Someone who types a word and Enter in one go is ahead of the answer. With none, it is a new line.
async function takeTheFirst() {
  const wanted = asked;
  awaited.add(wanted);
  dismiss();
  const offers = await wanted.offers;
  awaited.delete(wanted);
  replace(wanted, offers?.[0]?.dataset.text ?? `${wanted.typed}\n`);
}

// Gives whether the key was used up.
function press({ key, shiftKey, ctrlKey, metaKey }) {
  const sends = key === "Enter" && (ctrlKey || metaKey);
  // No reply may leave with "/refund" where its answer was about to stand.
  if (awaited.size && sends) return true;
  if (!asked || shiftKey) return false;
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  const all = options();
  if (key === "Enter" && chosen()) replace(asked, chosen().dataset.text);
  else if (key === "Enter" && asked.isMeant && !asked.isAnswered) takeTheFirst();
  else if (list.hidden) return false;
  else if (step) choose(all.at(chosen() ? (all.indexOf(chosen()) + step) % all.length : Math.min(step, 0)));
  else if (key === "Escape") dismiss();
  else return false;
  return true;
}

// Before the workspace's keys, to which Escape and Ctrl Enter mean something else.
addEventListener(
  "keydown",
  (event) => {
    if (event.isComposing || !event.target.matches?.(BOXES) || !press(event)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

document.addEventListener("input", ({ target, inputType }) => {
  if (!target.matches(BOXES) || !document.getElementById("composer")) return;
  // A slash that was pasted, or that undoing brought back, asks for nothing.
  const isTyped = ["insertText", "insertCompositionText"].includes(inputType);
  if (isTyped || (asked && inputType?.startsWith("delete"))) offer(target);
  else close();
});
document.addEventListener("selectionchange", () => asked && asked.box.selectionEnd !== asked.end && close());
document.addEventListener("focusout", close);
addEventListener("scroll", place, { capture: true });
addEventListener("resize", place);

// The box keeps the focus.
list.addEventListener("mousedown", (event) => event.preventDefault());
list.addEventListener("click", ({ target }) => {
  const option = target.closest("[role=option]");
  if (option) replace(asked, option.dataset.text);
});
