"""Cognates and transliterations, by a character model that each run learns for its own pair of scripts.

A word pair's score is the log odds that one word respells the other rather than that they met by chance. The model
starts from a generic romanisation and is refitted on likely pairs, each weighted by its own score, so that ordinary
translations drop out of the training data.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numba
import numpy as np
from anyascii import anyascii
from rapidfuzz import fuzz, process

from aligner.arithmetic import sigmoid
from aligner.evidence.pairs import Pairs, group_max, group_ranks
from aligner.text.normalize import plain, without_written_article
from aligner.threads import in_parts

ALPHABET = 64  # letter 0 stands for no letter, and the last for all rare ones
LONGEST_WORD = 30
PRIOR_STRENGTH = 400.0
UNLIKE = -6.0
ALIKE = 125  # of 200: the likeness of two romanisations plus that of their consonants
_FIRST_IDEOGRAPH = "\u2e80"
_STEPS = ((1, 1), (1, 0), (0, 1), (2, 1), (1, 2))  # letters read from each word
_WEAK = "aeiouywh"
_SOUND_CLASSES = str.maketrans("pvcqgjxzd", "bfkkkkkst", _WEAK)


def spelled(word: str) -> str:
    """The letters that a loan word would keep."""
    word = without_written_article(plain(word))
    return "".join(c if c < _FIRST_IDEOGRAPH else anyascii(c).lower() for c in word if c.isalnum())[:LONGEST_WORD]


def romanised(text: str) -> str:
    return re.sub("[^a-z0-9]", "", anyascii(text).lower())


def skeleton(roman: str) -> str:
    """Consonants by rough class, which is all that some scripts write."""
    return re.sub(r"(.)\1+", r"\1", roman.replace("ph", "f").translate(_SOUND_CLASSES))


class _Alphabet:
    def __init__(self, words: Sequence[str]) -> None:
        spellings = [spelled(word) for word in words]
        counts = Counter("".join(spellings)).most_common(ALPHABET - 2)
        self.letters = ["", *(letter for letter, _ in counts)]
        numbers = {letter: n for n, letter in enumerate(self.letters)}
        self.codes = np.array([numbers.get(c, ALPHABET - 1) for word in spellings for c in word], np.uint8)
        self.starts = np.cumsum([0, *map(len, spellings)])
        shares = np.bincount(self.codes, minlength=ALPHABET) + 0.01
        self.shares = shares / shares.sum()
        self.shares[0] = 1
        self.roman = [romanised(word) for word in spellings]
        self.skeletons = [skeleton(word) for word in self.roman]


class Spelling:
    def __init__(self, source_words: Sequence[str], target_words: Sequence[str]) -> None:
        self.source, self.target = _Alphabet(source_words), _Alphabet(target_words)
        self.prior = _romanisation_prior(self.source, self.target)
        self._set(self.prior)

    def _set(self, counts: np.ndarray) -> None:
        """An edit reads at most three letters: `counts` holds [a1, a2, b], then [a, b1, b2]."""
        a, b = self.source.shares, self.target.shares
        chance = np.stack([np.einsum("i,j,k->ijk", a, a, b), np.einsum("i,j,k->ijk", a, b, b)])
        self.odds = counts / counts.sum() / chance

    def _run(self, pairs: Pairs, weights: np.ndarray, counts: np.ndarray) -> np.ndarray:
        words = self.source.codes, self.source.starts, self.target.codes, self.target.starts
        return _edit_odds(*words, pairs.source, pairs.target, self.odds, weights.astype(np.float64), counts)

    def scores(self, pairs: Pairs) -> np.ndarray:
        parts = in_parts(lambda start, end: self._run(pairs[start:end], np.zeros(0), self.prior), len(pairs))
        return np.concatenate(parts).clip(UNLIKE)

    def look_alike_scores(self, pairs: Pairs) -> np.ndarray:
        """Scores for the pairs that also look alike. Among millions of pairs, chance gives too many good scores."""
        scores = self.scores(pairs)
        good = np.flatnonzero(scores > 0)
        alike = _paired_ratios(self.source.roman, self.target.roman, pairs[good])
        alike += _paired_ratios(self.source.skeletons, self.target.skeletons, pairs[good])
        kept = good[alike >= ALIKE]
        result = np.full_like(scores, UNLIKE)
        result[kept] = scores[kept]
        return result

    def learn(self, pairs: Pairs, weights: np.ndarray, rounds: int = 2) -> None:
        for _ in range(rounds):
            counts = np.zeros_like(self.prior)
            self._run(pairs, weights * sigmoid(self.scores(pairs) - 2), counts)
            # An edit of three letters that was seen once has only memorised its word.
            counts[0, 1:] = (counts[0, 1:] - 0.8).clip(0)
            counts[1] = (counts[1] - 0.8).clip(0)
            self._set(counts + self.prior)

    def look_alikes(self, count: int = 12) -> Pairs:
        """For each source word, the target words that are worth scoring."""
        found = []
        for start in range(0, len(self.source.roman), 1000):
            rows = slice(start, start + 1000)
            alike = _ratios(self.source.roman[rows], self.target.roman)
            alike += _ratios(self.source.skeletons[rows], self.target.skeletons)
            sources, targets = np.divmod(np.flatnonzero(alike >= ALIKE), alike.shape[1])
            values = alike[sources, targets].astype(np.int16)
            last = group_ranks(sources, values) == count - 1
            kept = values >= group_max(sources[last], values[last], len(alike))[sources]
            found.append(Pairs(sources[kept] + start, targets[kept]))
        return Pairs.joined(*found)


def _ratios(these: list[str], those: list[str]) -> np.ndarray:
    return process.cdist(these, those, scorer=fuzz.ratio, dtype=np.uint8, workers=-1)


def _paired_ratios(these: list[str], those: list[str], pairs: Pairs) -> np.ndarray:
    return process.cpdist([these[n] for n in pairs.source], [those[n] for n in pairs.target], scorer=fuzz.ratio).ravel()


def _romanisation_prior(source: _Alphabet, target: _Alphabet) -> np.ndarray:
    counts = np.zeros((2, ALPHABET, ALPHABET, ALPHABET))
    counts[0, 0] = 0.02 * np.outer(source.shares, target.shares)
    counts[0, 0, 0, 0] = 0
    sources, targets = ([romanised(letter) for letter in side.letters] for side in (source, target))
    for a, one in enumerate(sources):
        for b, other in enumerate(targets):
            share = min(source.shares[a], target.shares[b])
            if a and b and one == other:
                counts[0, 0, a, b] += share
            elif (a or b) and skeleton(one) == skeleton(other):
                counts[0, 0, a, b] += share * (0.25 if skeleton(one) or not (a and b) else 0.06)
            if a and len(other) == 2 and other[0] == one and other[1] in sources:
                counts[0, a, sources.index(other[1]), b] += share / 2
            if b and len(one) == 2 and one[0] == other and one[1] in targets:
                counts[1, a, b, targets.index(one[1])] += share / 2
    return counts * PRIOR_STRENGTH / counts.sum()


@numba.njit(cache=True, nogil=True, fastmath=True)
def _edit_odds(
    source_codes: np.ndarray,
    source_starts: np.ndarray,
    target_codes: np.ndarray,
    target_starts: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
    odds: np.ndarray,
    weights: np.ndarray,
    counts: np.ndarray,
) -> np.ndarray:
    """Sum over all ways to edit one word into the other; given weights, also add each edit's expected count."""
    scores = np.empty(len(sources), np.float32)
    # Two rows and columns of zeros lead the tables, so that no step needs a test for the edge.
    ahead, behind = np.zeros((LONGEST_WORD + 3, LONGEST_WORD + 3)), np.zeros((LONGEST_WORD + 3, LONGEST_WORD + 3))
    a, b = np.zeros(LONGEST_WORD + 3, np.int64), np.zeros(LONGEST_WORD + 3, np.int64)
    for n in range(len(sources)):
        rows = source_starts[sources[n] + 1] - source_starts[sources[n]] + 3
        columns = target_starts[targets[n] + 1] - target_starts[targets[n]] + 3
        for i in range(3, rows):
            a[i] = source_codes[source_starts[sources[n]] + i - 3]
        for j in range(3, columns):
            b[j] = target_codes[target_starts[targets[n]] + j - 3]
        for i in range(2, rows):
            for j in range(2, columns):
                ahead[i, j] = (
                    (i == 2 and j == 2)
                    + ahead[i - 1, j - 1] * odds[0, 0, a[i], b[j]]
                    + ahead[i - 1, j] * odds[0, 0, a[i], 0]
                    + ahead[i - 2, j - 1] * odds[0, a[i - 1], a[i], b[j]]
                    + ahead[i - 1, j - 2] * odds[1, a[i], b[j - 1], b[j]]
                    + ahead[i, j - 1] * odds[0, 0, 0, b[j]]
                )
        total = ahead[rows - 1, columns - 1] + 1e-300
        scores[n] = np.log(total)
        if not len(weights) or weights[n] < 0.01:
            continue
        behind[:] = 0
        behind[rows - 1, columns - 1] = weights[n] / total
        for i in range(rows - 1, 1, -1):
            for j in range(columns - 1, 1, -1):
                for up, left in _STEPS:
                    edit = (
                        left // 2,
                        a[i - 1] if up == 2 else a[i] if left == 2 else 0,
                        b[j - 1] if left == 2 else a[i] if up else 0,
                        b[j] if left else 0,
                    )
                    behind[i - up, j - left] += behind[i, j] * odds[edit]
                    # An edit of three letters that the model lacks is found where two of them keep lining up.
                    hint = (
                        max(odds[0, 0, a[i - up + 1], b[j - left + 1]], odds[0, 0, a[i], b[j]]) if up + left == 3 else 0
                    )
                    counts[edit] += behind[i, j] * ahead[i - up, j - left] * (odds[edit] + 0.05 * hint)
    return scores
