"""The table's rows, and one action on many of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

from django.contrib.auth.models import User
from django.db.models import Prefetch

from aligner.errors import UserError
from termbank.banks.models import Bank
from termbank.review.answers import Answer, Choice
from termbank.review.deciding import Step
from termbank.review.examples import segments_from
from termbank.review.filled import entries_to_fill
from termbank.review.models import Action, Card, Decision, Proposal
from termbank.review.offers import Offer, load_offers
from termbank.review.queue import Queue
from termbank.review.showing import grammar
from termbank.wording import gettext as _

ACTIONS = (Action.ACCEPT, Action.UNTRANSLATED, Action.WRONG_TRANSLATION, Action.NOT_A_TERM)
_ON_THE_TERM = (Action.UNTRANSLATED, Action.NOT_A_TERM)
_BEYOND_IDS = 10**17


@dataclass
class Row:
    card: Card
    offer: Offer | None
    decisions: Sequence[Decision] = ()

    @property
    def proposal(self) -> Proposal | None:
        return self.offer.proposal if self.offer else None

    @property
    def pick(self) -> str:
        """Names the target too, so that a re-ranking cannot change what a click means."""
        return f"{self.card.pk} {number_of(self.offer)}"

    @property
    def confidence(self) -> float:
        return self.proposal.confidence if self.proposal else 0

    @property
    def grammar(self) -> str:
        return grammar(self.card)

    @property
    def accepted(self) -> list[str]:
        return list(dict.fromkeys(row.target for row in self.decisions if row.verdict == Action.ACCEPT))

    def allows(self, action: str) -> bool:
        """A draft, and what was put together from parts, must be read one by one."""
        is_sound = action == Action.ACCEPT and self.offer is not None and self.offer.is_vouched_for
        return action in _ON_THE_TERM or self.proposal is not None or is_sound

    def chance(self, action: str) -> float | None:
        """That the pair is right, or the term a term, as far as a run could tell."""
        if self.proposal and action != Action.UNTRANSLATED:
            return self.proposal.confidence
        return self.card.termhood if action in _ON_THE_TERM else None


def number_of(offer: Offer | None) -> int:
    """What is no proposal has no id, and goes by its text."""
    if offer is None:
        return 0
    return offer.proposal.pk if offer.proposal else _BEYOND_IDS + crc32(offer.text.encode())


def load_rows(bank: Bank, user: User, ids: Sequence[int]) -> list[Row]:
    names = "text", "pos", "gender", "frequency", "state", "bank", "source_language", "target_language", "fills"
    cards = Card.objects.only(*names).in_bulk(ids)
    offers = load_offers(bank, user, list(cards.values()))
    decisions = defaultdict(list)
    decided = [pk for pk, card in cards.items() if card.state != Card.State.PENDING]
    for decision in Decision.objects.standing().filter(card_id__in=decided).order_by("pk"):
        decisions[decision.card_id].append(decision)
    return [Row(cards[pk], next(iter(offers[pk]), None), decisions[pk]) for pk in ids if pk in cards]


def picked_rows(queue: Queue, user: User, picks: dict[int, int], action: str) -> list[Row]:
    """The picked cards that the action can apply to."""
    proposals = Prefetch("proposals", Proposal.objects.defer("variants", "reasons"))
    picked = Card.objects.filter(pk__in=picks).defer("vector", "signals", "variants", "segments")
    cards = [c for c in picked.prefetch_related(proposals) if queue.holds(c) and c.state == Card.State.PENDING]
    filled = entries_to_fill(cards)
    offers = {card.pk: [Offer(row.text, row) for row in card.proposals.all()] for card in cards}
    offers |= load_offers(queue.bank, user, [card for card in cards if picks[card.pk] >= _BEYOND_IDS])
    rows = []
    for card in cards:
        row = Row(card, next((offer for offer in offers[card.pk] if number_of(offer) == picks[card.pk]), None))
        if row.allows(action) and (not card.fills or card.pk in filled or action == Action.NOT_A_TERM):
            rows.append(row)
    if not rows:
        raise UserError(
            _("Each of these cards is on someone else’s screen, is decided, or has no proposal to take in bulk.")
        )
    return sorted(rows, key=lambda row: (-(row.chance(action) or 0), row.card.pk))


def expected_errors(rows: Sequence[Row], action: str) -> float:
    """Wrong pairs let in by accepting, or good pairs lost by rejecting. References' pairs are not counted."""
    chances = [chance for row in rows if (chance := row.chance(action)) is not None]
    return len(chances) - sum(chances) if action in (Action.ACCEPT, Action.UNTRANSLATED) else sum(chances)


def steps_for(rows: Sequence[Row], action: str) -> list[Step]:
    steps, segments = [], {}
    if action == Action.ACCEPT:
        ids = [pk for row in rows if row.proposal for pk in row.proposal.segments[:1]]
        segments = segments_from(rows[0].card.source_language, ids)
    for row in rows:
        shown = [row.proposal.text] if row.proposal else []
        # Rejecting a pair says nothing of the targets that the table did not show.
        offered = shown if action == Action.WRONG_TRANSLATION else [each.text for each in row.card.proposals.all()]
        choices = [Choice(row.offer.text, *shown)] if row.offer else []
        steps.append(Step.prepare(action, Answer(row.card, choices=choices, offered=offered, segments=segments)))
    return steps
