"""Find the jobs that a dead worker or a forgetful broker has left behind."""

import logging

from django.conf import settings
from django.db.models.functions import Now

from termbank.jobs import runner
from termbank.jobs.models import Job, JobQuerySet, Worker, seconds_ago
from termbank.jobs.services import send
from termbank.wording import gettext as _

log = logging.getLogger(__name__)

MAX_INTERRUPTIONS = 3


def recover(rows: JobQuerySet, *, blame: bool = True) -> None:
    """Queue running jobs again. With `blame`, a job that keeps killing its worker fails instead."""
    for pk in rows.values_list("pk", flat=True):
        job = runner.take(rows.filter(pk=pk), "")
        if job is None:
            continue
        interruptions = job.interruptions + blame
        if job.cancel_requested:
            runner.conclude(job, Job.State.CANCELLED)
        elif interruptions >= MAX_INTERRUPTIONS:
            error = _("The job was cut off three times; check the server's memory, disk and database, then retry.")
            runner.conclude(job, Job.State.FAILED, error=error)
        elif Job.objects.held(job).update(state=Job.State.QUEUED, interruptions=interruptions, heartbeat=Now()):
            log.info("Job %s was interrupted and will resume", job)
            send(job)


def release(worker: str, *, blame: bool) -> None:
    """Hand back the jobs of a worker that is known to have ended."""
    Worker.objects.filter(name=worker).delete()
    recover(Job.objects.running().filter(worker=worker), blame=blame)


def resend(queue: str) -> None:
    """Called by an idle worker: a job that still waits for it has lost its message."""
    waiting = Job.objects.queued().filter(queue=queue, heartbeat__lt=seconds_ago(settings.JOB_BEAT_SECONDS))
    for job in waiting.order_by("pk"):
        if waiting.filter(pk=job.pk).update(heartbeat=Now()):
            send(job)
