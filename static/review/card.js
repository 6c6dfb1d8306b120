// One card on the screen: its mark, its ticks and its two fields. All of that lives in the card's own elements,
// so a card that is undone comes back as it was left.

let tickCount = 0;

export class Card {
  constructor(element) {
    this.element = element;
    this.rows = [...element.querySelectorAll(".target")];
    this.typed = element.querySelector('[name="typed"]');
    this.source = element.querySelector('[name="source"]');
    this.heading = element.querySelector("h2");
  }

  get place() {
    return this.rows.findIndex((row) => row.classList.contains("current"));
  }

  get #proposed() {
    return this.rows.slice(0, -1);
  }

  has(place) {
    return place < this.#proposed.length;
  }

  mark(place) {
    if (!this.rows[place]) return;
    this.rows.forEach((row, index) => row.classList.toggle("current", index === place));
    if (!this.has(place)) return;
    this.element.querySelectorAll(".examples").forEach((examples, index) => (examples.hidden = index !== place));
  }

  tick(place = this.place, on = !this.rows[place]?.dataset.ticked) {
    if (!this.has(place)) return;
    const row = this.rows[place];
    row.querySelector("input").checked = on;
    row.dataset.ticked = on ? row.dataset.ticked || ++tickCount : "";
  }

  /** Puts text in the translator's own field; `from` is the proposal that it is an edit of. */
  setTyped(text, from = "") {
    this.typed.value = text;
    this.typed.dataset.from = from;
    this.mark(this.rows.length - 1);
  }

  focusTyped() {
    this.mark(this.rows.length - 1);
    this.typed.focus();
    this.typed.setSelectionRange(this.typed.value.length, this.typed.value.length);
  }

  edit() {
    const text = this.rows[this.place].dataset.text;
    if (text) {
      this.tick(this.place, false);
      this.setTyped(text, text);
    }
    this.focusTyped();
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

  /** The ticked targets in the order ticked, and the one at `place`: a proposal only if it is asked for by number. */
  choices(place) {
    const ticked = this.#proposed.filter((row) => row.dataset.ticked);
    ticked.sort((one, other) => one.dataset.ticked - other.dataset.ticked);
    const also = place ?? (ticked.length ? -1 : this.place);
    const rows = new Set([...ticked, this.#proposed[also]].filter(Boolean));
    const choices = [...rows].map((row) => [row.dataset.text, row.dataset.text]);
    const typed = this.typed.value.trim();
    if (typed && place === undefined && (ticked.length || !this.has(this.place))) {
      choices.push([typed, this.typed.dataset.from ?? ""]);
    }
    return choices;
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
      offered: JSON.stringify(this.#proposed.map((row) => row.dataset.text)),
      new_sense: this.element.querySelector('[name="new_sense"]')?.checked ?? false,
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
