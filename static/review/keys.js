// From a key press to the name of a command.

const LETTERS = {
  a: "accept",
  w: "wrong-translation",
  x: "not-a-term",
  d: "do-not-translate",
  l: "untranslated",
  g: "draft-translation",
  s: "skip",
  f: "flag",
  c: "comment",
  u: "undo",
  e: "edit",
  t: "type",
  p: "pick",
  n: "add",
  o: "other-sense",
  i: "define",
  m: "more",
  j: "next",
  k: "previous",
  h: "help",
};
const NAMED = { Enter: "accept", " ": "tick", ArrowDown: "next", ArrowUp: "previous", "?": "help", "؟": "help" };

/** The letter on the key if it is Latin, as on AZERTY; otherwise the Latin letter at its place. */
export function letterOf(event) {
  if (/^[a-z]$/i.test(event.key)) return event.key.toLowerCase();
  const latinSymbol = /^[!-~]$/.test(event.key) && !event.shiftKey;
  return latinSymbol ? undefined : event.code.match(/^Key([A-Z])$/)?.[1].toLowerCase();
}

function inField(element) {
  return element.matches("textarea, select, input:not([type='checkbox'])");
}

/** Gives [command, argument], or nothing if the key is not ours. */
export function commandFor(event) {
  // A dialog that has just closed keeps the focus until the next frame.
  const target = event.target.closest("dialog:not([open])") ? document.body : event.target;
  if (event.isComposing || event.altKey || inField(target) || document.querySelector("dialog[open]")) return;
  const letter = letterOf(event);
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "Enter") return ["accept"];
    return letter === "z" && !event.shiftKey ? ["undo"] : undefined;
  }
  // These two belong to whatever has the focus.
  if (["Enter", " "].includes(event.key) && target.closest("a, button, summary, input")) return;
  if (event.key in NAMED) return event.shiftKey && event.key.startsWith("Arrow") ? undefined : [NAMED[event.key]];
  if (event.code === "Slash" && event.shiftKey) return ["help"];
  const digit = event.key.match(/^[1-9]$/)?.[0] ?? event.code.match(/^Digit([1-9])$/)?.[1];
  // AZERTY needs Shift to give a digit, so there Shift alone does not mean "tick".
  if (digit) return [event.shiftKey && event.key !== digit ? "tick" : "choose", Number(digit) - 1];
  if (letter === "e" && event.shiftKey) return ["edit-source"];
  if (letter === "g" && event.shiftKey) return ["draft-definition"];
  if (letter in LETTERS && !event.shiftKey) return [LETTERS[letter]];
}
