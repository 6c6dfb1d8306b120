"""Holds the first worker that is well into the stage named in the file `pause`, until `paused` is deleted."""

import os
import time
from contextlib import suppress
from itertools import count

from celery import signals
from django.conf import settings

from termbank.jobs.monitor import JobMonitor

report = JobMonitor.progress
steps = count()


def progress(monitor, stage, fraction=0.0):
    report(monitor, stage, fraction)
    pause, paused = settings.MEDIA_ROOT.parent / "pause", settings.MEDIA_ROOT.parent / "paused"
    with suppress(FileNotFoundError):
        # By its second step, a stage has written something.
        if not monitor.job.parent_id and fraction > 0 and stage == pause.read_text() and next(steps):
            pause.write_text(str(os.getpid()))
            pause.rename(paused)
            while paused.exists():
                time.sleep(0.05)


JobMonitor.progress = progress

if size := os.environ.get("TERMS_IN_PART"):  # so that a small run counts as large
    from termbank.runs import sharing

    sharing.TERMS_IN_PART = int(size)

if seconds := os.environ.get("VISIBILITY_TIMEOUT"):  # so that a short job outlasts it
    from termbank.jobs.celery import app

    app.conf.broker_transport_options |= {
        "visibility_timeout": float(seconds),
        "unacked_restore_interval": 0.2,
        "unacked_restore_throttle": 1,
    }

    @signals.task_postrun.connect
    def tell_of_redelivery(task, args, **_):
        if task.request.delivery_info["redelivered"]:
            (settings.HOME / f"redelivered-{args[0]}").touch()
