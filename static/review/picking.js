// Words taken from a sentence, with the mouse or the keyboard.

const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu;

/** The selected words, if they lie within one sentence on that side of the card. */
export function selectedWords(card, side) {
  const selection = getSelection();
  if (!card || selection.isCollapsed) return "";
  const holder = selection.anchorNode.parentElement.closest(`[data-side="${side}"]`);
  if (!holder || !card.contains(holder)) return "";
  const range = selection.getRangeAt(0).cloneRange();
  if (!holder.contains(range.startContainer)) range.setStart(holder, 0);
  if (!holder.contains(range.endContainer)) range.setEnd(holder, holder.childNodes.length);
  return range.toString().replace(/^[\s.,;:!?…،؛؟«»“”"]+|[\s.,;:!?…،؛؟«»“”"]+$/gu, "");
}

function wordsOf(sentence) {
  const words = [];
  const walker = document.createTreeWalker(sentence, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (const { 0: word, index } of node.data.matchAll(WORD)) {
      words.push({ node, start: index, end: index + word.length, marked: node.parentElement.matches("mark") });
    }
  }
  return words;
}

export class Picker {
  #sentences;
  #place;
  #words;
  #anchor;
  #head;

  /** Starts on the highlighted words of the first sentence. Gives nothing if the card shows no sentence. */
  static on(card) {
    const all = [...card.querySelectorAll('[data-side="target"] .sentence')];
    const sentences = all.filter((sentence) => sentence.offsetParent && wordsOf(sentence).length);
    return sentences.length ? new Picker(sentences) : null;
  }

  constructor(sentences) {
    this.#sentences = sentences;
    this.#enter(0);
  }

  #enter(place) {
    this.#place = Math.max(0, Math.min(place, this.#sentences.length - 1));
    this.#words = wordsOf(this.#sentences[this.#place]);
    const marked = this.#words.find((word) => word.marked);
    this.#anchor = marked ? this.#words.indexOf(marked) : 0;
    this.#head = marked ? this.#words.findLastIndex((word) => word.node === marked.node) : 0;
    this.#sentences[this.#place].scrollIntoView({ block: "nearest" });
    this.#select();
  }

  #select() {
    const first = this.#words[Math.min(this.#anchor, this.#head)];
    const last = this.#words[Math.max(this.#anchor, this.#head)];
    getSelection().setBaseAndExtent(first.node, first.start, last.node, last.end);
  }

  move(event) {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      return this.#enter(this.#place + (event.key === "ArrowDown" ? 1 : -1));
    }
    const forward = (event.key === "ArrowRight") === (this.#sentences[this.#place].dir !== "rtl");
    const from = event.shiftKey ? this.#head : Math.min(this.#anchor, this.#head);
    this.#head = Math.max(0, Math.min(from + (forward ? 1 : -1), this.#words.length - 1));
    if (!event.shiftKey) this.#anchor = this.#head;
    this.#select();
  }
}
