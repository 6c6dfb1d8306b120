from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Min, Q, Sum
from django.forms import Form
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from aligner.errors import UserError
from termbank.banks.access import get_bank, signed_in
from termbank.banks.models import Bank, Role
from termbank.corpora import services, uploads
from termbank.corpora.concordance import concordance
from termbank.corpora.forms import UploadForm
from termbank.corpora.models import CORPUS_JOBS, Corpus, Document, Segment
from termbank.formats import limits
from termbank.formats.screening import REASONS
from termbank.wording import gettext as _

State = Document.State
PAGE = 50
HITS = 20
UPLOADS = {
    "parallel": gettext_lazy("Parallel text"),
    "translations": gettext_lazy("Translated documents"),
    "comparable": gettext_lazy("Comparable text"),
    "source": gettext_lazy("Source text"),
    "lists": gettext_lazy("Term lists"),
}


def _corpus(bank: Bank, pk: int) -> Corpus:
    return get_object_or_404(bank.corpora, pk=pk, deleted=False)


def _document(bank: Bank, pk: int) -> Document:
    return get_object_or_404(Document.objects.shown().filter(corpus__bank=bank).select_related("corpus"), pk=pk)


def upload_kinds(bank: Bank) -> list[str]:
    return list(UPLOADS) if bank.target_language else [Corpus.Kind.SOURCE]


def whole_number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else 0


@require_GET
def corpus_list(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug)
    corpora = bank.corpora.kept().annotate(
        files=Count(
            "documents",
            filter=Q(documents__state__in=[State.WAITING, State.UNALIGNED, State.READY]) & ~Q(documents__format="zip"),
        ),
        failed=Count("documents", filter=Q(documents__state=State.FAILED) & ~Q(documents__format="zip")),
        unaligned=Count("documents", filter=Q(documents__state=State.UNALIGNED)),
    )
    busy = {job.payload["corpus"] for job in bank.jobs.active().filter(kind__in=CORPUS_JOBS)}
    context = {
        "bank": bank,
        "page": Paginator(corpora.order_by("-pk"), PAGE).get_page(request.GET.get("page")),
        "busy": busy,
        "refused": _refusals(bank) if bank.can_manage else [],
        "glossaries": bank.glossary_imports.select_related("job").defer("report", "layout")[:PAGE],
    }
    return render(request, "corpora/list.html", context)


def _refusals(bank: Bank) -> list[Document]:
    """The first message of each."""
    failed = Document.objects.filter(corpus__in=bank.corpora.refused()).exclude(message="")
    first = failed.order_by().values("corpus").annotate(first=Min("pk")).values("first")
    return list(Document.objects.shown().filter(pk__in=first).select_related("corpus").order_by("-pk")[:PAGE])


@require_http_methods(["GET", "POST"])
def upload(request: HttpRequest, slug: str, pk: int | None = None) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN)
    corpus = None if pk is None else _corpus(bank, pk)
    kinds = upload_kinds(bank) if corpus is None else [corpus.kind]
    if corpus and corpus.kind == Corpus.Kind.PARALLEL:
        kinds.append(services.TRANSLATIONS)
    kind = request.GET["kind"] if request.GET.get("kind") in kinds else kinds[0]
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = UploadForm(*sent, bank=bank, kind=kind, corpus=corpus)
    if form.is_valid():
        data, user = form.cleaned_data, signed_in(request)
        try:
            started = services.import_files(
                bank=bank,
                user=user,
                files=data["files"],
                kind=kind,
                name=data.get("name", ""),
                source_language=data.get("source"),
                target_language=data.get("target"),
                corpus=corpus,
                languages=data.get("languages"),
                then_run=data.get("then_run", False),
            )
            return redirect(started.corpus)
        except services.AlreadyImportedError as error:
            messages.info(request, str(error))
            return redirect(error.corpus)
        except UserError as error:
            form.add_error(None, str(error))
    return upload_page(request, bank, form, kind, kinds, corpus)


