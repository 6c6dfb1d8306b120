// The cards that this page holds, and the steps taken on them. A step shows at once; the outbox saves it.

import { Card } from "./card.js";
import { Outbox, newToken } from "./outbox.js";
import { part } from "./parts.js";
import * as steps from "./steps.js";

const byId = (id) => document.getElementById(id);
const settings = byId("workbench").dataset;
const deck = byId("deck");
const cardOf = new Map(); // by token: the card that a step took away, or that it added
const refusalOf = new WeakMap(); // by card: the notice that says why it is back
const address = (name) => `${settings.url}${name}/?pair=${settings.pair}`;
const isOurs = (request) => request.url.endsWith(`?pair=${settings.pair}`);
const isStep = (request, name) => request.url === address(name);
const inDeck = (id) => (Number(id) ? deck.querySelector(`[data-card="${id}"]`) : null);
const isTakenBack = ({ body }) => outbox.requests.some((later) => isStep(later, "undo") && later.body.token === body.token);
let shown;

export const current = () => (deck.firstElementChild ? new Card(deck.firstElementChild) : null);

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
    steps.settle(request.gain);
    inDeck(request.removes)?.remove(); // an earlier undo may have brought it up since
    if (headers.get("Termbank-Added") === "0") steps.stepOf(request.body.token)?.lastChild.replaceWith(part("opened"));
    const known = new Set(deck.children);
    htmx.swap(deck, html, { swapStyle: "beforeend", swapDelay: 0, settleDelay: 0 });
    for (const card of [...deck.children].filter((card) => !known.has(card))) receive(card, request);
    // A step still on its way may have changed what the server meant by "lost".
    if (!outbox.requests.length) headers.get("Termbank-Lost")?.split(" ").map(inDeck).filter(Boolean).forEach(lose);
    refresh();
  },

  refused(request, reason) {
    const { body } = request;
    const undoing = isStep(request, "undo");
    for (const later of outbox.requests) if (later.body.token === body.token) later.gain = 0;
    if (isTakenBack(request)) return;
    const notice = tell(request, reason || byId("notices").dataset.failed, undoing);
    let card = cardOf.get(body.token);
    steps.stepOf(body.token)?.remove();
    if (body.action && isOurs(request)) card = bringBack(card ?? inDeck(body.card) ?? blankFor(body), notice);
    else card?.remove();
    if (!card?.isConnected) notice.querySelector('[data-do="show-refused"]').remove();
    // What the card knew of the bank is out of date.
    if (request.key) sync({ again: card?.dataset.card ?? body.card ?? "0" });
    refresh();
  },

  adopted(requests) {
    for (const request of requests.filter(isOurs)) {
      const { body } = request;
      const item = steps.stepOf(body.token);
      if (isStep(request, "undo")) item?.remove();
      if (isStep(request, "add") && !item) steps.remember({ ...body, action: "add", source: body.text });
      if (!body.action) continue;
      inDeck(body.card)?.remove();
      if (item) request.gain = 0;
      else steps.remember(body);
    }
    sync();
    refresh();
  },

  changed(trouble) {
    for (const notice of byId("trouble").children) notice.hidden = notice.dataset.trouble !== trouble;
    byId("saving").dataset.unsaved = byId("saving").querySelector(".num").textContent = outbox.unsaved;
    byId("workbench").classList.toggle("loading", outbox.requests.some(({ body }) => !body.idle));
    byId("workbench").classList.toggle("troubled", Boolean(trouble));
    steps.showCount(outbox.requests.filter(isOurs));
  },
});

/** Puts a card from the server in its place. */
function receive(card, request) {
  const id = card.dataset.card;
  const twin = inDeck(id) === card ? null : inDeck(id);
  const isResent = request.body.again === id || isStep(request, "undo");
  const added = isStep(request, "add") && cardOf.get(request.body.token);
  if (isStep(request, "add")) steps.stepOf(request.body.token)?.setAttribute("data-of", id);
  if (added) {
    // It stays where it is, which is out of the deck if it has been decided or undone meanwhile.
    if (!isTakenBack(request)) twin?.remove();
    update(added, card);
  } else if (outbox.requests.some(({ body }) => body.action && body.card === id)) card.remove();
  else if (isStep(request, "add") && isTakenBack(request)) card.remove();
  else if ("first" in card.dataset) putFirst(card);
  else if (twin && isResent && !(request.body.idle && isBetterLeft(twin, card))) update(twin, card);
  else if (twin || isResent) card.remove();
}

/** News of a search must not take the sentences from under a selection. */
function isBetterLeft(card, fresh) {
  const selecting = !getSelection().isCollapsed && card.querySelector(".sentences").contains(getSelection().anchorNode);
  return selecting || card.dataset.searchState === fresh.dataset.searchState;
}

/** The card on the screen, if a worker is still to propose its translations. */
export function awaited() {
  const { card, searchState } = deck.firstElementChild?.dataset ?? {};
  return ["looking", "no-worker"].includes(searchState) ? card : undefined;
}

