// Refuse an upload that is over the limits before it is sent, and show that a long one is under way.
for (const form of document.querySelectorAll("form[data-upload]")) {
  form.addEventListener("change", ({ target }) => {
    if (!target.files) return;
    const tooLarge = [...target.files].some((file) => file.size > Number(target.dataset.maxSize));
    const tooMany = target.files.length > Number(target.dataset.maxFiles);
    target.setCustomValidity(tooLarge ? form.dataset.tooLarge : tooMany ? form.dataset.tooMany : "");
    if (tooLarge || tooMany) target.reportValidity();
  });
  const showSending = (sending) => {
    form.querySelector("[data-sending]").hidden = !sending;
    form.querySelector("button").disabled = sending;
  };
  form.addEventListener("submit", () => showSending(true));
  window.addEventListener("pageshow", () => showSending(false));
}

// An import follows the last preview, so it waits while the layout has changes that no preview has seen.
document.querySelector("form[data-layout]")?.addEventListener("input", ({ currentTarget }) => {
  document.getElementById("start-import")?.setAttribute("disabled", "");
  currentTarget.querySelector("button").classList.add("primary");
});

// A translation has one original, so choosing it takes it from the document that had it.
document.getElementById("pairing")?.addEventListener("change", ({ target, currentTarget }) => {
  for (const other of currentTarget.querySelectorAll("select")) {
    if (other !== target && other.value === target.value) other.value = "";
  }
});
