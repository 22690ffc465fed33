// Checks a person's text as they type it, and shows the answer in its form's [data-preview].

import { replaceKeepingPlace } from "./live.js";

const PAUSE_MS = 200;
const latest = new WeakMap();
let timer;

export async function check(form) {
  const fields = form.querySelector("[data-check-url]");
  if (!fields?.checkVisibility()) return;
  const body = new FormData(form);
  latest.set(form, body);
  body.delete("form_key");
  const response = await fetch(fields.dataset.checkUrl, { method: "POST", body }).catch(() => null);
  const html = response?.ok && !response.redirected ? await response.text() : "";
  if (latest.get(form) !== body || !form.isConnected) return;
  const shown = form.querySelector("[data-preview]");
  const fresh = shown.cloneNode();
  fresh.innerHTML = html.trim();
  replaceKeepingPlace(shown, fresh);
}

document.addEventListener("input", ({ target }) => {
  if (!target.closest("[data-check-url]")) return;
  for (const refusal of document.querySelectorAll("#refusal, #ticket-refusal")) refusal.classList.add("answered");
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE_MS, target.form);
});

export function checkAgain() {
  for (const fields of document.querySelectorAll("[data-check-url]")) {
    if (fields.querySelector("textarea")?.value !== "") check(fields.closest("form"));
  }
}

document.addEventListener("live:connected", checkAgain);
document.addEventListener("live:swapped", ({ detail }) => detail.matches("[data-checked-against]") && checkAgain());
