// The review page: moves between cards and posts answers without loading the page again.

import { settle } from "../kitebase/forms.js";
import { shortcut } from "../kitebase/keys.js";
import { refresh, remember } from "../kitebase/live.js";
import { restoreDraft } from "./editor.js";
import { readMs, watchCard } from "./reading.js";

// For this long after a card has opened, a press is taken to be a leftover from the one before.
const SETTLE_MS = 400;
const CARD_OR_QUEUE = /^\/review\/(\d+\/)?$/;

let latest = 0;
let answering = false;
let openedAt = -SETTLE_MS;

function cardUrl() {
  const url = new URL(document.getElementById("main").dataset.liveUrl, location.href);
  url.searchParams.delete("shown");
  return url;
}

function cardOpened() {
  openedAt = performance.now();
  restoreDraft();
  watchCard();
  // The queue's address shows whichever card is first, but a reload must show this one.
  if (document.getElementById("card")?.checkVisibility()) history.replaceState(null, "", cardUrl());
}

async function load(url, options = {}) {
  const response = await fetch(url, options);
  settle();
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (page.getElementById("review")) return { page, response };
  // The session has ended, and signing in leads back here.
  if (response.redirected) location.assign(response.url);
  throw new Error(`No review page at ${response.url}`);
}

function draw(page) {
  const scrolled = document.querySelector(".queue-list").scrollTop;
  document.getElementById("review").replaceWith(page.getElementById("review"));
  document.title = page.title;
  remember();
  document.querySelector(".queue-list").scrollTop = scrolled;
  document.querySelector("#queue [aria-current]")?.scrollIntoView({ block: "nearest" });
  scrollTo(0, 0);
  cardOpened();
  document.getElementById("title").focus({ preventScroll: true });
  refresh();
}

async function open(url, { push = true } = {}) {
  const mine = ++latest;
  const loaded = await load(url).catch(() => null);
  if (mine !== latest) return;
  if (!loaded) return complain("That can't be opened just now.");
  if (push) history.pushState(null, "", url);
  draw(loaded.page);
}

async function answer(form, button) {
  if (form.id === "card") form.elements.read_ms.value = readMs();
  const url = button.getAttribute("formaction") ?? form.getAttribute("action");
  const body = new FormData(form, button);
  answering = true;
  latest++;
  form.ariaBusy = "true";
  const loaded = await load(url, { method: "POST", body }).catch(() => null);
  answering = false;
  form.ariaBusy = null;
  if (!loaded) {
    return complain("No answer came, so this may not be recorded. Your text is kept. Try again, or reload.");
  }
  if (loaded.response.redirected) history.pushState(null, "", loaded.response.url);
  draw(loaded.page);
}

function complain(words) {
  const banner = Object.assign(document.createElement("p"), { className: "banner error", textContent: words });
  document.getElementById("trouble")?.replaceChildren(banner);
  refresh();
}

function step(forwards) {
  const links = [...document.querySelectorAll("#queue [data-card]")];
  const here = Number(document.getElementById("card")?.dataset.card);
  let at = links.findIndex((link) => Number(link.dataset.card) === here);
  if (at < 0) {
    // Someone else has decided this card, so it has left the list.
    const following = links.findIndex((link) => Number(link.dataset.card) > here);
    at = (following < 0 ? links.length : following) - (forwards ? 1 : 0);
  }
  (links[at + (forwards ? 1 : -1)] ?? document.getElementById(forwards ? "next-page" : "previous-page"))?.click();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("#review a[href]");
  if (!link || !CARD_OR_QUEUE.test(link.pathname)) return;
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!answering) open(link.href);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("#main form")) return;
  event.preventDefault();
  if (!answering && performance.now() - openedAt > SETTLE_MS) answer(form, event.submitter);
});

document.addEventListener("keydown", (event) => {
  const key = event.key && shortcut(event);
  if (key === "j" || key === "k") step(key === "j");
});

document.addEventListener("live:swapped", ({ detail }) => detail.id === "main" && cardOpened());
document.addEventListener("draft:discarded", () => open(cardUrl(), { push: false }));
addEventListener("popstate", () => open(location.href, { push: false }));
cardOpened();
openedAt = -SETTLE_MS;
// Keys scroll the pane that has the focus.
document.getElementById("title").focus({ preventScroll: true });
