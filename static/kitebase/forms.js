// Every form that posts acts once, and keeps what is typed in it until it has acted.
//
// A form is sent with a key, which is kept with its text. The server acts once for a key, and says
// in a cookie that it has (kitebase/web/once.py). No form has to ask for any of this.

import { allDrafts, cameBack, draftNamed, forgetDraft, forgetUser, isTheirs, keepDraft, user } from "./drafts.js";

const TEXT = ["textarea", "text", "email", "url", "tel", "number", "search", "date", "time"];
const TICKS = ["checkbox", "radio"];
// If no page has come by then, the person has stopped it loading.
const BUSY_MS = 10_000;

const keys = new WeakMap();

const posts = (form) => form?.getAttribute("method")?.toLowerCase() === "post";
const formsIn = (root) => [...root.querySelectorAll("form")].filter(posts);
const cookie = (name) => document.cookie.match(new RegExp(`(?:^|; )${name}=([^;]*)`))?.[1];
const newKey = () => [...crypto.getRandomValues(new Uint8Array(32))].map((n) => (n % 16).toString(16)).join("");

function pathOf(form) {
  return new URL(form.getAttribute("action") ?? "", location.href).pathname;
}

// A box may stand in a live region, and its form outside it.
function formsWithTextIn(region) {
  const boxes = [...region.querySelectorAll("[form]")].filter((field) => TEXT.includes(field.type));
  return new Set([...formsIn(region), ...boxes.map((box) => box.form).filter(posts)]);
}

// A form that has a data-draft is kept under that name, and says for itself what it has kept.
export const nameOf = (form) => form.dataset.draft ?? `${pathOf(form)}#${form.getAttribute("id") ?? ""}`;

// A form's text, and the choices that go with it. A password or a file is never among them.
function fieldsOf(form) {
  const usable = [...form.elements].filter((field) => field.name && !field.readOnly && !field.disabled);
  const kept = usable.filter((field) => [...TEXT, ...TICKS, "select-one"].includes(field.type));
  return kept.some((field) => TEXT.includes(field.type)) ? kept : [];
}

// The hidden fields that tell the server which version a text was begun from.
function versionsOf(form) {
  return [...form.querySelectorAll("[type=hidden][name^=initial-]")];
}

function idOf(field) {
  if (TICKS.includes(field.type)) return `${field.name}=${field.value}`;
  const namesakes = field.form.elements.namedItem(field.name);
  return namesakes === field ? field.name : `${field.name}[${[...namesakes].indexOf(field)}]`;
}

const stateOf = (field) => (TICKS.includes(field.type) ? field.checked : field.value);

function servedStateOf(field) {
  if (TICKS.includes(field.type)) return field.defaultChecked;
  if (!field.options) return field.defaultValue;
  return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value ?? "";
}

// Gives the fields that it has changed.
export function fill(form, values) {
  const changed = fieldsOf(form).filter((field) => {
    const state = values[idOf(field)];
    const isOffered = !field.options || [...field.options].some((option) => option.value === state);
    return state !== undefined && state !== stateOf(field) && isOffered;
  });
  for (const field of changed) field[TICKS.includes(field.type) ? "checked" : "value"] = values[idOf(field)];
  return changed;
}

const isTouched = (field) => stateOf(field) !== servedStateOf(field);

// Tabs share a form's draft, so it takes all that this one shows. A key stands for one text alone.
export function keep(form) {
  const draft = { values: {}, was: {}, ...draftNamed(nameOf(form)), versions: versionValues(form) };
  for (const field of fieldsOf(form).filter((each) => isTouched(each) || idOf(each) in draft.values)) {
    const id = idOf(field);
    // A refused form comes back with its text as the served one, so the first served is remembered.
    draft.was[id] ??= servedStateOf(field);
    if (draft.values[id] !== stateOf(field)) draft.key = newKey();
    draft.values[id] = stateOf(field);
  }
  const isUntouched = Object.entries(draft.values).every(([each, state]) => state === draft.was[each]);
  if (isUntouched) forgetDraft(nameOf(form));
  else keepDraft(nameOf(form), draft);
}

// Another tab may have kept other text for this form since.
function keepAgain(form) {
  if (!form.ariaBusy && fieldsOf(form).some(isTouched)) keep(form);
}

function versionValues(form) {
  return Object.fromEntries(versionsOf(form).map((field) => [field.name, field.value]));
}

function setVersions(form, versions = {}) {
  for (const field of versionsOf(form)) field.value = versions[field.name] ?? field.value;
}

const agrees = (form, values, state) => fieldsOf(form).every((f) => [undefined, state(f)].includes(values[idOf(f)]));

