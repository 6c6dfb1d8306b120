// The cards that this page holds, and the steps taken on them. A step shows at once; the outbox saves it.

import { Card } from "./card.js";
import { Outbox, newToken } from "./outbox.js";

const byId = (id) => document.getElementById(id);
const settings = byId("workbench").dataset;
const deck = byId("deck");
const recent = byId("recent");
const leftCards = new Map(); // by the token of the step that took each away
const address = (name) => `${settings.url}${name}/?pair=${settings.pair}`;
const isOurs = (request) => request.url.endsWith(`?pair=${settings.pair}`);
const inDeck = (id) => deck.querySelector(`[data-card="${id}"]`);
let shown;

export const current = () => (deck.firstElementChild ? new Card(deck.firstElementChild) : null);

function part(name, text) {
  const element = byId("parts").content.querySelector(`[data-part="${name}"]`).cloneNode(true);
  if (text) element.textContent = text;
  return element;
}

export const outbox = new Outbox(`termbank-outbox ${settings.user} ${settings.url} `, {
  extras(request) {
    if (!isOurs(request)) return { user: settings.user };
    const waiting = outbox.requests.map(({ body }) => body.card).filter(Boolean);
    const held = [...[...deck.children].map((card) => card.dataset.card), ...waiting];
    const want = Math.max(0, settings.size - deck.children.length);
    return { user: settings.user, held: held.join(" "), want, flagged: settings.state === "flagged" };
  },

  answered(request, html, headers) {
    if (!isOurs(request)) return;
    const known = new Set(deck.children);
    htmx.swap(deck, html, { swapStyle: "beforeend", swapDelay: 0, settleDelay: 0 });
    for (const card of [...deck.children].filter((card) => !known.has(card))) {
      const id = card.dataset.card;
      if ("first" in card.dataset) putFirst(card);
      else if (inDeck(id) !== card || outbox.requests.some(({ body }) => body.action && body.card === id)) card.remove();
    }
    // A step still on its way may have changed what the server meant by "lost".
    if (!outbox.requests.length) headers.get("Termbank-Lost")?.split(" ").map(inDeck).filter(Boolean).forEach(lose);
    refresh();
  },

  refused({ body }, reason) {
    const notice = part("refusal");
    const targets = JSON.parse(body.choices ?? "[]").map(([text]) => text);
    notice.querySelector("bdi").textContent = [body.source ?? body.term, ...targets, body.text].filter(Boolean).join(" · ");
    notice.querySelector("[data-reason]").textContent = reason || byId("notices").dataset.failed;
    byId("notices").append(notice);
    const card = leftCards.get(body.token);
    if (body.action) {
      forget(recent.querySelector(`[data-token="${body.token}"]`));
      // Behind the card on the screen, so that the next key does not land on it by surprise.
      if (card && !inDeck(card.dataset.card)) deck.insertBefore(card, deck.children[1] ?? null);
    } else {
      card?.remove();
    }
    refresh();
  },

  changed(trouble) {
    for (const notice of byId("trouble").children) notice.hidden = notice.dataset.trouble !== trouble;
    byId("saving").dataset.unsaved = byId("saving").querySelector(".num").textContent = outbox.unsaved;
    byId("workbench").classList.toggle("loading", outbox.requests.some(({ body }) => !body.idle));
  },
});

function putFirst(card) {
  for (const twin of deck.querySelectorAll(`[data-card="${card.dataset.card}"]`)) twin.remove();
  deck.prepend(card);
}

function lose(card) {
  if ("first" in card.dataset || "lost" in card.dataset) return; // asked for by name, or already told
  if (card !== deck.firstElementChild) return card.remove();
  card.dataset.lost = "";
  card.querySelector("header").append(part("lost"));
}

function refresh() {
  const card = deck.firstElementChild;
  if (card === shown) return;
  shown = card;
  getSelection().removeAllRanges();
  if (scrollY > deck.offsetTop) scrollTo(0, 0);
  const related = byId("related");
  related.replaceChildren();
  byId("related-term").value = card?.dataset.term ?? "";
  if (!card) return;
  htmx.trigger(related, "card-shown");
  const spoken = [part("source", card.dataset.term), " ", part("target", card.querySelector(".target").dataset.text)];
  byId("announcer").replaceChildren(...spoken);
}

byId("related").addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.requestConfig.parameters.term !== byId("related-term").value) detail.shouldSwap = false;
});

function count(item, sign) {
  if (["skip", "flag"].includes(item.dataset.action)) return;
  const figure = byId("progress").querySelector("[data-decided]");
  const decided = Math.max(0, Number(figure.dataset.decided) + sign * item.dataset.size);
  figure.dataset.decided = byId("progress").querySelector("progress").value = decided;
  figure.textContent = decided.toLocaleString(document.documentElement.lang);
}

function remember({ token, action, source, choices }) {
  const item = document.createElement("li");
  const targets = JSON.parse(choices).map(([text]) => text);
  Object.assign(item.dataset, { token, action, size: 1 });
  item.append(part("source", source), targets.length ? part("target", targets.join(" · ")) : part(action));
  recent.prepend(item);
  count(item, 1);
}

function forget(item) {
  if (item) count(item, -1);
  item?.remove();
}

export function decide(card, action, { choices = [], text = "" } = {}) {
  const body = { ...card.ruling, token: newToken(), action, choices: JSON.stringify(choices), text };
  document.activeElement.blur();
  leftCards.set(body.token, card.element);
  card.element.remove();
  remember(body);
  outbox.push({ url: address("decide"), body });
  refresh();
}

export function undo() {
  const item = recent.firstElementChild;
  if (!item) return;
  const { token } = item.dataset;
  const card = leftCards.get(token);
  forget(item);
  if (card) putFirst(card);
  outbox.push({ url: address("undo"), body: { token, show: !card } });
  if (!card) sync();
  refresh();
}

export function comment(card, text) {
  card.addComment(settings.username, text);
  outbox.push({ url: address("comment"), body: { ...card.identity, token: newToken(), text } });
}

export function add(text) {
  outbox.push({ url: address("add"), body: { token: newToken(), text } });
}

export function sync(body = {}) {
  outbox.push({ url: address("sync"), body }, { keep: false });
}

/** Takes up the steps that an earlier visit could not save. */
export function start() {
  for (const { body, url } of outbox.requests.filter(isOurs)) {
    const item = recent.querySelector(`[data-token="${body.token}"]`);
    if (url === address("undo")) forget(item);
    if (!body.action) continue;
    inDeck(body.card)?.remove();
    if (!item) remember(body);
  }
  if (outbox.requests.length) sync();
  refresh();
}
