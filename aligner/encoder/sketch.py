"""A rough meaning from the model's table of word pieces alone, hundreds of times as fast as running its layers."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from tokenizers import Encoding
from torch import Tensor
from torch.nn import functional

LENGTH_POWER = 0.7  # a long piece is a stem, and a short one an ending


def sketches(encodings: Sequence[Encoding], table: Callable[[Tensor], Tensor]) -> np.ndarray:
    """A unit vector for each text."""
    ids, places = torch.tensor([piece for each in encodings for piece in each.ids], dtype=torch.long).unique(
        return_inverse=True
    )
    pieces = table(ids).float().cpu()
    pieces = functional.normalize(pieces - pieces.sum(0) / (len(pieces) + 10))
    weights = torch.tensor([end - start for each in encodings for start, end in each.offsets]) ** LENGTH_POWER
    starts = torch.tensor([0, *map(len, encodings[:-1])]).cumsum(0)
    sums = functional.embedding_bag(places, pieces, starts, mode="sum", per_sample_weights=weights)
    return functional.normalize(sums).half().numpy()
