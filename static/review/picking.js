// Words taken from a sentence, with the mouse or the keyboard.

const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu;
const EDGES = /^[\s.,;:!?…،؛؟«»“”"]+|[\s.,;:!?…،؛؟«»“”"]+$/gu;

/** Whole words, as places in the sentence's text: a highlight may start or end inside one. */
function wordsOf(sentence) {
  const segments = new Intl.Segmenter(undefined, { granularity: "word" }).segment(sentence.textContent);
  return [...segments].flatMap(({ segment, index }) =>
    [...segment.matchAll(WORD)].map((word) => ({ start: index + word.index, end: index + word.index + word[0].length })),
  );
}

function marksOf(sentence) {
  const elided = sentence.parentElement.dataset.elided.split(",");
  return [...sentence.querySelectorAll("mark")].map((mark, place) => {
    const start = placeOf(sentence, mark, 0);
    return { start, end: start + mark.textContent.length, elided: elided[place] ?? "" };
  });
}

/** A point before the sentence is at its start, and one after it at its end. */
function placeOf(sentence, node, offset) {
  const range = new Range();
  range.selectNodeContents(sentence);
  if (range.comparePoint(node, offset) <= 0) range.setEnd(node, offset);
  return range.toString().length;
}

function pointAt(sentence, place) {
  const walker = document.createTreeWalker(sentence, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && place > walker.currentNode.length) place -= walker.currentNode.length;
  return [walker.currentNode, place];
}

/** The words selected in one sentence on that side of the card, without a prefix joined to the highlighted term. */
export function selectedWords(card, side) {
  const selection = getSelection();
  if (!card || selection.isCollapsed) return "";
  const anchor = selection.anchorNode;
  const sentence = (anchor.closest ? anchor : anchor.parentElement).closest(`[data-side="${side}"]`)?.firstElementChild;
  if (!sentence || !card.contains(sentence)) return "";
  const range = selection.getRangeAt(0);
  const start = placeOf(sentence, range.startContainer, range.startOffset);
  const end = placeOf(sentence, range.endContainer, range.endOffset);
  const first = wordsOf(sentence).find((word) => word.end > start);
  const joined = marksOf(sentence).find((mark) => start <= mark.start && mark.start < Math.min(first?.end, end));
  const text = (joined?.elided ?? "") + sentence.textContent.slice(joined?.start > first?.start ? joined.start : start, end);
  return text.replace(EDGES, "");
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
    const [mark] = marksOf(this.#sentences[this.#place]);
    const isMarked = (word) => mark && word.start < mark.end && word.end > mark.start;
    this.#anchor = Math.max(0, this.#words.findIndex(isMarked));
    this.#head = Math.max(0, this.#words.findLastIndex(isMarked));
    this.#sentences[this.#place].scrollIntoView({ block: "nearest" });
    this.#select();
  }

  #select() {
    const first = this.#words[Math.min(this.#anchor, this.#head)];
    const last = this.#words[Math.max(this.#anchor, this.#head)];
    const sentence = this.#sentences[this.#place];
    getSelection().setBaseAndExtent(...pointAt(sentence, first.start), ...pointAt(sentence, last.end));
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