def upload_page(
    request: HttpRequest,
    bank: Bank,
    form: Form,
    kind: str,
    kinds: Iterable[str] = (),
    corpus: Corpus | None = None,
) -> HttpResponse:
    context = {
        "bank": bank,
        "corpus": corpus,
        "form": form,
        "kind": kind,
        "kinds": [(name, UPLOADS[name]) for name in kinds or upload_kinds(bank)],
        "size_limit": limits.in_words(limits.FILE_SIZE),
        "document_limit": limits.in_words(limits.DOCUMENT_SIZE),
        "file_limit": limits.UPLOADED_FILES,
    }
    return render(request, "corpora/upload.html", context)


@require_GET
def detail(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug)
    corpus = _corpus(bank, pk)
    documents = corpus.documents.shown().exclude(format="zip", file="")
    set_aside: Counter[str] = Counter()
    states: Counter[str] = Counter()
    for state, report in documents.values_list("state", "set_aside"):
        states[state] += 1
        set_aside.update({REASONS[reason]: found["count"] for reason, found in report.items()})
    indexing = bank.jobs.filter(kind="index-corpus", payload__corpus=corpus.pk).order_by("pk").last()
    job, run = corpus.jobs.first(), corpus.runs.select_related("job").defer("terms").first()
    if job and job.kind == "start-run" and job.can_retry and run and run.created_at > job.created_at:
        job = None  # someone has started the run by hand
    first = documents.ready().filter(segment_count__gt=0).first()
    context = {
        "bank": bank,
        "corpus": corpus,
        "job": job,
        "run": run,
        "cards": run.cards.filter(state="pending").count() if run else 0,
        "nothing_to_retry": job
        and job.kind == "import"
        and job.can_retry
        and not documents.filter(job=job, state=State.FAILED).exclude(file="").exists(),
        "failed_indexing": indexing if indexing and indexing.can_retry else None,
        "page": Paginator(documents.order_by("state", "pk"), PAGE).get_page(request.GET.get("page")),
        "states": dict(states),
        "set_aside": set_aside.most_common(),
        "first": first,
        "segments": first.segments.order_by("position")[:5] if first and corpus.kind == Corpus.Kind.PARALLEL else [],
    }
    if context["nothing_to_retry"] and bank.corpora.refused().filter(pk=corpus.pk).exists():
        return render(request, "corpora/refused.html", context)
    return render(request, "corpora/detail.html", context)


@require_GET
def document(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug)
    shown = _document(bank, pk)
    unaligned = shown.state == State.UNALIGNED
    page = Paginator(range(len(shown.sentences) if unaligned else shown.segment_count), PAGE).get_page(
        request.GET.get("page")
    )
    first, last = max(page.start_index() - 1, 0), page.end_index()
    segments = Segment.objects.filter(document=shown, position__gte=first, position__lt=last).order_by("position")
    context = {
        "bank": bank,
        "corpus": shown.corpus,
        "document": shown,
        "page": page,
        "segments": segments,
        "texts": shown.sentences[first:last] if unaligned else map(str, segments),
        "pairs": shown.corpus.kind == Corpus.Kind.PARALLEL and not unaligned,
        "set_aside": [(REASONS[reason], found) for reason, found in shown.set_aside.items()],
    }
    return render(request, "corpora/document.html", context)


def download(row: uploads.Uploaded) -> FileResponse:
    """Always as an attachment of no known type, so that an uploaded page never runs as ours."""
    if not row.file or not row.file.storage.exists(row.file.name or ""):
        raise Http404
    name = PurePosixPath(row.name).name
    return FileResponse(row.file.open("rb"), as_attachment=True, filename=name, content_type="application/octet-stream")


def download_original(document: Document) -> FileResponse:
    if not document.is_downloadable:
        raise Http404
    return download(document)


@require_GET
def original(request: HttpRequest, slug: str, pk: int) -> FileResponse:
    return download_original(_document(get_bank(request.user, slug), pk))


