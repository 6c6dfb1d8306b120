"""The jobs that go through a whole bank after an upgrade or a new name. The web process loads this file too."""

from django.utils.translation import gettext_lazy as _

from termbank.banks.analysis import current_analysis
from termbank.banks.lists import carry_out
from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.banks.relabelling import follow_languages
from termbank.database import in_bulk
from termbank.home.deleting import DELETE, remove_contents
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.jobs.registry import handler
from termbank.jobs.services import enqueue, retry

REBUILD = "rebuild-keys"
RENAME = "rename-in-entries"
RELABEL = "follow-languages"


handler(DELETE, title=_("Deleting the bank"))(remove_contents)


@handler(RENAME, title=_("Renaming in the entries"), in_steps=True)
def rename_in_entries(job: Job, monitor: JobMonitor) -> dict[str, int]:
    with in_bulk():
        return {"left": len(carry_out(job.bank.list_changes.get(pk=job.payload["change"]), job.user, monitor))}


@handler(RELABEL, title=_("Changing the entries' languages"), in_steps=True)
@in_bulk()
def relabel(job: Job, monitor: JobMonitor) -> None:
    follow_languages(job.bank, job.payload["codes"], monitor)


@handler(REBUILD, title=_("Renewing the search keys"))
def rebuild_keys(job: Job, monitor: JobMonitor) -> dict[str, int]:
    from termbank.home.rebuilding import rebuild

    return rebuild(job.bank, monitor)


def unfinished(bank: Bank, *kinds: str) -> dict[str, Job]:
    """The last job of each of these kinds that is not done."""
    return {job.kind: job for job in bank.jobs.filter(kind__in=kinds).exclude(state=Job.State.DONE).order_by("pk")}


def request_rebuilds() -> None:
    """See that each bank whose keys come from another analysis has one job under way to renew them."""
    for bank in Bank.objects.filter(closed=False).exclude(analysis=current_analysis()):
        with locked(bank):
            # From here on its keys are of two versions, so going back to the earlier one must renew them too.
            Bank.objects.filter(pk=bank.pk).update(analysis="")
            if job := unfinished(bank, REBUILD).get(REBUILD):
                Job.objects.filter(pk=job.pk).update(cancel_requested=False)
                retry(job)
            else:
                enqueue(REBUILD, bank, None, {})
