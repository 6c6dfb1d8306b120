"""The jobs of this app. The web process loads this file too, so each job imports its own libraries."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from termbank.banks.locking import locked
from termbank.jobs import storage
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor, Stopped
from termbank.jobs.registry import handler
from termbank.runs.services import discard_hidden, start_after_import


@handler("run", title=_("Run"), queue="gpu", cleanup=lambda job: discard_hidden(job.run))
def run(job: Job, monitor: JobMonitor) -> dict[str, Any]:
    from termbank.runs.aligning import Alignment

    return Alignment(job.run, monitor).finish()


@handler("start-run", title=_("Starting the run"))
def start(job: Job, monitor: JobMonitor) -> None:
    with locked(job.bank):
        monitor.confirm()
        start_after_import(job)


@handler("encode", title=_("Part of a run"), queue="gpu")
def encode(job: Job, monitor: JobMonitor) -> None:
    from aligner.encoder import ENCODING, Encoder

    path, encoder, layer = job.payload["path"], Encoder(job.payload["encoder"]), job.payload["layer"]
    try:
        part = storage.load(f"{path}.in")
    except FileNotFoundError:
        raise Stopped from None  # the run has done this part itself
    vectors = encoder.compute(part, layer, monitor, ENCODING)
    monitor.confirm()
    storage.save(f"{path}.out", vectors)


@handler("propose", title=_("Translating an added term"), queue="gpu")
def propose(job: Job, monitor: JobMonitor) -> None:
    from termbank.runs.proposing import propose_for

    propose_for(job.payload["card"], monitor)


@handler("enrich", title=_("Filling in terms"))
def enrich(job: Job, monitor: JobMonitor) -> dict[str, Any]:
    from termbank.runs.enriching import enrich_bank

    return {"entries": enrich_bank(job, monitor)}


@handler("fill", title=_("Filling a language"), queue="gpu")
def fill(job: Job, monitor: JobMonitor) -> dict[str, Any]:
    from termbank.runs.filling import fill_language

    return fill_language(job, monitor)
