"""The worker's side of an upload: unpack archives, and import each file whole or not at all."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

from django.core.files import File
from django.db import transaction

from aligner.errors import UserError
from aligner.messages import say
from termbank.corpora import rows, uploads
from termbank.corpora.models import Corpus, Document
from termbank.corpora.storing import Store
from termbank.formats import identify
from termbank.formats.files import InputFile, archive_members
from termbank.formats.readers import pairs
from termbank.formats.readers.detect import detect_format, is_archive
from termbank.formats.readers.glossary import read_term_list
from termbank.formats.routing import Route, route
from termbank.formats.sides import read_side, read_text
from termbank.glossary.languages import list_languages
from termbank.jobs.models import Job
from termbank.jobs.monitor import JobMonitor
from termbank.wording import gettext as _

State = Document.State


class Importer:
    def __init__(self, job: Job, corpus: Corpus, monitor: JobMonitor) -> None:
        self.job, self.corpus, self.monitor = job, corpus, monitor
        self.store = Store(corpus, monitor)
        self.own = corpus.documents.filter(job=job)
        self.plain_files: list[Document] = []
        self.done = self.total = 0

    def run(self) -> None:
        self.own.filter(state=State.FAILED).exclude(file="").update(state=State.WAITING, translation=None)
        for document in self.own.filter(state=State.WAITING):
            if is_archive(uploads.stored_file(document)):
                self._attempt([document], partial(self._unpack, document))
        waiting = list(self.own.filter(state=State.WAITING))
        self.total = sum(document.size for document in waiting) or 1
        for document in waiting:
            self._attempt([document], partial(self._import, document))
            self.done += document.size
        for group in self._line_aligned_groups():
            self._attempt(group, partial(self._import_line_aligned, group))
        self._conclude()

    def _attempt(self, documents: list[Document], work: Callable[[], None]) -> None:
        try:
            work()
        except UserError as error:
            self.monitor.confirm()
            for document in documents:
                rows.remove_segments(document.pk)
                self.own.filter(pk=document.pk).update(
                    state=State.FAILED, message=error.message, translation=None, file=""
                )
                uploads.discard(document.file.name)  # it may be another client's

    def _conclude(self) -> None:
        files = self.own.exclude(format="zip", state=State.READY)
        if files.exclude(state=State.FAILED).exists():
            return
        self.own.update(state=State.FAILED)
        messages = list(files.exclude(message="").values_list("message", flat=True).order_by().distinct()[:2])
        raise UserError(messages[0] if len(messages) == 1 else _("None of the files could be imported; each says why."))

    def _report(self, file: InputFile | None = None) -> None:
        read = file.size * file.fraction_read if file else 0
        self.monitor.progress(_("Importing"), (self.done + read) / self.total)

    def _unpack(self, archive: Document) -> None:
        members: list[Document] = []
        try:
            for member in archive_members(uploads.stored_file(archive)):
                self.monitor.progress(_("Unpacking"))
                name = uploads.shown_name(member.name)
                members.append(document := Document(corpus=self.corpus, job=self.job, name=name, size=member.size))
                document.language = archive.language
                try:
                    with member.open() as stream:
                        content = File(stream)
                        content.size = member.size
                        document.sha256 = uploads.digest(content)
                        document.file = uploads.store(content)
                except UserError as error:
                    document.state, document.message = State.FAILED, error.message
            with transaction.atomic():
                self.monitor.confirm()
                Document.objects.bulk_create(members)
                self.own.filter(pk=archive.pk).update(state=State.READY, format="zip", file="", message="")
                uploads.discard(archive.file.name)
        except BaseException:
            for document in members:
                uploads.discard(document.file.name)
            raise

    def _import(self, document: Document) -> None:
        self._report()
        corpus, file = self.corpus, uploads.stored_file(document)
        way = route(file, corpus.kind, translations=bool(self.job.payload.get("translations")))
        self.own.filter(pk=document.pk).update(format=detect_format(file))
        self._refuse_repeat(document, file, anywhere=way is Route.PAIRS)
        if way is Route.PAIRS:
            self.store.add_pairs(document, file, pairs.file_pairs(file, *corpus.languages), partial(self._report, file))
        elif way is Route.TERMS:
            self.store.add_texts(document, file, *self._term_list(document, file), self._report)
        elif way is Route.LINES:
            self.plain_files.append(document)
        elif way is Route.ONE_SIDE:
            if not (language := document.language or corpus.source_language * (corpus.kind == Corpus.Kind.SOURCE)):
                raise file.error(
                    say(
                        "%(file)s is not a document; import it as parallel text, or say which language to take from it."
                    )
                )
            self.store.add_texts(document, file, language, read_side(file, language), self._report)
        else:
            text = read_text(file, [document.language] if document.language else corpus.languages)
            if corpus.kind in (Corpus.Kind.COMPARABLE, Corpus.Kind.SOURCE):
                self.store.add_texts(document, file, text.language, text.sentences, self._report)
            else:
                self.own.filter(pk=document.pk).update(
                    state=State.UNALIGNED, language=text.language, sentences=text.sentences, message=""
                )

    def _refuse_repeat(self, document: Document, file: InputFile, anywhere: bool) -> None:
        """A term list or a document may serve in two corpora, each time with another partner."""
        held = Document.objects.filter(sha256=document.sha256, state__in=[State.READY, State.UNALIGNED])
        held = held.filter(corpus__in=self.corpus.likes() if anywhere else [self.corpus])
        if document.language:
            held = held.filter(language=document.language)
        if name := held.values_list("corpus__name", flat=True).first():
            raise file.error(say("%(file)s is already in the corpus “%(name)s”.", name=name))

    def _term_list(self, document: Document, file: InputFile) -> tuple[str, list[str]]:
        if document.language:
            return document.language, read_term_list(file, document.language)
        languages, lists, errors = self.corpus.languages, {}, []
        for language in languages:
            try:
                lists[language] = read_term_list(file, language)
            except UserError as error:
                errors.append(error)
        if not lists:
            raise errors[0]
        sample = identify.sample(next(iter(lists.values())))
        found = identify.best_language(sample, list(lists)) or identify.named_language(file.name, list(lists))
        if not found:
            raise file.error(
                say(
                    "%(file)s could be in %(languages)s; say which when you upload it.",
                    languages=list_languages(languages, "or"),
                )
            )
        return found, lists[found]

    def _line_aligned_groups(self) -> list[list[Document]]:
        """Two files are a pair. Of more, those whose names differ only in the language are."""
        if len(self.plain_files) == 2:
            return [self.plain_files]
        groups: dict[str, list[Document]] = {}
        for document in self.plain_files:
            name = identify.without_language(PurePosixPath(document.name).name, self.corpus.languages)
            groups.setdefault(name, []).append(document)
        return list(groups.values())

    def _import_line_aligned(self, group: list[Document]) -> None:
        files = [uploads.stored_file(document) for document in group]
        if len(files) != 2:
            raise files[0].error(
                say(
                    "%(file)s has one column of text; upload it with its line-by-line translation, or add that after "
                    "a tab on each line."
                )
            )
        languages = self.corpus.languages
        first, second = pairs.in_order(files[0], files[1], *languages)
        original, translation = group if first is files[0] else group[::-1]
        original.translation = translation
        self.own.filter(pk=original.pk).update(language=languages[0], translation=translation)
        self.own.filter(pk=translation.pk).update(language=languages[1])
        self.done -= first.size + second.size
        found = pairs.line_aligned_pairs(first, second, *languages)
        self.store.add_pairs(original, first, found, partial(self._report, first))
        self.done += first.size + second.size


def abandon(job: Job) -> None:
    """After a failure or a cancellation, nothing is left of the files that were not finished."""
    unfinished = Document.objects.filter(job=job, state=State.WAITING)
    for pk in unfinished.values_list("pk", flat=True):
        rows.remove_segments(pk)
    unfinished.update(state=State.FAILED, translation=None, message=_("The import stopped before this file was in."))
