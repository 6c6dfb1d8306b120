"""Severini et al.'s baseline: fastText vectors, mapped by supervised VecMap and ranked by CSLS."""

import numpy as np

from aligner.evidence.search import nearest
from aligner.methods.mapping import SharedSpace, vecmap
from aligner.methods.task import Scores, Task
from aligner.methods.vectors import Spaces

NEIGHBOURS = 10


def align(task: Task) -> Scores:
    spaces = Spaces(task)
    space = SharedSpace(task, [spaces.fasttext()], spaces.dictionary, vecmap)
    source, target = space.terms()
    source_hubs, target_hubs = hubness(space, source, 0), hubness(space, target, 1)
    halves = task.nearest(source, target, target_hubs / 2)
    return Scores(halves.pairs, 2 * halves.values - source_hubs[halves.pairs.source], "CSLS", floor=-1.0)


def hubness(space: SharedSpace, vectors: np.ndarray, side: int) -> np.ndarray:
    """Each vector's mean cosine to its nearest words in the other language's whole vocabulary."""
    return nearest(vectors, space.vocabulary(1 - side), NEIGHBOURS)[0].mean(axis=1)
