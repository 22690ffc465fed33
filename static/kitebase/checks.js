// Checks a person's text as they type it, and shows the answer in #preview.

import { replaceKeepingPlace } from "./live.js";

const PAUSE_MS = 200;
let timer;
let latest = 0;

export async function check() {
  const fields = document.querySelector("[data-check-url]");
  if (!fields?.checkVisibility()) return;
  const mine = ++latest;
  const body = new FormData(fields.closest("form"));
  body.delete("form_key");
  const response = await fetch(fields.dataset.checkUrl, { method: "POST", body }).catch(() => null);
  const html = response?.ok && !response.redirected ? await response.text() : "";
  if (mine !== latest || !fields.isConnected) return;
  const shown = document.getElementById("preview");
  const fresh = shown.cloneNode();
  fresh.innerHTML = html.trim();
  replaceKeepingPlace(shown, fresh);
}

document.addEventListener("input", ({ target }) => {
  if (!target.closest("[data-check-url]")) return;
  document.getElementById("refusal")?.classList.add("answered");
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE_MS);
});

function checkAgain() {
  if (document.querySelector("[data-check-url] :is(textarea, select, input)")?.value) check();
}

document.addEventListener("live:connected", checkAgain);
document.addEventListener("live:swapped", ({ detail }) => detail.matches("[data-checked-against]") && checkAgain());
