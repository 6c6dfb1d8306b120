"""Try a space on seeds that it has not seen, and let them set its weight."""

from collections.abc import Sequence

import numpy as np

from aligner.evidence.meaning import HUB_NEIGHBOURS
from aligner.lessons.pieces import checksums

HELD_SHARE = 0.2
MOST_HELD = 1500
WEIGHTS = np.arange(10) / 10
SHARPNESSES = (10, 14, 20, 28, 40)
BEYOND_CHANCE = 2.0  # standard errors


def held_back(sources: Sequence[str]) -> np.ndarray:
    """For each seed, whether it is held back. All the pairs of one source go the same way."""
    lots = checksums(source.lower() for source in sources)
    return lots < np.quantile(lots, min(HELD_SHARE, MOST_HELD / len(lots)))


def check(plain: np.ndarray, learned: np.ndarray, right: np.ndarray) -> tuple[float, float, float]:
    """The space's weight, and the share of right first choices without it and with it.

    The tables are of sources by targets: the encoder's cosines, the space's, and which pairs are seeds.
    """
    plain, learned = (table - np.sort(table, axis=0)[-HUB_NEIGHBOURS:].mean(axis=0) / 2 for table in (plain, learned))
    losses = [_losses(plain + float(weight) * (learned - plain), right) for weight in WEIGHTS]
    best = int(np.argmin([each.mean() for each in losses]))
    gains, weight = losses[0] - losses[best], float(WEIGHTS[best])
    before, after = (
        float(right[np.arange(len(right)), table.argmax(axis=1)].mean())
        for table in (plain, plain + weight * (learned - plain))
    )
    helps = after >= before and gains.mean() > BEYOND_CHANCE * gains.std() / np.sqrt(len(gains))
    return (weight, before, after) if helps else (0.0, before, before)


def _losses(scores: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Each source's surprise at its right targets, when the scores are as sharp as suits them best."""
    scores = scores - scores.max(axis=1, keepdims=True)
    tries = (np.exp(sharpness * scores) for sharpness in SHARPNESSES)
    # A glossary has wrong rows, and no single one may count for much.
    return min((-np.log((odds * right).sum(axis=1) / odds.sum(axis=1) + 1e-4) for odds in tries), key=np.mean)
