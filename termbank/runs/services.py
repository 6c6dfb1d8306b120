"""Start runs and the jobs that follow them. Pages, the API and the demo all come through here."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.utils.text import Truncator

from aligner.errors import UserError
from aligner.messages import language_name
from aligner.records import Kind, Request, Side
from aligner.text.normalize import clean
from termbank.banks.access import banks_for, with_role
from termbank.banks.locking import locked
from termbank.banks.models import Bank
from termbank.corpora.models import Corpus, Document
from termbank.corpora.texts import serves
from termbank.glossary.entries import MAX_TERM_LENGTH
from termbank.glossary.languages import same_language
from termbank.jobs.models import Job
from termbank.jobs.services import enqueue
from termbank.jobs.storage import delete_folder
from termbank.runs.models import Run
from termbank.runs.seeds import seeds_for
from termbank.runs.shelving import delete_unshown, withdraw
from termbank.wording import gettext as _

MAX_GIVEN_TERMS = 200_000
MAX_TOP = 10


def start_run(
    *,
    bank: Bank,
    user: User | None,
    corpora: Sequence[Corpus],
    source_language: str | None = None,
    target_language: str | None = None,
    terms: Sequence[str] = (),
    general_corpora: Sequence[Corpus] = (),
    training_corpora: Sequence[Corpus] = (),
    method: str = "auto",
    top: int = 5,
) -> Run:
    """The languages default to those of the first corpus. Asking twice for the same run gives the one under way."""
    if not corpora:
        raise UserError(_("Choose at least one corpus."))
    run = Run(
        bank=bank,
        name=Truncator(", ".join(corpus.name for corpus in corpora)).chars(200),
        kind=corpora[0].kind,
        source_language=source_language or corpora[0].source_language,
        target_language=target_language or corpora[0].target_language,
        terms=_given_terms(terms),
        method=method,
        top=top,
    )
    run.target_language = run.target_language or next((one for one in bank.languages if one != run.source_language), "")
    _check_corpora(run, corpora, [*general_corpora, *training_corpora])
    if run.kind == Kind.COMPARABLE and not _has_text(corpora, run.target_language):
        run.kind = Kind.SOURCE
    _check_method(run, user, general=bool(general_corpora), training=bool(training_corpora))
    chosen = {"corpora": corpora, "general_corpora": general_corpora, "training_corpora": training_corpora}
    # What the corpora hold counts, so that a file added since makes another run.
    payload = {name: sorted([corpus.pk, corpus.segment_count] for corpus in group) for name, group in chosen.items()}
    settings = {name: getattr(run, name) for name in ("source_language", "target_language", "terms", "method", "top")}
    with locked(bank):
        for job in bank.jobs.active().filter(kind="run", cancel_requested=False):
            if job.payload == payload and all(getattr(job.run, name) == value for name, value in settings.items()):
                return job.run
        run.job = enqueue("run", bank, user, payload)
        run.save()
        for name, group in chosen.items():
            getattr(run, name).set(group)
    return run


def start_after_import(job: Job) -> None:
    """The run that was asked for with an upload. Call it when `locked`."""
    corpus = job.bank.corpora.visible().filter(pk=job.payload["corpus"]).first()
    if corpus is None or corpus.runs.filter(created_at__gte=job.created_at).exists():
        return
    seen = job.user and job.user.is_active and banks_for(job.user).filter(pk=job.bank_id).first()
    if not (seen and with_role(seen).can_manage):
        raise UserError(_("No run was started, because whoever asked for it is no longer an admin of this bank."))
    if corpus.documents.filter(job=job.payload["after"], state=Document.State.FAILED).exists():
        raise UserError(_("No run was started, because some files were not imported. Start one if the rest will do."))
    start_run(bank=job.bank, user=job.user, corpora=[corpus])


def _given_terms(terms: Sequence[str]) -> list[str]:
    if len(terms) > MAX_GIVEN_TERMS:
        raise UserError(_("A run takes at most %(count)s given terms.") % {"count": MAX_GIVEN_TERMS})
    cleaned = list(dict.fromkeys(filter(None, map(clean, terms))))
    if long := next((term for term in cleaned if len(term) > MAX_TERM_LENGTH), None):
        raise UserError(_("“%(start)s…” is too long for a term; give one term a line.") % {"start": long[:40]})
    return cleaned


def _check_corpora(run: Run, corpora: Sequence[Corpus], others: Sequence[Corpus]) -> None:
    if run.source_language == run.target_language:
        raise UserError(_("Choose two different languages."))
    if run.kind == Kind.SOURCE and run.target_language not in (*run.bank.languages, run.bank.target_language):
        raise UserError(
            _("Add %(language)s to the bank's languages first.") % {"language": language_name(run.target_language)}
        )
    if any(corpus.kind != run.kind for corpus in corpora):
        raise UserError(_("A run takes corpora of one kind: parallel, comparable or source text, or term lists."))
    for corpus in [*corpora, *others]:
        if corpus.bank_id != run.bank_id or not corpus.visible:
            raise UserError(_("“%(name)s” has no imported file yet.") % {"name": corpus.name})
        if not serves(corpus, run.source_language, run.target_language):
            pair = "–".join(map(language_name, filter(None, (run.source_language, run.target_language))))
            raise UserError(_("“%(name)s” is not a %(pair)s corpus.") % {"name": corpus.name, "pair": pair})
    for corpus in others:
        if corpus.kind == Corpus.Kind.LISTS:
            raise UserError(_("“%(name)s” holds term lists, and running text is needed here.") % {"name": corpus.name})
    if not 1 <= run.top <= MAX_TOP:
        raise UserError(_("A term can have from 1 to %(count)s proposals.") % {"count": MAX_TOP})


def _has_text(corpora: Sequence[Corpus], language: str) -> bool:
    held = Document.objects.ready().filter(corpus__in=corpora, segment_count__gt=0).values_list("language", flat=True)
    return any(same_language(code, language) for code in held.order_by().distinct())


def _check_method(run: Run, user: User | None, *, general: bool, training: bool) -> None:
    from aligner.methods import check

    sides = Side(run.source_language, []), Side(run.target_language, [])
    request = Request(Kind(run.kind), *sides, terms=run.terms or None, top=run.top, method=run.method)
    request.general, request.corpus = (sides if general else None), (sides if training else None)
    if run.method != "auto":
        request.seeds = seeds_for(run.bank, user, run.source_language, run.target_language).all
    check(request)


def delete_run(run: Run) -> None:
    """Its untouched cards go with it, and those that they replaced wait again. Decisions and entries stay."""
    if run.job.active:
        raise UserError(_("Cancel the run before you delete it."))
    discard_hidden(run)
    withdraw(run)
    delete_folder(run.job.folder)
    run.job.delete()
    run.results.delete(save=False)


def discard_hidden(run: Run) -> None:
    """The cards that a run has saved and not yet published."""
    delete_unshown(run.cards.all())


def request_enrichment(bank: Bank, user: User | None = None) -> Job:
    """Have a worker fill in what the bank's terms lack: lemma, part of speech, frequency, IDF and an example."""
    return bank.jobs.queued().filter(kind="enrich").first() or enqueue("enrich", bank, user, {})
