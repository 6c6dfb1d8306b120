"""The words and phrases of a running text that a method may propose."""

import numpy as np

from aligner.proposers.sources import Located
from aligner.proposers.vocabulary import commonest, vocabulary
from aligner.terms import candidates
from aligner.text.corpus import AnalyzedText
from aligner.text.tags import CONTENT

COMMONEST = 8000, 6000  # words and phrases
FEWEST_USES = 2
FEWEST_BITS = 3.0


def words_and_phrases(text: AnalyzedText, words: int, phrases: int) -> Located:
    """The commonest of each."""
    found = candidates(text)
    return vocabulary(text, found, commonest(found, words, phrases))


def words_and_collocations(text: AnalyzedText) -> Located:
    """Morozova's units: a phrase counts if its words meet far more often than chance would have it."""
    found = words_and_phrases(text, *COMMONEST)
    frequencies, is_content = np.bincount(text.lemma), np.isin(text.tag, CONTENT)
    kept = []
    for place, spans in enumerate(found.spans):
        tokens = np.arange(*spans[0])
        words = frequencies[text.lemma[tokens[is_content[tokens]]]]
        if len(tokens) == 1 or (
            len(spans) >= FEWEST_USES and mutual_information(len(spans), words, len(text.lemma)) >= FEWEST_BITS
        ):
            kept.append(place)
    return Located([found.terms[n] for n in kept], [found.spans[n] for n in kept], [False] * len(kept))


def mutual_information(together: int, apart: np.ndarray, size: int) -> float:
    """In bits. A phrase of more than two words has its mean for each joint."""
    return float(np.log2(together / size) - np.log2(apart / size).sum()) / max(len(apart) - 1, 1)
