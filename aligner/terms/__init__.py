"""Candidates, variants, termhood and IDF. Nothing here imports torch."""

from aligner.terms.counterparts import Counterpart, counterparts
from aligner.terms.description import best_texts, describe, describe_terms, is_plural
from aligner.terms.extraction import Found, extract_terms
from aligner.terms.learning import relearn
from aligner.terms.spans import Candidates, candidates, locate

__all__ = [
    "Candidates",
    "Counterpart",
    "Found",
    "best_texts",
    "candidates",
    "counterparts",
    "describe",
    "describe_terms",
    "extract_terms",
    "is_plural",
    "locate",
    "relearn",
]
