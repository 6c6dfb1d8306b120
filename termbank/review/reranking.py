"""Order the review queue again in the light of the decisions, from the evidence that the cards carry."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from aligner import records
from aligner.ranking.learning import rerank
from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.database import give_way, update
from termbank.jobs.monitor import JobMonitor
from termbank.review.learning import decisions_for
from termbank.review.models import DESCRIPTION, Card, FoundTerm, Proposal
from termbank.review.queue import BEST_FIRST
from termbank.wording import gettext as _

# A pass takes the head of the queue, so that it lasts seconds. The rest gets its turn as the head is decided.
WAITING_CARDS = 5000
DECIDED_CARDS = 5000
CARDS_IN_BATCH = 200
NOTICEABLE = 0.002


def rerank_queue(bank: Bank, source: str, target: str, monitor: JobMonitor) -> None:
    decisions = decisions_for(bank, source, target)
    cards = Card.objects.filter(bank=bank, source_language=source, target_language=target)
    waiting = cards.filter(state=Card.State.PENDING).order_by(*BEST_FIRST)[:WAITING_CARDS]
    decided = cards.filter(state__in=[Card.State.ACCEPTED, Card.State.REJECTED]).order_by("-pk")
    if not waiting:
        return
    rows = {row.text: row for row in [*decided[:DECIDED_CARDS], *waiting]}
    proposals = defaultdict(list)
    for proposal in Proposal.objects.filter(card__in=[row.pk for row in rows.values()]).defer("segments"):
        proposals[proposal.card_id].append(proposal)
    # What a person sent to review carries no evidence, and keeps its confidence.
    before = [as_card(row, [each for each in proposals[row.pk] if each.evidence]) for row in rows.values()]
    after = rerank([card for card in before if card.proposals], decisions, source, target)
    # A decided card only teaches. Should it be undone meanwhile, it must not come back as sure.
    after = [card for card in after if rows[card.source.text].state == Card.State.PENDING]
    for start in range(0, len(after), CARDS_IN_BATCH):
        batch = {rows[card.source.text].pk: card for card in after[start : start + CARDS_IN_BATCH]}
        monitor.progress(_("Ordering the queue"), start / len(after))
        with locked(bank):
            write(batch, proposals)
        give_way()


def write(batch: dict[int, records.Card], proposals: dict[int, list[Proposal]]) -> None:
    """Rows change in place, and not at all under someone's eyes."""
    card_values, proposal_values, reasons = [], [], []
    for pk in Card.objects.unread().filter(pk__in=batch).values_list("pk", flat=True):
        weighed = {proposal.target.text: proposal for proposal in batch[pk].proposals}
        confidence = {
            row.pk: float(weighed[row.text].confidence if row.text in weighed else row.confidence)
            for row in proposals[pk]
        }
        ranked = sorted(proposals[pk], key=lambda row: -confidence[row.pk])
        changed = [
            (rank, confidence[row.pk], row.pk)
            for rank, row in enumerate(ranked)
            if rank != row.rank or abs(confidence[row.pk] - row.confidence) > NOTICEABLE
        ]
        if changed:
            proposal_values += changed
            card_values.append((confidence[ranked[0].pk], pk))
        reasons += [
            (weighed[row.text].reasons, row.pk)
            for row in ranked
            if row.text in weighed and weighed[row.text].reasons != row.reasons
        ]
    update(Proposal, ["reasons"], reasons)
    update(Proposal, ["rank", "confidence"], proposal_values)
    update(Card, ["confidence"], card_values)


def as_card(card: Card, proposals: Iterable[Proposal]) -> records.Card:
    source = _term(card, termhood=card.termhood, signals=card.signals, vector=bytes(card.vector))
    return records.Card(
        source, [records.Proposal(_term(row), row.confidence, row.reasons, row.evidence) for row in proposals]
    )


def _term(row: FoundTerm, **more: Any) -> records.Term:
    return records.Term(**{name: getattr(row, name) for name in DESCRIPTION}, **more)
