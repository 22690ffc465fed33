// Tells someone who has asked for it, and is looking elsewhere, of a card, an urgent ticket or a mention.

import { prefer, preference } from "./preferences.js";

const MOST_AT_ONCE = 3;

const alerts = () => [...document.querySelectorAll("[data-alert]")].map((each) => each.dataset);
const newest = () => Number(document.getElementById("my-cards").dataset.newest);
const choice = document.querySelector("[data-preference=notify]");
const told = new Set(alerts().map(({ alert }) => alert));
let known = newest();

choice.addEventListener("change", async () => {
  const refused = choice.checked && (await window.Notification?.requestPermission()) !== "granted";
  document.getElementById("notify-refused").hidden = !refused;
  if (!refused) return;
  choice.checked = false;
  prefer("notify", "");
});

// It may be read over a shoulder, so it says nothing of the customer. Tabs share one tag.
function notify(words, tag, path) {
  if (preference("notify") !== "on" || document.hasFocus()) return;
  new Notification(words, { tag }).onclick = () => window.open(path, "kitebase");
}

document.addEventListener("live:swapped", () => {
  const card = newest();
  if (card > known) notify("A card is waiting in Kitebase", `card-${card}`, `/review/${card}/`);
  known = Math.max(known, card);

  const fresh = alerts().filter(({ alert }) => !told.has(alert));
  for (const { alert } of fresh) told.add(alert);
  for (const { words, alert, path } of fresh.slice(0, MOST_AT_ONCE)) notify(words, alert, path);
});