@require_http_methods(["GET", "POST"])
def remove(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN)
    try:
        chosen = _document(bank, pk)
    except Http404:
        messages.info(request, _("That file is no longer in this bank."))
        return redirect("corpora:list", slug)
    corpus, leaving = chosen.corpus, services.leaving_with(chosen)
    if request.method == "POST":
        try:
            job = services.remove_document(chosen, user=signed_in(request))
        except UserError as error:
            messages.error(request, str(error))
            return redirect(corpus)
        messages.success(request, _("Removed: %(names)s.") % {"names": [one.name for one in leaving]})
        return redirect("corpora:list", slug) if job.kind == "delete-corpus" else redirect(corpus)
    context = {
        "bank": bank,
        "corpus": corpus,
        "documents": leaving,
        "segment_count": sum(one.segment_count for one in leaving),
        "is_last": services.is_all_of(corpus, leaving),
    }
    return render(request, "corpora/remove.html", context)


@require_http_methods(["GET", "POST"])
def pairing(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN)
    corpus = _corpus(bank, pk)
    problem = ""
    if request.method == "POST":
        chosen = whole_number(request.POST.get("translation")) or None
        try:
            services.set_translation(corpus, whole_number(request.POST.get("original")), chosen)
        except UserError as error:
            problem = str(error)
    waiting = list(
        corpus.documents.unaligned()
        .order_by("name", "pk")
        .values("pk", "name", "language", "translation", "similarity", "message", "sentences__0")
    )
    if not waiting or corpus.jobs.active().exists():
        return _leave_for(request, corpus)
    originals = [row for row in waiting if row["language"] == corpus.source_language]
    translations: dict[int, Any] = {row["pk"]: row for row in waiting if row["language"] != corpus.source_language}
    taken = {row["translation"] for row in originals} - {None}
    page = Paginator(originals, PAGE).get_page(request.GET.get("page"))
    context = {
        "bank": bank,
        "corpus": corpus,
        "problem": problem,
        "page": page,
        "rows": [(row, translations.get(row["translation"])) for row in page],
        "translations": translations.values(),
        "paired": len(taken),
        "left_over": [row for number, row in translations.items() if number not in taken],
    }
    return render(request, "corpora/pairing.html", context)


@require_POST
def align(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    corpus = _corpus(get_bank(request.user, slug, Role.ADMIN), pk)
    try:
        services.align_documents(corpus, user=signed_in(request), then_run="then_run" in request.POST)
    except UserError as error:
        messages.error(request, str(error))
    return _leave_for(request, corpus)


def _leave_for(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    address = corpus.get_absolute_url()
    return HttpResponseClientRedirect(address) if "HX-Request" in request.headers else redirect(address)


@require_http_methods(["GET", "POST"])
def delete(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN)
    corpus = _corpus(bank, pk)
    if request.method == "POST":
        try:
            services.delete_corpus(corpus, user=signed_in(request))
        except UserError as error:
            messages.error(request, str(error))
            return redirect(corpus)
        messages.success(
            request, _("The corpus “%(name)s” is deleted. The bank's entries are as they were.") % {"name": corpus.name}
        )
        return redirect("corpora:list", slug)
    files = corpus.documents.exclude(file="").aggregate(count=Count("pk"), size=Sum("size"))
    return render(request, "corpora/delete.html", {"bank": bank, "corpus": corpus, "files": files})


@require_GET
def search(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug)
    query, chosen = request.GET.get("q", ""), request.GET.get("language", "")
    number = max(whole_number(request.GET.get("page")), 1)
    for language in [chosen] if chosen in bank.languages else bank.languages:
        found = concordance(bank, query, language, offset=(number - 1) * HITS, limit=HITS)
        if found.total:
            break
    context = {
        "bank": bank,
        "query": query,
        "chosen": chosen,
        "language": language,
        "hits": found.hits,
        "page": Paginator(range(found.total), HITS).get_page(number),
        "indexing": bank.jobs.active().filter(kind="index-corpus").exists(),
    }
    return render(request, "corpora/search.html", context)
