"""Changing many entries at once."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from aligner.errors import UserError
from termbank.banks.access import get_bank, signed_in
from termbank.banks.approvers import signer_for
from termbank.banks.forms import SearchForm, errors_into, search_address, submitted
from termbank.banks.models import Bank, Role
from termbank.banks.selection import Selection
from termbank.upkeep import bulk
from termbank.upkeep.forms import OperationForm
from termbank.upkeep.models import BulkChange
from termbank.upkeep.operations import APPROVE, DELETE, REPLACE, SET, Operation, in_words

State = BulkChange.State
_PAGE_SIZE = 25


def _get(request: HttpRequest, slug: str, pk: int) -> tuple[Bank, BulkChange]:
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    return bank, get_object_or_404(bank.bulk_changes, pk=pk)


@require_safe
def changes(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    made = bank.bulk_changes.exclude(state__in=[State.PREVIEWING, State.PREVIEW]).order_by("-pk")
    page = Paginator(made.defer("examples", "selection"), _PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(one, in_words(bank, Operation(**one.operation))) for one in page]
    return render(request, "upkeep/changes.html", {"bank": bank, "page": page, "rows": rows})


def new(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    asked = submitted(request) or request.GET
    search, kind = SearchForm(asked, bank), asked.get("kind")
    try:
        selection = search.selection()
    except UserError as error:
        messages.error(request, str(error))
        return redirect("banks:terms", slug)
    form = OperationForm(submitted(request), asked, bank, kind if kind in (REPLACE, APPROVE, DELETE) else SET)
    if form.is_valid():
        with errors_into(form):
            operation = form.operation(clear="clear" in request.POST)
            return redirect(
                bulk.start_preview(bank=bank, user=signed_in(request), operation=operation, selection=selection)
            )
    context = {
        "bank": bank,
        "form": form,
        "search": search,
        "back": search_address(selection),
        "count": len(selection.ids(bank)),
    }
    return render(request, "upkeep/new.html", context)


@require_safe
def change(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank, shown = _get(request, slug, pk)
    operation = Operation(**shown.operation)
    context: dict[str, Any] = {
        "bank": bank,
        "back": search_address(Selection.from_json(shown.selection)),
        "change": shown,
        "job": shown.job,
        "title": in_words(bank, operation),
        "operation": operation,
        "may_undo": bulk.may_undo(shown, bank, signed_in(request)),
        "skipped": bulk.examples_of(shown, "skipped"),
        "left": bulk.examples_of(shown, "left"),
    }
    try:
        context["page"] = page = Paginator(bulk.steps(shown), _PAGE_SIZE).get_page(request.GET.get("page"))
        context["steps"] = bulk.load_steps(shown, list(page))
        if shown.state == State.PREVIEW:
            signer = signer_for(bank, shown.user)
            asked = [operation.language] if operation.language else bank.languages
            context["barred"] = [code for code in asked if operation.kind == APPROVE and not signer.approves(code)]
            context["refusals"] = bulk.refusals(shown)
    except UserError as error:  # the bank no longer has the field or the language
        context["error"] = str(error)
    return render(request, "upkeep/change.html", context)


@require_POST
def apply(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    _bank, asked = _get(request, slug, pk)
    try:
        bulk.start_change(asked, user=signed_in(request))
    except UserError as error:
        messages.error(request, str(error))
    return redirect(asked)


@require_POST
def undo(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    _bank, asked = _get(request, slug, pk)
    try:
        bulk.start_undo(asked, user=signed_in(request))
    except UserError as error:
        messages.error(request, str(error))
    return redirect(asked)


@require_safe
def export(request: HttpRequest, slug: str) -> HttpResponse:
    """The Export page has a domain and a search of its own, so the selection goes there as one value."""
    fields = SearchForm(request.GET, get_bank(request.user, slug)).selection_fields()
    return redirect(f"{reverse('exports:index', args=[slug])}?{urlencode({'selection': urlencode(fields) or 'all='})}")
