"""Sources compete for targets and targets for sources, and any of them may go without a partner."""

import numpy as np

from aligner.evidence.pairs import Pairs

ROUNDS = 20


def free_odds(pairs: Pairs, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How much each pair's log odds fall because its source, and its target, has other suitors.

    This is belief propagation over matchings, in which "no partner" has log odds of zero.
    """
    odds = np.exp(scores.astype(np.float64).clip(-25, 25))
    source_free, target_free = np.ones(len(pairs)), np.ones(len(pairs))
    for _ in range(ROUNDS):
        bids = odds * target_free
        source_free = 1 / (1 + (np.bincount(pairs.source, bids)[pairs.source] - bids).clip(0))
        bids = odds * source_free
        target_free = 1 / (1 + (np.bincount(pairs.target, bids)[pairs.target] - bids).clip(0))
    return np.log(source_free), np.log(target_free)
