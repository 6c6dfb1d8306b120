"""What a term keeps of its meaning and its surroundings, so that decisions can teach without the encoder."""

from collections.abc import Sequence

import numpy as np

from aligner.arithmetic import unit
from aligner.text.corpus import AnalyzedText
from aligner.text.tags import Tag

AXES = 96
SECTIONS = 60
SETTING_SIZE = 2 * AXES + SECTIONS + 2 * len(Tag)
# How far the odds of two terms move together when they share each of these.
TOPIC, HEAD, SECTION, NEIGHBOURS = 0.7, 0.3, 0.4, 0.25
USUAL = 1200  # the first terms, which a team sees, set the origin


def profiles(
    text: AnalyzedText, spans: Sequence[np.ndarray], meanings: np.ndarray, heads: np.ndarray, lemma_vectors: np.ndarray
) -> list[bytes]:
    """For each term: its meaning, then its sentences' topic, its head, where it occurs and the tags beside it."""
    from scipy.sparse import csr_array  # the web process reads profiles, and never makes them

    first, last = np.concatenate(spans).T
    term = np.repeat(np.arange(len(spans)), [len(own) for own in spans])

    def tally(columns: np.ndarray, width: int) -> csr_array:
        return csr_array((np.ones(len(term), np.float32), (term, columns)), shape=(len(spans), width))

    axes = np.linalg.eigh(lemma_vectors.T @ lemma_vectors)[1][:, -AXES:]
    reduced = np.pad(lemma_vectors @ axes, ((0, 0), (0, AXES - axes.shape[1])))
    weight = (1 / (1 + np.bincount(text.lemma) / 100)).astype(np.float32)[text.lemma]
    topics = unit(csr_array((weight, text.lemma, text.bounds), shape=(len(text.texts), len(reduced))) @ reduced)
    beside = [unit(tally(text.tag.take(token, mode="clip"), len(Tag)).toarray()) for token in (first - 1, last)]
    parts = [
        _centred(meanings),
        TOPIC**0.5 * _centred(unit(tally(text.text_number[first], len(topics)) @ topics)),
        HEAD**0.5 * unit(reduced[heads]),
        SECTION**0.5 * unit(np.sqrt(tally(first * SECTIONS // len(text.form), SECTIONS).toarray())),
        NEIGHBOURS**0.5 * _centred(np.hstack(beside)),
    ]
    return [row.tobytes() for row in np.hstack(parts).astype(np.float16)]


def read_profiles(stored: Sequence[bytes]) -> tuple[np.ndarray, np.ndarray]:
    """The meanings and the settings; zeros for a term that has none."""
    size = max(2 * SETTING_SIZE, *map(len, stored))
    rows = np.array([np.frombuffer(bytes(row).rjust(size, b"\0"), np.float16) for row in stored], np.float32)
    return rows[:, :-SETTING_SIZE], rows[:, -SETTING_SIZE:]


def _centred(vectors: np.ndarray) -> np.ndarray:
    return unit(vectors - vectors[:USUAL].mean(0))
