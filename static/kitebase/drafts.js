// Unsent edits, kept in this browser until they are sent, discarded or a week old.

const PREFIX = `draft ${document.body.dataset.user} `;
const A_WEEK_MS = 7 * 24 * 60 * 60 * 1000;

const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));

export const draftFor = (card) => JSON.parse(localStorage.getItem(PREFIX + card));

export const forgetDraft = (card) => localStorage.removeItem(PREFIX + card);

export const forgetDrafts = () => keys().forEach((key) => localStorage.removeItem(key));

export function keepDraft(card, draft) {
  localStorage.setItem(PREFIX + card, JSON.stringify({ ...draft, card, at: Date.now() }));
}

// The newest first.
export function allDrafts() {
  return keys().map((key) => JSON.parse(localStorage.getItem(key))).sort((a, b) => b.at - a.at);
}

for (const draft of allDrafts()) {
  if (Date.now() - draft.at > A_WEEK_MS) forgetDraft(draft.card);
}
