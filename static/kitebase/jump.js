// The dialog that leads anywhere. Pages come from this page's own navigation, so they are the ones
// that this person may open. Tickets and articles are fetched as they type.

import { shortcut } from "./keys.js";

const PAUSE_MS = 120;

const dialog = document.getElementById("jump");
const field = dialog.querySelector("input");
const list = document.getElementById("jump-options");
const status = dialog.querySelector("[role=status]");
let request, arrival;

const options = () => [...list.querySelectorAll("[role=option]")];
const chosen = () => list.querySelector("[aria-selected=true]");
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function pagesFor(query) {
  const links = [...document.querySelectorAll("#pages a"), ...dialog.querySelector("template").content.children];
  const typed = query.toLowerCase().split(/\s+/);
  return links.flatMap((link) => {
    // Its name comes before its counter.
    const name = link.firstChild.textContent.trim();
    const words = [...name.toLowerCase().split(" "), name.toLowerCase().replaceAll("-", "")];
    const fits = typed.every((start) => words.some((word) => word.startsWith(start)));
    return fits ? make("a", { role: "option", tabIndex: -1, href: link.getAttribute("href"), textContent: name }) : [];
  });
}

function choose(option) {
  for (const [place, each] of options().entries()) {
    Object.assign(each, { id: `jump-${place}`, ariaSelected: String(each === option) });
  }
  field.ariaExpanded = String(Boolean(option));
  list.hidden = !option;
  if (!option) return field.removeAttribute("aria-activedescendant");
  field.setAttribute("aria-activedescendant", option.id);
  option.scrollIntoView({ block: "nearest" });
}

async function fetchMatches(query, signal) {
  await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  const url = `${dialog.dataset.url}?${new URLSearchParams({ q: query })}`;
  const response = await fetch(url, { signal, redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  return new DOMParser().parseFromString(await response.text(), "text/html").body.children;
}

async function offer() {
  request?.abort();
  const { signal } = (request = new AbortController());
  const query = field.value.trim();
  const pages = pagesFor(query);
  list.replaceChildren(...pages);
  choose(pages[0]);
  status.textContent = "";
  if (!query) return;
  const found = await fetchMatches(query, signal).catch(() => null);
  if (signal.aborted) return;
  // Below the pages, so that nothing moves from under a choice.
  list.append(...(found ?? []));
  choose(chosen() ?? options()[0]);
  if (!found) status.textContent = "Tickets can't be searched just now. Reload the page.";
  else if (!chosen()) status.textContent = "Nothing matches.";
}

function open() {
  field.value = "";
  dialog.showModal();
  offer();
}

// Someone who types a key and Enter in one go is ahead of the answer.
async function go() {
  const typed = request;
  if (!chosen()) await arrival;
  if (!typed.signal.aborted) chosen()?.click();
}

document.getElementById("open-jump").addEventListener("click", open);

document.addEventListener("keydown", (event) => {
  // On a Mac, Ctrl K deletes the rest of a line.
  const edits = event.ctrlKey && document.documentElement.matches(".mac");
  if (!event.key || edits || shortcut(event) !== "mod+k") return;
  event.preventDefault();
  open();
});

dialog.addEventListener("keydown", (event) => {
  // No key pressed here may decide the card behind.
  event.stopPropagation();
  if (event.isComposing || event.target.matches("button")) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const all = options();
  if (step) choose(all.at((all.indexOf(chosen()) + step) % all.length));
  else if (event.key === "Enter") go();
  else if (shortcut(event) === "mod+k") dialog.close();
  else return;
  event.preventDefault();
});

dialog.addEventListener("click", ({ target }) => {
  if (target === dialog || target.closest("a, button")) dialog.close();
});
dialog.addEventListener("close", () => dialog.open || request.abort());
field.addEventListener("input", () => (arrival = offer()));
