"""From the ids that rulings and findings hold to the terms that they stand for now."""

from collections.abc import Iterable, Sequence

from termbank.banks.keys import folded
from termbank.banks.models import Bank
from termbank.database import batches
from termbank.exports import models
from termbank.glossary.entries import Term
from termbank.glossary.identity import Spellings
from termbank.readiness.rulings import Ruling

_IDS_AT_ONCE = 5000
_NAMES = ("id", "language", "text", "case_sensitive")


def present_terms(bank: Bank, ids: Iterable[int | None]) -> dict[int | None, Term]:
    """Each id's own term, or the one that it was joined into. A deleted term has none."""
    wanted = set(filter(None, ids))
    found: dict[int | None, Term] = {}
    for some in batches(list(wanted), _IDS_AT_ONCE):
        found |= {row["id"]: Term(**row) for row in bank.terms.filter(pk__in=some).values(*_NAMES)}
    if gone := wanted - found.keys():
        for row in bank.terms.exclude(joined={}).values(*_NAMES, "joined"):
            found |= dict.fromkeys(gone.intersection(map(int, row["joined"])), Term(**row))
    return found


def read_rulings(bank: Bank, source_language: str, target_language: str) -> list[Ruling]:
    """Latest first."""
    rows = bank.rulings.filter(source_language=source_language, target_language=target_language)
    return resolved(bank, list(rows))


def rows_about(bank: Bank, texts: Iterable[str], **filters: str) -> list[models.Ruling]:
    """Every ruling that may bind a term spelled like one of these, latest first. It resolves none of the others."""
    keys, ids = set(map(folded, texts)), set()
    for pk, joined in bank.terms.filter(folded__in=keys).values_list("pk", "joined"):
        ids |= {pk, *map(int, joined)}
    rows = bank.rulings.filter(**filters).order_by().values_list("pk", "terms", "source")
    near = [pk for pk, terms, source in rows if not ids.isdisjoint(terms) or folded(source) in keys]
    return list(bank.rulings.filter(pk__in=near))


def show_as_now(bank: Bank, rows: Sequence[models.Ruling]) -> None:
    """Give rows, for a page, the spellings that their terms have now."""
    for row, ruling in zip(rows, resolved(bank, rows), strict=True):
        row.source, row.target = ruling.sources[0].text, ruling.target.text if ruling.target else ""
    alike = bank.terms.filter(folded__in=[folded(row.source) for row in rows])
    held = Spellings(alike.values_list("text", "pk"))
    for row in rows:
        row.in_bank = row.source in held


def resolved(bank: Bank, rows: Sequence[models.Ruling]) -> list[Ruling]:
    """While its own terms are deleted, a ruling goes by their spelling, which a copy or a new import may have."""
    terms = present_terms(bank, (pk for row in rows for pk in (*row.terms, row.chosen)))
    return [
        Ruling(
            row.rule,
            row.action,
            [terms[pk] for pk in row.terms if pk in terms] or [Term(row.source_language, row.source)],
            terms.get(row.chosen) or (Term(row.target_language, row.target) if row.target else None),
            row.domain,
            row.username,
            row.pk,
        )
        for row in rows
    ]
