// The sign-off list. The mark moves at once; steps go to the server one after another, and their rows come back drawn.

import { commandFor } from "../review/keys.js";

const byId = (id) => document.getElementById(id);
const root = byId("sign-off");
const list = byId("sign-rows");
const answer = byId("answer");
const all = (selector, within = list) => [...within.querySelectorAll(selector)];
const WAITING = ".sign-row:not(.settled, .busy)";

let current = null;
let sending = Promise.resolve();
let unanswered = 0;
let refusal = "";

function mark(row, scroll = true) {
  if (!row) return;
  current?.classList.remove("current");
  (current = row).classList.add("current");
  if (!scroll) return;
  if (!document.querySelector("dialog[open]")) row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
  if (all(".sign-row").slice(-5).includes(row)) loadMore();
}

function advance() {
  let row = current?.nextElementSibling;
  while (row && !row.matches(WAITING)) row = row.nextElementSibling;
  if (row) return mark(row);
  const from = current;
  if (root.dataset.after) loadMore().then(() => current === from && from?.nextElementSibling && advance());
}

function tell(text, notice = byId("sign-notice")) {
  notice.textContent = text;
  notice.hidden = !text;
}

function inTurn(work) {
  unanswered++;
  return (sending = sending.then(work).finally(() => unanswered--));
}

/** Gives the rows that came back, or nothing if the request failed. */
async function ask(verb, url, values) {
  refusal = "";
  answer.replaceChildren();
  await htmx.ajax(verb, url, { source: answer, target: answer, values }).catch(() => {});
  const status = answer.querySelector("[data-status]");
  if (!status) return;
  byId("sign-status").replaceChildren(status);
  return answer.firstElementChild;
}

function place(rows, addNew) {
  return [...rows.children].map((row) => {
    const old = list.querySelector(`[data-entry="${row.dataset.entry}"]`);
    const hadFocus = old?.contains(document.activeElement);
    if (old?.querySelector("[data-tick]:checked")) row.querySelector("[data-tick]")?.setAttribute("checked", "");
    old ? old.replaceWith(row) : addNew(row);
    if (old && old === current) mark(row, false);
    if (hadFocus) row.focus({ preventScroll: true });
    return row;
  });
}

let loading = null;
function loadMore() {
  return (loading ??= inTurn(async () => {
    if (root.dataset.after) {
      const url = new URL(location);
      url.searchParams.set("after", root.dataset.after);
      if ("whole" in root.dataset) url.searchParams.set("all", "");
      const rows = await ask("GET", url.pathname + url.search);
      if (rows) {
        place(rows, (row) => list.append(row));
        byId("more").hidden = !(root.dataset.after = rows.dataset.after);
      }
    }
    loading = null;
  }));
}

/** `values` may be a function, for a step that depends on the answers before it. */
function send(values, rows = [], dialog = null) {
  for (const row of rows) row.classList.add("busy");
  if (!dialog) tell("");
  return inTurn(async () => {
    const sent = typeof values === "function" ? values() : values;
    const drawn = sent && (await ask("POST", location.pathname + location.search, sent));
    for (const row of rows) row.classList.remove("busy");
    if (!drawn) {
      if (!sent) return;
      if (dialog) tell(refusal || document.querySelector("[data-failure]:not([hidden])")?.textContent, dialog.querySelector(".notice"));
      else tell(refusal);
      if (!dialog && rows[0]?.isConnected) mark(rows[0]);
      return;
    }
    dialog?.close();
    if ("reload" in drawn.dataset) {
      if (drawn.dataset.warning) alert(drawn.dataset.warning);
      unanswered = 0;
      return location.reload();
    }
    const first = list.firstElementChild;
    const placed = place(drawn, (row) => list.insertBefore(row, first?.isConnected ? first : list.firstElementChild));
    if (drawn.dataset.warning) {
      tell(drawn.dataset.warning);
      mark(placed.find((row) => row.matches(WAITING)));
    }
    countTicks();
    return drawn.dataset.warning ? undefined : placed;
  });
}

const rowOf = (element) => element.closest(".sign-row");
const rowsOf = (terms) => [...new Set(terms.map(rowOf))];
const waitingIn = (rows) => rows.filter((row) => row?.matches(WAITING)).flatMap((row) => all("[data-waits]", row));
const ticked = () => all("[data-tick]:checked").map(rowOf);

function verdict(action, terms, more = {}) {
  const term = terms.map((one) => `${one.dataset.term}:${rowOf(one).dataset.version}`);
  return { do: action, term, entry: rowsOf(terms).map((row) => row.dataset.entry), ...more };
}

function approve(terms) {
  if (!terms.length) return;
  const rows = rowsOf(terms);
  const whole = terms.length === waitingIn(rows).length;
  send(verdict("approve", terms), rows);
  if (whole && rows.includes(current)) advance();
}

function countTicks() {
  if (!byId("ticked")) return;
  const count = ticked().length;
  byId("ticked").hidden = !count;
  byId("ticked").querySelector("[data-ticks]").textContent = count;
  byId("tick-all").checked = count > 0 && count === all("[data-tick]").length;
}

