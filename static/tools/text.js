// Check a text: ask the API whenever either side changes, one request at a time.

import { entryItem, problemItem } from "./findings.js";
import { inUnits, Pane } from "./pane.js";

const PAUSE = 150; // milliseconds after a key
const LISTED = 200;
const LONGEST_TERM = 120;

const byId = (id) => document.getElementById(id);
const addresses = byId("proof").dataset;
const panes = [...document.querySelectorAll(".pane")].map((element) => new Pane(element));
const [text, translation] = panes;
let entries = new Map();
let [timer, busy, stale] = [0, false, false];

async function call(address, body) {
  const failure = byId("failure");
  const headers = { "Termbank-Interface": "1", "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] };
  if (!(body instanceof FormData)) [body, headers["Content-Type"]] = [JSON.stringify(body), "application/json"];
  let message;
  try {
    const response = await fetch(address, { method: "POST", headers, body });
    const answer = await response.json();
    if (response.ok) {
      // A check does not clear what is said of a file, which may arrive with the window's focus.
      if (address !== addresses.proofs || failure.dataset.about === address) failure.hidden = true;
      return answer;
    }
    message = response.status === 401 ? failure.dataset.signedOut : answer.error.message;
    if (response.status === 429) schedule(1000 * (response.headers.get("Retry-After") ?? 1));
  } catch {
    message = failure.dataset.offline;
  }
  Object.assign(failure, { textContent: message, hidden: false }).dataset.about = address;
  return null;
}

function chosenLanguages() {
  const chosen = { source_language: text.choice.value, target_language: translation.choice.value };
  return Object.fromEntries(Object.entries(chosen).filter(([, code]) => code));
}

function schedule(pause = PAUSE) {
  clearTimeout(timer);
  timer = setTimeout(check, pause);
}

async function check() {
  stale = busy;
  if (busy) return;
  busy = true;
  const sent = { text: text.text, translation: translation.text, drafts: byId("drafts").checked, ...chosenLanguages() };
  const answer = await call(addresses.proofs, sent);
  busy = false;
  if (answer) show(answer, sent);
  if (stale) check();
}

function show(answer, sent) {
  text.setLanguage(answer.text.language);
  translation.setLanguage(answer.target_language);
  const problems = [];
  for (const pane of panes) {
    const name = pane.element.dataset.side;
    const placed = inUnits(sent[name]);
    const wrong = (answer[name]?.problems ?? []).map(placed);
    const terms = (answer[name]?.terms ?? []).map((term) => placed({ ...term, kind: "known" }));
    const alone = (pane === text ? answer.untranslated : []).map((one) => placed({ ...one, kind: "untranslated" }));
    pane.show([...wrong, ...terms, ...alone], sent[name]);
    problems.push(...wrong.map((problem) => [problem, pane]));
  }
  entries = new Map(answer.entries.map((entry) => [entry.id, entry]));
  byId("problems").replaceChildren(...problems.slice(0, LISTED).map(([problem, pane]) => problemItem(problem, pane)));
  byId("entries").replaceChildren(...answer.entries.slice(0, LISTED).map((one) => entryItem(one, addresses.entries)));
  byId("problem-count").textContent = problems.length.toLocaleString(document.documentElement.lang);
  byId("problem-count").classList.toggle("bad", problems.length > 0);
  byId("entry-count").textContent = entries.size.toLocaleString(document.documentElement.lang);
  byId("more").hidden = Math.max(problems.length, entries.size) <= LISTED;
  byId("untranslated").hidden = !answer.untranslated.length;
}

// Bring forward what the lists have on the word at the cursor.
function point(pane) {
  const marks = pane.marksAtCursor();
  const problem = marks.find((mark) => mark.message);
  const item = (id) =>
    byId("entries").querySelector(`[data-entry="${id}"]`) ??
    byId("entries").appendChild(entryItem(entries.get(id), addresses.entries));
  const items = marks.flatMap((mark) => mark.entries ?? []).map(item);
  if (problem) items.unshift(problem.item ?? byId("problems").appendChild(problemItem(problem, pane)));
  for (const old of document.querySelectorAll(".findings .current")) old.classList.remove("current");
  for (const one of items) one.classList.add("current");
  // Only the lists scroll. On a phone, scrolling the page would take the text out of sight.
  for (const one of items.toReversed()) one.offsetParent.scrollTop = one.offsetTop - 60;
}

function offerRequest(pane) {
  const wording = pane.selected();
  const known = pane.marks.some((mark) => mark.entries && pane.text.slice(mark.start, mark.end) === wording);
  byId("ask").hidden = known || !/\p{L}/u.test(wording) || wording.includes("\n") || wording.length > LONGEST_TERM;
  byId("asked").hidden = !byId("ask").hidden;
  byId("ask").firstElementChild.textContent = wording;
  byId("ask").onclick = async () => {
    byId("ask").hidden = true;
    if (await call(addresses.notes, { kind: "request", wording, language: pane.language })) {
      Object.assign(byId("asked"), { textContent: byId("asked").dataset.done, hidden: false });
    }
  };
}

async function open(pane, file) {
  const form = new FormData();
  form.set("file", file);
  for (const [name, code] of Object.entries(chosenLanguages())) form.set(name, code);
  pane.element.ariaBusy = "true";
  const read = await call(addresses.read, form);
  pane.element.ariaBusy = "false";
  if (!read) return;
  if (read.translation) [text.field.value, translation.field.value] = [read.text, read.translation];
  else pane.field.value = read.text;
  for (const one of panes) one.follow();
  check();
}

for (const pane of panes) {
  const { element, field } = pane;
  const picker = element.querySelector("[type=file]");
  field.addEventListener("input", () => {
    byId("failure").hidden ||= byId("failure").dataset.about !== addresses.proofs;
    pane.follow();
    offerRequest(pane);
    schedule();
  });
  for (const type of ["select", "click", "keyup"]) field.addEventListener(type, () => offerRequest(pane));
  field.addEventListener("click", () => point(pane));
  field.addEventListener("keyup", (event) => event.key.startsWith("Arrow") && point(pane));
  pane.choice.addEventListener("change", () => {
    const other = panes.find((one) => one !== pane);
    if (other.choice.value === pane.choice.value) other.choice.value = "";
    check();
  });
  element.querySelector(".open").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files.length) open(pane, picker.files[0]);
    picker.value = "";
  });
  element.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    element.classList.add("dropping");
  });
  element.addEventListener("dragleave", () => element.classList.remove("dropping"));
  element.addEventListener("drop", async (event) => {
    const [first, second] = event.dataTransfer.files;
    element.classList.remove("dropping");
    if (!first) return;
    event.preventDefault();
    await open(second ? text : pane, first);
    if (second) await open(translation, second);
  });
}
byId("drafts").addEventListener("change", check);
// The bank may have been put right in another tab.
window.addEventListener("focus", () => text.text && check());
check();
