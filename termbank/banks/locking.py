from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.http import Http404

from aligner.errors import UserError
from termbank.banks.models import Bank
from termbank.wording import gettext as _


class ClosedError(UserError, Http404):
    """The bank was deleted after this request or job began."""


@contextmanager
def locked(bank: Bank) -> Iterator[None]:
    """A transaction in which nobody else changes this bank's entries, queue, runs or uploads. Keep it short."""
    with transaction.atomic():
        row = Bank.objects.select_for_update(no_key=True).filter(pk=bank.pk, closed=False)
        if not list(row.order_by().values_list("pk")):
            raise ClosedError(_("This bank has been deleted."))
        yield
