// The workspace's messages. Good news goes by itself; a warning stays until it is clicked, or the next ticket opens.

const FADE_MS = 8_000;
const WITH_AN_OFFER_MS = 20_000;
const TICK_MS = 250;
const toasts = document.getElementById("messages");
let pressed;

function fade(news) {
  const leave = () => (news.matches(":hover, :focus-within") ? setTimeout(leave, FADE_MS) : news.remove());
  setTimeout(leave, news.querySelector("button") ? WITH_AN_OFFER_MS : FADE_MS);
}

const fadeAll = () => toasts.querySelectorAll(".info").forEach(fade);
new MutationObserver(fadeAll).observe(toasts, { childList: true });
fadeAll();

toasts.addEventListener("click", ({ target }) => {
  pressed = target.closest("button");
  if (!pressed) target.closest("p")?.remove();
});

document.addEventListener("posted", ({ target: form, detail: isDone }) => {
  if (isDone && pressed?.form === form) pressed.closest("p").replaceChildren(pressed.dataset.done);
});

// Each hold counts down from when this page first saw it, so that no two clocks need agree.
const ends = new WeakMap();
setInterval(() => {
  for (const hold of document.querySelectorAll("#holds [data-left]")) {
    if (!ends.has(hold)) ends.set(hold, performance.now() + hold.dataset.left * 1000);
    const left = Math.ceil((ends.get(hold) - performance.now()) / 1000);
    if (left > 0) hold.querySelector("b").textContent = left;
    else hold.remove();
  }
}, TICK_MS);
