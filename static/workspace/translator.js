// Translates what someone is writing. The box always holds the text that would be sent.

const ASK_EVERY_MS = 600;
const BACK = "The model's translation back of the text above. It is not sent.";
const CHANGED = "You have changed the text since it was translated.";

const boxOf = (translator) => translator.closest("form").querySelector("textarea:not([name=untranslated])");

function say(translator, label, words = "") {
  const shown = translator.querySelector(".translation");
  shown.hidden = false;
  [shown.firstElementChild.textContent, shown.lastElementChild.textContent] = [label, words];
  if (label !== CHANGED) shown.scrollIntoView({ block: "nearest" });
}

async function translate(translator, text, into) {
  const { csrfmiddlewaretoken } = translator.closest("form").elements;
  const body = new URLSearchParams({ text, into, again: "", csrfmiddlewaretoken: csrfmiddlewaretoken.value });
  while (translator.isConnected) {
    const answer = await fetch(translator.dataset.url, { method: "POST", body })
      .then((response) => response.json())
      .catch(() => ({ problem: "No answer came." }));
    if (answer.problem) throw new Error(`There is no translation. ${answer.problem}`);
    // Whatever they have typed meanwhile is theirs to keep.
    if (boxOf(translator).value !== text) break;
    if (!answer.is_awaited) return answer.words;
    body.delete("again");
    await new Promise((resume) => setTimeout(resume, ASK_EVERY_MS));
  }
  throw new Error(CHANGED);
}

function write(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

const ACTIONS = {
  async out(translator, box, kept) {
    const own = box.value;
    const words = await translate(translator, own, translator.dataset.theirs);
    write(kept, own);
    write(box, words);
    say(translator, "Translating it back…");
    await ACTIONS.back(translator, box);
  },
  async in(translator, box) {
    write(box, await translate(translator, box.value, translator.dataset.mine));
    say(translator, "This is the model's translation. Translate it again before you send it.");
  },
  async back(translator, box) {
    say(translator, BACK, await translate(translator, box.value, translator.dataset.mine));
  },
  restore(translator, box, kept) {
    if (kept.value) write(box, kept.value);
    translator.querySelector(".translation").hidden = true;
  },
};

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-translates]");
  const translator = button?.closest(".translator");
  if (!translator || translator.ariaBusy) return;
  const box = boxOf(translator);
  translator.ariaBusy = "true";
  say(translator, "Translating…");
  box.focus({ preventScroll: true });
  try {
    await ACTIONS[button.dataset.translates](translator, box, box.form.elements.untranslated);
  } catch ({ message }) {
    say(translator, message);
  }
  translator.ariaBusy = null;
});

// A translation back must never stand under a text that it is not of.
document.addEventListener("input", ({ target }) => {
  const translator = target.form?.querySelector(".translator");
  if (translator?.querySelector(".translation .text").textContent && target === boxOf(translator)) {
    say(translator, CHANGED);
  }
});

// Nor may a text be sent while it is about to be replaced.
document.addEventListener(
  "submit",
  (event) => {
    if (!event.target.querySelector(".translator[aria-busy]")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  { capture: true },
);
