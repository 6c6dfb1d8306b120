"""Changing entries."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.contrib import messages
from django.forms import BaseFormSet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from aligner.errors import UserError
from termbank.banks import editing
from termbank.banks.access import get_bank, signed_in
from termbank.banks.approvers import signer_for
from termbank.banks.entry_forms import EntryForm, TermFormSet, with_present_codes
from termbank.banks.forms import errors_into, number_from, submitted
from termbank.banks.models import Bank, Concept, Role, new_uid
from termbank.banks.search import load_entries, related_entries, search_entries, written_in
from termbank.banks.templatetags.changes import drafts
from termbank.banks.undo import UNDOABLE, in_words, undo_step
from termbank.banks.views.browse import by_language, entry_rows, get_concept, headword
from termbank.glossary.entries import TERM_FIELDS
from termbank.glossary.snapshots import Snapshot
from termbank.wording import gettext as _


@contextmanager
def _errors_as_messages(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        messages.error(request, str(error))


def _term_forms(request: HttpRequest, bank: Bank, languages: list[str], initial: list[Snapshot]) -> BaseFormSet:
    # A sent form gets no initial values: the rows stand for the version that it was opened at.
    data = with_present_codes(submitted(request), languages)
    options = {"bank": bank, "languages": languages, "approves": signer_for(bank, signed_in(request)).approves}
    return TermFormSet(data, initial=None if data else initial, prefix="terms", form_kwargs=options)


def _say_if_drafted(request: HttpRequest, concept: Concept, since: int) -> bool:
    """Of what this person has just written, after version `since`."""
    is_drafted = any(map(drafts, concept.changes.filter(version__gt=since, user=signed_in(request))))
    if is_drafted:
        messages.info(request, _("Saved as a draft. It takes effect when it is signed off."))
    return is_drafted


def _typed_terms(term_forms: BaseFormSet) -> list[Snapshot]:
    return [values for form in term_forms if (values := form.values())]


def _blank_rows(bank: Bank, text: str) -> list[Snapshot]:
    home = next(iter(written_in(text, bank.languages)), bank.source_language)
    return [{"language": language, "text": text if language == home else ""} for language in bank.languages[:4]]


def add(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    data = with_present_codes(submitted(request), bank.languages)
    form = EntryForm(data, bank=bank, languages=bank.languages[:4], initial={"domain": bank.domain, "key": new_uid()})
    term_forms = _term_forms(request, bank, bank.languages, _blank_rows(bank, request.GET.get("text", "")))
    if form.is_valid() and term_forms.is_valid():
        with errors_into(form):
            typed: dict[str, Any] = {"fields": form.values(), "terms": _typed_terms(term_forms)}
            save = partial(editing.add_entry, bank=bank, user=signed_in(request), **typed)
            try:
                concept = save(uid=form.cleaned_data["key"])
            except editing.ConflictError:
                concept = save()  # they went back to a form that they had sent, and typed another entry into it
            if not _say_if_drafted(request, concept, 0):
                messages.success(request, _("The entry is added."))
            return redirect("banks:entry-add", slug) if "another" in request.POST else redirect(concept)
    return render(request, "banks/entry_form.html", {"bank": bank, "form": form, "term_forms": term_forms})


def edit(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    concept = get_concept(bank, pk)
    if concept.deleted_at and request.method != "POST":
        return redirect(concept)
    groups = by_language(bank, concept)
    terms = [term for group in groups.values() for term in group]
    rows = [{name: getattr(term, name) for name in ("id", *TERM_FIELDS)} for term in terms]
    rows += [{"language": language} for language in bank.languages[:4] if not groups[language]]
    described = list(dict.fromkeys([*bank.languages[:4], *concept.sections, *(term.language for term in terms)]))
    data = with_present_codes(submitted(request), described)
    form = EntryForm(data, bank=bank, languages=described, initial=vars(concept) | {"base": concept.version})
    term_forms = _term_forms(request, bank, [*bank.languages, *(term.language for term in terms)], rows)
    context: dict[str, Any] = {"bank": bank, "concept": concept, "form": form, "term_forms": term_forms}
    if form.is_valid() and term_forms.is_valid():
        base = form.cleaned_data["base"] or 0
        with errors_into(form):
            try:
                editing.edit_entry(
                    concept,
                    user=signed_in(request),
                    version=base,
                    fields=form.values(),
                    terms=_typed_terms(term_forms),
                    overrule=form.cleaned_data["overrule"],
                )
            except editing.ConflictError:
                context["meanwhile"] = list(concept.changes.filter(version__gt=base).order_by("-pk"))
                raise
            _say_if_drafted(request, concept, concept.version)
            if concept.version != base:
                messages.info(request, _("Saved. Someone else also changed this entry meanwhile: see its history."))
            return redirect(concept)
    return render(request, "banks/entry_form.html", context, status=409 if "meanwhile" in context else 200)


@require_POST
def delete(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    concept = get_concept(get_bank(request.user, slug, Role.TRANSLATOR), pk)
    with _errors_as_messages(request):
        editing.delete_entry(concept, user=signed_in(request), version=number_from(request.POST.get("version")))
    _say_if_drafted(request, concept, concept.version)
    return redirect(concept)


@require_POST
def restore(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    concept = get_concept(get_bank(request.user, slug, Role.TRANSLATOR), pk)
    with _errors_as_messages(request):
        editing.restore_entry(concept, user=signed_in(request))
    _say_if_drafted(request, concept, concept.version)
    return redirect(concept)


@require_POST
def revert(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    concept = get_concept(get_bank(request.user, slug, Role.TRANSLATOR), pk)
    to_version, version = (number_from(request.POST.get(name)) for name in ("to", "version"))
    with _errors_as_messages(request):
        editing.revert_entry(concept, user=signed_in(request), to_version=to_version, version=version)
    _say_if_drafted(request, concept, concept.version)
    return redirect(concept)


@require_POST
def undo(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    concept = get_concept(bank, pk)
    change = get_object_or_404(concept.changes.filter(action__in=UNDOABLE), pk=number_from(request.POST.get("change")))
    with _errors_as_messages(request):
        if left := undo_step(change, bank=bank, user=signed_in(request)):
            messages.warning(request, in_words(left))
    return redirect(concept)


def merge(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    concept = get_concept(bank, pk)
    lead = headword(by_language(bank, concept))
    if lead is None:
        return redirect(concept)
    columns = bank.languages[:2]
    context = {"bank": bank, "concept": concept, "headword": lead, "columns": columns}
    if request.method == "POST" or "other" in request.GET:
        other = get_concept(bank, number_from(request.POST.get("other") or request.GET.get("other")))
        return _merge_with(request, concept, other, context)
    if query := request.GET.get("q", "").strip()[:500]:
        others = load_entries(bank, [found for found in search_entries(bank, query)[:20] if found != pk])
    else:
        others = related_entries(bank, lead.text, lead.language, exclude=pk, limit=20)
    return render(request, "banks/merge.html", context | {"query": query, "rows": entry_rows(bank, others, columns)})


def _merge_with(request: HttpRequest, concept: Concept, other: Concept, context: dict[str, Any]) -> HttpResponse:
    """Ask about each clash. If either entry changes before the answers come, ask again."""
    if request.method == "POST":
        versions = number_from(request.POST.get("version")), number_from(request.POST.get("other_version"))
        answers = {key: request.POST.get(key, "") for key in request.POST}
        with _errors_as_messages(request):
            editing.merge_entries(concept, other, user=signed_in(request), answers=answers, versions=versions)
            messages.success(request, _("The entries are merged."))
            return redirect(concept)
        return redirect(concept if other.deleted_at else f"{request.path}?other={other.pk}")
    with _errors_as_messages(request):
        questions = editing.merge_questions(concept, other)
        rows = entry_rows(concept.bank, [concept, other], context["columns"])
        return render(
            request, "banks/merge_with.html", context | {"other": other, "rows": rows, "questions": questions}
        )
    return redirect(concept)


def split(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug, Role.TRANSLATOR)
    concept = get_concept(bank, pk)
    terms = [term for group in by_language(bank, concept).values() for term in group]
    if not terms:
        return redirect(concept)
    if request.method == "POST":
        move, copy = (
            [term.pk for term in terms if request.POST.get(f"term-{term.pk}") == to] for to in ("new", "both")
        )
        version = number_from(request.POST.get("version"))
        with _errors_as_messages(request):
            new = editing.split_entry(concept, user=signed_in(request), move=move, copy=copy, version=version)
            messages.success(request, _("The entry is split. This is the new one."))
            return redirect(new)
    return render(request, "banks/split.html", {"bank": bank, "concept": concept, "terms": terms})
