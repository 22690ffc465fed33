// A form that can end a customer's wait names the newest message that its sender has had in sight.

const sight = new IntersectionObserver((changes) => {
  const { isIntersecting, target } = changes.at(-1);
  if (!isIntersecting || !target.isConnected) return;
  for (const field of document.querySelectorAll("#main [name=seen]")) {
    // A reply that has been begun was written without it.
    if (!field.form.elements.reply?.value) field.value = target.closest("#conversation").dataset.newest;
  }
});

document.addEventListener("live:swapped", ({ detail: region }) => {
  if (region.id !== "conversation") return;
  sight.disconnect();
  const newest = [...region.querySelectorAll(".message:not(.held)")].at(-1);
  if (newest) sight.observe(newest);
});
