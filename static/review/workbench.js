// What the keys and the buttons do.

import { Card } from "./card.js";
import * as deck from "./deck.js";
import { commandFor, letterOf } from "./keys.js";
import { Picker, selectedWords } from "./picking.js";

const TICK = 4000;
const RENEW_EVERY = 45000; // well within a lease
const AWAY_AFTER = 600000; // then the leases run out, and the cards go to the others
const byId = (id) => document.getElementById(id);
let picker = null;
let lastActive = Date.now();
let lastSync = Date.now();

function ask(name, then, text) {
  const dialog = byId(`${name}-dialog`);
  const form = dialog.querySelector("form");
  if (text) form.elements.text.value = text; // otherwise a draft left with Esc is still there
  form.onsubmit = () => {
    const typed = form.elements.text.value.trim();
    if (typed || !form.elements.text.required) then(typed);
    form.reset();
  };
  dialog.showModal();
}

/** A step that the bank would refuse is not sent, unless it is meant as another sense. */
function enter(card, action, choices = []) {
  const reason = card.objection(action, choices);
  if (!reason) return deck.decide(card, action, { choices });
  const dialog = byId("sense-dialog");
  byId("sense-reason").textContent = reason;
  dialog.querySelector("a").href = card.element.querySelector("[data-entries] a").href;
  dialog.querySelector("form").onsubmit = () => deck.decide(card, action, { choices, new_sense: true });
  dialog.showModal();
}

function accept(card, place) {
  const choices = card.choices(place);
  if (choices.length) enter(card, "accept", choices);
  else card.focusTyped();
}

function setPicker(next) {
  picker = next;
  byId("picking").hidden = !next;
}

const plainly = (action) => (card) => deck.decide(card, action);

const draft = (kind) => (card) => card.element.querySelector(`[data-do="draft-${kind}"]`) && deck.draft(card, kind);

// In a bank of one language there is nothing to translate.
const WITHOUT_TARGET = { accept: "untranslated", edit: "edit-source", "wrong-translation": "", type: "", pick: "" };

const onCard = {
  accept: (card) => accept(card),
  choose: (card, place) => card.has(place) && accept(card, place),
  "wrong-translation": plainly("wrong-translation"),
  "not-a-term": plainly("not-a-term"),
  "do-not-translate": (card) => enter(card, "do-not-translate"),
  untranslated: plainly("untranslated"),
  "draft-translation": draft("translation"),
  "draft-definition": draft("definition"),
  skip: plainly("skip"),
  flag: (card) => ask("flag", (text) => deck.decide(card, "flag", { text })),
  comment: (card) => ask("comment", (text) => deck.comment(card, text)),
  define: (card) => {
    byId("define-text").value = card.definition.given || selectedWords(card.element, "source") || card.definition.offered;
    ask("define", (text) => card.define(text));
  },
  tick: (card, place) => card.tick(place),
  next: (card) => card.mark(card.place + 1),
  previous: (card) => card.mark(card.place - 1),
  edit: (card) => card.edit(),
  "edit-source": (card) => card.editSource(selectedWords(card.element, "source")),
  type: (card) => card.focusTyped(),
  keep: (card) => card.keep(),
  pick: (card) => setPicker(Picker.on(card.element)),
  "other-sense": (card) => card.element.querySelector('[name="new_sense"]')?.click(),
  more: (card) => card.element.querySelector("[data-more]")?.click(),
};

const anywhere = {
  undo: deck.undo,
  add: () => ask("add", deck.add, selectedWords(deck.current()?.element, "source")),
  help: () => byId("help-dialog").showModal(),
  retry: () => deck.outbox.send(),
  unskip: () => deck.sync({ unskip: true }),
  "show-refused": (button) => deck.showRefused(button.closest(".notice")),
  dismiss: (button) => button.closest(".notice").remove(),
  close: (button) => button.closest("dialog").close(),
};

function run(command, place, button) {
  const card = deck.current();
  if (byId("workbench").dataset.pair.endsWith(":")) command = WITHOUT_TARGET[command] ?? command;
  if (command in anywhere) anywhere[command](button);
  else if (card) onCard[command]?.(card, place);
}

