"""The job that renews what a bank has stored from the grammars. The web process loads this file too."""

from django.utils.translation import gettext_lazy as _

from termbank.banks.analysis import current_analysis
from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.jobs.registry import handler
from termbank.jobs.services import enqueue, retry

REBUILD = "rebuild-keys"


@handler(REBUILD, title=_("Renewing the search keys"))
def rebuild_keys(job: Job, monitor: JobMonitor) -> dict[str, int]:
    from termbank.home.rebuilding import rebuild

    return rebuild(job.bank, monitor)


def unfinished_rebuild(bank: Bank) -> Job | None:
    return bank.jobs.filter(kind=REBUILD).exclude(state=Job.State.DONE).order_by("pk").last()


def request_rebuilds() -> None:
    """See that each bank whose keys come from another analysis has one job under way to renew them."""
    for bank in Bank.objects.exclude(analysis=current_analysis()):
        with locked(bank):
            # From here on its keys are of two versions, so going back to the earlier one must renew them too.
            Bank.objects.filter(pk=bank.pk).update(analysis="")
            if job := unfinished_rebuild(bank):
                Job.objects.filter(pk=job.pk).update(cancel_requested=False)
                retry(job)
            else:
                enqueue(REBUILD, bank, None, {})
