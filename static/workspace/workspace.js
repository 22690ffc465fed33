// The workspace: moves between tickets, and posts their forms, without loading the page again.

import { restoreDraft } from "../approvals/editor.js";
import { readMs, watchCard } from "../approvals/reading.js";
import { restore, settle } from "../kitebase/forms.js";
import { shortcut } from "../kitebase/keys.js";
import { ahead, liveUrl, refresh, remember, tickAgain } from "../kitebase/live.js";
import { adoptMergedDrafts, holdsText, openComposer } from "./composer.js";
import { saveNow } from "./fields.js";
import { showViewers, stopTyping } from "./presence.js";
import { toTheNewest } from "./scroll.js";
import "./seen.js";
import "./toasts.js";
import "./translator.js";

// For this long after a card has opened, a press is taken to be a leftover from the one before.
const SETTLE_MS = 400;
const SEARCH_AFTER_MS = 200;
const OURS = /^\/(review\/(\d+\/)?|tickets\/([A-Za-z0-9]+-\d+\/)?)$/;

const byId = (id) => document.getElementById(id);
let latest = 0;
let moves = Promise.resolve();
let opening = false;
let posting = false;
let openedAt = -SETTLE_MS;
let searching, beforeTheSearch;

function cardUrl() {
  const url = new URL(liveUrl(), location.href);
  url.searchParams.delete("shown");
  return url;
}

function cardOpened() {
  openedAt = performance.now();
  restoreDraft();
  watchCard();
  // The queue's address shows whichever card is first, but a reload must show this one.
  if (location.pathname === "/review/" && byId("card")?.checkVisibility()) history.replaceState(null, "", cardUrl());
}

function ticketOpened() {
  adoptMergedDrafts();
  for (const form of document.querySelectorAll("#main form[method=post]")) restore(form);
  cardOpened();
  openComposer();
  stopTyping();
  showViewers();
  toTheNewest();
  // Keys scroll the pane that has the focus.
  if (!document.activeElement.matches("#find *")) {
    (document.querySelector("#main [autofocus]") ?? byId("title")).focus({ preventScroll: true });
  }
}

// Gives nothing if the server has nothing to show.
async function load(url, options = {}) {
  saveNow();
  const response = await fetch(url, options);
  settle();
  if (response.status === 204) return {};
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (page.getElementById("workspace")) return { page, response };
  // The session has ended, and signing in leads back here.
  if (response.redirected) location.assign(response.url);
  throw new Error(`No workspace at ${response.url}`);
}

function draw(page, { keepTicks = false } = {}) {
  const isSameList = byId("list").dataset.query === page.getElementById("list").dataset.query;
  const scrolled = isSameList ? document.querySelector(".rows").scrollTop : 0;
  const ticked = keepTicks && isSameList ? document.querySelectorAll("#queue :checked") : [];
  const search = byId("find").elements.q;
  if (document.activeElement !== search) search.value = page.getElementById("find").elements.q.value;
  document.title = page.title;
  for (const id of ["views", "list", "main", "holds"]) byId(id).replaceWith(page.getElementById(id));
  byId("messages").replaceChildren(...page.getElementById("messages").children);
  byId("show-pages").ariaExpanded = "false";
  remember();
  tickAgain(ticked);
  countTicks();
  document.querySelector(".rows").scrollTop = scrolled;
  document.querySelector("#queue [aria-current]")?.scrollIntoView({ block: "nearest" });
  ticketOpened();
}

async function open(url, remembered = "pushState") {
  const mine = ++latest;
  const focused = document.activeElement;
  opening = true;
  const loaded = await ahead(load(url)).catch(() => null);
  // They have begun to write meanwhile, and on another ticket their letters would be shortcuts.
  const isWriting = document.activeElement !== focused && document.activeElement.matches(".stage textarea");
  if (mine !== latest) return;
  opening = false;
  if (isWriting) return;
  if (!loaded) return complain("That can't be opened just now.");
  if (!loaded.page) return;
  if (remembered) history[remembered](null, "", loaded.response.url);
  draw(loaded.page, { keepTicks: true });
}

async function post(form, button) {
  if (form.id === "card") form.elements.read_ms.value = readMs();
  const url = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const body = new FormData(form, button);
  posting = true;
  opening = false;
  latest++;
  form.ariaBusy = "true";
  const loaded = await ahead(load(url, { method: "POST", body })).catch(() => null);
  posting = false;
  form.ariaBusy = null;
  if (!loaded?.page) {
    return complain("No answer came, so this may not be recorded. Your text is kept. Try again, or reload.");
  }
  if (loaded.response.redirected && loaded.response.url !== location.href) {
    history.pushState(null, "", loaded.response.url);
  }
  draw(loaded.page);
}

