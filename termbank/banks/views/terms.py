"""The Terms page."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from termbank.banks.access import get_bank
from termbank.banks.forms import SearchForm
from termbank.banks.models import Bank
from termbank.banks.search import Filters, load_entries, search_entries
from termbank.banks.views.browse import PAGE_SIZE, entry_rows

_MAX_COLUMNS = 4


def _columns(bank: Bank, filters: Filters) -> list[str]:
    wanted = [bank.source_language, filters.language, filters.missing, *bank.languages]
    shown = list(dict.fromkeys(filter(None, wanted)))[:_MAX_COLUMNS]
    return [language for language in bank.languages if language in shown]


@require_safe
@vary_on_headers("HX-Target")
def terms(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug)
    form = SearchForm(request.GET, bank)
    query, filters = form.search()
    page = Paginator(search_entries(bank, query, filters), PAGE_SIZE).get_page(request.GET.get("page"))
    columns = _columns(bank, filters)
    context = {
        "bank": bank,
        "form": form,
        "query": query,
        "narrowed": bool(query) or filters != Filters(recent_first=filters.recent_first),
        "page": page,
        "columns": columns,
        "rows": entry_rows(bank, load_entries(bank, list(page)), columns),
    }
    partial = request.headers.get("HX-Target") == "results"
    return render(request, "banks/terms.html#results" if partial else "banks/terms.html", context)
