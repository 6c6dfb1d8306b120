"""Sources compete for targets and targets for sources, and any of them may go without a partner."""

from types import ModuleType
from typing import Any

import numpy as np

from aligner.encoder.device import gpu_for
from aligner.evidence.pairs import Pairs

ROUNDS = 20
STEPS_IN_ROUND = 14


def free_odds(pairs: Pairs, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How much each pair's log odds fall because its source, and its target, has other suitors.

    This is belief propagation over matchings, in which "no partner" has log odds of zero.
    """
    arrays = pairs.source, pairs.target, np.exp(scores.astype(np.float64).clip(-25, 25))
    if gpu := gpu_for(len(pairs) * ROUNDS * STEPS_IN_ROUND):
        import torch

        on_gpu = _free_shares(torch, *(torch.tensor(array, device=gpu) for array in arrays))
        source_free, target_free = (shares.cpu().numpy() for shares in on_gpu)
    else:
        source_free, target_free = _free_shares(np, *arrays)
    return np.log(source_free), np.log(target_free)


def _free_shares(library: ModuleType, sources: Any, targets: Any, odds: Any) -> tuple[Any, Any]:
    """`library` is NumPy or torch, which agree on all that this needs."""
    source_free = target_free = library.ones_like(odds)
    for _ in range(ROUNDS):
        bids = odds * target_free
        source_free = 1 / (1 + (library.bincount(sources, bids)[sources] - bids).clip(0))
        bids = odds * source_free
        target_free = 1 / (1 + (library.bincount(targets, bids)[targets] - bids).clip(0))
    return source_free, target_free
