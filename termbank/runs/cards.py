"""The aligner's cards as rows, and back."""

from collections.abc import Iterable, Sequence
from math import isfinite
from typing import Any

from django.db import transaction

from aligner import records
from aligner.text.lemmas import term_key
from aligner.text.normalize import fold
from termbank.banks.models import MAX_TERM_LENGTH
from termbank.database import create, insert
from termbank.runs.models import SEARCH_LENGTH, Candidate, FoundTerm, Proposal, Run

Rows = tuple[Candidate, list[dict[str, Any]]]  # proposals are many, so they skip the ORM

DESCRIPTION = ("text", "lemma", "pos", "gender", "frequency", "corpus_idf", "general_idf", "variants", "example")


def as_rows(card: records.Card, run: Run, source_ids: Sequence[int], target_ids: Sequence[int]) -> Rows:
    """Unsaved and hidden. The ids are those of the segments behind each side's texts."""
    candidate = Candidate(
        bank_id=run.bank_id,
        run=run,
        source_language=run.source_language,
        target_language=run.target_language,
        folded=fold(" ".join([card.source.text, *(proposal.target.text for proposal in card.proposals)]))[
            :SEARCH_LENGTH
        ],
        words=len(card.source.text.split()),
        termhood=card.source.termhood,
        signals=_numbers(card.source.signals),
        vector=card.source.vector,
        confidence=card.confidence,
        segments=[source_ids[place] for place in card.segments],
        **_columns(card.source, run.source_language),
    )
    proposals = [
        _columns(proposal.target, run.target_language)
        | {
            "rank": rank,
            "confidence": proposal.confidence,
            "reasons": proposal.reasons,
            "evidence": _numbers(proposal.evidence),
            "segments": [target_ids[place] for place in proposal.segments],
        }
        for rank, proposal in enumerate(card.proposals)
    ]
    return candidate, proposals


@transaction.atomic(savepoint=False)
def save_rows(rows: Sequence[Rows]) -> None:
    create(Candidate, [candidate for candidate, _ in rows])
    proposals = [proposal | {"candidate_id": candidate.pk} for candidate, group in rows for proposal in group]
    if proposals:
        insert(Proposal, list(proposals[0]), [list(proposal.values()) for proposal in proposals])


def as_card(candidate: Candidate, proposals: Iterable[Proposal]) -> records.Card:
    source = _term(candidate, termhood=candidate.termhood, signals=candidate.signals, vector=bytes(candidate.vector))
    return records.Card(
        source, [records.Proposal(_term(row), row.confidence, row.reasons, row.evidence) for row in proposals]
    )


def _columns(term: records.Term, language: str) -> dict[str, Any]:
    return {name: getattr(term, name) for name in DESCRIPTION} | {
        "key": term_key(term.text, language)[:MAX_TERM_LENGTH],
        "variants": {form: int(count) for form, count in term.variants.items()},
    }


def _term(row: FoundTerm, **more: Any) -> records.Term:
    return records.Term(**{name: getattr(row, name) for name in DESCRIPTION}, **more)


def _numbers(values: dict[str, float]) -> dict[str, float]:
    """JSON takes neither NumPy's numbers nor NaN."""
    return {name: round(float(value), 5) for name, value in values.items() if isfinite(value)}
