// Where the conversation stands: at its newest message at first, and then still under its reader.

// Of the pane's height, the most that may stand above a card.
const ABOVE_A_CARD = 0.55;
let anchor, anchorTop, wasAtTheEnd;

const stage = () => document.querySelector(".stage");
const topOf = (element) => element.getBoundingClientRect().top;

// On a narrow screen it is the whole ticket that scrolls.
const pane = () => (getComputedStyle(stage()).overflowY === "auto" ? stage() : document.getElementById("main"));

// Never upwards, which would take a reader back from the end of a long message.
export function toTheNewest() {
  if (!stage()) return;
  const heading = stage().querySelector(".subject");
  const start = topOf(pane()) + (getComputedStyle(heading).position === "sticky" ? heading.offsetHeight : 0) + 12;
  const messages = stage().querySelectorAll("#conversation .message");
  const newest = messages[messages.length - 1];
  const card = stage().querySelector("#ticket-refusal, #card");
  const below = [newest && topOf(newest) - start, card && topOf(card) - start - pane().clientHeight * ABOVE_A_CARD];
  // A lone message is read with its subject.
  if (messages.length < 2) below[0] = 0;
  pane().scrollTop += Math.max(0, ...below.map((distance) => distance ?? 0));
}

document.addEventListener("live:swapping", ({ detail: region }) => {
  anchor = null;
  if (!stage()?.contains(region)) return;
  const inUse = document.activeElement.closest("#card, #composer") ?? document.getElementById("card");
  wasAtTheEnd = pane().scrollHeight - pane().scrollTop - pane().clientHeight < 40;
  const isInSight = inUse && topOf(inUse) < pane().getBoundingClientRect().bottom;
  anchor = isInSight && !region.contains(inUse) && !inUse.contains(region) ? inUse : null;
  anchorTop = anchor && topOf(anchor);
});

document.addEventListener("live:swapped", ({ detail: region }) => {
  if (anchor?.isConnected) pane().scrollTop += topOf(anchor) - anchorTop;
  else if (wasAtTheEnd && region.matches("#conversation, #slot") && getSelection().isCollapsed) toTheNewest();
});
