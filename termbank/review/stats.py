"""How far review has come, and how much it has left to give."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.fields.json import KT
from django.db.models.functions import Floor

from aligner.records import Kind
from termbank.banks.models import Bank
from termbank.review.models import ACCEPTING, Action, Card, Decision
from termbank.review.queue import Queue

BANDS = 10
_PRIOR_WEIGHT = 10  # in a band, the proposals' own confidence counts as much as this many decisions
_BAND = Floor(F("confidence") * BANDS)
_ACCEPTED = Count("pk", filter=Q(verdict__in=ACCEPTING))


def queue_counts(bank: Bank) -> dict[tuple[str, str], Counter[str]]:
    """For each language pair, the number of cards in each state."""
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    rows = bank.cards.values_list("source_language", "target_language", "state").annotate(Count("pk"))
    for source, target, state, count in rows:
        if state != Card.State.HIDDEN:
            counts[source, target][state] = count
    return dict(counts)


@dataclass
class Band:
    """The cards whose confidence lies in one tenth of the scale."""

    number: int
    waiting: int = 0
    confidence: float = 0  # summed over those waiting
    decided: int = 0  # one by one: a bulk action trusts the confidence and cannot check it
    accepted: int = 0  # those that gave a term, also one that was typed, corrected or is not to be translated
    unchanged: int = 0  # those whose first proposal was accepted as it stood, as a bulk action would have

    @property
    def low(self) -> float:
        return self.number / BANDS

    @property
    def high(self) -> float:
        return (self.number + 1) / BANDS

    @property
    def acceptance(self) -> float | None:
        return self.unchanged / self.decided if self.decided else None

    @property
    def chance(self) -> float:
        """That a waiting card gives a term: its confidence, moved towards what the team did with cards like it."""
        stated = self.confidence / self.waiting if self.waiting else 0
        return (self.accepted + _PRIOR_WEIGHT * stated) / (self.decided + _PRIOR_WEIGHT)

    @property
    def good(self) -> float:
        return self.waiting * self.chance


def bands(queue: Queue) -> list[Band]:
    """Most confident first, as the queue is served."""
    found = [Band(number) for number in range(BANDS)]
    waiting = queue.cards(Card.State.PENDING)
    # Where no translation was looked for, a card is as likely to give a term as its source is to be one.
    unrated = waiting.filter(Q(run__kind=Kind.SOURCE) | Q(fills__isnull=False), confidence=0)
    for cards, chance in ((waiting, "confidence"), (unrated, "termhood")):
        banded = cards.annotate(band=Floor(F(chance) * BANDS)).values_list("band")
        for number, count, total in banded.annotate(Count("pk"), Sum(chance)):
            band = found[min(int(number), BANDS - 1)]
            band.waiting, band.confidence = band.waiting + count, band.confidence + total
            found[0].waiting -= count * (cards is unrated)
    # Cards that were added by hand had no confidence to check.
    decided = _decided(queue).filter(bulk=False, confidence__gt=0)
    # The first proposal counts when it is kept as a synonym too, and that decision does not lead.
    unchanged = Decision.objects.filter(
        batch__in=decided.values("batch"), verdict=Action.ACCEPT, source=F("proposed_source"), target=KT("offered__0")
    )
    for number, count, accepted in decided.annotate(band=_BAND).values_list("band").annotate(Count("pk"), n=_ACCEPTED):
        band = found[min(int(number), BANDS - 1)]
        band.decided, band.accepted = band.decided + count, band.accepted + accepted
    for number, count in unchanged.annotate(band=_BAND).values_list("band").annotate(Count("pk")):
        found[min(int(number), BANDS - 1)].unchanged += count
    return found[::-1]


@dataclass
class Tally:
    decided: int
    accepted: int

    @property
    def rejected(self) -> int:
        return self.decided - self.accepted


def by_person(queue: Queue) -> dict[str, Tally]:
    rows = _decided(queue).values_list("username").annotate(count=Count("pk"), accepted=_ACCEPTED)
    return {name: Tally(*counts) for name, *counts in rows.order_by("-count", "username")}


def by_day(queue: Queue) -> dict[date, Tally]:
    rows = _decided(queue).values_list("day").annotate(count=Count("pk"), accepted=_ACCEPTED)
    return {day: Tally(*counts) for day, *counts in rows.order_by("day")}


def latest_acceptance(queue: Queue, count: int = 50) -> Tally:
    verdicts = _decided(queue).filter(bulk=False).order_by("-pk").values_list("verdict", flat=True)[:count]
    return Tally(len(verdicts), sum(verdict in ACCEPTING for verdict in verdicts))


def _decided(queue: Queue) -> QuerySet[Decision]:
    return Decision.objects.standing().filter(leads=True, **queue.fields)
