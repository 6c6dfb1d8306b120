"""What a process keeps of banks in its memory. Before each use it catches up from the history, so is never behind."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Generic, TypeVar

from django.db.models import QuerySet

from termbank.banks.models import Bank, Change
from termbank.glossary.own_fields import OwnField


class Mirror:
    """Call `__init__` before reading the bank, so that what changes meanwhile is read again."""

    def __init__(self, bank: Bank) -> None:
        self.bank_id = bank.pk
        self._read_to = self._changes().values_list("pk", "batch").last()

    @property
    def size(self) -> int:
        raise NotImplementedError

    def read_again(self, ids: list[int]) -> bool:
        """These entries have changed. False if it had better be made anew."""
        raise NotImplementedError

    def catch_up(self) -> bool:
        """False if it must be made anew, as when what it read was rolled back."""
        last = self._read_to
        since = list(self._changes().filter(pk__gte=last[0] if last else 0).values_list("pk", "batch", "concept_id"))
        if last and (not since or since.pop(0)[:2] != last):
            return False
        if not since:
            return True
        self._read_to = since[-1][:2]
        return self.read_again(list(dict.fromkeys(concept for _pk, _batch, concept in since)))

    def _changes(self) -> QuerySet[Change]:
        return Change.objects.filter(bank=self.bank_id).order_by("pk")


M = TypeVar("M", bound=Mirror)


class _Slot(Generic[M]):
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.mirror: M | None = None
        self.made_for: object = None
        self.size = 0


class Mirrors(Generic[M]):
    """Beyond a total size, those used longest ago are let go.

    The largest does not count, or a huge reference and the bank that names it would push each other out at each search.
    """

    def __init__(self, most: int) -> None:
        self.most = most
        self._slots: OrderedDict[tuple[int, str], _Slot[M]] = OrderedDict()
        self._lock = threading.Lock()

    @contextmanager
    def of(self, bank: Bank, make: Callable[[Sequence[OwnField]], M], part: str = "") -> Iterator[M]:
        """As the bank is now, for this thread alone. `make` is given the bank's own fields."""
        with self._lock:
            slot = self._slots.setdefault((bank.pk, part), _Slot())
            self._slots.move_to_end((bank.pk, part))
            while sum(sorted(one.size for one in self._slots.values())[:-1]) > self.most:
                self._slots.popitem(last=False)
        with slot.lock:
            # What the history does not tell of. A restored backup may have another bank under the same id.
            wanted = Bank.objects.values_list("created_at", "epoch", "analysis", "languages", "fields").get(pk=bank.pk)
            mirror, slot.mirror = slot.mirror, None  # one that fails half way through a read is not used again
            if mirror is None or slot.made_for != wanted or not mirror.catch_up():
                mirror = make(wanted[-1])
            slot.mirror, slot.made_for, slot.size = mirror, wanted, mirror.size
            yield mirror
