"""The known pairs that a run learns from."""

from itertools import chain
from typing import NamedTuple

from django.contrib.auth.models import User

from termbank.banks.entries import usable_pairs
from termbank.banks.models import Bank
from termbank.banks.references import references_for
from termbank.runs.lessons import BankShelf


class Seeds(NamedTuple):
    all: list[tuple[str, str]]  # for `Request.seeds`: the bank's own, then each reference's
    own: list[tuple[str, str]]  # for `Request.own_seeds`
    shelf: BankShelf | None = None  # for `Request.shelf`


def seeds_for(bank: Bank, user: User | None, source: str, target: str) -> Seeds:
    """Each pair once, in an order that lasts. Only the references that `user` may read take part."""
    own = usable_pairs(bank, source, target)
    borrowed = {one.pk: pairs for one in references_for(bank, user) if (pairs := usable_pairs(one, source, target))}
    shelf = BankShelf(source, target, (bank.pk, *borrowed))
    return Seeds(list(dict.fromkeys(chain(own, *borrowed.values()))), own, shelf)
