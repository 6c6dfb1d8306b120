"""Align sentences without the encoder, for a text that must be answered at once and kept nowhere.

It goes by lengths, as Gale and Church did, and by what both sides spell alike. A second pass learns from the first:
two sentences translate each other if they resemble the two sides of the same other links.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from anyascii import anyascii

from aligner.sentence_alignment.sentences import MOVES, Link, Point, band_around, best_path, links_of, unit
from aligner.text.normalize import fold

_WORD = re.compile(r"[\u2e80-\ud7ff]|\w+")  # a character is a word where there are no spaces
_CUE = re.compile(r"\d+|[a-z]{4,}|[?!:(%]")
_CUE_WIDTH, _WORD_WIDTH, _LANDMARKS = 512, 4096, 384
_NARROWEST, _WIDEST, _REFINING = 25, 150, 8
_LINKS_TO_LEARN = 15
_NEAR = 3  # links this close to a sentence may be its own, rightly or not


@dataclass(frozen=True)
class Weights:
    """A link's score is the log of how much likelier it is than leaving its sentences out."""

    prior: float = 3.0
    join: float = 0.5  # for each sentence beyond one a side
    length: float = 2.5
    cues: float = 8.0
    resemblance: float = 10.0


def align_by_surface(
    source: Sequence[str],
    target: Sequence[str],
    shared: tuple[Sequence[Collection[object]], Sequence[Collection[object]]] | None = None,
    weights: Weights = Weights(),
) -> list[Link]:
    """As `align_sentences`. `shared` has more marks for each sentence that a translation keeps, such as concepts."""
    rows, columns = len(source), len(target)
    if not rows or not columns:
        return links_of([(0, 0), (rows, columns)] if rows or columns else [])
    sides = source, target
    cues = [[_cues(text) for text in side] for side in sides]
    for side, more in zip(cues, shared or (), strict=False):
        for own, added in zip(side, more, strict=True):
            own.update(f"#{one}" for one in added)
    common = set().union(*cues[0]) & set().union(*cues[1])
    bags = _bags([own & common for side in cues for own in side], _CUE_WIDTH)
    lengths = [np.array([len(text) + 1.0 for text in side]) for side in sides]
    signals = [(weights.cues, bags[:rows], bags[rows:])]
    diagonal = [(row, round(row * columns / rows)) for row in range(rows + 1)]
    band = band_around(diagonal, rows, columns, min(_NARROWEST + abs(rows - columns), _WIDEST))
    path = best_path(band, _Scorer(lengths, lengths[0].mean() / lengths[1].mean(), signals, weights), MOVES)
    matched = np.array([(one[0], other[0]) for one, other in links_of(path) if len(one) == len(other) == 1]).T
    if matched.size < 2 * _LINKS_TO_LEARN:
        return links_of(path)
    return links_of(_refined(path, matched, sides, lengths, signals, weights))


Signal = tuple[float, np.ndarray, np.ndarray]  # its weight, and a vector for each sentence of each side


def _refined(
    path: list[Point],
    matched: np.ndarray,
    sides: tuple[Sequence[str], Sequence[str]],
    lengths: list[np.ndarray],
    signals: list[Signal],
    weights: Weights,
) -> list[Point]:
    landmarks = matched[:, :: matched.shape[1] // _LANDMARKS + 1]
    source, target = (_resemblances(side, places) for side, places in zip(sides, landmarks, strict=True))
    ratio = float(np.median(lengths[0][matched[0]] / lengths[1][matched[1]]))
    scorer = _Scorer(lengths, ratio, [*signals, (weights.resemblance, source, target)], weights)
    return best_path(band_around(path, *path[-1], _REFINING), scorer, MOVES)


def _cues(text: str) -> set[str]:
    return {cue if cue.isdigit() else cue[:4] for cue in _CUE.findall(anyascii(fold(text)).lower())}


def _bags(texts: Sequence[Iterable[str]], width: int) -> np.ndarray:
    """The rarer a feature, the more it weighs."""
    bags = np.zeros((len(texts), width), np.float32)
    for row, features in enumerate(texts):
        bags[row, [crc32(feature.encode(errors="replace")) % width for feature in features]] = 1
    return bags * np.log((len(texts) + 1) / np.maximum(bags.sum(0), 1), dtype=np.float32)


def _resemblances(texts: Sequence[str], landmarks: np.ndarray) -> np.ndarray:
    words = [{part for word in _WORD.findall(fold(text)) for part in (word[:4], word[-4:])} for text in texts]
    bags = unit(_bags(words, _WORD_WIDTH))
    found = bags @ bags[landmarks].T
    near = np.abs(np.arange(len(texts))[:, None] - landmarks) <= _NEAR
    found[near] = 0
    return np.where(near, 0, found - found.mean(0))


class _Scorer:
    def __init__(self, lengths: list[np.ndarray], ratio: float, signals: list[Signal], weights: Weights) -> None:
        self.weights = weights
        self.lengths = [_joined(side) for side in (lengths[0], lengths[1] * ratio)]
        self.vectors = []
        for side in range(2):
            parts = [[weight**0.5 * unit(run) for run in _joined(sides[side])] for weight, *sides in signals]
            self.vectors.append([np.hstack(runs) for runs in zip(*parts, strict=True)])

    def scores(self, row: int, first: int, last: int, move: tuple[int, int]) -> np.ndarray:
        (down, across), weights = move, self.weights
        others = slice(first - across, last - across + 1)
        length, other_lengths = self.lengths[0][down - 1][row - down], self.lengths[1][across - 1][others]
        misfit = np.log1p(np.log(length / other_lengths) ** 2 / (0.03 + 8 / (length + other_lengths)))
        alike = self.vectors[1][across - 1][others] @ self.vectors[0][down - 1][row - down]
        return alike + weights.prior - weights.join * (down + across - 2) - weights.length * misfit


def _joined(values: np.ndarray) -> list[np.ndarray]:
    """The sums over one, two and three sentences, by the first of them."""
    return [values, values[:-1] + values[1:], values[:-2] + values[1:-1] + values[2:]]
