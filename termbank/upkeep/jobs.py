"""Every process loads this file, so each job imports its own libraries."""

from functools import partial

from django.utils.translation import gettext_lazy as _

from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.jobs.registry import handler
from termbank.wording import gettext


@handler("preview-change", title=_("Previewing a change"), urgent=True)
def preview_change(job: Job, monitor: JobMonitor) -> None:
    from termbank.upkeep import bulk

    bulk.preview(bulk.change_of(job), partial(monitor.progress, gettext("Working out the change")))


@handler("apply-change", title=_("Changing entries"), urgent=True, in_steps=True)
def apply_change(job: Job, monitor: JobMonitor) -> None:
    from termbank.upkeep import bulk

    bulk.apply(bulk.change_of(job), monitor)


@handler("undo-change", title=_("Undoing a change"), urgent=True, in_steps=True)
def undo_change(job: Job, monitor: JobMonitor) -> None:
    from termbank.upkeep import bulk

    bulk.undo(bulk.change_of(job), monitor)


@handler("find-duplicates", title=_("Looking for duplicates"), urgent=True)
def find_duplicates(job: Job, monitor: JobMonitor) -> dict[str, int]:
    from termbank.upkeep.duplicates import scan

    return scan(job.bank, partial(monitor.progress, gettext("Comparing the terms")))