function update(element, fresh) {
  const card = new Card(element);
  fresh.remove();
  card.update(fresh);
  for (const { body } of outbox.requests.filter((request) => isStep(request, "comment"))) {
    if (body.term === element.dataset.term) card.addComment(settings.username, body.text);
  }
}

function tell({ body, label }, reason, undoing) {
  const notice = part("refusal");
  const targets = JSON.parse(body.choices ?? "[]").map(([text]) => text);
  const words = [label ?? body.source ?? body.term, ...targets, body.text].filter(Boolean);
  notice.querySelector("bdi").textContent = words.join(" · ");
  notice.querySelector("[data-reason]").textContent = reason;
  if (undoing) notice.querySelector("strong").textContent = notice.querySelector("strong").dataset.undo;
  byId("notices").append(notice);
  return notice;
}

/** For a step of an earlier visit, whose card is no longer at hand. */
function blankFor({ card, term }) {
  const { element } = Card.blank(term);
  element.dataset.card = card;
  return element;
}

/** Behind the card on the screen, so that the next key does not land on it by surprise. */
function bringBack(card, notice) {
  const returned = part("returned");
  returned.querySelector("[data-reason]").replaceWith(notice.querySelector("[data-reason]").cloneNode(true));
  forgetRefusal(card);
  card.querySelector("header").append(returned);
  refusalOf.set(card, notice);
  if (inDeck(card.dataset.card) !== card) inDeck(card.dataset.card)?.remove();
  if (card !== deck.firstElementChild) deck.insertBefore(card, deck.children[1] ?? null);
  return card;
}

function forgetRefusal(card) {
  refusalOf.get(card)?.remove();
  card.querySelector('[data-part="returned"]')?.remove();
}

export function showRefused(notice) {
  const card = [...deck.children].find((card) => refusalOf.get(card) === notice);
  if (card) putFirst(card);
  refresh();
}

function putFirst(card) {
  inDeck(card.dataset.card)?.remove();
  deck.prepend(card);
}

function lose(card) {
  // Asked for by name, back with a reason, or already told.
  if ("first" in card.dataset || refusalOf.has(card) || "lost" in card.dataset) return;
  if (card !== deck.firstElementChild) return card.remove();
  card.dataset.lost = "";
  card.querySelector("header").append(part("lost"));
}

function refresh() {
  const card = deck.firstElementChild;
  // The card in sight gives its own reason.
  for (const notice of byId("notices").children) notice.hidden = Boolean(card) && refusalOf.get(card) === notice;
  if (card === shown) return;
  shown = card;
  getSelection().removeAllRanges();
  if (scrollY > deck.offsetTop) scrollTo(0, 0);
  const related = byId("related");
  related.replaceChildren();
  byId("related-term").value = card?.dataset.term ?? "";
  if (!card) return;
  htmx.trigger(related, "card-shown");
  const spoken = [part("source", card.dataset.term), " ", part("target", card.querySelector(".current").dataset.text)];
  byId("announcer").replaceChildren(...spoken);
}

byId("related").addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.requestConfig.parameters.term !== byId("related-term").value) detail.shouldSwap = false;
});

function send(name, body, more = {}) {
  outbox.adopt(); // older steps go first
  outbox.push({ url: address(name), body, ...more });
}

export function decide(card, action, { choices = [], text = "", ...more } = {}) {
  const body = { ...card.ruling, token: newToken(), action, choices: JSON.stringify(choices), text, ...more };
  const gain = steps.gainOf(action, card.element.dataset.state);
  document.activeElement.blur();
  cardOf.set(body.token, card.element);
  card.element.remove();
  forgetRefusal(card.element);
  send("decide", body, { gain });
  steps.remember(body).dataset.gain = gain;
  refresh();
}

export function undo() {
  const item = steps.latest();
  if (!item) return;
  const { token, action, gain = 0 } = item.dataset;
  const card = cardOf.get(token);
  item.remove();
  const removes = action === "add" && (card?.dataset.card ?? item.dataset.of);
  if (action === "add") (card ?? inDeck(removes))?.remove();
  else if (card) putFirst(card);
  send("undo", { token, show: !card }, { gain: -gain, removes, label: item.firstElementChild.textContent });
  if (!card || action === "add") sync();
  refresh();
}

export function comment(card, text) {
  card.addComment(settings.username, text);
  send("comment", { ...card.identity, token: newToken(), text });
}

export function draft(card, kind) {
  const body = { ...card.identity, token: newToken(), kind, again: card.identity.card };
  outbox.push({ url: address("draft"), body }, { keep: false });
}

/** The term's card is on the screen at once, so that the next keys are about it. */
export function add(text) {
  const { element } = Card.blank(text);
  const token = newToken();
  cardOf.set(token, element);
  deck.prepend(element);
  send("add", { token, text });
  steps.remember({ token, action: "add", source: text });
  refresh();
}

export function sync(body = {}) {
  outbox.push({ url: address("sync"), body }, { keep: false });
}

export function start() {
  outbox.adopt(0);
  refresh();
}
