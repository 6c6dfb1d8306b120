"""Hand cards out so that no two people get the same one."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from termbank.banks.models import Bank
from termbank.review.models import WORTH, Card, Lease, Priority, Skip

LEASE_TIME = timedelta(minutes=5)
BEST_FIRST = (WORTH.desc(), "id")


@dataclass(frozen=True)
class Queue:
    """A bank's cards for one language pair."""

    bank: Bank
    source: str
    target: str

    @classmethod
    def of(cls, card: Card, bank: Bank) -> "Queue":
        return cls(bank, card.source_language, card.target_language)

    @property
    def pair(self) -> str:
        return f"{self.source}:{self.target}"

    @property
    def fields(self) -> dict[str, Bank | str]:
        """What places a row in this queue."""
        return {"bank": self.bank, "source_language": self.source, "target_language": self.target}

    def holds(self, card: Card) -> bool:
        return (card.bank_id, card.source_language, card.target_language) == (self.bank.pk, self.source, self.target)

    def cards(self, state: str | None = None) -> QuerySet[Card]:
        cards = Card.objects.filter(**self.fields).defer("vector", "signals")
        return cards.filter(state=state) if state else cards.exclude(state=Card.State.HIDDEN)


def mentioning(bank: Bank, folded: str) -> Q:
    """Cards that hold this text. What people typed or corrected is in their decisions."""
    found = Q(folded__contains=folded)
    return found | Q(pk__in=bank.decisions.filter(found, withdrawn_by=None).values("card"))


def live_leases() -> QuerySet[Lease]:
    return Lease.objects.filter(expires__gt=timezone.now())


def taken_by_others(user: User) -> QuerySet:
    return live_leases().exclude(user=user).values("card_id")


def hand_out(queue: Queue, user: User, count: int, *, state: str, held: Collection[int] = ()) -> list[int]:
    """Lease the best `count` free cards besides those `held`. Call it inside `locked`."""
    if not count:
        return []
    skipped = Skip.objects.filter(card=OuterRef("pk"), user=user)
    free = queue.cards(state).filter(~Q(pk__in=taken_by_others(user)), ~Q(pk__in=held), ~Exists(skipped))
    ids = []
    if Priority.objects.exists():
        sent = Priority.objects.filter(Exists(free.filter(pk=OuterRef("pk"))))
        ids = list(sent.order_by("pk").values_list("pk", flat=True)[:count])
    ids += free.exclude(pk__in=ids).order_by(*BEST_FIRST).values_list("pk", flat=True)[: count - len(ids)]
    lease(user, ids)
    return ids


def lease(user: User, ids: Collection[int]) -> None:
    expires = timezone.now() + LEASE_TIME
    Lease.objects.bulk_create(
        [Lease(card_id=pk, user=user, expires=expires) for pk in ids],
        update_conflicts=True,
        unique_fields=["card"],
        update_fields=["user", "expires"],
    )


def lease_if_free(user: User, pk: int) -> None:
    if not taken_by_others(user).filter(card_id=pk).exists():
        lease(user, [pk])


def renew(user: User, held: Collection[int]) -> None:
    """A lease that ran out is renewed too, unless someone else has taken the card since."""
    Lease.objects.filter(user=user, card_id__in=held).update(expires=timezone.now() + LEASE_TIME)


def still_held(queue: Queue, user: User, held: Collection[int], *, state: str) -> set[int]:
    mine = Lease.objects.filter(user=user, card_id__in=held, card__bank=queue.bank, card__state=state)
    return set(mine.values_list("card_id", flat=True))


def skips(queue: Queue, user: User, *, state: str) -> QuerySet[Skip]:
    in_queue = {f"card__{name}": value for name, value in queue.fields.items()}
    return Skip.objects.filter(user=user, card__state=state, **in_queue)
