// One card on the screen: its mark, its ticks and its two fields. All of that lives in the card's own elements,
// so a card that is undone comes back as it was left.

import { part } from "./parts.js";

let tickCount = 0;
const beforeEdit = new WeakMap(); // by the field, what Esc puts back
const alike = (one, other) => one.localeCompare(other, undefined, { sensitivity: "accent" }) === 0;

export class Card {
  constructor(element) {
    this.element = element;
    this.typed = element.querySelector('[name="typed"]');
    this.source = element.querySelector('[name="source"]');
    this.heading = element.querySelector("h2");
  }

  /** A card for a term that the server has not heard of yet. It can be decided like any other. */
  static blank(term) {
    const card = new Card(part("blank").querySelector(".review-card"));
    card.element.dataset.term = card.source.value = card.source.defaultValue = term;
    card.closeSource();
    return card;
  }

  get rows() {
    return [...this.element.querySelectorAll(".target")];
  }

  get place() {
    return this.rows.findIndex((row) => row.classList.contains("current"));
  }

  get #listed() {
    return this.rows.slice(0, -1);
  }

  get #proposed() {
    return this.#listed.filter((row) => !("own" in row.dataset));
  }

  get #newSense() {
    return this.element.querySelector('[name="new_sense"]');
  }

  /** What is `given` goes with an acceptance. What the corpus `offered` waits to be taken. */
  get definition() {
    return this.element.querySelector(".definition").dataset;
  }

  define(text) {
    Object.assign(this.definition, { given: text, changed: true });
    this.element.querySelector(".definition bdi").textContent = text || this.definition.offered;
  }

  has(place) {
    return place < this.#listed.length;
  }

  mark(place) {
    if (!this.rows[place]) return;
    this.rows.forEach((row, index) => row.classList.toggle("current", index === place));
    if (place >= this.#proposed.length) return;
    this.element.querySelectorAll(".examples").forEach((examples, index) => (examples.hidden = index !== place));
  }

  tick(place = this.place, on = !this.rows[place]?.dataset.ticked) {
    if (this.has(place)) this.#setTick(this.rows[place], on ? this.rows[place].dataset.ticked || ++tickCount : "");
  }

  #setTick(row, order) {
    row.querySelector("input").checked = Boolean(order);
    row.dataset.ticked = order;
  }

  /** Puts text in the translator's own field. An edit of a proposal names it, and inherits its turn among the ticks. */
  setTyped(text, from = "", ticked = "") {
    this.typed.value = text;
    Object.assign(this.typed.dataset, { from, ticked });
    this.mark(this.rows.length - 1);
  }

  /** Notes what Esc goes back to, unless an edit is under way. */
  beginEdit() {
    if (beforeEdit.has(this.typed)) return;
    const row = this.rows[this.place];
    const typed = [this.typed.value, this.typed.dataset.from, this.typed.dataset.ticked];
    beforeEdit.set(this.typed, { typed, row, ticked: row.dataset.ticked });
  }

  endEdit() {
    beforeEdit.delete(this.typed);
  }

  dropEdit() {
    const { typed, row, ticked } = beforeEdit.get(this.typed) ?? { typed: [""] };
    this.setTyped(...typed);
    const place = this.#listed.indexOf(row);
    if (place >= 0) this.#setTick(row, ticked ?? "");
    if (place >= 0 || !this.typed.value) this.mark(Math.max(place, 0));
  }

  focusTyped() {
    this.beginEdit();
    this.mark(this.rows.length - 1);
    this.typed.focus();
    this.typed.setSelectionRange(this.typed.value.length, this.typed.value.length);
  }

  edit() {
    const row = this.rows[this.place];
    const { text, from, ticked } = row.dataset;
    if (text) {
      if (this.typed.dataset.from && this.typed.dataset.from !== from) this.keep(); // an earlier correction
      this.mark(this.rows.indexOf(row));
      this.beginEdit();
      this.#setTick(row, "");
      this.setTyped(text, from, ticked);
    }
    this.focusTyped();
  }

  /** Moves what is typed into a ticked row, which frees the field for another translation. */
  keep() {
    const text = this.typed.value.trim();
    if (!text) return;
    const row = this.#listed.find((row) => row.dataset.text === text) ?? this.#addRow(text, this.typed.dataset.from);
    this.#setTick(row, row.dataset.ticked || this.typed.dataset.ticked || ++tickCount);
    const edited = this.#listed.indexOf(beforeEdit.get(this.typed)?.row);
    this.setTyped("");
    this.endEdit();
    this.typed.blur();
    this.mark(edited >= 0 ? edited : this.rows.indexOf(row));
  }

  #addRow(text, from = "") {
    const row = part("row");
    Object.assign(row.dataset, { text, from });
    row.querySelector(".wording").append(part("target", text));
    this.rows.at(-1).before(row);
    this.#numberOwnRows();
    return row;
  }

  #numberOwnRows() {
    this.#listed.forEach((row, place) => {
      row.querySelector(".number").textContent = place + 1;
      for (const control of row.querySelectorAll("[data-label]")) control.ariaLabel = `${control.dataset.label} ${place + 1}`;
    });
  }

  editSource(text) {
    if (text) this.source.value = text;
    this.source.hidden = false;
    this.heading.hidden = true;
    this.source.focus();
    this.source.setSelectionRange(this.source.value.length, this.source.value.length);
  }

  closeSource() {
    const shown = this.heading.firstElementChild;
    shown.textContent = this.source.value = this.source.value.trim() || shown.textContent;
    this.source.hidden = true;
    this.heading.hidden = false;
  }

  /** Takes over what the server now knows. The two fields are left alone, so nobody's typing is disturbed. */
  update(element) {
    const fresh = new Card(element);
    const chosen = new Map(this.#listed.map((row) => [row.dataset.text, row.dataset.ticked ?? ""]));
    const marked = this.rows[this.place].dataset.text;
    // Proposals that come later do not take the mark, or a key meant for the empty card would accept one unread.
    const untouched = this.element.dataset.card === "0" && !this.typed.value && !this.#listed.length;
    const place = untouched && document.activeElement !== this.typed ? fresh.place : -1;
    if (fresh.#newSense) fresh.#newSense.checked = this.#newSense?.checked;
    if (this.source.hidden && this.source.value === this.source.defaultValue) {
      this.source.value = this.source.defaultValue = fresh.source.value;
      this.closeSource();
    }
    Object.assign(this.element.dataset, element.dataset);
    for (const name of [".state", ".about", ".extras", ".sentences", ...(this.definition.changed ? [] : [".definition"])]) {
      this.element.querySelector(name).replaceWith(element.querySelector(name));
    }
    const offered = new Set(fresh.#listed.map((row) => row.dataset.text));
    for (const row of this.#listed) if (offered.has(row.dataset.text) || !("own" in row.dataset)) row.remove();
    this.element.querySelector(".targets").prepend(...fresh.#listed);
    for (const row of this.#listed) if (chosen.has(row.dataset.text)) this.#setTick(row, chosen.get(row.dataset.text));
    this.#numberOwnRows();
    const kept = this.rows.findIndex((row) => row.dataset.text === marked);
    this.mark(place >= 0 ? place : kept >= 0 ? kept : this.rows.length - 1);
    htmx.process(this.element);
  }

  /** The ticked targets in the order ticked, and the one at `place`: a proposal only if it is asked for by number. */
  choices(place) {
    const ticked = this.#listed.filter((row) => row.dataset.ticked).map((row) => row.dataset);
    const text = this.typed.value.trim();
    const typed = text && { ...this.typed.dataset, text };
    const asked = this.#listed[place ?? (ticked.length ? -1 : this.place)]?.dataset;
    const withTyped = typed && (typed.ticked || (place === undefined && (ticked.length || !this.has(this.place))));
    const turn = (choice) => Number(choice.ticked || tickCount + 1);
    const chosen = [...new Set([...ticked, withTyped && typed, asked].filter(Boolean))];
    return chosen.sort((one, other) => turn(one) - turn(other)).map(({ text, from }) => [text, from ?? ""]);
  }

  /** Why the bank would refuse this step, as far as the card knows. */
  objection(action, choices) {
    const { objections } = this.element.dataset;
    if (!objections || this.#newSense?.checked || this.source.value !== this.source.defaultValue) return "";
    const { untranslated, targets, other } = JSON.parse(objections);
    if (action === "do-not-translate") return untranslated;
    return choices.map(([text]) => targets.find(([known]) => alike(known, text))?.[1] ?? other).find(Boolean);
  }

  /** What the server needs to find this card. */
  get identity() {
    return { card: this.element.dataset.card, term: this.element.dataset.term };
  }

  /** What the translator saw and changed. */
  get ruling() {
    return {
      ...this.identity,
      source: this.source.value,
      // The whole team reads decisions, so what only this reader's references offered stays out.
      offered: JSON.stringify(this.#proposed.filter((row) => !("unproposed" in row.dataset)).map((row) => row.dataset.text)),
      new_sense: this.#newSense?.checked ?? false,
      definition: this.definition.given,
      seen: this.element.dataset.seen,
      saw_flag: this.element.dataset.state === "flagged",
    };
  }

  addComment(username, text) {
    const [item, who, what] = ["li", "strong", "bdi"].map((tag) => document.createElement(tag));
    who.appendChild(document.createElement("bdi")).textContent = username;
    what.className = "prose";
    what.textContent = text;
    item.append(who, " ", what);
    this.element.querySelector(".comments").append(item);
  }
}
