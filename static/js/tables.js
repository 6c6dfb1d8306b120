// On a phone, a table that is too wide for its box is shown with each row as a block. `data-scrolls` around one leaves it alone.

const phone = matchMedia("(width < 40rem)");

function isTooWide(table) {
  const cells = [...table.querySelectorAll("td")];
  const cramped = getComputedStyle(table).tableLayout === "fixed" && cells.some((td) => td.scrollWidth > td.clientWidth + 1);
  return cramped || table.offsetWidth > table.parentElement.clientWidth + 1;
}

function stack(table) {
  const heads = [...(table.tHead?.rows[0]?.cells ?? [])];
  for (const row of table.querySelectorAll("tbody tr")) {
    if (row.cells.length !== heads.length) continue;
    for (const cell of row.querySelectorAll("td.num:not([data-label])")) {
      if (cell.textContent.trim()) cell.dataset.label = heads[cell.cellIndex].textContent.trim();
    }
  }
  table.classList.add("stacked");
}

function fitTables() {
  if (!phone.matches) return;
  [...document.querySelectorAll("table:not(.stacked, [data-scrolls] table)")].filter(isTooWide).forEach(stack);
}

addEventListener("resize", fitTables);
document.addEventListener("htmx:afterSettle", fitTables);
document.addEventListener("toggle", fitTables, true);
fitTables();
