from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from termbank.banks.models import Bank


@contextmanager
def locked(bank: Bank) -> Iterator[None]:
    """A transaction in which nobody else changes this bank's entries, queue, runs or uploads. Keep it short."""
    with transaction.atomic():
        list(Bank.objects.select_for_update(no_key=True).filter(pk=bank.pk).order_by().values_list("pk"))
        yield
