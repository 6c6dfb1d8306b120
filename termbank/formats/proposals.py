"""Between files and the aligner: seeds from a glossary, and proposals as a table."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from aligner.records import Card, Term
from termbank.glossary.entries import Entry
from termbank.glossary.status import in_force, is_usable

_SHOWN = ("lemma", "pos", "gender", "frequency", "corpus_idf", "general_idf")
COLUMNS = (
    *("source", "target", "confidence"),
    *(f"{side}_{name}" for side in ("source", "target") for name in _SHOWN),
    "evidence",
)


class Share(float):
    """A confidence: a number in a workbook, and four decimals in text."""

    def __repr__(self) -> str:
        return f"{self:.4f}"


def seed_pairs(entries: Iterable[Entry], source: str, target: str) -> list[tuple[str, str]]:
    pairs = []
    for entry in entries:
        usable = [term for term in entry.terms if is_usable(term) and in_force(term)]
        pairs += [(a.text, b.text) for a in usable if a.language == source for b in usable if b.language == target]
    return pairs


def proposal_rows(cards: Iterable[Card]) -> Iterator[Sequence[object]]:
    """A header, and one row for each pair, in the review queue's order."""
    pairs = [(card.importance * p.confidence, card.source, p) for card in cards for p in card.proposals]
    yield COLUMNS
    for _, term, p in sorted(pairs, key=lambda pair: -pair[0]):
        yield term.text, p.target.text, Share(p.confidence), *_fields(term), *_fields(p.target), "; ".join(p.reasons)


def write_proposals(cards: Iterable[Card], file: TextIO) -> None:
    csv.writer(file, delimiter="\t").writerows(proposal_rows(cards))


def _fields(term: Term) -> tuple[object, ...]:
    return term.lemma, term.pos, term.gender, term.frequency or "", term.corpus_idf, term.general_idf
