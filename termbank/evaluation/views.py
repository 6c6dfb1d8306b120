from collections import Counter
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_GET, require_POST

from aligner.errors import UserError
from aligner.evaluation import Fault, frequency_bands
from termbank.banks.access import get_bank, signed_in
from termbank.banks.forms import number_from
from termbank.banks.models import Role
from termbank.evaluation import plot, services
from termbank.evaluation.forms import CompareForm, run_label
from termbank.wording import gettext as _

ERRORS_ON_PAGE = 25
FAULTS = {
    Fault.WRONG: gettext_lazy("Wrong"),
    Fault.RANKED_LOWER: gettext_lazy("Right one ranked lower"),
    Fault.MISSING: gettext_lazy("No proposal"),
    Fault.UNSURE: gettext_lazy("Right, but unsure"),
    Fault.SPURIOUS: gettext_lazy("Should have none"),
}
BANDS = {"high": gettext_lazy("Common"), "middle": gettext_lazy("Middle"), "low": gettext_lazy("Rare")}


@require_GET
def compare(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug)
    form = CompareForm(bank, request.GET)
    context: dict[str, Any] = {"bank": bank, "form": form}
    if form.offered and form.is_valid():
        chosen = form.cleaned_data
        runs, cut, after = chosen["runs"], chosen["cut"] / 100, number_from(request.GET.get("after", ""))
        try:
            asked = runs, chosen["reference"], chosen["complete"]
            context["comparison"] = comparison = services.comparison_for(bank, signed_in(request), *asked, after)
        except UserError as error:
            context["problem"] = str(error)
        else:
            if comparison.reports:
                measured = services.measured(comparison, runs)
                context |= _figures(measured, cut) | _errors(request, measured, cut)
                context["outdated"] = services.is_outdated(comparison, runs)
    return render(request, "evaluation/compare.html", context)


def _figures(measured: list[services.Measured], cut: float) -> dict[str, Any]:
    bands = frequency_bands([each.report for each in measured])
    rows, curves = [], []
    for each in measured:
        report = each.report
        ranking, point = report.ranking, report.at(cut)
        shares = [point.precision, point.recall, point.f1, report.best.f1]
        shares += [ranking.at_1, ranking.at_5, ranking.at_10, ranking.map]
        shares += [band.at_1 for band in report.by_band(bands).values()]
        rows.append(shares)
        curves.append((run_label(each.run), report.curve, point))
    best = [max(column) if min(column) < max(column) else None for column in zip(*rows, strict=True)]
    cells = [[(100 * share, share == top) for share, top in zip(row, best, strict=True)] for row in rows]
    return {
        "rows": [
            {
                "measured": each,
                "pen": mark_safe(plot.pen(number)),
                "overall": cells[number][:8],
                "bands": cells[number][8:],
            }
            for number, each in enumerate(measured)
        ],
        "terms": measured[0].report.ranking.terms,
        "bands": [(BANDS[name], len(keys)) for name, keys in bands.items()],
        "plot": mark_safe(plot.precision_recall(curves, _("Precision"), _("Recall"))),
    }


def _errors(request: HttpRequest, measured: list[services.Measured], cut: float) -> dict[str, Any]:
    shown = next((each for each in measured if str(each.run.pk) == request.GET.get("errors")), measured[0])
    errors = shown.report.errors(cut)
    counts = Counter(fault for fault, _outcome in errors)
    kind = request.GET.get("kind") if request.GET.get("kind") in counts else None
    chosen = [(FAULTS[fault], outcome) for fault, outcome in errors if kind in (None, fault)]
    return {
        "shown": shown.run,
        "kind": kind,
        "kinds": [
            (None, _("All"), len(errors)),
            *((f.value, name, counts[f]) for f, name in FAULTS.items() if counts[f]),
        ],
        "page": Paginator(chosen, ERRORS_ON_PAGE).get_page(request.GET.get("page")),
    }


@require_POST
def upload(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN)
    form = CompareForm(bank, request.GET)
    query = request.GET.copy()
    try:
        if not form.offered or "file" not in request.FILES:
            raise UserError(_("Choose a file to upload.") if form.offered else _("No run has finished yet."))
        source, target = form.direction.split(":")
        file = request.FILES.getlist("file")[0]
        query["reference"] = str(
            services.add_reference(bank=bank, file=file, source_language=source, target_language=target).pk
        )
    except UserError as error:
        messages.error(request, str(error))
    return redirect(f"{reverse('evaluation:compare', args=[slug])}?{query.urlencode()}")


@require_POST
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    form = CompareForm(get_bank(request.user, slug, Role.ADMIN), request.GET)
    if reference := form.references.get(request.POST.get("reference", "")):
        reference.delete()
        messages.success(request, _("The reference is deleted."))
    return redirect(f"{reverse('evaluation:compare', args=[slug])}?{request.GET.urlencode()}")
