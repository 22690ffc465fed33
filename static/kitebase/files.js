// Uploads a reply's files as they are chosen, and puts a tick for each into the form.

const element = (name, properties) => Object.assign(document.createElement(name), properties);

function tick(name, { id, label, url }) {
  const box = element("input", { type: "checkbox", name, value: id, checked: true });
  const words = element("label");
  words.append(box, " ", element("a", { href: url, textContent: label }));
  return words;
}

async function upload(input) {
  const body = new FormData();
  body.set("csrfmiddlewaretoken", document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1]);
  for (const file of input.files) body.append("files", file);
  const response = await fetch(input.dataset.upload, { method: "POST", body });
  return response.status === 413 ? { detail: await response.text() } : response.json();
}

document.addEventListener("change", async ({ target: input }) => {
  if (!input.matches("[data-upload]") || !input.files.length) return;
  const status = input.nextElementSibling;
  status.textContent = "Uploading…";
  // The form can't be sent meanwhile, or the reply would leave without them.
  input.form.ariaBusy = "true";
  const { files = [], detail = "" } = await upload(input).catch(() => ({ detail: "It was not attached. Try again." }));
  input.form.ariaBusy = null;
  input.value = "";
  status.textContent = detail;
  for (const file of files) {
    const words = tick(input.dataset.name, file);
    input.previousElementSibling.append(words);
    words.control.dispatchEvent(new Event("input", { bubbles: true }));
  }
});
