// Presses the control whose data-key was typed, if it is in view.

const FIELDS = "input:not([type=checkbox]), textarea, select";
const WORK_WHILE_TYPING = ["mod+Enter", "mod+k", "mod+.", "Escape"];

function nameOf(event) {
  // On a layout without Latin letters, a key goes by its place.
  const key = /^\P{ASCII}$/u.test(event.key) ? event.code.replace("Key", "").toLowerCase() : event.key;
  return event.ctrlKey || event.metaKey ? `mod+${key}` : key;
}

// The shortcut that a key press stands for here, if any.
export function shortcut(event) {
  const composing = event.isComposing || event.keyCode === 229;
  const off = document.documentElement.dataset.keys === "off";
  if (off || composing || event.repeat || event.altKey || event.defaultPrevented) return null;
  const key = nameOf(event);
  if (key !== "?" && document.querySelector(":popover-open")) return null;
  // Someone who is typing a reason may mean to deny.
  if (key === "mod+Enter" && event.target.name === "reason") return null;
  return event.target.matches(FIELDS) && !WORK_WHILE_TYPING.includes(key) ? null : key;
}

// A key sends no form that is scrolled away. It brings it into sight.
function isInSight(form) {
  const { top, bottom, height } = form.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0) >= Math.min(height, innerHeight / 4) - 1;
}

document.addEventListener("keydown", (event) => {
  const key = event.key && shortcut(event);
  if (!key) return;
  const inView = [...document.querySelectorAll("[data-key]")].filter(
    (each) => each.dataset.key === key && (each.checkVisibility() || "keyAnywhere" in each.dataset),
  );
  // In a field, a key belongs to that field's form. Elsewhere it sends no text that is being written.
  const isOwn = event.target.matches(FIELDS) || (key === "mod+Enter" && event.target.closest("#composer"));
  const control = inView.find((each) =>
    isOwn ? each.form === event.target.form : key !== "mod+Enter" || !each.closest("#composer"),
  );
  if (control) {
    event.preventDefault();
    const form = !isOwn && control.type === "submit" && control.closest("form");
    if (form && !isInSight(form)) return form.scrollIntoView({ block: "nearest" });
    if (control.matches("select, summary, input")) control.focus();
    control.click();
  } else if (key === "Escape" && event.target.matches(FIELDS)) {
    document.getElementById("title")?.focus({ preventScroll: true });
  }
});
