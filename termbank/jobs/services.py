"""Queue, cancel and retry jobs."""

import logging
from functools import partial
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models.functions import Now

from termbank.jobs import runner
from termbank.jobs.models import Job
from termbank.jobs.registry import HANDLERS

if TYPE_CHECKING:
    from termbank.banks.models import Bank

log = logging.getLogger(__name__)


def enqueue(kind: str, bank: "Bank", user: Any, payload: dict[str, Any], *, parent: Job | None = None) -> Job:
    job = Job.objects.create(
        kind=kind, queue=HANDLERS[kind].queue, bank=bank, user=user, payload=payload, parent=parent
    )
    transaction.on_commit(partial(send, job))
    return job


def send(job: Job) -> None:
    """Tell the workers of a job. If the broker is away, an idle worker finds the row and sends it again."""
    from termbank.jobs.celery import execute_job  # most processes never send, and Celery is slow to import

    row = Job.objects.queued().filter(pk=job.pk)
    try:
        execute_job.apply_async([job.pk], queue=job.queue, retry=False)
    except Exception as error:
        log.warning("Job %s waits, as the broker cannot be reached (%s)", job, type(error).__name__)
        row.update(waits_for=Job.Obstacle.BROKER)
    else:
        if job.waits_for == Job.Obstacle.BROKER:
            row.update(waits_for="")


def cancel(job: Job) -> None:
    """A waiting job ends now; a running one at its next report of progress."""
    Job.objects.active().filter(pk=job.pk).update(cancel_requested=True)
    if abandoned := runner.claim(job.pk, "") or runner.take(Job.objects.stale().filter(pk=job.pk), ""):
        runner.conclude(abandoned, Job.State.CANCELLED)
    job.refresh_from_db()


def retry(job: Job) -> None:
    ended = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    if ended.update(
        state=Job.State.QUEUED,
        cancel_requested=False,
        error="",
        stage="",
        progress=0,
        interruptions=0,
        heartbeat=Now(),
        finished_at=None,
    ):
        transaction.on_commit(partial(send, job))
    job.refresh_from_db()
