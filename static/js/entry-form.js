const form = document.getElementById("entry-form");

// Firefox brings back this count after Back, but not the rows that were added.
form.elements["terms-TOTAL_FORMS"].value = document.getElementById("term-rows").children.length;

// A term's fields take the language that is chosen for it. Their direction then follows what is typed.
form.addEventListener("change", ({ target }) => {
  if (!target.name.endsWith("-language")) return;
  for (const field of target.closest(".term-row").querySelectorAll("[name$=-text], [name$=-lemma], [name$=-example]")) {
    field.lang = target.value;
    field.dir = "auto";
  }
});

form.addEventListener("click", ({ target }) => {
  const language = target.closest("[data-add-term]")?.dataset.addTerm;
  if (!language) return;
  const total = form.elements["terms-TOTAL_FORMS"];
  const rows = document.getElementById("term-rows");
  const blank = document.getElementById("blank-term").innerHTML;
  rows.insertAdjacentHTML("beforeend", blank.replaceAll("__prefix__", total.value++));
  const choice = rows.lastElementChild.querySelector("[name$=-language]");
  choice.value = language;
  choice.dispatchEvent(new Event("change", { bubbles: true }));
  rows.lastElementChild.querySelector("[name$=-text]").focus();
});

let unsaved = false;
form.addEventListener("input", () => (unsaved = true));
form.addEventListener("submit", () => (unsaved = false));
window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
