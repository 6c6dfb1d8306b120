"""Hand cards out so that no two people get the same one."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from termbank.banks.models import Bank
from termbank.review.models import Lease, Priority, Skip
from termbank.runs.models import Candidate

LEASE_TIME = timedelta(minutes=5)
BEST_FIRST = ("-confidence", "id")


@dataclass(frozen=True)
class Queue:
    """A bank's cards for one language pair."""

    bank: Bank
    source: str
    target: str

    @classmethod
    def of(cls, candidate: Candidate, bank: Bank) -> "Queue":
        return cls(bank, candidate.source_language, candidate.target_language)

    @property
    def pair(self) -> str:
        return f"{self.source}:{self.target}"

    @property
    def fields(self) -> dict[str, Bank | str]:
        """What places a row in this queue."""
        return {"bank": self.bank, "source_language": self.source, "target_language": self.target}

    def holds(self, card: Candidate) -> bool:
        return (card.bank_id, card.source_language, card.target_language) == (self.bank.pk, self.source, self.target)

    def cards(self, state: str | None = None) -> QuerySet[Candidate]:
        cards = Candidate.objects.filter(**self.fields).defer("vector", "signals")
        return cards.filter(state=state) if state else cards.exclude(state=Candidate.State.HIDDEN)


@contextmanager
def taking_turns(bank: Bank) -> Iterator[None]:
    """A transaction in which nobody else changes this bank's queue or entries. Keep it short."""
    with transaction.atomic():
        list(Bank.objects.select_for_update(no_key=True).filter(pk=bank.pk).order_by().values_list("pk"))
        yield


def live_leases() -> QuerySet[Lease]:
    return Lease.objects.filter(expires__gt=timezone.now())


def taken_by_others(user: User) -> QuerySet:
    return live_leases().exclude(user=user).values("candidate_id")


def hand_out(queue: Queue, user: User, count: int, *, state: str, held: Collection[int] = ()) -> list[int]:
    """Lease the best `count` free cards besides those `held`. Call it inside `taking_turns`."""
    if not count:
        return []
    skipped = Skip.objects.filter(candidate=OuterRef("pk"), user=user)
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
        [Lease(candidate_id=pk, user=user, expires=expires) for pk in ids],
        update_conflicts=True,
        unique_fields=["candidate"],
        update_fields=["user", "expires"],
    )


def lease_if_free(user: User, pk: int) -> None:
    if not taken_by_others(user).filter(candidate_id=pk).exists():
        lease(user, [pk])


def renew(user: User, held: Collection[int]) -> None:
    """A lease that ran out is renewed too, unless someone else has taken the card since."""
    Lease.objects.filter(user=user, candidate_id__in=held).update(expires=timezone.now() + LEASE_TIME)


def still_held(queue: Queue, user: User, held: Collection[int], *, state: str) -> set[int]:
    mine = Lease.objects.filter(user=user, candidate_id__in=held, candidate__bank=queue.bank, candidate__state=state)
    return set(mine.values_list("candidate_id", flat=True))


def skips(queue: Queue, user: User, *, state: str) -> QuerySet[Skip]:
    in_queue = {f"candidate__{name}": value for name, value in queue.fields.items()}
    return Skip.objects.filter(user=user, candidate__state=state, **in_queue)
