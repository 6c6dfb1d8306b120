// Suggests languages for the item of the list that is being typed. The field stays plain text, which the server reads.

const SHOWN = 8;
const list = document.querySelector("[data-picker]");
const field = document.getElementById(list.dataset.picker);
const options = [...list.children];
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
let active = null;

field.setAttribute("role", "combobox");
field.setAttribute("aria-autocomplete", "list");
field.setAttribute("aria-controls", list.id);

/** Where the item under the caret starts and ends. */
function item() {
  const { value, selectionStart: caret } = field;
  const start = value.slice(0, caret).match(/^.*(?:[,،;]|\sand\s)/)?.[0].length ?? 0;
  return [start, caret + value.slice(caret).search(/[,،;]|\sand\s|$/)];
}

/** Lower is better, and -1 is no fit. */
function fit(option, typed) {
  const [code, name] = [plain(option.dataset.code), plain(option.firstChild.data)];
  // Arabic names start with the article, which people leave out.
  const word = name.includes(` ${typed}`) || name.includes(`(${typed}`) || name.startsWith(`ال${typed}`);
  return [code === typed, name.startsWith(typed), code.startsWith(typed), word].indexOf(true);
}

function show(found) {
  list.replaceChildren(...found);
  list.hidden = !found.length;
  field.setAttribute("aria-expanded", !list.hidden);
  activate(null);
}

function suggest() {
  const typed = plain(field.value.slice(...item()));
  const taken = field.value.split(/[,،;]/).map(plain).filter((text) => text !== typed);
  const fitting = options.filter((option) => fit(option, typed) >= 0 && !taken.includes(plain(option.dataset.text)));
  show(typed ? fitting.sort((a, b) => fit(a, typed) - fit(b, typed)).slice(0, SHOWN) : fitting);
}

function activate(option) {
  active?.removeAttribute("aria-selected");
  active = option;
  option?.setAttribute("aria-selected", "true");
  option?.scrollIntoView({ block: "nearest" });
  if (option) field.setAttribute("aria-activedescendant", option.id);
  else field.removeAttribute("aria-activedescendant");
}

function choose(option) {
  const [start, end] = item();
  const space = /\S$/.test(field.value.slice(0, start)) ? " " : "";
  field.setRangeText(space + option.dataset.text + (end === field.value.length ? list.dataset.comma : ""), start, end, "end");
  show([]);
}

field.addEventListener("input", () => {
  // A whole name needs no suggestion, and the list would cover the form's button.
  const typed = plain(field.value.slice(...item()));
  if (typed && !options.some((option) => plain(option.dataset.text) === typed)) suggest();
  else show([]);
});
field.addEventListener("blur", () => show([]));
field.addEventListener("keydown", (event) => {
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    if (list.hidden) suggest();
    const down = event.key === "ArrowDown";
    activate(down ? (active?.nextElementSibling ?? list.firstChild) : (active?.previousElementSibling ?? list.lastChild));
  } else if (event.key === "Enter" && !list.hidden) {
    choose(active ?? list.firstChild);
  } else if (event.key === "Escape") {
    show([]);
  } else {
    if (event.key === "Tab" && active) choose(active);
    return;
  }
  event.preventDefault();
});
list.addEventListener("mousedown", (event) => {
  event.preventDefault(); // the field keeps the focus
  const option = event.target.closest("[role=option]");
  if (option) choose(option);
});
show([]);
