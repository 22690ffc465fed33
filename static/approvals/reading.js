// How long the card is really on screen, and who else has it open.

import { tell } from "../kitebase/live.js";

let card, inView, since;
let viewers = {};

const total = () => Number(sessionStorage.getItem(`read ${card.dataset.card}`));

// Adds the spell that has just ended, and starts another if the card can be seen.
function count() {
  if (card && since) sessionStorage.setItem(`read ${card.dataset.card}`, total() + performance.now() - since);
  since = inView && !document.hidden ? performance.now() : null;
}

function sayWhere() {
  tell(`viewing ${card?.checkVisibility() && !document.hidden ? card.dataset.card : ""}`);
}

function showViewers() {
  for (const place of document.querySelectorAll("[data-viewers]")) {
    const names = viewers[place.dataset.viewers] ?? [];
    const words = names.length ? `${new Intl.ListFormat("en").format(names)} ${names.length > 1 ? "are" : "is"} looking` : "";
    if (place.textContent !== words) place.textContent = words;
  }
}

const sight = new IntersectionObserver((changes) => {
  inView = changes.at(-1).isIntersecting;
  count();
});

export function watchCard() {
  inView = false;
  count();
  sight.disconnect();
  card = document.getElementById("card");
  if (card) sight.observe(card);
  sayWhere();
  showViewers();
}

export function readMs() {
  count();
  return Math.round(total());
}

document.addEventListener("visibilitychange", () => {
  count();
  sayWhere();
});
document.addEventListener("live:connected", sayWhere);
document.addEventListener("live:swapped", showViewers);
document.addEventListener("live:viewers", ({ detail }) => {
  viewers = detail;
  showViewers();
});
