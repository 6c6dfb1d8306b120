"""The jobs that import glossaries. The readers load only in the worker."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from termbank.glossaries.models import GlossaryImport
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor, Stopped
from termbank.jobs.registry import handler
from termbank.runs.services import request_enrichment


def _glossary(job: Job) -> GlossaryImport:
    if glossary := GlossaryImport.objects.filter(pk=job.payload["glossary"], job=job).first():
        return glossary
    raise Stopped


@handler("preview-glossary", title=_("Reading a glossary"))
def preview_glossary(job: Job, monitor: JobMonitor) -> None:
    from termbank.glossaries import importing

    importing.preview(_glossary(job), job.payload.get("given", {}), monitor)


def _roll_back(job: Job) -> None:
    from termbank.glossaries import importing

    for glossary in GlossaryImport.objects.filter(job=job, state=GlossaryImport.State.PREVIEW):
        importing.take_back(glossary, job.user)


@handler("import-glossary", title=_("Importing a glossary"), cleanup=_roll_back, in_steps=True)
def import_glossary(job: Job, monitor: JobMonitor) -> dict[str, Any]:
    from termbank.glossaries import importing

    glossary = _glossary(job)
    if glossary.state == GlossaryImport.State.PREVIEW:
        importing.import_entries(glossary, job.user, monitor)
    request_enrichment(job.bank, job.user)
    return glossary.report["counts"]


@handler("undo-glossary", title=_("Undoing an import"), in_steps=True)
def undo_glossary(job: Job, monitor: JobMonitor) -> None:
    from termbank.glossaries import importing

    monitor.progress(str(_("Undoing the import")))
    importing.undo(_glossary(job), job.user)
