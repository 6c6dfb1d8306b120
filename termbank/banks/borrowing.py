"""What references say a term is in another language. It is looked up for one reader at a time, and never stored."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Q

from aligner.assembly import assemble, parts_of
from aligner.text.lemmas import term_key
from termbank.banks.keys import folded
from termbank.banks.models import Bank, Term
from termbank.database import batches
from termbank.glossary.identity import same_spelling
from termbank.glossary.languages import same_language
from termbank.glossary.status import in_force, is_usable, rank

_AT_ONCE = 2000
_MOST_SENSES = 20  # of one term
_COLUMNS = "bank_id", "concept_id", "language", "text", "status", "approval"
_key = lru_cache(20_000)(term_key)


class Wording(NamedTuple):
    language: str
    text: str


class Loan(NamedTuple):
    """One entry's translation of a term, or of a related form of it."""

    text: str
    bank: Bank
    entry: int
    source: Wording  # as that entry has it
    is_exact: bool


class Assembled(NamedTuple):
    text: str
    parts: list[Loan]


def borrow(banks: Sequence[Bank], terms: Collection[Wording], target: str) -> dict[Wording, list[Loan]]:
    """Approved and usable terms only. Those of the very term come first, and hide those of related ones."""
    by_id = {bank.pk: bank for bank in banks}
    senses = _senses(list(by_id), terms) if by_id else {}
    targets = defaultdict(list)
    for ids in batches({row.concept_id for rows in senses.values() for row in rows}, _AT_ONCE):
        for row in sorted(_usable(Term.objects.filter(concept__in=ids).order_by("pk")), key=rank):
            if same_language(row.language, target):
                targets[row.concept_id].append(row.text)
    found = {}
    for term, rows in senses.items():
        loans = [
            Loan(
                text,
                by_id[row.bank_id],
                row.concept_id,
                Wording(row.language, row.text),
                same_spelling(row.text, term.text),
            )
            for row in rows
            for text in targets[row.concept_id]
        ]
        found[term] = [loan for loan in loans if loan.is_exact] or loans
    return found


def _usable(terms: Any, *more: str) -> Iterable[Any]:
    # Filtered here, since any further condition tempts SQLite into reading the whole bank.
    return (row for row in terms.values_list(*_COLUMNS, *more, named=True) if is_usable(row) and in_force(row))


def _senses(banks: list[int], terms: Collection[Wording]) -> dict[Wording, list[Any]]:
    senses = {}
    for some in batches(terms, _AT_ONCE):
        names = {term: (folded(term.text), _key(term.text, term.language)) for term in some}
        texts, keys = map(set, zip(*names.values(), strict=True))
        alike = Term.objects.filter(Q(bank__in=banks, folded__in=texts) | Q(bank__in=banks, key__in=keys))
        by_text, by_key = defaultdict(list), defaultdict(list)
        for row in sorted(_usable(alike, "folded", "key"), key=lambda row: (banks.index(row.bank_id), row.concept_id)):
            by_text[row.folded].append(row)
            by_key[row.key].append(row)
        for term, (text, key) in names.items():
            rows = dict.fromkeys([*by_text[text], *by_key[key]])
            senses[term] = [row for row in rows if same_language(row.language, term.language)][:_MOST_SENSES]
    return senses


def pieces_of(terms: Iterable[Wording]) -> set[Wording]:
    """What to `borrow` for `put_together`."""
    return {Wording(term.language, part) for term in terms for part in parts_of(term.text, term.language)}


def put_together(term: Wording, target: str, loans: dict[Wording, list[Loan]], own: Bank) -> list[Assembled]:
    """A part is translated as the bank itself does, or else as most entries of the references do."""

    def of(part: str) -> list[Loan]:
        found = loans.get(Wording(term.language, part), [])
        return [loan for loan in found if loan.bank == own] or found

    def translations(part: str) -> list[str]:
        return [text for text, _count in Counter(loan.text for loan in of(part)).most_common()]

    return [
        Assembled(one.text, [next(loan for loan in of(part) if loan.text == text) for part, text in one.parts])
        for one in assemble(term.text, term.language, target, translations)
    ]
