"""Deleting a bank with all that hangs on it, in whichever app."""

from collections.abc import Iterable
from typing import Any

from django.db import models
from django.db.models.deletion import get_candidate_relations_to_delete
from django.db.models.signals import post_delete
from django.utils.translation import gettext as _

from aligner.errors import UserError
from termbank.banks.models import Bank
from termbank.database import give_way, in_bulk
from termbank.jobs import storage
from termbank.jobs.services import cancel

_BATCH = 5000  # rows to a transaction, so that people in other banks are not kept waiting


@in_bulk()
def delete_bank(bank: Bank) -> None:
    """If it is interrupted, the bank and its team are still there, and deleting it again finishes the work."""
    for job in bank.jobs.active():
        cancel(job)
    if bank.jobs.active().exists():
        raise UserError(_("A job of this bank is still running. It has been told to stop; try again in a moment."))
    for job in bank.jobs.all():
        storage.delete_folder(job.folder)
    _delete_leaves_first(Bank.objects.filter(pk=bank.pk))


def _delete_leaves_first(rows: models.QuerySet) -> None:
    model = rows.model
    relations: Iterable[Any] = get_candidate_relations_to_delete(model._meta)  # also those with no reverse name
    for relation in relations:
        child = relation.related_model
        if relation.on_delete is models.CASCADE and child is not model and relation.name != "memberships":
            _delete_leaves_first(child._base_manager.filter(**{f"{relation.field.name}__in": rows.values("pk")}))
    files = [field for field in model._meta.fields if isinstance(field, models.FileField)]
    ids = list(rows.order_by().values_list("pk", flat=True))
    for start in range(0, len(ids), _BATCH):
        batch = model._base_manager.filter(pk__in=ids[start : start + _BATCH])
        for field in files:
            for name in filter(None, batch.values_list(field.name, flat=True)):
                field.storage.delete(name)
        (batch if post_delete.has_listeners(model) else batch.only("pk")).delete()
        if start + _BATCH < len(ids):
            give_way()
