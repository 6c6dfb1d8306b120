"""The web process loads this file too, so the job imports its own libraries."""

from django.utils.translation import gettext_lazy as _

from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.jobs.registry import handler


@handler("rerank", title=_("Learning from decisions"))
def rerank(job: Job, monitor: JobMonitor) -> None:
    from termbank.review.reranking import rerank_queue

    row = Job.objects.held(job)
    row.update(result={})
    while True:
        monitor.let_urgent_jobs_pass()
        rerank_queue(job.bank, job.payload["source"], job.payload["target"], monitor)
        if not row.filter(result__again=True).update(result={}):
            return


@handler("draft", title=_("Asking the language model"))
def draft(job: Job, monitor: JobMonitor) -> dict[str, int]:
    from termbank.review.drafting import make_drafts

    return make_drafts(job, monitor)
