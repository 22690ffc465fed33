// A card's editor, and the draft that is kept of what is typed there.

import { check } from "../kitebase/checks.js";
import { allDrafts, draftFor, forgetDraft, keepDraft } from "../kitebase/drafts.js";

const fieldsOf = (card) => [...card.querySelectorAll("#fields [name]")];
const earlierDraft = (card) => allDrafts().find((draft) => draft.about === card.dataset.about);

function setEditing(card, editing) {
  card.classList.toggle("editing", editing);
  card.elements.editing.value = editing ? "1" : "";
  if (editing) check();
}

function keep(card) {
  const editing = card.classList.contains("editing");
  const kept = draftFor(card.dataset.card)?.values ?? {};
  const values = editing ? Object.fromEntries(fieldsOf(card).map((f) => [f.name, f.value])) : kept;
  const reason = card.elements.reason?.value ?? "";
  keepDraft(card.dataset.card, { about: card.dataset.about, values, reason, editing });
}

function fill(card, draft) {
  for (const field of fieldsOf(card)) field.value = draft.values[field.name] ?? field.value;
  if (card.elements.reason) card.elements.reason.value = draft.reason;
}

export function restoreDraft() {
  const card = document.getElementById("card");
  if (!card) return;
  const draft = draftFor(card.dataset.card);
  if (draft) fill(card, draft);
  if (!fieldsOf(card).length) return;
  if (draft?.editing || card.classList.contains("editing")) setEditing(card, true);
  const offer = !draft && "pending" in card.dataset && Object.keys(earlierDraft(card)?.values ?? {}).length;
  document.getElementById("earlier-draft").hidden = !offer;
}

export const draftWasSent = (card) => forgetDraft(card.dataset.card);

function startEditing(card) {
  setEditing(card, true);
  fieldsOf(card)[0].focus();
}

function stopEditing(card) {
  setEditing(card, false);
  document.getElementById("title").focus({ preventScroll: true });
}

const BUTTONS = {
  edit(card) {
    startEditing(card);
    if (draftFor(card.dataset.card)) keep(card);
  },
  back(card) {
    stopEditing(card);
    if (draftFor(card.dataset.card)) keep(card);
  },
  discard(card) {
    forgetDraft(card.dataset.card);
    card.reset();
    stopEditing(card);
    // A refused edit comes back as the form's own values, and a colleague may have edited too.
    document.dispatchEvent(new Event("draft:discarded"));
  },
  "use-draft"(card) {
    const draft = earlierDraft(card);
    fill(card, draft);
    forgetDraft(draft.card);
    startEditing(card);
    keep(card);
    document.getElementById("earlier-draft").hidden = true;
  },
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("#card button");
  BUTTONS[button?.id]?.(button.form);
});

document.addEventListener("input", ({ target }) => target.form?.id === "card" && keep(target.form));
