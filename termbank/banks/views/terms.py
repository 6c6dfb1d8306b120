"""The Terms table with its columns and cells, and the search of all of a person's banks."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from aligner.errors import UserError
from termbank.banks import editing, table
from termbank.banks.access import banks_for, get_bank, signed_in
from termbank.banks.approvers import signer_for
from termbank.banks.forms import SearchForm, errors_into, submitted, typed_query
from termbank.banks.models import Bank, ChosenColumns, Concept, Role
from termbank.banks.reference_search import search_references
from termbank.banks.references import references_for, shared_references
from termbank.banks.search import Filters, forgiving_search, load_entries, search_banks
from termbank.banks.store import open_entries
from termbank.banks.table import Column, Place
from termbank.banks.table_rows import classes_of, shown, table_rows
from termbank.banks.templatetags.changes import drafts
from termbank.banks.views.browse import PAGE_SIZE, entry_rows, get_concept
from termbank.glossary.entries import Entry
from termbank.glossary.fields import Kind
from termbank.glossary.languages import direction
from termbank.wording import gettext as _

_HITS_PER_BANK = 8
_HITS_PER_REFERENCE = 5
_BANKS_WITH_ROWS = 8  # the others only say how many they found


def _chosen(request: HttpRequest, bank: Bank) -> list[Column]:
    keys = ChosenColumns.objects.filter(bank=bank, user=signed_in(request)).values_list("keys", flat=True).first()
    return table.known_columns(bank, keys or []) or table.known_columns(bank, table.usual_keys(bank))


def _columns(request: HttpRequest, bank: Bank, filters: Filters) -> list[Column]:
    """Those chosen, and the terms of a language that a filter is about."""
    columns = _chosen(request, bank)
    asked = table.known_columns(bank, [f"term:{code}:text" for code in (filters.language, filters.missing) if code])
    texts = sum(column.is_text for column in columns)
    return [*columns[:texts], *(column for column in asked if column not in columns), *columns[texts:]]


@require_safe
@vary_on_headers("HX-Target")
def terms(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug)
    form = SearchForm(request.GET, bank)
    query, filters = form.search()
    found, meant = forgiving_search(bank, query, filters)
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    columns = _columns(request, bank, filters)
    context = {
        "bank": bank,
        "base": request.path,
        "form": form,
        "query": query,
        "meant": meant,
        "narrowed": bool(query) or filters.narrow,
        "page": page,
        "missing": filters.missing,
        "borrowed": []
        if filters.narrow or page.number > 1
        else search_references(references_for(bank, signed_in(request)), query, _HITS_PER_REFERENCE),
        "columns": [(column, classes_of(column)) for column in columns],
        "rows": table_rows(bank, list(page), columns, "" if filters.terms_only else meant or query),
    }
    partial = request.headers.get("HX-Target") == "results"
    return render(request, "banks/terms.html#results" if partial else "banks/terms.html", context)


def columns(request: HttpRequest, slug: str) -> HttpResponse:
    bank, error = get_bank(request.user, slug), ""
    keys = request.POST.getlist("column") if request.method == "POST" else [one.key for one in _chosen(request, bank)]
    if request.method == "POST":
        chosen = sorted(table.known_columns(bank, keys), key=lambda column: not column.is_text)
        if "reset" not in request.POST and not any(column.is_text for column in chosen):
            error = _("Choose the terms of at least one language.")
        elif "reset" not in request.POST and len(keys) > table.MAX_COLUMNS:
            error = _("Choose at most %(count)s columns.") % {"count": table.MAX_COLUMNS}
        else:
            kept = {"keys": [] if "reset" in request.POST else [column.key for column in chosen]}
            ChosenColumns.objects.update_or_create(bank=bank, user=signed_in(request), defaults=kept)
            return redirect(f"{reverse('banks:terms', args=[slug])}?{request.GET.urlencode()}".rstrip("?"))
    groups = [
        (code, table.columns_at(bank, table.TERM, code), table.columns_at(bank, table.LANGUAGE, code))
        for code in bank.languages
    ]
    context = {"bank": bank, "groups": groups, "own": table.columns_at(bank, table.ENTRY), "keys": keys, "error": error}
    return render(request, "banks/columns.html", context)


class CellForm(forms.Form):
    version = forms.IntegerField(min_value=0, max_value=2**31 - 1, widget=forms.HiddenInput)
    overrule = forms.IntegerField(required=False)

    def __init__(self, data: Any, column: Column, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial, auto_id=False)
        field = self.fields["value"] = column.form_field()
        field.widget.attrs["aria-label"] = column.title
        if column.is_text:
            field.widget.attrs |= {"lang": column.language, "dir": direction(column.language)}
        kept = initial["value"]
        if column.own_name and isinstance(field, forms.ChoiceField) and kept and kept not in column.field.choices:
            field.choices = [*field.choices, (kept, kept)]  # type: ignore[misc]


def cell(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """The editor of one value. Saving answers with the whole row, since one change may move others."""
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    concept = get_concept(bank, pk)
    column = next(iter(table.known_columns(bank, [request.GET.get("column", "")])), None)
    if column is None or not column.editable or (column.level != table.ENTRY and not column.language):
        raise Http404
    revision = open_entries(bank, [pk])[pk]
    _found, part = _place(request, bank, column, revision.entry)
    value = column.value_for(part, signer_for(bank, signed_in(request))) if part else ""
    form = CellForm(submitted(request), column, {"version": revision.version, "value": value})
    context: dict[str, Any] = {"form": form, "prose": column.field.kind is Kind.PROSE}
    if form.is_valid():
        with errors_into(form):
            try:
                return _save_cell(request, concept, column, form.cleaned_data)
            except editing.ConflictError:
                context |= {"overrule": revision.version, "theirs": shown(column, value)}
                raise
    return render(request, "banks/_table.html#editor", context, status=409 if "overrule" in context else 200)


def _place(request: HttpRequest, bank: Bank, column: Column, entry: Entry) -> tuple[Place, table.Part | None]:
    wanted = request.GET.get("place", "")
    return next(((place, part) for place, part in column.places(bank, entry) if str(place or "") == wanted), (0, None))


def _save_cell(request: HttpRequest, concept: Concept, column: Column, sent: dict[str, Any]) -> HttpResponse:
    bank, base = concept.bank, editing.entry_at(concept, sent["version"])
    place, part = _place(request, bank, column, base)
    if part:
        fields, terms = column.as_edit(base, {place: sent["value"]}, signer_for(bank, signed_in(request)))
    elif column.is_text and not request.GET.get("place"):
        fields, terms = {}, [{"id": term.id} for term in base.terms]
        terms.append({"language": column.language, "text": sent["value"]})
    else:
        raise UserError(_("Someone else has removed this term. Reload the page."))
    saved = editing.edit_entry(
        concept, user=signed_in(request), version=sent["version"], fields=fields, terms=terms, overrule=sent["overrule"]
    )
    drafted = any(map(drafts, concept.changes.filter(version__gt=concept.version, user=signed_in(request))))
    if saved.version == concept.version:
        said = _("Nothing changed.")
    else:
        said = _("Saved as a draft, which waits for sign-off.") if drafted else _("Saved.")
    (row,) = table_rows(bank, [concept.pk], table.known_columns(bank, request.GET.getlist("shown")))
    context = {"bank": bank, "base": reverse("banks:terms", args=[bank.slug]), "row": row, "said": said}
    response = render(request, "banks/_table.html#row", context)
    response["HX-Retarget"] = f"#entry-{concept.pk}"
    return response


@require_safe
def everywhere(request: HttpRequest) -> HttpResponse:
    query = typed_query(request.GET)
    hits, meant = search_banks(list(banks_for(request.user)), query)
    groups = []
    for number, one in enumerate(hits):
        first = load_entries(one.bank, list(one.ids[: _HITS_PER_BANK if number < _BANKS_WITH_ROWS else 0]))
        groups.append((one.bank, len(one.ids), entry_rows(one.bank, first, one.bank.languages[:4])))
    borrowed = search_references(shared_references(signed_in(request)), query, _HITS_PER_BANK)
    context = {"query": query, "meant": meant, "groups": groups, "borrowed": borrowed}
    return render(request, "banks/everywhere.html", context)
