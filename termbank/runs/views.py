from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from aligner.errors import UserError
from termbank.banks.access import get_bank, signed_in
from termbank.banks.forms import SearchForm
from termbank.banks.models import Role
from termbank.review.models import Proposal
from termbank.review.queue import BEST_FIRST
from termbank.runs import fills, services
from termbank.runs.forms import RunForm
from termbank.runs.lessons import may_read_teachers
from termbank.wording import gettext as _


@require_GET
def run_list(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug)
    page = Paginator(bank.runs.select_related("job").defer("terms"), 30).get_page(request.GET.get("page"))
    context = {
        "bank": bank,
        "page": page,
        "active": any(run.job.active for run in page),
        "has_corpus": bank.corpora.visible().exists(),
        "has_terms": bank.terms.exists(),
        "enrichment": bank.jobs.filter(kind="enrich").order_by("pk").last(),
    }
    return render(request, "runs/list.html", context)


@require_http_methods(["GET", "POST"])
def new(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN)
    if request.method == "GET":
        form = RunForm(bank)
        form.initial["corpora"] = request.GET.getlist("corpus") or form.corpora_found[:1]
    else:
        form = RunForm(bank, request.POST, request.FILES)
        if form.is_valid():
            try:
                return redirect(services.start_run(bank=bank, user=signed_in(request), **form.arguments()))
            except UserError as error:
                form.add_error(None, str(error))
    return render(request, "runs/new.html", {"bank": bank, "form": form})


@require_GET
def detail(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug)
    run = get_object_or_404(bank.runs.select_related("job__user"), pk=pk)
    cards = run.cards.shown()
    context = {
        "bank": bank,
        "run": run,
        "job": run.job,
        "shows_gain": bank.can_manage and may_read_teachers(run, signed_in(request)),
        "states": dict(cards.values_list("state").annotate(Count("pk"))),
        "best": cards.order_by(*BEST_FIRST).prefetch_related(
            Prefetch("proposals", Proposal.objects.all()[:1], to_attr="first")
        )[:15],
    }
    return render(request, "runs/detail.html#cards" if "cards" in request.GET else "runs/detail.html", context)


@require_POST
def delete(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    run = get_object_or_404(get_bank(request.user, slug, Role.ADMIN).runs, pk=pk)
    try:
        services.delete_run(run)
    except UserError as error:
        messages.error(request, str(error))
        return redirect(run)
    messages.success(request, _("The run is deleted."))
    return redirect("runs:list", slug)


@require_POST
def enrich(request: HttpRequest, slug: str) -> HttpResponse:
    services.request_enrichment(get_bank(request.user, slug, Role.ADMIN), signed_in(request))
    return redirect("runs:list", slug)


@require_http_methods(["GET", "POST"])
def fill(request: HttpRequest, slug: str) -> HttpResponse:
    """What is sent here are the Terms page's filters, of which one is the language that entries lack."""
    bank = get_bank(request.user, slug, Role.ADMIN)
    if request.method == "POST":
        try:
            if "withdraw" in request.POST:
                fills.withdraw_fill(bank, request.POST["withdraw"])
                messages.success(request, _("The cards that nobody has touched are removed."))
            else:
                selection = SearchForm(request.POST, bank).selection()
                fills.start_fill(
                    bank=bank, user=signed_in(request), language=selection.filters.missing, selection=selection
                )
        except UserError as error:
            messages.error(request, str(error))
        return redirect("runs:fill", slug)
    job = bank.jobs.filter(kind=fills.KIND).order_by("pk").last()
    return render(request, "runs/fill.html", {"bank": bank, "job": job, "gaps": fills.gaps(bank)})
