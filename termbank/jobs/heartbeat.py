"""A thread in each worker that shows it is alive, and sweeps."""

import logging
import time

from django.conf import settings
from django.db import connection
from django.db.models.functions import Now

from termbank.jobs import runner, sweeper
from termbank.jobs.models import Job, Worker, seconds_ago
from termbank.jobs.registry import SLOTS

log = logging.getLogger(__name__)


def beat(name: str, queue: str) -> None:
    if not Worker.objects.filter(name=name).update(heartbeat=Now()):
        Worker.objects.filter(heartbeat__lt=seconds_ago(24 * 3600)).delete()
        Worker.objects.create(name=name, queue=queue, heartbeat=Now())
    for pk, attempt in runner.in_progress.copy():
        Job.objects.running().filter(pk=pk, attempt=attempt).update(heartbeat=Now())
    sweeper.recover(Job.objects.stale())
    if len(runner.in_progress) < SLOTS[queue]:
        sweeper.resend(queue)


def beat_for_ever(name: str, queue: str) -> None:
    while True:
        try:
            beat(name, queue)
        except Exception as error:
            log.warning(
                "The heartbeat cannot write to the database (%s)", runner.database_code(error) or type(error).__name__
            )
            connection.close()
        time.sleep(settings.JOB_BEAT_SECONDS)
