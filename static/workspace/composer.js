// One box for a reply, a note and a request to the agent. Each is a form, and keeps its own text.

import { check } from "../kitebase/checks.js";
import { draftNamed, forgetDraft, keepDraft } from "../kitebase/drafts.js";
import { nameOf } from "../kitebase/forms.js";

const tabs = () => [...document.querySelectorAll("#composer [data-opens]")];
const formOf = (mode) => document.getElementById(`write-${mode}`);

function show(mode) {
  document.getElementById("composer").dataset.mode = mode;
  for (const tab of tabs()) {
    tab.ariaExpanded = String(tab.dataset.opens === mode);
    tab.classList.toggle("kept", Boolean(draftNamed(nameOf(formOf(tab.dataset.opens)))));
  }
  const form = formOf(mode);
  if (!form) return;
  // No recipient or file may be out of sight.
  const more = form.querySelector(".more");
  if (more?.querySelector(":checked:not(option)") || form.elements.also_cc?.value) more.open = true;
  if (form.elements.reply?.value) check(form);
}

export function holdsText() {
  const form = formOf(document.getElementById("composer")?.dataset.mode);
  const box = form?.querySelector("textarea");
  return Boolean(box?.value.trim() && (box.value !== box.defaultValue || draftNamed(nameOf(form))));
}

// What was typed on a ticket follows it into the one that it was merged into.
export function adoptMergedDrafts() {
  const { subject } = document.getElementById("main").dataset;
  for (const form of document.querySelectorAll("#composer form")) {
    for (const key of form.closest("#composer").dataset.merged.split(" ").filter(Boolean)) {
      const formerName = nameOf(form).replace(subject, key);
      if (draftNamed(nameOf(form)) || !draftNamed(formerName)) continue;
      keepDraft(nameOf(form), draftNamed(formerName));
      forgetDraft(formerName);
    }
  }
}

// It opens at the text that was refused, or else at the one that was last typed in.
export function openComposer() {
  const composer = document.getElementById("composer");
  if (!composer) return;
  const keptAt = (tab) => draftNamed(nameOf(formOf(tab.dataset.opens)))?.at ?? 0;
  const [last] = tabs().filter(keptAt).sort((a, b) => keptAt(b) - keptAt(a));
  show((!document.getElementById("ticket-refusal") && last?.dataset.opens) || composer.dataset.mode);
}

document.addEventListener("click", ({ target }) => {
  const mode = target.closest("#composer [data-opens]")?.dataset.opens;
  if (!mode) return;
  show(mode);
  formOf(mode).querySelector("textarea").focus({ preventScroll: true });
  formOf(mode).scrollIntoView({ block: "nearest" });
});
