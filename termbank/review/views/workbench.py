"""The card page. The browser keeps a small deck of cards, and each answer to it tops the deck up."""

import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from aligner.errors import UserError
from termbank.banks.access import get_bank, signed_in
from termbank.banks.locking import locked
from termbank.banks.models import Role
from termbank.jobs.models import Job
from termbank.review import deciding, drafts
from termbank.review.adding import add_term, card_for
from termbank.review.answers import Answer, Choice
from termbank.review.forms import AddForm, CardForm, DeckForm, DraftForm, StepForm, SyncForm, TokenForm, read
from termbank.review.models import ADD, STEPS, Action, Card
from termbank.review.queue import Queue, hand_out, lease_if_free, renew, skips, still_held, taken_by_others
from termbank.review.showing import ShownCard, load_cards
from termbank.review.stats import queue_counts
from termbank.review.views.pages import named_queue, page_context, progress, recent_steps

DECK = 4  # the card on the screen and those loaded behind it
UNDO_STEPS = 100  # offered when the page opens; every step made on it can be undone too
State = Card.State


@dataclass
class Deck:
    """The cards that one page holds."""

    request: HttpRequest
    queue: Queue
    user: User
    state: str
    held: list[int]
    want: int

    def top_up(self, *, besides: Sequence[int] = ()) -> list[int]:
        return hand_out(self.queue, self.user, self.want, state=self.state, held=[*self.held, *besides])

    def context(
        self, ids: Sequence[int] = (), *, first: int | None = None, again: Sequence[int] = ()
    ) -> dict[str, Any]:
        cards = load_cards(self.queue, self.user, list(dict.fromkeys([*([first] if first else []), *again, *ids])))
        context = {"bank": self.queue.bank, "queue": self.queue, "cards": cards, "first": first, "state": self.state}
        context["sentences_url"] = f"{reverse('review:sentences', args=[self.queue.bank.slug])}?pair={self.queue.pair}"
        return context | ({"end": self._end()} if len(ids) < self.want else {})

    def _end(self) -> dict[str, Any]:
        """Why there are no more cards."""
        elsewhere = self.queue.cards(self.state).filter(pk__in=taken_by_others(self.user))
        running = self.queue.bank.runs.filter(job__state__in=[Job.State.QUEUED, Job.State.RUNNING])
        counts = queue_counts(self.queue.bank)
        own = counts.pop((self.queue.source, self.queue.target), Counter())
        others = [(Queue(self.queue.bank, *pair), states[self.state]) for pair, states in counts.items()]
        return {
            "flagged": own[State.FLAGGED],
            "other_queues": [(queue, count) for queue, count in others if count],
            "skipped": skips(self.queue, self.user, state=self.state).count(),
            "elsewhere": elsewhere.count(),
            "running": running.exists(),
            "started": bool(self.held or own),
        }

    def answer(
        self, ids: Sequence[int] = (), *, first: int | None = None, again: Sequence[int] = (), **more: Any
    ) -> HttpResponse:
        return render(self.request, "review/answer.html", self.context(ids, first=first, again=again) | more)

    def recount(self) -> dict[str, Any]:
        return progress(queue_counts(self.queue.bank).get((self.queue.source, self.queue.target)))

    def read(self, form_class: type[forms.Form]) -> dict[str, Any]:
        return read(form_class(self.request.POST))

    def card(self, sent: dict[str, Any]) -> Card:
        card = Card.objects.defer("vector", "signals").filter(pk=sent["card"]).first()
        if card and self.queue.holds(card) and card.state != State.HIDDEN:
            return card
        return card_for(self.queue, sent["term"])


def deck_view(view: Callable[[Deck], HttpResponse]) -> Callable[[HttpRequest, str], HttpResponse]:
    """Status 422 tells the page that sending the same again is no use."""

    @require_POST
    @wraps(view)
    def respond(request: HttpRequest, slug: str) -> HttpResponse:
        bank, user = get_bank(request.user, slug, Role.TRANSLATOR), signed_in(request)
        if request.POST.get("user", str(user.pk)) != str(user.pk):
            return HttpResponse(status=401)  # someone else has signed in on this browser since
        try:
            sent = read(DeckForm(request.POST))
            state = State.FLAGGED if sent["flagged"] and bank.can_manage else State.PENDING
            return view(Deck(request, named_queue(request, bank), user, state, sent["held"], sent["want"] or 0))
        except UserError as error:
            return HttpResponse(str(error), status=422, content_type="text/plain; charset=utf-8")

    return respond


