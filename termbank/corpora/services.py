"""Upload, pair and delete corpora and their files. Pages, the API and the demo all come through here."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.db.models import Q, Sum

from aligner.errors import UserError
from aligner.text.normalize import clean
from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.corpora import uploads
from termbank.corpora.models import Corpus, Document
from termbank.formats.files import check_count
from termbank.glossary.languages import closest, list_languages, parse_language
from termbank.jobs.models import Job
from termbank.jobs.services import cancel, enqueue
from termbank.wording import gettext as _

TRANSLATIONS = "translations"  # documents that become a parallel corpus once they are aligned
UPLOAD_KINDS = (*Corpus.Kind.values, TRANSLATIONS)


class Upload(NamedTuple):
    corpus: Corpus
    job: Job


class AlreadyImportedError(UserError):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__(
            _("This upload is already in the corpus “%(name)s”, so nothing was added.") % {"name": corpus.name}
        )
        self.corpus = corpus


def import_files(
    *,
    bank: Bank,
    user: User | None,
    files: Sequence[File],
    kind: str = Corpus.Kind.PARALLEL,
    name: str = "",
    source_language: str | None = None,
    target_language: str | None = None,
    corpus: Corpus | None = None,
    languages: Sequence[str] | None = None,
    then_run: bool = False,
) -> Upload:
    """Keep the files and queue their import, into a new corpus or into `corpus`.

    `languages` gives each file's language, or "" to have it found from the text. With `then_run`, a run follows
    the import.
    """
    if kind not in UPLOAD_KINDS:
        raise UserError(_("The kind must be one of %(choices)s.") % {"choices": ", ".join(UPLOAD_KINDS)})
    if not files:
        raise UserError(_("Choose at least one file."))
    check_count(len(files))
    for file in files:
        uploads.check_size(file)
    target = corpus or _new_corpus(bank, user, kind, name or _name_for(files), source_language, target_language)
    codes = [code and _one_of(code, target.languages) for code in languages or [""] * len(files)]
    if len(codes) != len(files):
        raise UserError(_("Give one language for each file, or none."))
    documents = [
        Document(name=uploads.shown_name(file.name), size=file.size, sha256=uploads.digest(file), language=code)
        for file, code in zip(files, codes, strict=True)
    ]
    _check_upload(target, documents)
    try:
        for document, file in zip(documents, files, strict=True):
            document.file = uploads.store(file)
        with locked(bank):  # of two like uploads at once, one wins
            _check_upload(target, documents)
            _forget_failures(target, documents)
            if corpus is None:
                target.save()
            payload = {"corpus": target.pk, "translations": kind == TRANSLATIONS, **_run_after(target, then_run)}
            job = enqueue("import", bank, user, payload)
            for document in documents:
                document.corpus, document.job = target, job
            Document.objects.bulk_create(documents)
    except BaseException:
        for document in documents:
            uploads.discard(document.file.name)
        raise
    return Upload(target, job)


def _run_after(corpus: Corpus, wanted: bool) -> dict[str, int]:
    """A run follows only if the job leaves the corpus larger than this."""
    return {"run_above": Corpus.objects.get(pk=corpus.pk).segment_count} if wanted else {}


def _name_for(files: Sequence[File]) -> str:
    stem = PurePosixPath(uploads.shown_name(files[0].name)).stem
    return stem if len(files) == 1 else _("%(name)s and %(count)s more") % {"name": stem, "count": len(files) - 1}


def _one_of(text: str, languages: Sequence[str]) -> str:
    code = closest(parse_language(text), languages)
    if code not in languages:
        raise UserError(_("The language must be %(languages)s.") % {"languages": list_languages(languages, "or")})
    return code


def _new_corpus(bank: Bank, user: User | None, kind: str, name: str, source: str | None, target: str | None) -> Corpus:
    source, target = (_one_of(code, bank.languages) if code else None for code in (source, target))
    if kind == Corpus.Kind.SOURCE:
        source, target = source or bank.source_language, ""
    elif not bank.target_language:
        raise UserError(_("This bank has one language. Upload source text, or add a language in its settings."))
    else:
        source = source or next(code for code in bank.languages if code != target)
        target = target or next(code for code in bank.languages if code != source)
    if source == target:
        raise UserError(_("The source and target languages must differ."))
    return Corpus(
        bank=bank,
        name=clean(name)[:200],
        kind=Corpus.Kind.PARALLEL if kind == TRANSLATIONS else kind,
        source_language=source,
        target_language=target,
        created_by=user,
    )


def _check_upload(corpus: Corpus, documents: list[Document]) -> None:
    if corpus.pk and corpus.jobs.active().exists():
        raise UserError(_("This corpus is busy. Add more files when its job has finished."))
    hashes = {document.sha256 for document in documents}
    held = Document.objects.filter(corpus__in=corpus.likes(), sha256__in=hashes)
    held = held.exclude(state__in=[Document.State.FAILED, Document.State.REMOVING])
    found: dict[int, set[str]] = {}
    for corpus_id, sha256 in held.values_list("corpus", "sha256"):
        found.setdefault(corpus_id, set()).add(sha256)
    for corpus_id, present in found.items():
        if present == hashes and corpus.pk in (None, corpus_id):
            raise AlreadyImportedError(Corpus.objects.get(pk=corpus_id))


def _forget_failures(corpus: Corpus, documents: list[Document]) -> None:
    """Another try at a file replaces the record of its failure, so that failures do not pile up."""
    names = [document.name for document in documents]
    failed = Document.objects.filter(corpus__bank=corpus.bank_id, state=Document.State.FAILED, name__in=names)
    failed = failed.exclude(job__in=Job.objects.active())
    holders = Corpus.objects.filter(documents__in=failed).exclude(pk=corpus.pk or 0)
    hollow = list(holders.exclude(documents__state__in=set(Document.State) - {Document.State.FAILED}).distinct())
    for document in [*failed.filter(corpus=corpus.pk or 0), *Document.objects.filter(corpus__in=hollow)]:
        uploads.discard(document.file.name)
        document.delete()
    for holder in hollow:
        holder.jobs.delete()
        holder.delete()


def _lock_when_idle(corpus: Corpus) -> None:
    Corpus.objects.select_for_update().filter(pk=corpus.pk).first()
    if corpus.jobs.active().exists():
        raise UserError(_("This corpus is busy. Try again when its job has finished."))


def set_translation(corpus: Corpus, original_id: int, translation_id: int | None) -> None:
    """Correct the proposed pairs. A translation that another document had is taken from it."""
    with transaction.atomic():
        _lock_when_idle(corpus)
        waiting = corpus.documents.unaligned()
        original = waiting.filter(pk=original_id, language=corpus.source_language)
        translation = waiting.filter(pk=translation_id or 0, language=corpus.target_language)
        if not original.exists() or (translation_id and not translation.exists()):
            raise UserError(_("A pair needs one unaligned document in each language."))
        waiting.filter(translation=translation_id or 0).update(translation=None, similarity=None)
        original.update(translation=translation_id, similarity=None, message="")


def align_documents(corpus: Corpus, *, user: User | None, then_run: bool = False) -> Job:
    with transaction.atomic():
        _lock_when_idle(corpus)
        if not corpus.documents.unaligned().exclude(translation=None).exists():
            raise UserError(_("Choose a translation for at least one document."))
        return enqueue("align-documents", corpus.bank, user, {"corpus": corpus.pk, **_run_after(corpus, then_run)})


def delete_corpus(corpus: Corpus, *, user: User | None) -> Job:
    """Hide it now and have a worker remove its files and segments. Entries and decisions stay."""
    _refuse_during_a_run(corpus)
    for job in corpus.jobs.active():
        cancel(job)
    with transaction.atomic():
        Corpus.objects.filter(pk=corpus.pk).update(visible=False, deleted=True)
        return enqueue("delete-corpus", corpus.bank, user, {"corpus": corpus.pk})


def _refuse_during_a_run(corpus: Corpus) -> None:
    using = Q(run__corpora=corpus) | Q(run__general_corpora=corpus) | Q(run__training_corpora=corpus)
    if Job.objects.active().filter(using).exists():
        raise UserError(_("A run is using this corpus. Cancel the run or let it finish first."))


def leaving_with(document: Document) -> list[Document]:
    """Two files whose sentences are aligned go together."""
    partner = Q(translation=document) | Q(original=document)
    return [document, *document.corpus.documents.shown().filter(partner, state=Document.State.READY)]


def is_all_of(corpus: Corpus, documents: list[Document]) -> bool:
    return not corpus.documents.exclude(file="").exclude(pk__in=[document.pk for document in documents]).exists()


def remove_document(document: Document, *, user: User | None) -> Job:
    """Hide it now and have a worker remove it with its segments. The last file takes its corpus with it."""
    corpus = document.corpus
    with locked(corpus.bank):
        _lock_when_idle(corpus)
        _refuse_during_a_run(corpus)
        leaving = leaving_with(document)
        if is_all_of(corpus, leaving):
            return delete_corpus(corpus, user=user)
        ids = [one.pk for one in leaving]
        corpus.documents.filter(pk__in=ids).update(state=Document.State.REMOVING, translation=None)
        corpus.documents.filter(translation__in=ids).update(translation=None, similarity=None)
        # The record that its archive is in would stop that from being uploaded again.
        corpus.documents.filter(job__in=[one.job_id for one in leaving], format="zip", file="").delete()
        left = corpus.documents.filter(state=Document.State.READY).aggregate(count=Sum("segment_count", default=0))
        Corpus.objects.filter(pk=corpus.pk).update(segment_count=left["count"], visible=left["count"] > 0)
        return enqueue("remove-documents", corpus.bank, user, {"corpus": corpus.pk})
