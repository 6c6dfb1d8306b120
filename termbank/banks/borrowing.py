"""What references say a term is in another language. It is looked up for one reader at a time, and never stored."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import Q, Window
from django.db.models.functions import RowNumber

from aligner.assembly import LONGER_TERMS, assemble, parts_of, renderings
from termbank.banks.keys import KEY_FIELDS, keys_of
from termbank.banks.models import Bank, Term
from termbank.database import batches
from termbank.glossary.identity import same_spelling
from termbank.glossary.languages import same_language
from termbank.glossary.status import in_force, is_usable, rank

_AT_ONCE = 2000
_MOST_SENSES = 20  # of one term
_KEYS = KEY_FIELDS[:3]
_COLUMNS = "bank_id", "concept_id", "language", "text", "status", "approval", *_KEYS
_keys = lru_cache(20_000)(keys_of)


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
    parts: list[Loan]  # or, for a single word, longer terms that show it


class Borrowed(NamedTuple):
    own: dict[Wording, list[Loan]]  # those of the very term, or else of related ones
    longer: dict[Wording, list[Loan]]  # for a word: those of some terms that hold it


def borrow(banks: Sequence[Bank], terms: Collection[Wording], pieces: Collection[Wording], target: str) -> Borrowed:
    """Approved and usable terms only, in the order of the banks."""
    by_id = {bank.pk: bank for bank in banks}
    senses, holders = _entries(list(by_id), {*terms, *pieces}, {piece for piece in pieces if _is_one_word(piece)})
    targets = defaultdict(list)
    for ids in batches(
        {row.concept_id for rows in (*senses.values(), *holders.values()) for row in rows}, 5 * _AT_ONCE
    ):
        for row in sorted(_usable(_rows(Term.objects.filter(concept__in=ids).order_by("pk"))), key=rank):
            if same_language(row.language, target):
                targets[row.concept_id].append(row.text)

    def loans(term: Wording, rows: list[Any]) -> list[Loan]:
        found = [
            Loan(text, by_id[row.bank_id], row.concept_id, Wording(row.language, row.text), is_exact)
            for row in rows
            for is_exact in [same_spelling(row.text, term.text)]
            for text in targets[row.concept_id]
        ]
        return [loan for loan in found if loan.is_exact] or found

    return Borrowed(*({term: loans(term, rows) for term, rows in found.items()} for found in (senses, holders)))


def _is_one_word(term: Wording) -> bool:
    return " " not in _keys(*term)[1]


def _rows(terms: Any) -> Any:
    return terms.values_list(*_COLUMNS, named=True)


def _usable(rows: Iterable[Any]) -> Iterable[Any]:
    # Not in the query, where any further condition tempts SQLite into reading the whole bank.
    return (row for row in rows if is_usable(row) and in_force(row))


def _entries(
    banks: list[int], terms: Collection[Wording], words: Collection[Wording]
) -> tuple[dict[Wording, list[Any]], dict[Wording, list[Any]]]:
    """The rows of each term, and those of longer terms for each word. A term is indexed by its longest word alone."""
    senses, holders = {}, {}
    for some in batches(terms, _AT_ONCE):
        keys = {term: _keys(*term) for term in some}
        alike = Q(bank__in=banks, folded__in={key[0] for key in keys.values()})
        alike |= Q(bank__in=banks, key__in={key[1] for key in keys.values()})
        anchors = {keys[term][1] for term in some if term in words} - {""}
        place = Window(RowNumber(), partition_by=["bank", "anchor"], order_by="pk")
        sample = (
            Term.objects.filter(bank__in=banks, anchor__in=anchors).alias(place=place).filter(place__lte=LONGER_TERMS)
        )
        rows = _rows(Term.objects.filter(alike)).union(_rows(Term.objects.filter(pk__in=sample.values("pk"))))
        filed = defaultdict(list)
        for row in sorted(_usable(rows), key=lambda row: (banks.index(row.bank_id), row.concept_id, row.text)):
            for name in _KEYS:
                filed[name, getattr(row, name)].append(row)
        for term in some:
            text, key, *_rest = keys[term]
            by_text, by_key, by_anchor = (
                [row for row in filed[name] if same_language(row.language, term.language)]
                for name in zip(_KEYS, (text, key, key), strict=True)
            )
            senses[term] = list(dict.fromkeys([*by_text, *by_key]))[:_MOST_SENSES]
            if term in words:
                holders[term] = [row for row in by_anchor if " " in row.folded]
    return senses, holders


def _pairs(loans: Iterable[Loan]) -> list[tuple[str, str]]:
    return [(loan.source.text, loan.text) for loan in loans]


def pieces_of(terms: Collection[Wording]) -> set[Wording]:
    """What to `borrow` for `put_together`."""
    parts = {Wording(term.language, part) for term in terms for part in parts_of(term.text, term.language)}
    return parts | set(filter(_is_one_word, terms))


def put_together(term: Wording, target: str, borrowed: Borrowed, bank: Bank) -> list[Assembled]:
    """A part is translated as the bank itself does, or else as the references mostly do."""
    origins: dict[tuple[str, str], Loan] = {}

    @cache
    def translations(part: str) -> list[str]:
        asked = Wording(term.language, part)
        own, longer = borrowed.own.get(asked, []), borrowed.longer.get(asked, [])
        if settled := [loan for loan in own if loan.bank == bank]:
            own, longer = settled, []
        texts = renderings([loan.text for loan in own], _pairs(longer), target)
        for text in texts:
            inferred = (loan._replace(text=text, source=asked) for loan in longer if text in loan.text)
            origins[part, text] = next(chain((loan for loan in own if loan.text == text), inferred, longer))
        return texts

    # A word that has no entry may still stand in longer terms, of which two are shown.
    for text in renderings([], _pairs(borrowed.longer.get(term, [])), target):
        return [Assembled(text, [loan for loan in borrowed.longer[term] if text in loan.text][:2])]
    made = assemble(term.text, term.language, target, translations)
    return [Assembled(one.text, [origins[part] for part in one.parts]) for one in made]
