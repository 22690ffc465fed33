// The card: opening and closing its editor, and timing how long it was on screen.

let readMs = 0;
let shownAt = null;

function countTime() {
  if (shownAt !== null) readMs += performance.now() - shownAt;
  shownAt = document.hidden || !document.getElementById("card") ? null : performance.now();
}

function setEditing(card, editing) {
  card.classList.toggle("editing", editing);
  card.elements.editing.value = editing ? "1" : "";
}

// The queue's address shows whichever card is first, but a reload must show this one.
function cardShown() {
  countTime();
  const live = document.querySelector("[data-live-url]");
  if (!live) return;
  const url = new URL(live.dataset.liveUrl, location.href);
  url.searchParams.delete("shown");
  history.replaceState(null, "", url);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("#answers button");
  if (!button) return;
  const card = button.form;
  // The second click of a double click would land on the next card.
  if (event.detail > 1) return event.preventDefault();
  if (button.id === "edit") {
    setEditing(card, true);
    card.querySelector(".editor :is(textarea, select, input)").focus();
  } else if (button.id === "discard") {
    setEditing(card, false);
    document.getElementById("edit").focus();
  } else if (button.id === "deny" && !card.elements.reason.value.trim()) {
    event.preventDefault();
    card.elements.reason.setCustomValidity("Give a reason to deny: the agent acts on it.");
    card.elements.reason.reportValidity();
  }
});

document.addEventListener("input", ({ target }) => target.setCustomValidity?.(""));

document.addEventListener("submit", ({ target }) => {
  if (target.id !== "card") return;
  countTime();
  target.elements.read_ms.value = Math.round(readMs);
});

document.addEventListener("live:swapped", ({ target }) => {
  if (target.id !== "main") return;
  window.htmx.process(target);
  cardShown();
});

document.addEventListener("visibilitychange", countTime);
cardShown();
