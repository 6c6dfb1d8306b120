"""Find which documents translate each other, and which of their sentences do."""

from aligner.sentence_alignment.documents import excerpt, pair_documents
from aligner.sentence_alignment.sentences import Link, align_sentences

__all__ = ["Link", "align_sentences", "excerpt", "pair_documents"]
