// What every signed-in page does.

import "../approvals/sources.js";
import "./checks.js";
import "./files.js";
import { startAfresh } from "./forms.js";
import "./jump.js";
import "./keys.js";
import { liveUrl, refresh } from "./live.js";
import "./notifications.js";

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.matches("[data-check-all]")) {
    const group = button.closest("fieldset") ?? button.form;
    for (const box of group.elements) if (box.type === "checkbox") box.checked = true;
  }
  if (button?.id === "show-pages") button.ariaExpanded = String(button.ariaExpanded !== "true");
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
  field.form.querySelector(`#${answer}`)?.click();
});

document.addEventListener("focusout", ({ target }) => {
  if (target.name === "reason" && document.hasFocus()) delete target.dataset.for;
});

// In the form, or among the page's messages if the form has no place of its own.
function complain(form, textContent) {
  const banner = Object.assign(document.createElement("p"), { className: "banner error", role: "alert", textContent });
  ((form.closest("[hidden]") && document.getElementById("messages")) || form).append(banner);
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
  form.dispatchEvent(new CustomEvent("posted", { bubbles: true, detail: response?.status === 204 }));
  if (!response || response.status >= 500) return complain(form, "No answer came, so this may not have happened. Try again.");
  if (response.headers.get("Content-Type")?.startsWith("text/plain")) return complain(form, await response.text());
  if (response.status !== 204) return location.reload();
  if (form.popover) form.hidePopover();
  startAfresh(form);
  refresh();
});

// This page answers a form. A reload, or signing in again, must show the page and send nothing.
if (document.body.dataset.method === "POST") history.replaceState(null, "", liveUrl());
