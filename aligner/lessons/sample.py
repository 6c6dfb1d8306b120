"""The seeds that have most to say of a run's text."""

from collections.abc import Iterator, Sequence

import numpy as np

from aligner.records import Request
from aligner.text.fragments import WORD_START
from aligner.text.normalize import plain

TEXTS_AT_ONCE = 50_000
MOST_TRIED = 20_000  # of a glossary, to tell whether it is of the subject


def _starts(texts: Sequence[str]) -> Iterator[str]:
    """Each text's, and a line break after them."""
    for first in range(0, len(texts), TEXTS_AT_ONCE):
        block = "".join(text.replace("\n", " ") + "\n" for text in texts[first : first + TEXTS_AT_ONCE])
        yield from map("".join, WORD_START.findall(plain(block)))


def closeness(terms: Sequence[str], texts: Sequence[str]) -> np.ndarray:
    """For each term, the share of its words that the texts hold. A word counts for more the fewer terms have it."""
    numbers = {"\n": 0}
    words = np.fromiter((numbers.setdefault(start, len(numbers)) for start in _starts(terms)), np.int64)
    held = set(_starts(texts))
    owners, words = np.cumsum(words == 0)[words > 0], words[words > 0]
    weights = np.log((len(terms) + 20) / np.bincount(words).clip(1))[words]
    found = np.array([start in held for start in numbers])[words]
    return np.bincount(owners, weights * found, len(terms)) / np.bincount(owners, weights, len(terms)).clip(1e-6)


def closest(seeds: Sequence[tuple[str, str]], request: Request, most: int) -> Sequence[tuple[str, str]]:
    """Of seeds that are as close, the first."""
    if len(seeds) <= most:
        return seeds
    close = closeness([source for source, _ in seeds], [*request.source.texts, *(request.terms or ())])
    close += closeness([target for _, target in seeds], request.target.texts)
    return [seeds[n] for n in np.argsort(-close.round(1), kind="stable")[:most].tolist()]


def near(seeds: Sequence[tuple[str, str]], sources: Sequence[str], targets: Sequence[str]) -> list[tuple[str, str]]:
    """The seeds that may stand among these terms' own sure pairs, closest first: none if they are of another subject.

    A glossary is of the subject if more of its pairs are made of the terms' words than chance would have it.
    """
    if not seeds or (len(seeds) > MOST_TRIED and not near(seeds[:: len(seeds) // MOST_TRIED + 1], sources, targets)):
        return []
    close = np.minimum(closeness([s for s, _ in seeds], sources), closeness([t for _, t in seeds], targets))
    by_chance = min(0.05 * (min(len(sources), len(targets)) / 800) ** 0.7, 0.15)
    if (close > 0.7).sum() <= by_chance * len(seeds):
        return []
    return [seeds[n] for n in np.argsort(-close, kind="stable").tolist() if close[n] > 0]
