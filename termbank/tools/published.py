"""What a published glossary shows: approved terms with their definitions, and nothing of how the team works."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.cache import cache

from termbank.banks.entries import bank_entries
from termbank.banks.models import Concept
from termbank.banks.search import Filters, search_entries
from termbank.glossary.entries import Approval, Entry, Status, Term, domains_of
from termbank.glossary.languages import closest
from termbank.glossary.status import best_first
from termbank.readiness.scope import in_domain
from termbank.tools.approved import approved
from termbank.tools.models import Key
from termbank.usage.direction import terms_in


@dataclass
class Cell:
    language: str
    terms: list[Term]
    definition: str


@dataclass
class Row:
    cells: list[Cell]
    definition: str
    domains: list[str]
    do_not_translate: bool


def languages_of(key: Key) -> list[str]:
    pair = [code for code in (key.source_language, key.target_language) if code in key.bank.languages]
    return pair + [code for code in key.bank.languages if code not in pair and key.other_languages]


def listed(key: Key, query: str = "") -> list[int]:
    """The entries with an approved source term: in its alphabetical order, or the best match first."""
    bank = key.bank
    name, version = f"published:{key.digest}", (key.domain, bank.revision, bank.analysis)
    made_for, ids = cache.get(name, (None, []))
    if made_for != version:
        cache.set(name, (version, ids := _alphabetical(key)))
    if not query:
        return ids
    # Of the terms that the page shows alone, or a search would tell what drafts and notes hold.
    filters = [Filters(code, approval=Approval.APPROVED.value, terms_only=True) for code in languages_of(key)]
    shown = set(ids)
    return list(dict.fromkeys(pk for one in filters for pk in search_entries(bank, query, one) if pk in shown))


def _alphabetical(key: Key) -> list[int]:
    terms = key.bank.terms.in_language(key.source_language).in_force().usable()
    if key.domain:
        domains = key.bank.concepts.order_by().values_list("domain", flat=True).distinct()
        terms = terms.filter(concept__domain__in=[text for text in domains if in_domain(text, key.domain)])
    heads: dict[int, tuple[bool, bool, str]] = {}
    for pk, language, status, folded in terms.values_list("concept_id", "language", "status", "folded").iterator(5000):
        if language != key.target_language:
            claim = language != key.source_language, status != Status.PREFERRED, folded
            heads[pk] = min(claim, heads.get(pk, claim))
    return sorted(heads, key=lambda pk: (heads[pk][2], pk))


def rows(key: Key, ids: Sequence[int]) -> list[Row]:
    concepts = Concept.objects.filter(pk__in=ids)
    uids = dict(concepts.values_list("pk", "uid"))
    entries = {entry.id: approved(entry, key.bank) for entry in bank_entries(key.bank, concepts)}
    return [_row(key, entry) for pk in ids if (entry := entries.get(uids.get(pk, "")))]


def _row(key: Key, entry: Entry) -> Row:
    cells = []
    for language in languages_of(key):
        # A region that the bank keeps as a language of its own stays in its own column.
        own = (term for term in terms_in(entry, language) if closest(term.language, key.bank.languages) == language)
        terms = best_first(own)
        section = entry.sections.get(terms[0].language) if terms else None
        cells.append(Cell(language, terms, section.definition if section else ""))
    domains = [] if key.domain else domains_of(entry.domain)
    return Row(cells, entry.definition, domains, entry.do_not_translate)
