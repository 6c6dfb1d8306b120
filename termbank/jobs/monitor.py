import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import TypeVar
from urllib.parse import quote

from django.db.models.functions import Now

from aligner.monitor import Monitor
from termbank.banks.analysis import current_analysis
from termbank.jobs import storage
from termbank.jobs.models import Job
from termbank.jobs.registry import HANDLERS

T = TypeVar("T")

REPORT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 30


class Stopped(BaseException):
    """The job was cancelled, deleted or given to another worker. No `except Exception` swallows this."""


class Postponed(BaseException):
    """The job must wait for another. It gives up its slot, and an idle worker sends it again."""


class JobMonitor(Monitor):
    """Reports to the job's row, and saves stages so that the next attempt resumes."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.timings: dict[str, float] = {}
        self.current = ""
        self.fraction = 0.0
        self.heard = self.reported = time.monotonic()

    def progress(self, stage: str, fraction: float = 0.0) -> None:
        now = time.monotonic()
        if self.current:
            self.timings[self.current] = self.timings.get(self.current, 0) + now - self.heard
        due = stage != self.current or now - self.reported > REPORT_SECONDS
        self.current, self.fraction, self.heard = stage, min(max(float(fraction), 0), 1), now
        if due:
            self.confirm()

    def confirm(self) -> None:
        """Stop unless the job is still ours. Inside a transaction, it then stays ours until the commit."""
        row = Job.objects.held(self.job).filter(cancel_requested=False)
        if not row.update(stage=self.current, progress=self.fraction, heartbeat=Now()):
            raise Stopped
        self.reported = time.monotonic()

    def let_urgent_jobs_pass(self) -> None:
        """A worker's jobs are threads, so work that can wait slows the others down."""
        kinds = [kind for kind, handler in HANDLERS.items() if handler.urgent]
        urgent = Job.objects.running().filter(kind__in=kinds, worker=self.job.worker)
        end = time.monotonic() + LONGEST_WAIT_SECONDS
        while urgent.exists() and time.monotonic() < end:
            time.sleep(REPORT_SECONDS)
            self.confirm()

    @contextmanager
    def between_steps(self) -> Iterator[None]:
        """What is read inside holds no part of an import, or the like, that is under way and may be taken back."""
        kinds = [kind for kind, handler in HANDLERS.items() if handler.in_steps]
        begun = Job.objects.filter(bank=self.job.bank_id, kind__in=kinds, attempt__gt=0)
        before = set(begun.values_list("pk", "attempt"))
        if begun.active().exists():
            raise Postponed
        yield
        if set(begun.values_list("pk", "attempt")) - before:
            raise Postponed

    def stage(self, name: str, compute: Callable[[], T]) -> T:
        # Another version of the program, or of its grammars, starts afresh.
        path = f"{self.job.folder}/{version('termbank')}-{current_analysis()}-{quote(name, safe='')}.pickle"
        try:
            return storage.load(path)
        except storage.INCOMPLETE:
            pass
        value = compute()
        self.confirm()
        storage.save(path, value)
        return value
