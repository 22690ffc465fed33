// How long the card is really on screen.

let card, inView, since;

const total = () => Number(sessionStorage.getItem(`read ${card.dataset.card}`));

// Adds the spell that has just ended, and starts another if the card can be seen.
function count() {
  if (card && since) sessionStorage.setItem(`read ${card.dataset.card}`, total() + performance.now() - since);
  since = inView && !document.hidden ? performance.now() : null;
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
}

export function readMs() {
  count();
  return Math.round(total());
}

document.addEventListener("visibilitychange", count);
