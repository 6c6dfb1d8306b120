// Selecting rows. Shift and a click selects all rows since the last click.

let lastClicked = null;

document.addEventListener("click", ({ target, shiftKey }) => {
  const form = target.closest("#picks");
  if (!form || target.type !== "checkbox") return;
  const rows = [...form.querySelectorAll('[name="pick"]')];
  const everything = form.elements.everything;
  let changed = rows;
  if (rows.includes(target)) {
    const ends = [target, shiftKey && rows.includes(lastClicked) ? lastClicked : target].map((row) => rows.indexOf(row));
    changed = rows.slice(Math.min(...ends), Math.max(...ends) + 1);
    lastClicked = target;
  }
  const { checked } = target;
  for (const row of changed) row.checked = checked;
  if (everything && !checked) everything.checked = false;
  form.querySelector("[data-page]").checked = rows.every((row) => row.checked);
  for (const button of form.querySelectorAll('[name="action"]')) button.disabled = !rows.some((row) => row.checked);
});

document.addEventListener("htmx:afterSwap", ({ target }) => target.id === "confirm" && target.showModal());
