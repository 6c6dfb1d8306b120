"""A bank's entries as they leave it: for files, readiness, checks and runs."""

from collections.abc import Iterator
from functools import cache, partial

from django.db.models import QuerySet

from termbank.banks.links import redirects
from termbank.banks.models import Bank, Concept, Term
from termbank.banks.rows import read_entries
from termbank.glossary.derived import drop_guesses
from termbank.glossary.entries import Entry
from termbank.glossary.status import rank


def bank_entries(bank: Bank, concepts: QuerySet[Concept] | None = None) -> Iterator[Entry]:
    """Stream the entries, oldest first and without guesses. Terms follow the bank's languages, preferred ones first."""
    terms = Term.objects.filter(bank=bank)
    if concepts is not None:
        terms = terms.filter(concept__in=concepts.values("pk"))
    places = {language: place for place, language in enumerate(bank.languages)}
    merged = cache(partial(redirects, bank))
    for _pk, entry in read_entries(terms):
        if entry.links:
            entry.links = {merged().get(uid, uid): relation for uid, relation in entry.links.items()}
            entry.links.pop(entry.id, None)
        entry.terms = sorted(
            map(drop_guesses, entry.terms),
            key=lambda term: (places.get(term.language, len(places)), term.language, rank(term)),
        )
        yield entry


def usable_pairs(bank: Bank, source_language: str, target_language: str) -> list[tuple[str, str]]:
    """Every approved and usable source term with each such target of its entry."""
    usable = Term.objects.filter(bank=bank).usable().in_force().order_by("pk")
    targets: dict[int, list[str]] = {}
    for concept_id, text in usable.in_language(target_language).values_list("concept_id", "text").iterator():
        targets.setdefault(concept_id, []).append(text)
    sources = usable.in_language(source_language).values_list("concept_id", "text").iterator()
    return [(source, target) for concept_id, source in sources for target in targets.get(concept_id, ())]
