// Shows the passage of the sentence that is pointed at, or else of the one that has the focus.

let pointedAt;

function show() {
  const sentence = pointedAt?.isConnected ? pointedAt : document.activeElement.closest(".cited");
  const source = document.getElementById(sentence?.getAttribute("aria-describedby"));
  if (source?.classList.contains("shown")) return;
  for (const each of document.querySelectorAll(".sources > .shown")) each.classList.remove("shown");
  source?.classList.add("shown");
  // Only a pane of its own is scrolled, so that the draft never moves under its reader.
  const pane = source?.closest("aside");
  if (pane && getComputedStyle(pane).overflowY === "auto") source.scrollIntoView({ block: "nearest" });
}

document.addEventListener("pointerover", ({ target }) => {
  pointedAt = target.closest(".cited");
  show();
});

document.addEventListener("focusin", () => {
  pointedAt = null;
  show();
});

document.addEventListener("live:swapped", show);

document.addEventListener("click", ({ target }) => {
  if (!target.closest("#next-source")) return;
  const sentences = [...document.querySelectorAll("#card .cited")].filter((each) => each.checkVisibility());
  sentences[(sentences.indexOf(document.activeElement) + 1) % sentences.length]?.focus();
});

// A click on the button leaves the focus on the sentence, from which the next is counted.
document.addEventListener("mousedown", (event) => event.target.closest("#next-source") && event.preventDefault());
