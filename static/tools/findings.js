// The lists beside the text.

const labels = document.getElementById("labels").content;
const label = (name) => labels.querySelector(`[data-name="${name}"]`).textContent;
const copyOf = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const inLanguage = (text, lang) => make("bdi", { className: "term", textContent: text, lang });

export function problemItem(problem, pane) {
  const item = (problem.item = copyOf("problem"));
  const place = item.querySelector(".place");
  place.append(inLanguage(problem.text, pane.language));
  place.addEventListener("click", () => pane.select(problem));
  Object.assign(item.querySelector(".badge"), { textContent: label(problem.kind) }).classList.add(problem.kind);
  // Each quotation keeps its own direction.
  item.querySelector(".message").textContent = problem.message.replace(/([“«]\s?)(.*?)(\s?[”»])/g, "$1\u2068$2\u2069$3");
  for (const text of ["forbidden", "deprecated"].includes(problem.kind) ? problem.replacements : []) {
    const button = make("button", { type: "button", className: "small" });
    button.append(inLanguage(text, pane.language));
    button.addEventListener("click", () => problem.gone || pane.replace(problem.start, problem.end, text));
    item.querySelector(".fixes").append(button);
  }
  return item;
}

function termLine(term) {
  const line = make("span", { className: term.status });
  line.append(inLanguage(term.text, term.language));
  for (const name of [term.status !== "preferred" && term.status, term.draft && "draft"].filter(Boolean)) {
    line.append(" ", make("span", { className: `badge ${name}`, textContent: label(name) }));
  }
  if (term.note) line.append(" ", make("bdi", { className: "small muted", textContent: term.note }));
  return line;
}

export function entryItem(entry, address) {
  const item = copyOf("entry");
  const [head, ...synonyms] = entry.terms.length ? entry.terms : entry.targets;
  item.dataset.entry = entry.id;
  item.querySelector("a").href = `${address}${entry.id}/`;
  item.querySelector("strong").append(termLine(head));
  item.querySelector(".synonyms").append(...synonyms.map(termLine));
  item.querySelector(".targets").append(...(entry.terms.length ? entry.targets : []).map(termLine));
  item.querySelector(".domain").textContent = entry.domain;
  item.querySelector(".definition").textContent = entry.definition;
  item.querySelector(".kept").hidden = !entry.do_not_translate;
  return item;
}
