// Who else is reading a ticket, or typing on it.

import { refresh, tell } from "../kitebase/live.js";

const TYPING_MS = 8_000;
const names = new Intl.ListFormat("en");

let viewers = {};
let typing;

export function sayWhere() {
  const main = document.getElementById("main");
  const key = main.checkVisibility() && !document.hidden ? main.dataset.subject : "";
  tell(`viewing ${key ? key + (typing ? " typing" : "") : ""}`);
}

export function stopTyping() {
  clearTimeout(typing);
  typing = null;
  sayWhere();
}

export function showViewers() {
  for (const place of document.querySelectorAll("[data-viewers]")) {
    const key = place.dataset.viewers;
    const said = Object.entries({ typing: viewers[`${key} typing`], looking: viewers[key] })
      .filter(([, who]) => who)
      .map(([doing, who]) => `${names.format(who)} ${who.length > 1 ? "are" : "is"} ${doing}`);
    if (place.textContent !== said.join(", ")) place.textContent = said.join(", ");
  }
}

document.addEventListener("input", ({ target }) => {
  if (!target.matches(".stage :is(textarea, [name=reason])")) return;
  const wasTyping = typing;
  clearTimeout(typing);
  typing = setTimeout(stopTyping, TYPING_MS);
  if (!wasTyping) sayWhere();
});

document.addEventListener("visibilitychange", () => {
  sayWhere();
  // The server then knows that this ticket is being looked at again.
  if (!document.hidden) refresh();
});
document.addEventListener("live:connected", sayWhere);
document.addEventListener("live:swapped", showViewers);
document.addEventListener("live:viewers", ({ detail }) => {
  viewers = detail;
  showViewers();
});
