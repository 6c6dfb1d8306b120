"""The home page, a bank's overview and its settings."""

from django.contrib import messages
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from aligner.errors import UserError
from termbank.approval.policy import coverage
from termbank.banks import history, services
from termbank.banks.access import banks_for, get_bank, require_installation_admin, signed_in, with_role
from termbank.banks.forms import errors_into, submitted
from termbank.banks.models import Concept, Role
from termbank.home import configuring, deleting
from termbank.home.forms import BankForm, DeleteBankForm, SettingsForm
from termbank.home.jobs import REBUILD, RELABEL, unfinished
from termbank.home.waiting import waiting_work, with_runs
from termbank.wording import gettext as _


def _count_per_bank(rows: QuerySet) -> Subquery:
    return Subquery(rows.filter(bank=OuterRef("pk")).order_by().values("bank").annotate(n=Count("*")).values("n"))


@require_safe
def bank_list(request: HttpRequest) -> HttpResponse:
    banks = list(map(with_role, banks_for(request.user).annotate(entry_count=_count_per_bank(Concept.objects.all()))))
    tasks, running = waiting_work(banks, signed_in(request)), with_runs([bank for bank in banks if bank.can_edit])
    return render(request, "home/list.html", {"banks": banks, "tasks": tasks, "running": running})


def create(request: HttpRequest) -> HttpResponse:
    require_installation_admin(request.user)
    form = BankForm(submitted(request))
    if form.is_valid():
        return redirect(services.create_bank(user=signed_in(request), **form.cleaned_data))
    return render(request, "home/new.html", {"form": form})


@require_safe
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug)
    entry_count, jobs = bank.concepts.count(), unfinished(bank, REBUILD, RELABEL)
    context = {
        "bank": bank,
        "entry_count": entry_count,
        "coverage": coverage(bank, entry_count),
        "tasks": waiting_work([bank], signed_in(request)),
        "corpus_count": bank.corpora.filter(visible=True).count(),
        "member_count": bank.memberships.count(),
        "running": with_runs([bank]),
        "has_run": bank.runs.filter(job__state="done").exists(),
        "rebuild": jobs.get(REBUILD),
        "relabelling": jobs.get(RELABEL),
        "changes": history.summarized(history.steps(bank)[:8]),
    }
    return render(request, "home/overview.html", context)


def edit(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN)
    now = configuring.settings_of(bank)
    form, status = SettingsForm(submitted(request), initial=now | {"opened": now}), 200
    if form.is_valid():
        opened = form.cleaned_data.pop("opened")
        with errors_into(form):
            try:
                configuring.change_settings(bank, form.cleaned_data, opened=opened)
            except configuring.ClashError as clash:
                form.show_clash(clash, opened)
                status = 409
            else:
                messages.success(request, _("The settings are saved."))
                return redirect(bank)
    return render(request, "home/settings.html", {"bank": bank, "form": form}, status=status)


def delete(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.ADMIN)
    form = DeleteBankForm(submitted(request))
    if form.is_valid():
        with errors_into(form):
            if form.cleaned_data["name"] != bank.name:
                raise UserError(_("That is not this bank's name, so nothing was deleted."))
            deleting.delete_bank(bank, signed_in(request))
            messages.success(request, _("The bank “%(name)s” is deleted.") % {"name": bank.name})
            return redirect("home:list")
    losses = [
        (_("Entries, with their history"), bank.concepts.count()),
        (_("Pictures"), bank.pictures.count()),
        (_("Comments, requests and suggestions, which no export holds"), bank.notes.count()),
        (_("Review links"), bank.review_links.count()),
        (_("Corpora, with their uploaded files"), bank.corpora.kept().count()),
        (_("Runs, with their proposals"), bank.runs.count()),
        (_("Review decisions"), bank.decisions.count()),
        (_("Its use as a reference by other banks"), bank.consulted_by.count()),
        (_("Releases"), bank.outputs.filter(kind="release").count()),
    ]
    return render(request, "home/delete.html", {"bank": bank, "form": form, "losses": losses})
