// A card's editor. It offers back what was typed for another version of the card, or an earlier card.

import { check } from "../kitebase/checks.js";
import { allDrafts, draftNamed, forgetDraft, keepDraft } from "../kitebase/drafts.js";
import { fill, keep, nameOf, restore } from "../kitebase/forms.js";

const fieldsOf = (card) => [...card.querySelectorAll("#fields [name]")];

// One that was never sent, or else one that was approved and didn't go out.
function earlierDraft(card) {
  const isOfThisCard = (draft) => draft.name.split(":")[0] === card.dataset.card;
  const fits = (draft) => draft.about === card.dataset.about && ("pending" in card.dataset || isOfThisCard(draft));
  return allDrafts().find(fits) ?? JSON.parse(document.getElementById("unsent-edit")?.textContent ?? "null");
}

function describeDraft(card) {
  const draft = draftNamed(nameOf(card));
  const editing = card.classList.contains("editing");
  if (draft) keepDraft(nameOf(card), { ...draft, about: card.dataset.about, editing });
}

function setEditing(card, editing) {
  card.classList.toggle("editing", editing);
  card.elements.editing.value = editing ? "1" : "";
  describeDraft(card);
  if (editing) check(card);
}

export function restoreDraft() {
  const card = document.getElementById("card");
  if (!card) return;
  restore(card);
  if (!fieldsOf(card).length) return;
  const draft = draftNamed(nameOf(card));
  if (draft?.editing || card.classList.contains("editing")) setEditing(card, true);
  document.getElementById("earlier-draft").hidden = Boolean(draft) || card.matches(".editing") || !earlierDraft(card);
}

function startEditing(card) {
  setEditing(card, true);
  (card.querySelector("#fields.letter textarea") ?? fieldsOf(card)[0]).focus();
}

function stopEditing(card) {
  setEditing(card, false);
  document.getElementById("card-title").focus({ preventScroll: true });
}

const BUTTONS = {
  edit: startEditing,
  back: stopEditing,
  "why-toggle"(card) {
    const why = card.querySelector("#why");
    why.hidden = !why.hidden;
    card.querySelector("#why-toggle").ariaExpanded = String(!why.hidden);
  },
  discard(card) {
    forgetDraft(nameOf(card));
    card.reset();
    stopEditing(card);
    // A refused edit comes back as the form's own values, and a colleague may have edited too.
    document.dispatchEvent(new Event("draft:discarded"));
  },
  "use-draft"(card) {
    const draft = earlierDraft(card);
    fill(card, draft.values);
    forgetDraft(draft.name);
    keep(card);
    if (fieldsOf(card).some((field) => field.name in draft.values)) startEditing(card);
    describeDraft(card);
    document.getElementById("earlier-draft").hidden = true;
  },
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("#card button");
  BUTTONS[button?.id]?.(button.form);
});

document.addEventListener("input", ({ target }) => target.form?.id === "card" && describeDraft(target.form));
