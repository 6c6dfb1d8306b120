"""Align the sentences of a document and its translation.

The best path through the grid of sentence pairs is found on halved documents first, then refined inside a
narrow band around it, as in Thompson and Koehn's Vecalign. So time and memory grow linearly with length.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

import numpy as np

from aligner.encoder import Encoder
from aligner.messages import say
from aligner.monitor import SILENT, Monitor

Link = tuple[range, range]  # the sentences of each side; one range is empty where a sentence was omitted
Point = tuple[int, int]

_WHOLE_GRID = 100 * 100
_BAND = 8
_COARSE_MOVES = ((1, 1),)
MOVES = ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 2))
_ENOUGH_TO_CENTRE = 20


@dataclass(frozen=True)
class Weights:
    """A link's score is its similarity, from 0 for chance to 1 for a typical translation, less these."""

    floor: float = 0.15  # below it, both sentences are better left out
    join: float = 0.01  # for each sentence beyond one a side
    length: float = 0.17  # for the squared difference in length, in units of its usual spread


def align_sentences(
    source: Sequence[str], target: Sequence[str], encoder: Encoder, monitor: Monitor = SILENT
) -> list[Link]:
    """Every sentence of both sides is in exactly one link, and links come in order."""
    if not source or not target:
        return links_of([(0, 0), (len(source), len(target))] if source or target else [])
    vectors = encoder.encode([*source, *target], monitor, say("Aligning sentences"))
    lengths = [np.array([len(text) + 1.0 for text in side]) for side in (source, target)]
    return align_vectors(vectors[: len(source)], vectors[len(source) :], lengths[0], lengths[1])


