"""The readiness report, its fixes and the record of rulings."""

from urllib.parse import quote

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from aligner.errors import UserError
from termbank.banks.access import get_bank, signed_in
from termbank.banks.models import Role
from termbank.exports import fixing, recording, reports
from termbank.exports.forms import ReportForm
from termbank.exports.models import Finding, Output
from termbank.exports.rulings import show_as_now
from termbank.exports.views.lookup import PAGE_SIZE, get_output
from termbank.readiness.findings import BLOCKING, RULES
from termbank.wording import gettext as _
from termbank.wording import ngettext

SECTION = "exports:readiness"


@require_http_methods(["GET", "POST"])
def index(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.TRANSLATOR if request.method == "POST" else Role.VIEWER)
    form = ReportForm(bank, request.POST, request.FILES) if request.method == "POST" else ReportForm(bank)
    if form.is_valid():
        engine, vocabulary = form.cleaned_data["engine"] or "deepl", form.cleaned_data["vocabulary"]
        try:
            user = signed_in(request)
            return redirect(reports.start_report(scope=form.scope(), user=user, engine=engine, vocabulary=vocabulary))
        except UserError as error:
            form.add_error("vocabulary", str(error))
    recent = bank.outputs.filter(kind=Output.Kind.READINESS).select_related("job")
    context = {"bank": bank, "section": SECTION, "form": form, "recent": recent}
    return render(request, "exports/readiness.html", context)


def report(request: HttpRequest, output: Output) -> HttpResponse:
    counts = reports.open_by_rule(output)
    rules = [(rule, _(title), counts[rule], rule in BLOCKING) for rule, title in RULES.items() if rule in counts]
    rule = request.GET.get("rule", "")
    if rule not in counts:
        rule = next((name for name, _title, count, _blocking in rules if count), rules[0][0] if rules else "")
    page = Paginator(output.findings.filter(rule=rule).select_related("ruling"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    findings = _with_entries(output, list(page))
    context = {
        **_summary(output),
        "section": SECTION,
        "rule": rule,
        "rules": rules,
        "page": page,
        "findings": findings,
        "open": [finding for finding in findings if finding.wants_answer],
    }
    return render(request, "exports/report.html", context)


def _summary(output: Output) -> dict[str, object]:
    return {"bank": output.bank, "output": output, "totals": reports.totals(output)}


def _with_entries(output: Output, findings: list[Finding]) -> list[Finding]:
    concepts = output.bank.concepts.filter(uid__in=[finding.entry for finding in findings])
    ids = dict(concepts.values_list("uid", "pk"))
    for finding in findings:
        finding.concept_id = ids.get(finding.entry)
    return findings


@require_POST
def refresh(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    output = get_output(request, slug, pk, Role.TRANSLATOR, finished=Output.Kind.READINESS)
    try:
        return redirect(reports.refresh_report(output, signed_in(request)))
    except UserError as error:
        messages.error(request, str(error))
        return redirect(SECTION, slug)


@require_POST
def answer(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """Answer one finding in place, or all those of a page."""
    output = get_output(request, slug, pk, Role.TRANSLATOR, finished=Output.Kind.READINESS)
    ids = [text for text in request.POST.getlist("finding") if text.isdecimal() and len(text) < 19]
    findings = list(output.findings.filter(pk__in=ids))
    if "all" in request.POST:
        findings = [finding for finding in findings if finding.wants_answer]
    errors = [error for finding in findings if (error := _answer(request, finding))]
    if "HX-Request" in request.headers and len(findings) == 1:
        context = {"finding": _with_entries(output, findings)[0], "error": " ".join(errors), "answered": True}
        counts = reports.open_by_rule(output)
        return render(request, "exports/finding.html", _summary(output) | context | {"left": counts[findings[0].rule]})
    for error in errors:
        messages.error(request, error)
    if done := len(findings) - len(errors):
        text = ngettext("%(count)s finding was answered.", "%(count)s findings were answered.", done)
        messages.success(request, text % {"count": done})
    query = f"?rule={findings[0].rule}&page={quote(request.POST.get('page', '1'))}" if findings else ""
    return redirect(output.get_absolute_url() + query)


def _answer(request: HttpRequest, finding: Finding) -> str:
    choice, user = request.POST.get("answer", ""), signed_in(request)
    # A ruled finding offers only Undo, so this answer comes from a page that did not show the ruling.
    is_unseen = finding.ruling and finding.ruling.user != user and not finding.is_ruled_elsewhere
    if is_unseen and choice != "reopen":
        return _("Someone has ruled on this finding meanwhile. Undo that first.")
    try:
        if choice == "override":
            fixing.override(finding, user=user, reason=request.POST.get("reason", ""))
        elif choice == "reopen":
            fixing.reopen(finding)
        else:
            fixing.apply_fix(finding, user=user, fix=int(choice) if choice.isdecimal() and len(choice) < 9 else -1)
    except UserError as error:
        return str(error)
    return ""


@require_GET
def rulings(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug)
    page = Paginator(bank.rulings.all(), PAGE_SIZE).get_page(request.GET.get("page"))
    show_as_now(bank, list(page))
    return render(request, "exports/rulings.html", {"bank": bank, "section": SECTION, "page": page})


@require_POST
def withdraw(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    ruling = get_object_or_404(get_bank(request.user, slug, Role.TRANSLATOR).rulings, pk=pk)
    recording.withdraw(ruling)
    messages.success(request, _("The finding on “%(term)s” is open again.") % {"term": ruling.source})
    return redirect("exports:rulings", slug)
