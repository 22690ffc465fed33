// What every signed-in page does.

import "./checks.js";
import "./files.js";
import { startAfresh } from "./forms.js";
import "./keys.js";
import { liveUrl, refresh } from "./live.js";
import "./notifications.js";

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.matches("[data-check-all]")) {
    for (const box of button.form.elements) if (box.type === "checkbox") box.checked = true;
  }
  const reason = button?.matches("[data-needs-reason]") && button.form.elements.reason;
  if (reason && !reason.value.trim()) {
    event.preventDefault();
    reason.dataset.for = button.id;
    reason.placeholder = "Type it here, then press Enter";
    reason.focus();
  }
});

// Enter finishes the answer that asked for a reason. It never gives another.
document.addEventListener("keydown", (event) => {
  const field = event.target;
  const answer = field.name === "reason" && (field.dataset.for ?? field.dataset.usual);
  if (event.key !== "Enter" || !answer) return;
  if (event.repeat || event.isComposing) return;
  event.preventDefault();
  document.getElementById(answer)?.click();
});

document.addEventListener("focusout", ({ target }) => {
  if (target.name === "reason" && document.hasFocus()) delete target.dataset.for;
});

function noAnswer() {
  const textContent = "No answer came, so this may not have happened. Try again.";
  return Object.assign(document.createElement("p"), { className: "banner error", role: "alert", textContent });
}

// These forms must not cost anyone what they are typing elsewhere on the page.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  const options = { method: "POST", body, headers: { "X-Live": "1" }, redirect: "manual" };
  form.ariaBusy = "true";
  const response = await fetch(form.getAttribute("action"), options).catch(() => null);
  form.ariaBusy = null;
  form.querySelector("[role=alert]")?.remove();
  if (!response || response.status >= 500) return form.append(noAnswer());
  if (response.status !== 204) return location.reload();
  if (form.popover) form.hidePopover();
  startAfresh(form);
  refresh();
});

// This page answers a form. A reload, or signing in again, must show the page and send nothing.
if (document.body.dataset.method === "POST") history.replaceState(null, "", liveUrl());