def align_vectors(
    source: np.ndarray,
    target: np.ndarray,
    source_lengths: np.ndarray,
    target_lengths: np.ndarray,
    weights: Weights = Weights(),
) -> list[Link]:
    source, target = _centred(source), _centred(target)
    rough = _rough_path(source, target)
    matched = np.array([(i, j) for (i, j), (k, m) in pairwise(rough) if k > i and m > j] or [(0, 0)]).T
    ratio = float(np.median(source_lengths[matched[0]] / target_lengths[matched[1]]))
    scorer = _Scorer(source, target, source_lengths, target_lengths * ratio, weights)
    scorer.calibrate(matched)
    return links_of(best_path(band_around(rough, len(source), len(target), _BAND // 2), scorer, MOVES))


def links_of(path: list[Point]) -> list[Link]:
    return [(range(i, k), range(j, m)) for (i, j), (k, m) in pairwise(path)]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)


def _centred(vectors: np.ndarray) -> np.ndarray:
    """Without what all of a document's sentences share: its language and its topic."""
    return unit(vectors - vectors.sum(axis=0) / (len(vectors) + _ENOUGH_TO_CENTRE))


def _halved(vectors: np.ndarray) -> np.ndarray:
    return unit(np.add.reduceat(vectors, np.arange(0, len(vectors), 2)))


def _rough_path(source: np.ndarray, target: np.ndarray) -> list[Point]:
    rows, columns = len(source), len(target)
    if rows * columns <= _WHOLE_GRID:
        band = [(0, columns)] * (rows + 1)
    else:
        coarse = _rough_path(_halved(source), _halved(target))
        band = band_around([(min(2 * i, rows), min(2 * j, columns)) for i, j in coarse], rows, columns, _BAND)
    scorer = _Scorer(source, target, np.ones(rows), np.ones(columns), Weights(floor=0.2))
    return best_path(band, scorer, _COARSE_MOVES)


def band_around(path: list[Point], rows: int, columns: int, width: int) -> list[tuple[int, int]]:
    """For each row, its first and last column within `width` of the path."""
    low, high = [columns] * (rows + 1), [0] * (rows + 1)
    for (i, j), (k, m) in pairwise(path):
        for row in range(i, k + 1):
            low[row], high[row] = min(low[row], j), max(high[row], m)
    return [
        (max(low[max(row - width, 0)] - width, 0), min(high[min(row + width, rows)] + width, columns))
        for row in range(rows + 1)
    ]


class Scores(Protocol):
    def scores(self, row: int, first: int, last: int, move: tuple[int, int]) -> np.ndarray:
        """Of the links of this shape that end at the row and at each column from `first` to `last`."""


class _Scorer:
    def __init__(
        self, source: np.ndarray, target: np.ndarray, lengths: np.ndarray, other_lengths: np.ndarray, weights: Weights
    ) -> None:
        self.vectors = source, target
        self.lengths = lengths, other_lengths
        self.weights = weights
        self.chance, self.typical = 0.0, 1.0

    def calibrate(self, matched: np.ndarray) -> None:
        """Encoders and language pairs differ in how alike translations are, so the documents set the scale."""
        source, target = self.vectors
        if len(source) > 3 and len(target) > 3:
            strangers = (matched[1] + len(target) // 2) % len(target)
            self.chance = float(np.median(np.einsum("ij,ij->i", source[matched[0]], target[strangers])))
        found = float(np.median(np.einsum("ij,ij->i", source[matched[0]], target[matched[1]])))
        self.typical = max(found, self.chance + 0.5)  # unrelated documents must not set a scale of their own

    def _spans(self, side: int, first: int, last: int, size: int) -> tuple[np.ndarray, np.ndarray]:
        """The meaning and length of the `size` sentences that end at each place from `first` to `last`."""
        parts = [slice(first - back, last + 1 - back) for back in range(1, size + 1)]
        vectors, lengths = self.vectors[side], self.lengths[side]
        if size == 1:
            return vectors[parts[0]], lengths[parts[0]]
        mixed = np.sum([vectors[part] * np.sqrt(lengths[part, None], dtype=np.float32) for part in parts], axis=0)
        return unit(mixed), np.sum([lengths[part] for part in parts], axis=0)

    def scores(self, row: int, first: int, last: int, move: tuple[int, int]) -> np.ndarray:
        (vector,), length = self._spans(0, row, row, move[0])
        others, other_lengths = self._spans(1, first, last, move[1])
        similarity = (others @ vector - self.chance) / (self.typical - self.chance)
        spread = 0.05 + 8 / (length + other_lengths)  # short sentences vary more
        misfit = np.log1p(np.log(length / other_lengths) ** 2 / spread)
        weights = self.weights
        return similarity - weights.floor - weights.join * (sum(move) - 2) - weights.length * misfit


def best_path(band: list[tuple[int, int]], scorer: Scores, moves: Sequence[tuple[int, int]]) -> list[Point]:
    """Leaving a sentence out scores nothing, so a link is made wherever it scores above zero."""
    totals: list[np.ndarray] = []
    steps: list[np.ndarray] = []
    every_move = [(0, 1), (1, 0), *moves]
    for row, (low, high) in enumerate(band):
        total = np.full(high - low + 1, -np.inf if row else 0.0)
        step = np.zeros(len(total), np.int8)
        for number, (down, across) in enumerate(every_move):
            if not 0 < down <= row:
                continue
            before_low, before_high = band[row - down]
            first, last = max(low, before_low + across), min(high, before_high + across)
            if first > last:
                continue
            reached = totals[row - down][first - across - before_low : last - across - before_low + 1]
            if across:
                reached = reached + scorer.scores(row, first, last, (down, across))
            here = slice(first - low, last - low + 1)
            step[here][reached > total[here]] = number
            total[here] = np.maximum(total[here], reached)
        running = np.maximum.accumulate(total)
        step[running > total] = 0
        totals.append(running)
        steps.append(step)
    row, column = len(band) - 1, band[-1][1]
    path = [(row, column)]
    while row or column:
        down, across = every_move[steps[row][column - band[row][0]]]
        row, column = row - down, column - across
        path.append((row, column))
    return path[::-1]
