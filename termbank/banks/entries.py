"""Concepts as the plain entries that file formats take."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from django.db.models import QuerySet

from termbank.banks.drafts import CONCEPT_FIELDS, TERM_FIELDS
from termbank.banks.models import Bank, Concept, Status, Term
from termbank.formats import entries

_STATUS_ORDER = {status: place for place, status in enumerate(Status.values)}


def bank_entries(bank: Bank, concepts: QuerySet[Concept] | None = None) -> Iterator[entries.Entry]:
    """Stream a bank's entries, oldest first. Terms follow the bank's languages, preferred ones first."""
    terms = Term.objects.filter(bank=bank)
    if concepts is not None:
        terms = terms.filter(concept__in=concepts.values("pk"))
    concept_columns = [f"concept__{name}" for name in CONCEPT_FIELDS]
    rows = terms.order_by("concept_id", "pk").values_list("concept__uid", *concept_columns, *TERM_FIELDS)
    first_term_column = 1 + len(CONCEPT_FIELDS)
    places = {language: place for place, language in enumerate(bank.languages)}
    for uid, group in groupby(rows.iterator(chunk_size=5000), key=itemgetter(0)):
        found = list(group)
        listed = [entries.Term(**dict(zip(TERM_FIELDS, row[first_term_column:], strict=True))) for row in found]
        listed.sort(
            key=lambda term: (places.get(term.language, len(places)), term.language, _STATUS_ORDER[term.status])
        )
        yield entries.Entry(listed, id=uid, **dict(zip(CONCEPT_FIELDS, found[0][1:first_term_column], strict=True)))


def usable_pairs(bank: Bank, source_language: str, target_language: str) -> list[tuple[str, str]]:
    """Every preferred or admitted source term with each such target of its entry."""
    usable = Term.objects.filter(bank=bank).usable().order_by("pk")
    targets: dict[int, list[str]] = {}
    for concept_id, text in usable.in_language(target_language).values_list("concept_id", "text"):
        targets.setdefault(concept_id, []).append(text)
    sources = usable.in_language(source_language).values_list("concept_id", "text")
    return [(source, target) for concept_id, source in sources for target in targets.get(concept_id, ())]
