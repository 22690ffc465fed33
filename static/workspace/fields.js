// A ticket's fields are saved as they are changed.

// An arrow key changes a closed list at each press, so the last is waited for.
const PAUSE_MS = 350;
const waiting = new Map();
let pointedAt;

function save(field) {
  clearTimeout(waiting.get(field));
  if (!waiting.delete(field) || !field.isConnected) return;
  if (field.form.ariaBusy) return later(field);
  field.form.requestSubmit();
}

function later(field) {
  clearTimeout(waiting.get(field));
  waiting.set(field, setTimeout(save, PAUSE_MS, field));
}

export const saveNow = () => [...waiting.keys()].forEach(save);

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-saves]")) return;
  document.getElementById("saved").textContent = "";
  later(target);
  // Left in the list, the next shortcut would choose whichever value begins with its letter.
  if (target === pointedAt) document.getElementById("title").focus({ preventScroll: true });
});
document.addEventListener("pointerdown", ({ target }) => (pointedAt = target.closest("[data-saves]")));
document.addEventListener("focusin", ({ target }) => target === pointedAt || (pointedAt = null));
document.addEventListener("focusout", saveNow);

document.addEventListener("posted", ({ target: form, detail: isSaved }) => {
  const field = [...form.elements].find((each) => each.matches("[data-saves]"));
  if (!field || waiting.has(field)) return;
  for (const option of field.options) {
    if (isSaved) option.defaultSelected = option.selected;
    else option.selected = option.defaultSelected;
  }
  document.getElementById("saved").textContent = isSaved ? "· saved" : "· not saved";
});
