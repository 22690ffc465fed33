// Tells someone who has asked for it, and is looking elsewhere, that a card has come.

import { prefer, preference } from "./preferences.js";

const newest = () => Number(document.getElementById("my-cards").dataset.newest);
const choice = document.querySelector("[data-preference=notify]");
let known = newest();

choice.addEventListener("change", async () => {
  const refused = choice.checked && (await window.Notification?.requestPermission()) !== "granted";
  document.getElementById("notify-refused").hidden = !refused;
  if (!refused) return;
  choice.checked = false;
  prefer("notify", "");
});

document.addEventListener("live:swapped", () => {
  const card = newest();
  if (card <= known) return;
  known = card;
  if (preference("notify") !== "on" || document.hasFocus()) return;
  // It may be read over a shoulder, so it says nothing of the customer. Tabs share one tag.
  const notice = new Notification("A card is waiting in Kitebase", { tag: `card-${card}` });
  notice.onclick = () => window.open(`/review/${card}/`, "kitebase");
});
