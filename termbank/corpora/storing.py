"""Write a document's segments while it is hidden, then show them all with one update."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from django.db import transaction
from django.db.models import F

from aligner.messages import in_a_row
from termbank import database
from termbank.corpora import rows
from termbank.corpora.models import Corpus, Document, Segment
from termbank.formats.files import InputFile
from termbank.formats.readers.pairs import screened
from termbank.formats.screening import Pair, Screen
from termbank.jobs.monitor import JobMonitor
from termbank.wording import gettext as _


class Store:
    def __init__(self, corpus: Corpus, monitor: JobMonitor) -> None:
        self.corpus, self.monitor = corpus, monitor
        self._screen: Screen | None = None

    def add_pairs(self, document: Document, file: InputFile, pairs: Iterator[Pair], report: Callable[[], None]) -> None:
        # The screen is kept only after a success: a failed file's pairs must not count as seen.
        screen, self._screen = self._screen or self._new_screen(), None
        screen.counts.clear()
        screen.examples.clear()
        count = self._write(document, screened(file, pairs, screen), report)
        message = in_a_row(file.notes) if count else _("All its pairs were already in the corpus.")
        self._show(document, count, set_aside=screen.report(), message=message)
        self._screen = screen

    def add_texts(
        self, document: Document, file: InputFile, language: str, texts: list[str], report: Callable[[], None]
    ) -> None:
        is_source = language == self.corpus.source_language
        count = self._write(document, ((text, "") if is_source else ("", text) for text in texts), report)
        self._show(document, count, language=language, message=in_a_row(file.notes))

    def _new_screen(self) -> Screen:
        screen = Screen(*self.corpus.languages)
        held = Segment.objects.filter(document__in=self.corpus.documents.filter(state=Document.State.READY))
        screen.remember(held.values_list("source", "target").iterator(chunk_size=rows.BATCH))
        return screen

    def _write(self, document: Document, pairs: Iterable[tuple[str, str]], report: Callable[[], None]) -> int:
        rows.remove_segments(document.pk)  # of an attempt that was killed
        count, pk = 0, document.pk
        for batch in database.batches(pairs, rows.BATCH):
            report()
            numbered = [(pk, position, *pair) for position, pair in enumerate(batch, count)]
            with transaction.atomic():
                self.monitor.confirm()
                database.insert(Segment, ("document_id", "position", "source", "target"), numbered)
            count += len(batch)
        return count

    def _show(self, document: Document, count: int, **fields: Any) -> None:
        ready = {"state": Document.State.READY, "sentences": []}
        with transaction.atomic():
            self.monitor.confirm()
            Document.objects.filter(pk=document.pk).update(segment_count=count, **ready, **fields)
            Document.objects.filter(pk=document.translation_id or 0).update(message="", **ready)
            if count:
                alive = Corpus.objects.filter(pk=self.corpus.pk, deleted=False)
                alive.update(visible=True, segment_count=F("segment_count") + count)
