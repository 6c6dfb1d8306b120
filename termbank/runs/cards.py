"""The aligner's cards as rows."""

from collections.abc import Sequence
from math import isfinite
from typing import Any

from django.db import transaction

from aligner import records
from aligner.text.definitions import find_definitions
from termbank.corpora.models import Segment
from termbank.database import create, insert
from termbank.review.keys import key_of, search_key
from termbank.review.models import DESCRIPTION, Card, Proposal
from termbank.runs.models import Run

Rows = tuple[Card, list[dict[str, Any]]]  # proposals are many, so they skip the ORM


def as_rows(found: records.Card, run: Run, source_ids: Sequence[int], target_ids: Sequence[int]) -> Rows:
    """Unsaved and hidden. The ids are those of the segments behind each side's texts."""
    card = Card(
        bank_id=run.bank_id,
        run=run,
        source_language=run.source_language,
        target_language=run.target_language,
        folded=search_key(found.source.text, *(proposal.target.text for proposal in found.proposals)),
        words=len(found.source.text.split()),
        termhood=found.source.termhood,
        signals=_numbers(found.source.signals),
        vector=found.source.vector,
        acronym=found.source.acronym,
        full_form=found.source.full_form,
        confidence=found.confidence,
        importance=found.importance,
        segments=[source_ids[place] for place in found.segments],
        **_columns(found.source, run.source_language),
    )
    return card, proposal_rows(found, run.target_language, target_ids)


def proposal_rows(found: records.Card, language: str, target_ids: Sequence[int]) -> list[dict[str, Any]]:
    return [
        _columns(proposal.target, language)
        | {
            "rank": rank,
            "confidence": proposal.confidence,
            "reasons": proposal.reasons,
            "evidence": _numbers(proposal.evidence),
            "segments": [target_ids[place] for place in proposal.segments],
        }
        for rank, proposal in enumerate(found.proposals)
    ]


def offered_definitions(
    cards: Sequence[records.Card], side: records.Side, segment_ids: Sequence[int]
) -> dict[str, tuple[str, str]]:
    """By a card's key: the definition that the text gives, and the name of its document."""
    found = find_definitions(side.texts, side.language, {key_of(card.source.text, side.language) for card in cards})
    segments = Segment.objects.filter(pk__in=[segment_ids[one.place] for one in found.values()])
    names = dict(segments.values_list("pk", "document__name"))
    return {key: (one.text, names.get(segment_ids[one.place], "")) for key, one in found.items()}


@transaction.atomic(savepoint=False)
def save_rows(rows: Sequence[Rows]) -> None:
    create(Card, [card for card, _ in rows])
    proposals = [proposal | {"card_id": card.pk} for card, group in rows for proposal in group]
    if proposals:
        insert(Proposal, list(proposals[0]), [list(proposal.values()) for proposal in proposals])


def _columns(term: records.Term, language: str) -> dict[str, Any]:
    return {name: getattr(term, name) for name in DESCRIPTION} | {
        "key": key_of(term.text, language),
        "variants": {form: int(count) for form, count in term.variants.items()},
    }


def _numbers(values: dict[str, float]) -> dict[str, float]:
    """JSON takes neither NumPy's numbers nor NaN."""
    return {name: round(float(value), 5) for name, value in values.items() if isfinite(value)}
