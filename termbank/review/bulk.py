"""The table's rows, and one action on many of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Prefetch
from django.utils.translation import gettext as _

from aligner.errors import UserError
from termbank.review.answers import Answer, Choice
from termbank.review.deciding import Step
from termbank.review.examples import segments_from
from termbank.review.models import Action, Card, Decision, Proposal
from termbank.review.queue import Queue
from termbank.review.showing import grammar


@dataclass
class Row:
    card: Card
    proposal: Proposal | None
    decisions: Sequence[Decision] = ()

    @property
    def pick(self) -> str:
        """Names the target too, so that a re-ranking cannot change what a click means."""
        return f"{self.card.pk} {self.proposal.pk if self.proposal else 0}"

    @property
    def confidence(self) -> float:
        return self.proposal.confidence if self.proposal else 0

    @property
    def grammar(self) -> str:
        return grammar(self.card)

    @property
    def accepted(self) -> list[str]:
        return list(dict.fromkeys(row.target for row in self.decisions if row.verdict == Action.ACCEPT))


def load_rows(ids: Sequence[int]) -> list[Row]:
    cards = Card.objects.only("text", "pos", "gender", "frequency", "state").in_bulk(ids)
    proposals = Proposal.objects.filter(card_id__in=ids).order_by("-rank")
    # Rejected targets are deleted, so the first one need not have rank 0.
    first = dict(proposals.values_list("card_id", "pk"))
    best = Proposal.objects.only("text", "confidence").order_by().in_bulk(first.values())
    decisions = defaultdict(list)
    decided = [pk for pk, card in cards.items() if card.state != Card.State.PENDING]
    for decision in Decision.objects.standing().filter(card_id__in=decided).order_by("pk"):
        decisions[decision.card_id].append(decision)
    return [Row(cards[pk], best.get(first.get(pk)), decisions[pk]) for pk in ids if pk in cards]


def picked_rows(queue: Queue, picks: dict[int, int], action: str) -> list[Row]:
    """The picked cards that the action can apply to."""
    proposals = Prefetch("proposals", Proposal.objects.defer("variants", "reasons"))
    cards = Card.objects.filter(pk__in=picks).defer("vector", "signals", "variants", "segments")
    rows = []
    for card in cards.prefetch_related(proposals):
        proposal = next((row for row in card.proposals.all() if row.pk == picks[card.pk]), None)
        if queue.holds(card) and card.state == Card.State.PENDING and (proposal or action == Action.NOT_A_TERM):
            rows.append(Row(card, proposal))
    if not rows:
        raise UserError(_("Each of these cards is on someone else’s screen, is decided, or has no proposal."))
    return sorted(rows, key=lambda row: (-row.confidence, row.card.pk))


def expected_errors(rows: Sequence[Row], action: str) -> float:
    """Wrong pairs let in by accepting, or good pairs lost by rejecting."""
    good = sum(row.confidence for row in rows)
    return len(rows) - good if action == Action.ACCEPT else good


def steps_for(rows: Sequence[Row], action: str) -> list[Step]:
    steps, segments = [], {}
    if action == Action.ACCEPT:
        ids = [pk for row in rows if row.proposal for pk in row.proposal.segments[:1]]
        segments = segments_from(rows[0].card.source_language, ids)
    for row in rows:
        shown = [row.proposal.text] if row.proposal else []
        # Rejecting a pair says nothing of the targets that the table did not show.
        offered = shown if action == Action.WRONG_TRANSLATION else [each.text for each in row.card.proposals.all()]
        answer = Answer(row.card, choices=[Choice(text, text) for text in shown], offered=offered, segments=segments)
        steps.append(Step.prepare(action, answer))
    return steps
