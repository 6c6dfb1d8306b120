"""The life of one attempt at a job: claim it, do it, record how it ended."""

import errno
import logging
from contextlib import suppress
from typing import Any

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F
from django.db.models.functions import Coalesce, Now

from aligner.errors import UserError
from termbank.banks.locking import ClosedError
from termbank.jobs import storage
from termbank.jobs.models import Job, JobQuerySet
from termbank.jobs.monitor import JobMonitor, Postponed, Stopped
from termbank.jobs.registry import HANDLERS
from termbank.wording import gettext as _

log = logging.getLogger(__name__)

# The attempts that this process is working on, as (job id, attempt). Its heartbeat vouches for these alone.
in_progress: set[tuple[int, int]] = set()


def take(row: JobQuerySet, worker: str) -> Job | None:
    """Start a new attempt at the job in `row`. Of several who try at once, one gets it."""
    job = row.first()
    if job and row.filter(attempt=job.attempt).update(
        state=Job.State.RUNNING,
        attempt=F("attempt") + 1,
        worker=worker,
        waits_for="",
        heartbeat=Now(),
        started_at=Coalesce("started_at", Now()),
    ):
        return Job.objects.filter(pk=job.pk, attempt=job.attempt + 1).first()
    return None


def claim(job_id: int, worker: str) -> Job | None:
    return take(Job.objects.queued().filter(pk=job_id), worker)


def execute(job_id: int, worker: str = "") -> None:
    """Do the job unless someone else has it. A message that comes twice therefore does nothing."""
    job = claim(job_id, worker)
    if job is None:
        return
    log.info("Job %s started", job)
    in_progress.add((job.pk, job.attempt))
    try:
        attempt(job)
    except (OperationalError, InterfaceError):
        # Its heartbeat stops here, so the sweeper will queue it again.
        log.warning("Job %s lost the database and will resume", job, exc_info=True)
    finally:
        in_progress.discard((job.pk, job.attempt))


def attempt(job: Job) -> None:
    monitor = JobMonitor(job)
    try:
        monitor.confirm()
        result = HANDLERS[job.kind].work(job, monitor)
    except Stopped:
        conclude(job, Job.State.CANCELLED)
    except Postponed:
        Job.objects.held(job).update(state=Job.State.QUEUED, waits_for=Job.Obstacle.JOB, heartbeat=Now())
    except UserError as error:
        conclude(job, Job.State.FAILED, error=error.message)
    except Exception as error:
        if is_passing(error):
            raise
        log.exception("Job %s failed", job)
        if not isinstance(error, MemoryError):
            storage.delete_folder(job.folder)  # saved stages may be the cause, and a full disk needs the room
        conclude(job, Job.State.FAILED, error=explain(error))
    else:
        conclude(job, Job.State.DONE, result=result or {}, progress=1)


def conclude(job: Job, state: Job.State, **fields: Any) -> None:
    row = Job.objects.held(job)
    if not row.update(heartbeat=Now()):
        log.info("Job %s was taken from this worker", job)
        if not Job.objects.filter(pk=job.pk).exists():
            storage.delete_folder(job.folder)
        return
    # Tidy up first: once the state changes, a retry may start.
    if state != Job.State.DONE and (cleanup := HANDLERS[job.kind].cleanup):
        try:
            with suppress(ClosedError):  # the bank's deletion tidies up
                cleanup(job)
        except Exception:
            log.exception("Job %s could not clean up", job)
    with transaction.atomic():
        row.update(state=state, finished_at=Now(), **fields)
        job.shares.all().delete()
    if state != Job.State.FAILED:  # a retry resumes from what a failure leaves
        storage.delete_folder(job.folder)
    log.info("Job %s %s", job, state.value)


def database_code(error: BaseException) -> str:
    cause = error.__cause__ or error
    return getattr(cause, "pgcode", None) or getattr(cause, "sqlite_errorname", None) or ""


def is_passing(error: BaseException) -> bool:
    """A lost connection, a deadlock or a lock held too long: the same work should succeed later."""
    if not isinstance(error, OperationalError | InterfaceError):
        return False
    return database_code(error) in ("40P01", "SQLITE_BUSY") or not connection.is_usable()


def is_disk_full(error: BaseException) -> bool:
    full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    return full or database_code(error) in ("53100", "SQLITE_FULL")


def explain(error: Exception) -> str:
    if is_disk_full(error):
        return _("The server's disk is full; free some space and retry.")
    if isinstance(error, MemoryError):
        return _("The worker ran out of memory; retry with less text or on a larger machine.")
    if isinstance(error, OSError) and error.strerror:
        return _("The worker could not read or write a file: %(cause)s.") % {"cause": error.strerror.lower()}
    return _("An unexpected error (%(cause)s) stopped the job; the worker's log shows where.") % {
        "cause": type(error).__name__
    }
