"""The work that this app gives to workers."""

from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext_lazy as _

from aligner.monitor import Monitor
from termbank.exports.exporting import build_export
from termbank.exports.models import Output
from termbank.exports.reports import build_report
from termbank.exports.using import build_annotation, build_check
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.jobs.registry import handler
from termbank.review.adding import Item, send_to_review
from termbank.wording import gettext

BUILDERS: dict[str, Callable[[Output, JobMonitor], None]] = {
    Output.Kind.EXPORT: build_export,
    Output.Kind.RELEASE: build_export,
    Output.Kind.READINESS: build_report,
    Output.Kind.CHECK: build_check,
    Output.Kind.ANNOTATION: build_annotation,
}


def build(job: Job, monitor: JobMonitor) -> None:
    """A finished output is never built again, which is what keeps a release frozen."""
    if output := Output.objects.filter(pk=job.payload["output"], finished_at=None).select_related("bank").first():
        BUILDERS[output.kind](output, monitor)


for kind in Output.Kind:
    handler(kind.value, title=kind.label)(build)


@handler("split-term", title=_("Split a long term"), queue="gpu")
def split_term(job: Job, monitor: Monitor) -> dict[str, Any]:
    from termbank.readiness.splitting import shorter_pairs

    payload = job.payload
    languages = {name: payload[name] for name in ("source_language", "target_language")}
    note = gettext("Part of “%(source)s” → “%(target)s”.") % payload
    pairs = shorter_pairs(payload["parts"], payload["target"], **languages, monitor=monitor)
    items = [Item(source, targets, note) for source, targets in pairs.items()]
    return {"cards": send_to_review(bank=job.bank, **languages, items=items)}
