"""The jobs that import and remove corpora. Readers and models load only in the worker."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from termbank.corpora import rows, uploads
from termbank.corpora.models import Corpus, Document
from termbank.database import in_bulk
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor, Stopped
from termbank.jobs.registry import handler
from termbank.jobs.services import cancel, enqueue


def _corpus(job: Job) -> Corpus:
    if corpus := Corpus.objects.filter(pk=job.payload["corpus"], deleted=False).first():
        return corpus
    raise Stopped


def _queue_index(job: Job) -> None:
    waiting = Document.objects.ready().filter(corpus=job.payload["corpus"], indexed=False, segment_count__gt=0)
    if waiting.exclude(corpus__kind=Corpus.Kind.LISTS).exists():
        enqueue("index-corpus", job.bank, job.user, {"corpus": job.payload["corpus"]})


def _queue_run(job: Job, monitor: JobMonitor) -> None:
    """Once, however often `job` is attempted, and only if it brought new text."""
    if "run_above" not in job.payload:
        return
    with transaction.atomic():
        monitor.confirm()
        corpus = _corpus(job)
        if corpus.segment_count > job.payload["run_above"] and not corpus.jobs.filter(payload__after=job.pk).exists():
            enqueue("start-run", job.bank, job.user, {"corpus": corpus.pk, "after": job.pk})


def _abandon_import(job: Job) -> None:
    from termbank.corpora.importing import abandon

    abandon(job)
    _queue_index(job)


@handler("import", title=_("Import"), cleanup=_abandon_import)
def import_corpus(job: Job, monitor: JobMonitor) -> dict[str, Any]:
    from termbank.corpora.importing import Importer

    corpus = _corpus(job)
    Importer(job, corpus, monitor).run()
    _queue_index(job)
    _queue_run(job, monitor)
    if len(set(corpus.documents.unaligned().values_list("language", flat=True))) == 2:
        enqueue("pair-documents", job.bank, job.user, {"corpus": corpus.pk})
    files = corpus.documents.filter(job=job).exclude(format="zip")
    return {
        "segments": sum(files.values_list("segment_count", flat=True)),
        "failed": dict(files.filter(state=Document.State.FAILED).values_list("name", "message")),
    }


@handler("index-corpus", title=_("Indexing for search"))
def index_corpus(job: Job, monitor: JobMonitor) -> None:
    from termbank.corpora import indexing

    # Two at once would write one document twice, so the newer takes over.
    for older in Job.objects.active().filter(kind=job.kind, payload__corpus=job.payload["corpus"], pk__lt=job.pk):
        cancel(older)
    indexing.index_corpus(_corpus(job), monitor)


@handler("pair-documents", title=_("Pairing documents"), queue="gpu")
def pair_documents(job: Job, monitor: JobMonitor) -> None:
    from termbank.corpora.aligning import propose_pairs

    propose_pairs(_corpus(job), monitor)


def _abandon_alignment(job: Job) -> None:
    for pk in Document.objects.unaligned().filter(corpus=job.payload["corpus"]).values_list("pk", flat=True):
        rows.remove_segments(pk)
    _queue_index(job)


@handler("align-documents", title=_("Aligning sentences"), queue="gpu", cleanup=_abandon_alignment)
def align_documents(job: Job, monitor: JobMonitor) -> None:
    from termbank.corpora.aligning import align_pairs

    align_pairs(_corpus(job), monitor)
    _queue_index(job)
    _queue_run(job, monitor)


def _stop_indexing(job: Job) -> None:
    for indexing in Job.objects.active().filter(kind="index-corpus", payload__corpus=job.payload["corpus"]):
        cancel(indexing)


@handler("remove-documents", title=_("Removing files"), cleanup=_queue_index)
@in_bulk()
def remove_documents(job: Job, monitor: JobMonitor) -> None:
    from termbank.corpora import removing

    _stop_indexing(job)
    removing.remove_documents(_corpus(job), monitor)
    _queue_index(job)


@handler("delete-corpus", title=_("Deleting a corpus"))
@in_bulk()
def delete_corpus(job: Job, monitor: JobMonitor) -> None:
    _stop_indexing(job)
    documents = list(Document.objects.filter(corpus=job.payload["corpus"]).defer("sentences"))
    for number, document in enumerate(documents):
        monitor.progress(str(_("Deleting")), number / len(documents))
        rows.remove_segments(document.pk)
        uploads.discard(document.file.name)
        document.delete()
    Corpus.objects.filter(pk=job.payload["corpus"]).delete()
