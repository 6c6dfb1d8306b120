"""Deleting a bank with all that hangs on it, in whichever app."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, models, transaction
from django.db.models.deletion import get_candidate_relations_to_delete
from django.db.models.signals import post_delete
from django.utils import timezone

from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.database import batches, give_way, in_bulk
from termbank.jobs import storage
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor, Postponed
from termbank.jobs.services import cancel, enqueue, retry
from termbank.runs.lessons import forget_lessons

DELETE = "delete-bank"
_BATCH = 2000  # rows to a transaction, so that people in other banks are not kept waiting


def delete_bank(bank: Bank, user: User | None = None) -> None:
    """Close the bank to everyone and free its address at once. A job then removes what it held."""
    with locked(bank):
        # No bank's own slug starts with a hyphen.
        Bank.objects.filter(pk=bank.pk).update(closed=True, shared=False, slug=f"-{bank.pk}")
        for ways_in in (bank.memberships, bank.invitations, bank.consulted_by):
            ways_in.all().delete()
        bank.review_links.filter(revoked_at=None).update(revoked_at=timezone.now())
        bank.jobs.active().update(cancel_requested=True)
        enqueue(DELETE, bank, user, {})


def resume_deletions() -> None:
    """No page shows a closed bank's job, so nobody else can retry it."""
    for job in Job.objects.filter(kind=DELETE):
        retry(job)


@in_bulk()
def remove_contents(job: Job, monitor: JobMonitor) -> None:
    """The job's own row goes last, with the bank's."""
    others = job.bank.jobs.exclude(pk=job.pk)
    for other in others.active():
        cancel(other)
    if others.active().exists():
        raise Postponed
    for other in others:
        storage.delete_folder(other.folder)
    forget_lessons(job.bank_id)
    row = Bank.objects.filter(pk=job.bank_id)
    try:
        _delete_children(row, job, monitor)
        with transaction.atomic():
            row.delete()
    except IntegrityError:  # a request that began before the bank closed has added a row
        raise Postponed from None


def _delete_children(rows: models.QuerySet, job: Job, monitor: JobMonitor) -> None:
    relations: Iterable[Any] = get_candidate_relations_to_delete(rows.model._meta)  # also those with no reverse name
    for relation in relations:
        model = relation.related_model
        if relation.on_delete is models.CASCADE and model is not rows.model:
            children = model._base_manager.filter(**{f"{relation.field.name}__in": rows.values("pk")})
            children = children.exclude(pk=job.pk) if model is Job else children
            _delete_children(children, job, monitor)
            _delete(children, monitor)


def _delete(rows: models.QuerySet, monitor: JobMonitor) -> None:
    model = rows.model
    files = [field for field in model._meta.fields if isinstance(field, models.FileField)]
    for number, ids in enumerate(batches(list(rows.order_by().values_list("pk", flat=True)), _BATCH)):
        if number:
            monitor.progress("")
            give_way()
        batch = model._base_manager.filter(pk__in=ids)
        for field in files:
            for name in filter(None, batch.values_list(field.name, flat=True)):
                field.storage.delete(name)
        (batch if post_delete.has_listeners(model) else batch.only("pk")).delete()
