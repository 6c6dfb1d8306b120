"""Reading the bank: an entry, and history."""

from collections.abc import Sequence

from django.core.paginator import Paginator
from django.db.models import QuerySet, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from termbank.banks.access import get_bank
from termbank.banks.history import steps, summarized, with_merges
from termbank.banks.links import Linked, links_of
from termbank.banks.models import Bank, Change, Concept, Term
from termbank.banks.pictures import pictures_of
from termbank.banks.search import load_entries, related_entries
from termbank.banks.undo import UNDOABLE
from termbank.glossary.entries import RELATIONS, domains_of
from termbank.glossary.languages import closest
from termbank.glossary.status import best_first
from termbank.wording import gettext as _

PAGE_SIZE = 50


def get_concept(bank: Bank, pk: int) -> Concept:
    concept = get_object_or_404(Concept.with_deleted, bank=bank, pk=pk)
    concept.bank = bank
    return concept


def by_language(bank: Bank, concept: Concept) -> dict[str, list[Term]]:
    """An entry's terms under the bank's languages, then under any others."""
    groups: dict[str, list[Term]] = {language: [] for language in bank.languages}
    for term in best_first(sorted(concept.terms.all(), key=lambda term: term.pk)):
        groups.setdefault(closest(term.language, bank.languages), []).append(term)
    return groups


def headword(groups: dict[str, list[Term]]) -> Term | None:
    return next((terms[0] for terms in groups.values() if terms), None)


def entry_rows(bank: Bank, concepts: Sequence[Concept], columns: Sequence[str]) -> list[dict]:
    rows = []
    for concept in concepts:
        groups = by_language(bank, concept)
        cells = [groups.get(language, []) for language in columns]
        lead = headword(groups)
        rows.append({"concept": concept, "headword": lead, "cells": cells if any(cells) else [[lead], *cells[1:]]})
    return rows


@require_safe
def entry(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    bank = get_bank(request.user, slug)
    concept = get_concept(bank, pk)
    prefetch_related_objects([concept], "terms")
    groups = by_language(bank, concept)
    groups |= {language: [] for language in concept.sections if language not in groups}
    lead = headword(groups)
    related = related_entries(bank, lead.text, lead.language, exclude=concept.pk) if lead else []
    page = Paginator(concept.changes.order_by("-pk"), 10).get_page(request.GET.get("page"))
    ending = [] if lead else concept.changes.filter(before__isnull=False).order_by("-pk")[:1]
    context = {
        "bank": bank,
        "concept": concept,
        "groups": [(language, terms, concept.sections.get(language)) for language, terms in groups.items()],
        "links": named_links(concept),
        "pictures": pictures_of(bank, concept.pictures),
        "domains": domains_of(concept.domain),
        "undoable": UNDOABLE,
        "headword": lead,
        "related": entry_rows(bank, related, bank.languages[:2]),
        "page": page,
        "changes": with_merges(page),
        "merge": next((change for change in with_merges(ending) if change.partner), None),
    }
    return render(request, "banks/entry.html", context)


def named_links(concept: Concept) -> list[tuple[str, Linked, Term | None]]:
    """Each link with its relation in words, and the other entry's name."""
    links, bank = links_of(concept), concept.bank
    others = load_entries(bank, [link.other.pk for link in links if link.other])
    names = {other.uid: headword(by_language(bank, other)) for other in others}
    return [(_(RELATIONS[link.relation]), link, names.get(link.uid)) for link in links]


def _page_of(request: HttpRequest, rows: QuerySet) -> dict:
    return {"page": Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))}


@require_safe
def history(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug)
    asked = request.GET.get("step", "")
    if asked.isascii() and asked.isdigit() and len(asked) < 19:
        step = get_object_or_404(steps(bank), first=asked)
        context = _page_of(request, Change.objects.filter(batch=step.batch, action=step.action).order_by("pk"))
        context |= {"step": step, "changes": with_merges(context["page"])}
    else:
        context = _page_of(request, steps(bank))
        context["changes"] = summarized(context["page"])
    return render(request, "banks/history.html", {"bank": bank, **context})


@require_safe
def deleted(request: HttpRequest, slug: str) -> HttpResponse:
    bank = get_bank(request.user, slug)
    gone = Concept.with_deleted.filter(bank=bank).exclude(deleted_at=None).order_by("-deleted_at", "-pk")
    context = _page_of(request, gone.values_list("pk", flat=True))
    ids = list(context["page"])
    endings = Change.objects.filter(concept_id__in=ids, before__isnull=False).order_by("pk")
    last = {change.concept_id: change for change in endings}
    changes = with_merges(last[pk] for pk in ids)
    return render(request, "banks/deleted.html", {"bank": bank, "changes": changes, **context})
