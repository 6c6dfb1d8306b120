"""Searching references. A reader gets their approved terms, domains and definitions, and nothing else."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from aligner.text.normalize import clean
from termbank.banks.models import Bank, Term
from termbank.banks.search import Filters, search_entries
from termbank.glossary.entries import Approval
from termbank.glossary.status import best_first, in_force

# Notes and drafts are not shown, so a query must not find an entry by them either.
_SHOWN = Filters(approval=Approval.APPROVED.value, terms_only=True)


@dataclass
class Borrowed:
    reference: Bank
    pk: int
    terms: list[Term]
    domain: str
    definition: str


def find_in_references(references: Iterable[Bank], query: str) -> list[tuple[Bank, Sequence[int]]]:
    """Each reference that has a match, with the ids of its entries, best first."""
    found = ((bank, list(search_entries(bank, query, _SHOWN))) for bank in (references if clean(query) else ()))
    return [(bank, ids) for bank, ids in found if ids]


def load_borrowed(found: Sequence[tuple[Bank, int]]) -> list[Borrowed]:
    terms = defaultdict(list)
    rows = Term.objects.filter(concept__in=[pk for _bank, pk in found]).select_related("concept").order_by("pk")
    for term in best_first(filter(in_force, rows)):
        terms[term.concept_id].append(term)
    return [_borrowed(bank, terms[pk]) for bank, pk in found if terms[pk]]


def _borrowed(bank: Bank, terms: list[Term]) -> Borrowed:
    concept, places = terms[0].concept, {code: place for place, code in enumerate(bank.languages)}
    terms.sort(key=lambda term: places.get(term.language, len(places)))
    own = (concept.sections.get(term.language, {}).get("definition") for term in terms)
    return Borrowed(bank, concept.pk, terms, concept.domain, concept.definition or next(filter(None, own), ""))


def search_references(references: Iterable[Bank], query: str, most: int) -> list[tuple[Bank, int, list[Borrowed]]]:
    """Each reference that has a match, how many it has, and the best of them."""
    found = find_in_references(references, query)
    best = load_borrowed([(bank, pk) for bank, ids in found for pk in ids[:most]])
    return [(bank, len(ids), [one for one in best if one.reference == bank]) for bank, ids in found]
