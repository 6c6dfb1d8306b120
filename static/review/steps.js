// The list of last steps, and the count of decided cards.

import { part } from "./parts.js";

const recent = document.getElementById("recent");
const progress = document.getElementById("progress");
const figure = () => progress.querySelector("[data-decided]");

export const latest = () => recent.firstElementChild;
export const stepOf = (token) => recent.querySelector(`[data-token="${token}"]`);

export function remember({ token, action, source, choices }) {
  const item = document.createElement("li");
  const targets = JSON.parse(choices ?? "[]").map(([text]) => text);
  Object.assign(item.dataset, { token, action });
  item.append(part("source", source), targets.length ? part("target", targets.join(" · ")) : part(action));
  recent.prepend(item);
  return item;
}

/** By how much a step changes the number of decided cards. */
export function gainOf(action, state) {
  const decided = ["accepted", "rejected"].includes(state);
  if (action === "flag") return decided ? -1 : 0;
  return action === "skip" || decided ? 0 : 1;
}

/** A saved step counts from now on, until the server sends a count of its own. */
export function settle(gain = 0) {
  figure().dataset.decided = Number(figure().dataset.decided) + gain;
}

export function showCount(waiting) {
  const decided = waiting.reduce((sum, { gain }) => sum + (gain ?? 0), Number(figure().dataset.decided));
  progress.querySelector("progress").value = decided;
  figure().textContent = Math.max(0, decided).toLocaleString(document.documentElement.lang);
}