/** `submit` gives the request. The dialog stays open, with what was typed, until the server has taken it. */
function open(name, fields, submit) {
  const dialog = byId(`${name}-dialog`);
  if (!dialog) return;
  const form = dialog.querySelector("form");
  form.reset();
  dialog.querySelector("[data-fields], [data-about]").replaceChildren(...fields);
  tell("", dialog.querySelector(".notice"));
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    const values = submit(form);
    const placed = await send(values, [], dialog);
    form.ariaBusy = null;
    if (placed && values.do !== "comment" && !current.matches(WAITING)) advance();
  };
  dialog.showModal();
}

const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

function correct() {
  if (!current || current.matches(".busy")) return;
  const own = all("[data-term]:not([data-going])", current);
  const waiting = own.filter((term) => "waits" in term.dataset);
  const terms = waiting.length ? waiting : own;
  if (!terms.length) return;
  const inputs = terms.map(({ dataset: { text, lang, dir } }) => element("input", { value: text, lang, dir, required: true }));
  const fields = terms.map((term, at) => element("label", { className: "field" }, term.dataset.label, inputs[at]));
  open("edit", fields, () => {
    const changed = terms.filter((term, at) => inputs[at].value !== term.dataset.text);
    const texts = changed.map((term) => [`text-${term.dataset.term}`, inputs[terms.indexOf(term)].value]);
    return verdict("approve", waiting.length ? terms : changed, Object.fromEntries(texts));
  });
  inputs.at(-1).focus();
}

function reject(rows) {
  const terms = waitingIn(rows);
  if (!terms.length) return;
  const boxes = terms.map(() => element("input", { type: "checkbox", checked: true }));
  const names = terms.map(({ dataset: { text, lang, dir } }) => element("span", { className: "term", lang, dir }, text));
  const fields = terms.map((_, at) => element("label", { className: "check" }, boxes[at], names[at]));
  open("reject", fields, (form) => verdict("reject", terms.filter((_, at) => boxes[at].checked), { reason: form.reason.value }));
}

const chosen = () => (ticked().length ? ticked() : [current]);
const COMMANDS = {
  accept: (button) => approve(waitingIn(button instanceof Element ? [current] : chosen())),
  "accept-ticked": () => approve(waitingIn(ticked())),
  choose: (which) => {
    const terms = waitingIn([current]);
    approve(terms.filter((term, at) => (which instanceof Element ? term.contains(which) : at === which)));
  },
  edit: correct,
  type: correct,
  reject: () => reject([current]),
  "reject-ticked": () => reject(ticked()),
  "not-a-term": () => reject(chosen()),
  "wrong-translation": () => reject(chosen()),
  comment: () => {
    const names = current ? all(".text", current).flatMap((name, at) => [at ? " · " : "", name.cloneNode(true)]) : [];
    const entry = current?.dataset.entry;
    if (names.length) open("comment", names, (form) => ({ do: "comment", entry, text: form.text.value }));
  },
  undo: async () => {
    const placed = await send(() => {
      const last = root.querySelector("[data-verdict]")?.dataset;
      return last && (!last.question || confirm(last.question)) && { do: "undo", verdict: last.verdict };
    });
    mark(placed?.[0]);
  },
  skip: advance,
  next: () => mark(current?.nextElementSibling),
  previous: () => mark(current?.previousElementSibling),
  tick: () => current?.querySelector("[data-tick]")?.click(),
  more: loadMore,
  all: () => byId("all-dialog").showModal(),
  help: () => byId("help-dialog").showModal(),
  close: (button) => button.closest("dialog").close(),
};

root.addEventListener("click", ({ target }) => {
  mark(rowOf(target), false);
  const button = target.closest("[data-do]");
  if (button) COMMANDS[button.dataset.do](button);
});

root.addEventListener("change", ({ target }) => {
  if (target.id === "tick-all") for (const box of all("[data-tick]")) box.checked = target.checked;
  if (target.id === "keys-on") localStorage.setItem("termbank-keys", target.checked ? "on" : "off");
  countTicks();
});

// The server's own refusals are plain text. Any other failure is left to the page's usual notice.
answer.addEventListener("htmx:responseError", (event) => {
  const { xhr } = event.detail;
  if (xhr.status === 401 || !xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) return;
  refusal = xhr.responseText;
  event.stopPropagation();
});

document.addEventListener("keydown", (event) => {
  const form = event.target.closest("#comment-dialog[open] form");
  if (form && event.key === "Enter" && !event.shiftKey && !event.isComposing && matchMedia("(pointer: fine)").matches) {
    if (!event.target.matches("textarea")) return;
    event.preventDefault();
    return form.requestSubmit();
  }
  const [command, argument] = (byId("keys-on").checked && commandFor(event)) || [];
  if (!COMMANDS[command]) return;
  event.preventDefault();
  // A key that is held down moves the mark, but signs nothing.
  if (!event.repeat || ["next", "previous"].includes(command)) COMMANDS[command](argument);
});

window.addEventListener("beforeunload", (event) => unanswered > (loading ? 1 : 0) && event.preventDefault());
byId("keys-on").checked = localStorage.getItem("termbank-keys") !== "off";
mark(list.querySelector(WAITING) ?? list.firstElementChild, false);
