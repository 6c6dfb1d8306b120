"""The worker's side of removing files from a corpus.

A corpus keeps each pair once, in the first file that had it. Pairs that a remaining file also holds pass to that file.
"""

from collections.abc import Callable

from django.db import transaction
from django.db.models import F

from termbank import database
from termbank.corpora import rows, uploads
from termbank.corpora.models import Corpus, Document, Segment
from termbank.formats.readers import pairs
from termbank.formats.routing import Route, route
from termbank.formats.sides import read_text
from termbank.jobs.monitor import JobMonitor
from termbank.wording import gettext as _

_LONGEST_LINK = 4  # sentences on one side of an aligned pair


def remove_documents(corpus: Corpus, monitor: JobMonitor) -> None:
    leaving = corpus.documents.filter(state=Document.State.REMOVING).defer("sentences")
    for heir in corpus.documents.filter(state=Document.State.READY, set_aside__duplicate__count__gt=0):
        if Segment.objects.filter(document__in=leaving).exists():
            monitor.progress(_("Keeping the pairs that other files hold"))
            _hand_over(list(leaving), heir, _holding(corpus, heir), monitor)
    for document in list(leaving):
        monitor.progress(_("Deleting"))
        rows.remove_segments(document.pk)
        with transaction.atomic():
            uploads.discard(document.file.name)
            document.delete()


def _holding(corpus: Corpus, document: Document) -> Callable[[str, str], bool]:
    """Tells whether the file, read again, has a pair."""
    file = uploads.stored_file(document)
    if document.translation is None:
        found = pairs.file_pairs(file, *corpus.languages)
    else:
        other = uploads.stored_file(document.translation)
        translations = bool(document.job and document.job.payload.get("translations"))
        if route(file, corpus.kind, translations=translations) is not Route.LINES:
            sources = _passages(read_text(file, [corpus.source_language]).sentences)
            targets = _passages(read_text(other, [corpus.target_language]).sentences)
            return lambda source, target: source in sources and target in targets
        found = pairs.line_aligned_pairs(file, other, *corpus.languages)
    held = {hash(pair[:2]) for pair in found if not pair.flaw}
    return lambda source, target: hash((source, target)) in held


def _passages(sentences: list[str]) -> set[str]:
    return {" ".join(sentences[at : at + more + 1]) for at in range(len(sentences)) for more in range(_LONGEST_LINK)}


def _hand_over(leaving: list[Document], heir: Document, holds: Callable[[str, str], bool], monitor: JobMonitor) -> None:
    """The segments keep their ids, so cards go on showing them."""
    segments = Segment.objects.filter(document__in=leaving).order_by("pk").values_list("pk", "source", "target")
    ids = [pk for pk, source, target in segments.iterator(rows.BATCH) if holds(source, target)]
    for batch in database.batches(ids, rows.BATCH):
        places = [(heir.pk, position, pk) for position, pk in enumerate(batch, heir.segment_count)]
        heir.message = heir.message if heir.segment_count else ""
        heir.segment_count, heir.indexed = heir.segment_count + len(batch), False
        left = heir.set_aside.pop("duplicate", {"count": 0})["count"] - len(batch)
        if left > 0:
            heir.set_aside["duplicate"] = {"count": left, "examples": []}
        with transaction.atomic():
            monitor.confirm()
            database.update(Segment, ["document_id", "position"], places)
            heir.save(update_fields=["message", "segment_count", "indexed", "set_aside"])
            alive = Corpus.objects.filter(pk=heir.corpus_id, deleted=False)
            alive.update(visible=True, segment_count=F("segment_count") + len(batch))
        database.give_way()
