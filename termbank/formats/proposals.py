"""Between files and the aligner: seeds from a glossary, and proposals as a table."""

import csv
from collections.abc import Iterable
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


def seed_pairs(entries: Iterable[Entry], source: str, target: str) -> list[tuple[str, str]]:
    pairs = []
    for entry in entries:
        usable = [term for term in entry.terms if is_usable(term) and in_force(term)]
        pairs += [(a.text, b.text) for a in usable if a.language == source for b in usable if b.language == target]
    return pairs


def write_proposals(cards: Iterable[Card], file: TextIO) -> None:
    """One tab-separated row for each pair, best first."""
    pairs = sorted(((card.source, p) for card in cards for p in card.proposals), key=lambda pair: -pair[1].confidence)
    writer = csv.writer(file, delimiter="\t")
    writer.writerow(COLUMNS)
    writer.writerows(
        (term.text, p.target.text, f"{p.confidence:.4f}", *_fields(term), *_fields(p.target), "; ".join(p.reasons))
        for term, p in pairs
    )


def _fields(term: Term) -> tuple[object, ...]:
    return term.lemma, term.pos, term.gender, term.frequency or "", term.corpus_idf, term.general_idf
