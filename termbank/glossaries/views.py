from collections import Counter
from collections.abc import Callable

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from aligner.errors import UserError
from termbank.banks.access import get_bank, signed_in
from termbank.banks.forms import errors_into, submitted
from termbank.banks.models import Role
from termbank.corpora.views import download, upload_page, whole_number
from termbank.formats.readers.detect import format_name
from termbank.formats.readers.layout import Layout
from termbank.glossaries import importing
from termbank.glossaries.forms import GlossaryForm, LayoutForm
from termbank.glossaries.models import GlossaryImport
from termbank.runs.services import start_run
from termbank.wording import gettext as _


def _glossary(request: HttpRequest, slug: str, pk: int) -> GlossaryImport:
    return get_object_or_404(get_bank(request.user, slug, Role.ADMIN).glossary_imports.select_related("job"), pk=pk)


def _act(request: HttpRequest, glossary: GlossaryImport, action: Callable[[], object]) -> HttpResponse:
    try:
        action()
    except UserError as error:
        messages.error(request, str(error))
    return redirect(glossary) if glossary.pk else redirect("corpora:list", glossary.bank.slug)


@require_http_methods(["GET", "POST"])
def upload(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN)
    form = GlossaryForm(submitted(request), request.FILES or None)
    if form.is_valid():
        with errors_into(form):
            file = form.cleaned_data["file"][0]
            return redirect(importing.upload_glossary(bank=bank, user=signed_in(request), file=file))
    return upload_page(request, bank, form, "glossary")


@require_http_methods(["GET", "POST"])
def detail(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    glossary = _glossary(request, slug, pk)
    bank, report, form = glossary.bank, glossary.report, None
    busy = bool(glossary.job and glossary.job.active)
    if glossary.layout and glossary.state == GlossaryImport.State.PREVIEW and not busy:
        layout = Layout.from_json(glossary.layout)
        sent = request.POST if request.method == "POST" else None
        form = LayoutForm(sent, layout=layout, sheets=report.get("sheets", []), languages=bank.languages)
        if form.is_valid():
            given, user = form.given(), signed_in(request)
            chosen = None if given else form.chosen()
            return _act(request, glossary, lambda: importing.preview_again(glossary, user=user, layout=chosen, **given))
    width = len(glossary.layout.get("columns", ()))
    examples = report.get("examples", {})
    counts = Counter(report.get("counts", {}))
    counts["conflict"] -= counts["corrected"]
    titles = {
        "corrected": _("Corrections"),
        "conflict": _("In conflict"),
        "outdated": _("Changed in the bank since the file was exported"),
        "related": _("New, and spelled like another entry"),
        "extended": _("With something to add"),
        "new": _("New"),
    }
    needless = {policy for policy, group in (("correct", "corrected"), ("overwrite", "outdated")) if not counts[group]}
    context = {
        "bank": bank,
        "glossary": glossary,
        "job": glossary.job,
        "busy": busy,
        "format": format_name(glossary.format),
        "form": form,
        "rows": [(cells + [""] * width)[:width] for cells in report.get("rows", ())],
        "counts": dict(+counts),
        "groups": [
            (title, counts[name], examples[name], name not in ("extended", "new"))
            for name, title in titles.items()
            if name in examples
        ],
        "other_languages": [code for code, _count in report.get("languages", ()) if code not in bank.languages],
        "corpora": bank.corpora.visible(),
        "choices": [choice for choice in GlossaryImport.Conflicts.choices if choice[0] not in needless],
    }
    return render(request, "glossaries/detail.html", context)


@require_POST
def start(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    glossary = _glossary(request, slug, pk)
    conflicts, user = request.POST.get("conflicts", ""), signed_in(request)
    return _act(request, glossary, lambda: importing.start_import(glossary, user=user, conflicts=conflicts))


@require_POST
def undo(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    glossary = _glossary(request, slug, pk)
    return _act(request, glossary, lambda: importing.start_undo(glossary, user=signed_in(request)))


@require_POST
def discard(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    glossary = _glossary(request, slug, pk)
    return _act(request, glossary, lambda: importing.discard_glossary(glossary))


@require_GET
def original(request: HttpRequest, slug: str, pk: int) -> FileResponse:
    return download(_glossary(request, slug, pk))


@require_POST
def propose(request: HttpRequest, slug: str) -> HttpResponse:
    """Start a run on the bank's terms that lack a translation, in the direction that lacks more."""
    bank = get_bank(request.user, slug, Role.ADMIN)
    corpus = get_object_or_404(bank.corpora.visible(), pk=whole_number(request.POST.get("corpus")))
    directions = corpus.languages, corpus.languages[::-1]
    missing = [(importing.untranslated_terms(bank, source, target), source, target) for source, target in directions]
    terms, source, target = max(missing, key=lambda found: len(found[0]))
    try:
        if not terms:
            raise UserError(_("No entry lacks a translation in this corpus's languages."))
        return redirect(
            start_run(
                bank=bank,
                user=signed_in(request),
                corpora=[corpus],
                terms=terms,
                source_language=source,
                target_language=target,
            )
        )
    except UserError as error:
        messages.error(request, str(error))
        return redirect("corpora:list", slug)
