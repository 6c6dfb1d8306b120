"""Checking translations and annotating text."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from aligner.errors import UserError
from termbank.banks.access import get_bank, signed_in
from termbank.banks.models import Bank, Role
from termbank.exports import files, using
from termbank.exports.forms import AnnotateForm, CheckForm, InputForm
from termbank.exports.models import Output
from termbank.exports.views.lookup import PAGE_SIZE, get_output
from termbank.wording import gettext as _
from termbank.wording import ngettext


@require_http_methods(["GET", "POST"])
def check(request: HttpRequest, slug: str) -> HttpResponse:
    bank, form = _form(request, slug, CheckForm)
    if form.is_valid():
        try:
            return redirect(using.start_check(user=signed_in(request), **form.inputs()))
        except UserError as error:
            form.add_error(None, str(error))
    recent = bank.outputs.filter(kind=Output.Kind.CHECK).select_related("job")
    context = {"bank": bank, "section": "exports:check", "form": form, "recent": recent}
    return render(request, "exports/check.html", context)


@require_http_methods(["GET", "POST"])
def annotate(request: HttpRequest, slug: str) -> HttpResponse:
    bank, form = _form(request, slug, AnnotateForm)
    if form.is_valid():
        options = {name: form.cleaned_data[name] for name in ("format", "by", "mt_ready", "training")}
        try:
            return redirect(using.start_annotation(user=signed_in(request), **form.inputs(), **options))
        except UserError as error:
            form.add_error(None, str(error))
    recent = bank.outputs.filter(kind=Output.Kind.ANNOTATION).select_related("job")
    context = {"bank": bank, "section": "exports:annotate", "form": form, "recent": recent}
    return render(request, "exports/annotate.html", context)


def _form(request: HttpRequest, slug: str, form: type[InputForm]) -> tuple[Bank, InputForm]:
    if request.method != "POST":
        bank = get_bank(request.user, slug)
        return bank, form(bank)
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    return bank, form(bank, request.POST, request.FILES)


def check_result(request: HttpRequest, output: Output) -> HttpResponse:
    summary, rows = output.summary, using.check_rows(output)
    context = {
        "bank": output.bank,
        "section": "exports:check",
        "output": output,
        "share": summary["used"] / summary["occurrences"] if summary["occurrences"] else None,
        "page": Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page")),
        "unsent": any(row["rivals"] and not row["sent"] for row in rows),
    }
    return render(request, "exports/checked.html", context)


@require_POST
def send_rivals(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    output = get_output(request, slug, pk, Role.TRANSLATOR, finished=Output.Kind.CHECK)
    count = using.send_rivals(output, request.POST.getlist("source") or None)
    if "HX-Request" in request.headers:
        return render(request, "exports/checked.html#sent")
    text = ngettext("%(count)s card is in the review queue.", "%(count)s cards are in the review queue.", count)
    messages.success(request, text % {"count": count} if count else _("These rivals have already been sent to review."))
    return redirect(output)


def annotation_result(request: HttpRequest, output: Output) -> HttpResponse:
    preview = files.load_json(output, files.DETAILS) if output.bank.can_edit else []
    context = {"bank": output.bank, "section": "exports:annotate", "output": output, "preview": preview}
    return render(request, "exports/annotated.html", context)
