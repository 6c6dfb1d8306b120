"""Holds the first worker that is well into the stage named in the file `pause`, until `paused` is deleted."""

import os
import time
from contextlib import suppress
from itertools import count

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