export function restore(form) {
  const draft = draftNamed(nameOf(form));
  if (!draft) return;
  const versions = versionValues(form);
  // The server has just been sent this text, and has said what became of its version.
  if (agrees(form, draft.values, servedStateOf)) return keepDraft(nameOf(form), { ...draft, versions });
  setVersions(form, draft.versions);
  const [first] = fill(form, draft.values);
  if (first && !form.dataset.draft) offerToDiscard(first, versions);
}

function offerToDiscard(field, servedVersions) {
  const { form } = field;
  const notice = Object.assign(document.createElement("p"), { className: "restored" });
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Discard it" });
  button.addEventListener("click", () => {
    forgetDraft(nameOf(form));
    setVersions(form, servedVersions);
    empty(form);
    field.focus();
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
  notice.append("What you typed here earlier has been put back. ", button);
  form.querySelector(".restored")?.remove();
  (field.closest("label") ?? field).after(notice);
}

function empty(form) {
  fill(form, Object.fromEntries(fieldsOf(form).map((field) => [idOf(field), servedStateOf(field)])));
  form.querySelector(".restored")?.remove();
}

// Takes in what the server has said was sent.
export function settle() {
  if (!isTheirs()) return;
  for (const [, key, sent] of document.cookie.matchAll(/(?:^|; )sent-(\w+)=(\w+)/g)) {
    for (const { name, ...draft } of allDrafts().filter((each) => each.key === key)) {
      // Other tabs hear of a draft as it last was.
      keepDraft(name, { ...draft, key: newKey(), wasSent: sent === "yes" });
      if (sent === "yes") forgetDraft(name);
    }
    document.cookie = `sent-${key}=; path=/; max-age=0`;
  }
}

// For a form that was posted with fetch, has acted, and stays in the page to be used again.
export function startAfresh(form) {
  settle();
  keys.delete(form);
  empty(form);
}

// A browser puts text back by itself, even text that has been sent since, or is someone else's.
function showOnlyWhatIsKept() {
  settle();
  for (const form of formsIn(document)) {
    form.ariaBusy = null;
    if (draftNamed(nameOf(form))) restore(form);
    else if (user) empty(form);
  }
}

// Another tab has sent this text, or someone has signed in or out there.
function followOtherTab({ key, oldValue, newValue }) {
  if (key === "user") return showOnlyWhatIsKept();
  const form = newValue === null && formsIn(document).find((each) => key?.endsWith(` ${nameOf(each)}`));
  const draft = form && JSON.parse(oldValue);
  if (draft?.wasSent && agrees(form, draft.values, stateOf)) empty(form);
}

function keyFor(form, button) {
  const draft = draftNamed(nameOf(form));
  // A button with an address of its own does something else than send the text.
  if (draft?.key && agrees(form, draft.values, stateOf) && !button?.hasAttribute("formaction")) return draft.key;
  if (!keys.has(form)) keys.set(form, newKey());
  return keys.get(form);
}

function sign(form, button) {
  keepAgain(form);
  const field = form.querySelector("[name=form_key]") ?? form.appendChild(document.createElement("input"));
  Object.assign(field, { type: "hidden", name: "form_key", value: keyFor(form, button) });
}

// Another tab, as by signing in again, may have replaced the token that this page was drawn with.
function renewToken(form) {
  const token = form.elements.csrfmiddlewaretoken;
  if (token) token.value = cookie("csrftoken") ?? token.value;
}

// The second click of a double click may land on the page that the first has brought.
addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button, input");
    if (event.detail > 1 && button?.type === "submit" && posts(button.form)) event.preventDefault();
  },
  { capture: true },
);

// Before any script that posts the form itself.
addEventListener(
  "submit",
  (event) => {
    const { target: form, submitter } = event;
    if (!posts(form)) return;
    const question = submitter?.dataset.confirm;
    if (form.ariaBusy || (question && !confirm(question))) {
      event.preventDefault();
      return event.stopPropagation();
    }
    if (isTheirs()) sign(form, submitter);
    if (isTheirs() || !user) renewToken(form);
    if (pathOf(form).endsWith("/logout/")) forgetUser();
  },
  { capture: true },
);

addEventListener("submit", ({ target: form, defaultPrevented }) => {
  if (defaultPrevented || !posts(form)) return;
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), BUSY_MS);
});

addEventListener(
  "input",
  ({ target }) => posts(target.form) && fieldsOf(target.form).includes(target) && keep(target.form),
  { capture: true },
);
addEventListener("focus", () => formsIn(document).forEach(keepAgain));
addEventListener("pageshow", ({ persisted }) => (persisted || cameBack) && showOnlyWhatIsKept());
addEventListener("storage", followOtherTab);
document.addEventListener("live:swapped", ({ detail }) => formsWithTextIn(detail).forEach(restore));
settle();
formsIn(document).forEach(restore);
