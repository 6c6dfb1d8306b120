// A textarea with marks under its text. Places count UTF-16 units, as the textarea's do.

export class Pane {
  constructor(element) {
    this.element = element;
    this.field = element.querySelector("textarea");
    this.choice = element.querySelector("select");
    this.layers = element.querySelector(".layers");
    this.marks = []; // each with start, end and kind; where two overlap, the earlier in the list shows
    this.marked = ""; // the text that they belong to
    this.language = "";
  }

  get text() {
    return this.field.value;
  }

  // Through the browser's own editing, so that Ctrl+Z takes it back.
  replace(start, end, text) {
    this.field.focus({ preventScroll: true });
    this.field.setSelectionRange(start, end);
    document.execCommand("insertText", false, text);
  }

  setLanguage(language) {
    const options = [...this.choice.options];
    const option = options.find((one) => one.value === language);
    this.language = this.layers.lang = language;
    this.layers.dir = option?.dataset.direction ?? "auto";
    options[0].dataset.label ??= options[0].text;
    options[0].text = options[0].dataset.label + (option && this.text && !this.choice.value ? ` (${option.text})` : "");
  }

  show(marks, text) {
    [this.marks, this.marked] = [marks, text];
    this.follow();
  }

  // Until the server answers again, marks move with the text, and those in what was edited go.
  follow() {
    const [before, now] = [this.marked, this.text];
    const most = Math.min(before.length, now.length);
    let [head, tail] = [0, 0];
    while (head < most && before[head] === now[head]) head++;
    while (tail < most - head && before.at(-1 - tail) === now.at(-1 - tail)) tail++;
    for (const mark of this.marks) {
      if (mark.end <= head) continue;
      mark.gone = mark.start < before.length - tail;
      mark.start += now.length - before.length;
      mark.end += now.length - before.length;
    }
    this.marks = this.marks.filter((mark) => !mark.gone);
    this.marked = now;
    this.draw();
  }

  draw() {
    const text = this.marked;
    const owners = new Array(text.length);
    for (const mark of this.marks.toReversed()) owners.fill(mark, mark.start, mark.end);
    const drawn = document.createDocumentFragment();
    for (let start = 0, end = 1; start < text.length; start = end++) {
      const mark = owners[start];
      while (end < text.length && owners[end] === mark) end++;
      if (mark) {
        mark.piece = Object.assign(document.createElement("mark"), { className: mark.kind });
        mark.piece.textContent = text.slice(start, end);
      }
      drawn.append(mark?.piece ?? text.slice(start, end));
    }
    drawn.append("\n"); // or a last empty line would have no height
    this.layers.firstElementChild.replaceChildren(drawn);
  }

  select(mark) {
    if (mark.gone) return;
    this.field.focus({ preventScroll: true });
    this.field.setSelectionRange(mark.start, mark.end);
    mark.piece?.scrollIntoView({ block: "nearest" });
  }

  marksAtCursor() {
    const { selectionStart: start, selectionEnd: end } = this.field;
    return this.marks.filter((mark) => mark.start <= start && end <= mark.end);
  }

  selected() {
    return this.text.slice(this.field.selectionStart, this.field.selectionEnd).trim();
  }
}

// The API counts code points.
export function inUnits(text) {
  const places = [0];
  for (const character of text) places.push(places.at(-1) + character.length);
  return (stretch) => ({ ...stretch, start: places[stretch.start], end: places[stretch.end] });
}