function complain(textContent) {
  const banner = Object.assign(document.createElement("p"), { className: "banner error", role: "alert", textContent });
  byId("messages").replaceChildren(banner);
  refresh();
}

const rowLinks = () => [...document.querySelectorAll("#queue li a")];

async function step(forwards) {
  if (posting) return;
  const here = byId("main").dataset.subject ?? "";
  // In the queue the server chooses, since it knows which cards colleagues have open.
  const { step: chooser } = byId("list").dataset;
  if (chooser) return open(`${chooser}&from=${encodeURIComponent(here)}${forwards ? "" : "&back"}`);
  const links = rowLinks();
  const card = byId("card")?.dataset.card;
  const at = links.findIndex(({ dataset }) => (dataset.card ? dataset.card === card : dataset.subject === here));
  const link = at < 0 ? links[0] : links[at + (forwards ? 1 : -1)];
  if (link) return open(link.href);
  const otherPage = byId(forwards ? "next-page" : "previous-page");
  if (!otherPage) return;
  await open(otherPage.href);
  const nearest = rowLinks().at(forwards ? 0 : -1);
  if (nearest && !otherPage.isConnected) await open(nearest.href, "replaceState");
}

// Keys that move or tick take their turn, so that each acts on the row that the last has led to.
function inTurn(act) {
  moves = moves.then(act, act);
}

function countTicks() {
  if (byId("ticked")) byId("ticked").textContent = `${document.querySelectorAll("#queue :checked").length} ticked`;
}

function search() {
  clearTimeout(searching);
  const words = byId("find").elements.q.value.trim();
  const isSearching = new URLSearchParams(location.search).has("q");
  if (!isSearching) beforeTheSearch = location.href;
  const url = words ? `/tickets/?${new URLSearchParams({ q: words })}` : (beforeTheSearch ?? "/tickets/");
  return open(url, isSearching ? "replaceState" : "pushState");
}

document.addEventListener("click", (event) => {
  const { target } = event;
  for (const menu of document.querySelectorAll("details.menu[open]")) if (!menu.contains(target)) menu.open = false;
  if (target.closest("#list")) setTimeout(countTicks);
  const link = target.closest("a[href]:not(.skip)");
  if (link?.origin !== location.origin || !OURS.test(link.pathname)) return;
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!posting) open(link.href);
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.id === "find") {
    event.preventDefault();
    await search();
    return document.querySelector("#queue li a")?.focus();
  }
  if (!form.matches("#workspace form[method=post]:not([data-in-place])")) return;
  event.preventDefault();
  // Between two tickets, there is no telling which one a key was meant for.
  const isBetween = opening || performance.now() - openedAt < SETTLE_MS;
  if (!posting && !(isBetween && form.matches("#card, #done, #spam"))) post(form, event.submitter);
});

// Nor is there when the key could send the card or the composer's text, and the focus is in neither.
document.addEventListener(
  "keydown",
  (event) => {
    if (!event.key || shortcut(event) !== "mod+Enter" || event.target.closest("form, #composer")) return;
    if (!holdsText() || !document.querySelector("#card [data-key='mod+Enter']")) return;
    event.preventDefault();
    complain("Nothing was sent: there is a card, and your own text below it. Press the button of the one you mean.");
  },
  { capture: true },
);

document.addEventListener("input", ({ target }) => {
  if (target.form?.id !== "find") return;
  clearTimeout(searching);
  searching = setTimeout(search, SEARCH_AFTER_MS);
});

document.addEventListener("keydown", (event) => {
  const key = event.key && shortcut(event);
  if (key === "j" || key === "k") inTurn(() => step(key === "j"));
  if (key === "x") inTurn(() => document.querySelector("#queue .open [type=checkbox]")?.click());
  if (key === "Escape") for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = false;
});

document.addEventListener("live:swapped", ({ detail: { id } }) => {
  if (id === "main") ticketOpened();
  if (id === "slot") cardOpened();
  if (id === "queue") countTicks();
});

document.addEventListener("draft:discarded", () => open(cardUrl(), null));
addEventListener("popstate", () => open(location.href, null));
ticketOpened();
openedAt = -SETTLE_MS;