@require_GET
@never_cache  # going back must not bring up cards that have been decided
def card(request: HttpRequest, slug: str, *, flagged: bool = False) -> HttpResponse:
    bank, user = get_bank(request.user, slug, Role.ADMIN if flagged else Role.TRANSLATOR), signed_in(request)
    context = page_context(request, bank)
    queue, asked = context["queue"], request.GET.get("card", "")
    deck = Deck(request, queue, user, State.FLAGGED if flagged else State.PENDING, [], DECK)
    recent, first = list(recent_steps(queue, user)[:UNDO_STEPS]), None
    with locked(bank):
        if asked.isascii() and asked.isdigit() and len(asked) < 19:
            first = queue.cards().filter(pk=asked).values_list("pk", flat=True).first()
        elif recent and recent[0].action == ADD:  # it has no confidence yet, and would sink to the end of the queue
            added = queue.cards(deck.state).filter(pk=recent[0].card_id or 0).exclude(pk__in=taken_by_others(user))
            first = added.values_list("pk", flat=True).first()
        if first:
            lease_if_free(user, first)
        ids = deck.top_up(besides=[first] if first else [])
    context |= {
        "deck_size": DECK,
        "actions": STEPS,
        "recent": recent,
        "may_draft": drafts.allowed_server(bank) is not None,
    }
    context["blank"] = [ShownCard(Card(state=State.PENDING), [], [], [], [])]  # for a term that is being added
    return render(request, "review/workbench.html", context | deck.context(ids, first=first))


@deck_view
def decide(deck: Deck) -> HttpResponse:
    sent, bank = deck.read(StepForm), deck.queue.bank
    choices = [Choice(*choice) for choice in sent["choices"]]
    answer = Answer(
        deck.card(sent),
        sent["source"],
        choices,
        sent["offered"],
        sent["new_sense"],
        sent["seen"] or 0,
        sent["saw_flag"],
        sent["definition"],
    )
    step = deciding.Step.prepare(sent["action"], answer)
    with locked(bank):
        batch = deciding.decide(bank=bank, user=deck.user, token=sent["token"], step=step, reason=sent["text"])
        ids = deck.top_up(besides=[step.card.pk])
    # Counting takes as long as the decision, so the page counts the usual step itself.
    usual = step.card.pk == sent["card"] and step.card.state == State.PENDING and step.action != Action.FLAG
    counts = {} if usual and not batch.disputed else deck.recount()
    return deck.answer(ids, disputed=batch if batch.disputed else None, left=batch.left, **counts)


@deck_view
def undo(deck: Deck) -> HttpResponse:
    sent = deck.read(TokenForm)
    batch = deciding.undo(bank=deck.queue.bank, user=deck.user, token=sent["token"])
    deck.want = 0
    card, left = (batch.card_id, batch.left) if batch else (None, ())
    again = [card] if card and left else []  # the page's own copy does not know what stayed in the bank
    return deck.answer(first=card if sent["show"] else None, again=again, left=left, **deck.recount())


@deck_view
def comment(deck: Deck) -> HttpResponse:
    sent = deck.read(CardForm)
    deciding.comment(card=deck.card(sent), user=deck.user, token=sent["token"], text=sent["text"])
    deck.want = 0
    return deck.answer()


@deck_view
def add(deck: Deck) -> HttpResponse:
    """Bring up the card for a term, whether or not a run found it."""
    sent = deck.read(AddForm)
    card, is_new = add_term(queue=deck.queue, user=deck.user, token=sent["token"] or uuid.uuid4(), text=sent["text"])
    deck.want = 0
    response = deck.answer(first=card.pk if card else None, **deck.recount())
    response["Termbank-Added"] = str(int(is_new))
    return response


@deck_view
def draft(deck: Deck) -> HttpResponse:
    sent = deck.read(DraftForm)
    card = deck.card(sent)
    drafts.request_draft(deck.queue.bank, card, sent["kind"], user=deck.user)
    deck.want = 0
    return deck.answer(again=[card.pk])


@deck_view
def sync(deck: Deck) -> HttpResponse:
    """Keep the leases alive, and say which cards have gone to someone else or been decided."""
    queue, sent = deck.queue, deck.read(SyncForm)
    again = list(queue.cards().filter(pk=sent["again"] or 0).values_list("pk", flat=True))
    with locked(queue.bank):
        if sent["unskip"]:
            skips(queue, deck.user, state=deck.state).delete()
        renew(deck.user, deck.held)
        ids = deck.top_up()
    lost = set(deck.held) - still_held(queue, deck.user, deck.held, state=deck.state)
    response = deck.answer(ids, again=again, **deck.recount())
    response["Termbank-Lost"] = " ".join(map(str, sorted(lost)))
    return response
