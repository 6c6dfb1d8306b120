from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models.expressions import CombinedExpression
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from termbank.jobs.registry import HANDLERS
from termbank.wording.fields import MessageField


def seconds_ago(seconds: float) -> CombinedExpression:
    """By the database's clock, the only one that all machines share."""
    return Now() - timedelta(seconds=seconds)


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> "JobQuerySet":
        return self.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])

    def queued(self) -> "JobQuerySet":
        return self.filter(state=Job.State.QUEUED)

    def running(self) -> "JobQuerySet":
        return self.filter(state=Job.State.RUNNING)

    def stale(self) -> "JobQuerySet":
        return self.running().filter(heartbeat__lt=seconds_ago(settings.JOB_STALE_SECONDS))

    def held(self, job: "Job") -> "JobQuerySet":
        """The job's row, unless it has since been taken from the attempt that `job` stands for."""
        return self.running().filter(pk=job.pk, attempt=job.attempt)


class Job(models.Model):
    """Work for a worker. This row is the truth; a message in the broker only says to look at it."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    class Obstacle(models.TextChoices):
        BROKER = "broker"
        JOB = "job"

    bank = models.ForeignKey("banks.Bank", models.CASCADE, related_name="jobs")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="shares")
    kind = models.CharField(max_length=40)
    queue = models.CharField(max_length=10, default="short")
    payload = models.JSONField(default=dict, blank=True)
    result = models.JSONField(default=dict, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    waits_for = models.CharField(max_length=10, choices=Obstacle, blank=True)  # besides a free worker
    stage = MessageField(blank=True)
    progress = models.FloatField(default=0)  # of the stage, from 0 to 1
    error = MessageField(blank=True)
    cancel_requested = models.BooleanField(default=False)
    attempt = models.PositiveIntegerField(default=0)  # grows with each claim, which locks earlier holders out
    interruptions = models.PositiveSmallIntegerField(default=0)
    worker = models.CharField(max_length=255, blank=True)
    heartbeat = models.DateTimeField(default=timezone.now)  # while queued: when it was last sent
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = JobQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def title(self) -> str:
        return str(HANDLERS[self.kind].title)

    @property
    def active(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)

    @property
    def can_retry(self) -> bool:
        return self.state in (self.State.FAILED, self.State.CANCELLED)

    @property
    def lacks_worker(self) -> bool:
        return self.active and not Worker.objects.alive().filter(queue=self.queue).exists()

    @property
    def folder(self) -> str:
        """Where the file storage holds its unfinished work."""
        return f"jobs/{self.pk}"


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(heartbeat__gte=seconds_ago(settings.JOB_STALE_SECONDS))


class Worker(models.Model):
    name = models.CharField(max_length=255, primary_key=True)
    queue = models.CharField(max_length=10)
    heartbeat = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
