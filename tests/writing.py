"""Put entries into a bank as review and imports do, without their pages."""

import uuid

from termbank.banks.accepting import Pair, accept_pairs
from termbank.banks.locking import locked
from termbank.banks.models import Change
from termbank.banks.store import Revision, save


def accept_pair(*, bank, user, source, targets, **options):
    with locked(bank):
        (change,) = accept_pairs(bank, [Pair(source, targets, **options)], user=user, batch=uuid.uuid4())
    return Change.objects.get(pk=change)


def import_entries(bank, entries, user=None, batch=None):
    with locked(bank):
        return save(bank, map(Revision, entries), user=user, action="import", batch=batch)
