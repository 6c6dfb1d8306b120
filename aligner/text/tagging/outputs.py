"""The layout of what both taggers give: one row of scores a token, in a group of columns for each feature."""

from itertools import pairwise
from pathlib import Path

import numpy as np

from aligner.text.tags import Case, Gender, Number, Tag

WEIGHTS = Path(__file__).parent / "weights"
ANY_LANGUAGE = "und"

_EDGES = np.cumsum([0, len(Tag), len(Gender), len(Number), len(Case)]).tolist()
GROUPS = [slice(start, end) for start, end in pairwise(_EDGES)]
WIDTH = _EDGES[-1]


def probabilities(scores: np.ndarray) -> np.ndarray:
    """A softmax within each group."""
    result = np.empty_like(scores)
    for group in GROUPS:
        powers = np.exp(scores[:, group] - scores[:, group].max(1, keepdims=True))
        result[:, group] = powers / powers.sum(1, keepdims=True)
    return result
