// The Terms table: selecting rows, moving between values, and editing one in place.

const results = document.getElementById("results");
const all = (selector, within = results) => [...within.querySelectorAll(selector)];
const headOf = (value) => value.closest("table").tHead.rows[0].cells[value.closest("td").cellIndex];

function prepare() {
  for (const value of all(".value")) {
    value.tabIndex = -1;
    value.classList.toggle("editable", "editable" in headOf(value).dataset);
  }
  if (results.querySelector(".value")) results.querySelector(".value").tabIndex = 0;
  showSelection();
}

function showSelection() {
  const form = document.getElementById("selection");
  if (!form) return;
  const boxes = all("[name=entry]");
  const ticked = boxes.filter((box) => box.checked).length;
  const count = form.querySelector("[data-ticked]");
  count.textContent = form.elements.all.checked ? "" : `${count.dataset.ticked} ${ticked}`;
  form.querySelector(".actions").hidden = !ticked;
  results.querySelector("[data-tick-page]").checked = ticked === boxes.length;
}

let lastTicked = null;
results.addEventListener("click", ({ target, shiftKey }) => {
  const boxes = all("[name=entry]");
  if (target.matches("[name=all], [data-tick-page]")) {
    for (const box of boxes) box.checked = target.checked;
  } else if (target.matches("[name=entry]")) {
    const ends = [boxes.indexOf(lastTicked), boxes.indexOf(target)].sort((a, b) => a - b);
    if (shiftKey && ends[0] >= 0) for (const box of boxes.slice(ends[0], ends[1] + 1)) box.checked = target.checked;
    lastTicked = target;
  } else {
    if (target.matches("[data-cancel]")) close(target.closest(".editor"));
    else if (!target.closest("a") && !String(getSelection())) edit(target.closest(".value"));
    return;
  }
  if (target.name !== "all") results.querySelector("[name=all]").checked = false;
  showSelection();
});

function edit(value) {
  if (!value?.matches(".editable") || value.nextElementSibling?.matches(".editor")) return;
  const address = new URLSearchParams({ column: headOf(value).dataset.column, place: value.dataset.place });
  for (const head of all("[data-column]")) address.append("shown", head.dataset.column);
  const holder = document.createElement("div");
  holder.className = "editor";
  value.after(holder);
  htmx
    .ajax("GET", `${value.closest("tr").dataset.entry}cell/?${address}`, { source: holder, target: holder, swap: "outerHTML" })
    .finally(() => holder.remove());
}

function close(editor) {
  const value = editor.previousElementSibling;
  editor.remove();
  value.hidden = false;
  value.focus();
}

function neighbour(value, key) {
  const cell = value.closest("td");
  if (key === "ArrowUp" || key === "ArrowDown") {
    const column = all(`td:nth-child(${cell.cellIndex + 1}) .value:not([hidden])`);
    return column[column.indexOf(value) + (key === "ArrowUp" ? -1 : 1)];
  }
  const cells = all("td:has(.value)", value.closest("tr"));
  const onward = (key === "ArrowRight") === (document.dir !== "rtl");
  const next = cells[cells.indexOf(cell) + (onward ? 1 : -1)];
  return next && (all(".value", next)[all(".value", cell).indexOf(value)] ?? next.querySelector(".value"));
}

results.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  const editor = target.closest(".editor");
  if (editor && key === "Escape") close(editor);
  else if (editor && key === "Enter" && !event.shiftKey && target.name === "value") editor.requestSubmit();
  else if (!target.matches(".value")) return;
  else if (key.startsWith("Arrow")) neighbour(target, key)?.focus();
  else if (key === "Enter" || key === "F2") edit(target);
  else if (key === " ") target.closest("tr").querySelector("[name=entry]").click();
  else if (event.code === "KeyO" || key === "o") location.assign(target.closest("tr").dataset.entry);
  else return;
  event.preventDefault();
});

document.querySelector("[data-search]").addEventListener("keydown", (event) => {
  if (event.key !== "ArrowDown") return;
  event.preventDefault();
  results.querySelector(".value")?.focus();
});

// A saved row is drawn anew, and gets back its tick, its focus and any other open editor.
let saved = null;
results.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status === 409) Object.assign(detail, { shouldSwap: true, isError: false });
  if (!detail.target.matches("tr")) return;
  const spot = (editor) => {
    const value = editor.previousElementSibling;
    return { editor, column: value.closest("td").cellIndex, place: value.dataset.place };
  };
  const own = detail.requestConfig.elt;
  const others = all("form.editor", detail.target).filter((editor) => editor !== own);
  const kept = others.map(spot);
  saved = { id: detail.target.id, ticked: detail.target.querySelector("[name=entry]").checked, own: spot(own), kept };
  for (const editor of others) editor.remove();
});

let hiding;
function showSaved({ id, ticked, own, kept }) {
  const row = document.getElementById(id);
  const valueAt = ({ column, place }) =>
    all(".value", row.cells[column]).find((value) => value.dataset.place === place) ??
    row.cells[column].querySelector(".value");
  row.querySelector("[name=entry]").checked = ticked;
  prepare();
  for (const one of kept) {
    valueAt(one)?.after(one.editor);
    if (one.editor.isConnected) one.editor.previousElementSibling.hidden = true;
  }
  if (document.activeElement === document.body) valueAt(own)?.focus();
  const said = Object.assign(document.getElementById("said"), { textContent: row.dataset.said, hidden: false });
  clearTimeout(hiding);
  hiding = setTimeout(() => (said.hidden = true), 4000);
}

results.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.matches(".editor")) {
    target.previousElementSibling.hidden = true;
    target.elements.value.focus();
    target.elements.value.select?.();
  } else if (target.matches("tr")) showSaved(saved);
  else prepare();
});

addEventListener("pageshow", showSelection); // going back restores the ticks
prepare();
