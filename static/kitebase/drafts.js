// Unsent text, kept in this browser for one user until it is sent, discarded or a week old.

const A_WEEK_MS = 7 * 24 * 60 * 60 * 1000;

export const user = document.querySelector("meta[name=user]").content;
export const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";

const PREFIX = `draft ${user} `;
const keys = (prefix) => Object.keys(localStorage).filter((key) => key.startsWith(prefix));
const read = (key) => JSON.parse(localStorage.getItem(key));

// Back, or a tab left open, can show a page that was drawn for whoever was signed in before.
export const isTheirs = () => Boolean(user) && localStorage.getItem("user") === user;

export const draftNamed = (name) => (isTheirs() ? read(PREFIX + name) : null);

// The newest first.
export function allDrafts() {
  const named = (key) => ({ ...read(key), name: key.slice(PREFIX.length) });
  return isTheirs() ? keys(PREFIX).map(named).sort((a, b) => b.at - a.at) : [];
}

export function keepDraft(name, draft) {
  if (isTheirs()) localStorage.setItem(PREFIX + name, JSON.stringify({ ...draft, at: Date.now() }));
}

export const forgetDraft = (name) => localStorage.removeItem(PREFIX + name);

export const forgetUser = () => [...keys(PREFIX), "user"].forEach((key) => localStorage.removeItem(key));

if (user && !cameBack) localStorage.setItem("user", user);
for (const key of keys("draft ")) {
  if (Date.now() - read(key).at > A_WEEK_MS) localStorage.removeItem(key);
}