function keyInField(event, card) {
  const field = event.target;
  if (event.key === "Escape" && field === card.source) field.value = "";
  if (event.key === "Escape" && field === card.typed) card.dropEdit();
  if (event.key !== "Enter" && event.key !== "Escape") return;
  event.preventDefault(); // or Enter would also press the button of a dialog that it opens
  if (event.key === "Escape" || field === card.source) field.blur();
  else if (event.shiftKey) card.keep();
  else accept(card);
}

function keyWhilePicking(event, card) {
  event.preventDefault();
  if (event.key.startsWith("Arrow")) return picker.move(event);
  if (event.key === "Enter") {
    card.beginEdit();
    card.setTyped(selectedWords(card.element, "target"));
    card.focusTyped();
  } else if (event.key === "Escape") {
    getSelection().removeAllRanges();
  } else {
    return;
  }
  setPicker(null);
}

document.addEventListener("keydown", (event) => {
  lastActive = Date.now();
  const card = deck.current();
  // A held key must not run through the queue.
  if (event.isComposing || (event.repeat && event.key === "Enter")) return;
  if (picker && card && !event.ctrlKey && !event.metaKey) return keyWhilePicking(event, card);
  if (card && [card.typed, card.source].includes(event.target)) return keyInField(event, card);
  if (event.target.matches("dialog[open] textarea") && event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    return event.target.form.requestSubmit();
  }
  if (byId("sense-dialog").open && letterOf(event) === "o" && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    return byId("sense-dialog").querySelector("form").requestSubmit();
  }
  const [command, place] = (byId("keys-on").checked && commandFor(event)) || [];
  if (!command) return;
  event.preventDefault();
  if (!event.repeat || ["next", "previous"].includes(command)) run(command, place);
});

document.addEventListener("mousedown", (event) => {
  lastActive = Date.now();
  setPicker(null);
  // A clicked button that kept the focus would take the next Enter or Space.
  if (event.target.closest("#workbench :is(button, [type='checkbox'])")) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const card = deck.current();
  const place = card?.rows.indexOf(event.target.closest(".target")) ?? -1;
  const button = event.target.closest("[data-do]");
  if (place >= 0 && event.target.type === "checkbox") card.tick(place, event.target.checked);
  else if (button) {
    // The second half of a double click would land on the next card.
    if (event.detail < 2 || button.dataset.do === "undo") run(button.dataset.do, place, button);
  } else if (place >= 0) card.mark(place);
});

document.addEventListener("mouseup", () => {
  const card = deck.current();
  const words = selectedWords(card?.element, "target");
  if (words) card.setTyped(words);
});

byId("deck").addEventListener("focusin", (event) => {
  const card = deck.current();
  if (event.target !== card.typed) return;
  card.beginEdit();
  card.mark(card.rows.length - 1);
});

byId("deck").addEventListener("focusout", (event) => {
  const card = deck.current();
  if (!document.hasFocus()) return;
  if (event.target === card?.source) card.closeSource();
  if (event.target.name === "typed") new Card(event.target.closest(".review-card")).endEdit();
});

// Sentences that were asked for arrive below the fold.
byId("deck").addEventListener("htmx:beforeSwap", ({ target, detail }) => {
  const above = target.previousElementSibling;
  if (detail.requestConfig.triggeringEvent?.type !== "click") return;
  setTimeout(() => above.nextElementSibling?.scrollIntoView({ block: "start" }));
});

byId("keys-on").checked = localStorage.getItem("termbank-keys") !== "off";
byId("keys-on").addEventListener("change", ({ target }) => localStorage.setItem("termbank-keys", target.checked ? "on" : "off"));

setInterval(() => {
  const now = Date.now();
  deck.outbox.adopt();
  if (document.hidden || now - lastActive > AWAY_AFTER || deck.outbox.requests.some(({ body }) => body.idle)) return;
  const again = deck.awaited();
  if (deck.current() && !again && now - lastSync < RENEW_EVERY) return;
  lastSync = now;
  deck.sync({ idle: true, again: again ?? "" });
}, TICK);

// A card asked for in the address should not come up again on a reload.
const address = new URL(location);
const missed = address.searchParams.get("add");
address.searchParams.delete("card");
address.searchParams.delete("add");
history.replaceState(null, "", address);

// By then htmx is listening.
document.addEventListener("DOMContentLoaded", () => {
  deck.start();
  if (missed) ask("add", deck.add, missed);
});
