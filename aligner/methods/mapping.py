"""Bring two languages' vectors into one space with seed pairs, as Artetxe, Labaka and Agirre do."""

from collections.abc import Callable, Sequence

import numpy as np

from aligner.arithmetic import unit
from aligner.messages import say
from aligner.methods.task import Task
from aligner.methods.vectors import Vectors

COMMONEST = 50_000
RIDGE = 0.1  # of the mean variance; whitening a few hundred seeds without it would blow up their noise

Maps = tuple[np.ndarray, np.ndarray]


def orthogonal(source: np.ndarray, target: np.ndarray) -> Maps:
    """The rotations that bring the seeds closest (2016)."""
    left, _, right = np.linalg.svd(source.T @ target, full_matrices=False)
    return left, right.T


def vecmap(source: np.ndarray, target: np.ndarray) -> Maps:
    """Whiten, rotate, weigh each direction by how well the seeds agree in it, and undo the whitening (2018)."""
    own, other = _whitening(source), _whitening(target)
    left, agreement, right = np.linalg.svd((source @ own).T @ (target @ other), full_matrices=False)

    def chained(whitening: np.ndarray, rotation: np.ndarray) -> np.ndarray:
        return (whitening @ rotation * np.sqrt(agreement)) @ (rotation.T @ np.linalg.inv(whitening) @ rotation)

    return chained(own, left), chained(other, right.T)


def _whitening(vectors: np.ndarray) -> np.ndarray:
    variances, directions = np.linalg.eigh(vectors.T @ vectors)
    return directions / np.sqrt(variances.clip(0) + RIDGE * variances.mean() + 1e-9) @ directions.T


class SharedSpace:
    """`models` holds both languages' vectors for each model. A term's vector joins those of all the models."""

    def __init__(
        self,
        task: Task,
        models: Sequence[Sequence[Vectors]],
        seeds: Sequence[tuple[str, str]],
        fit: Callable[[np.ndarray, np.ndarray], Maps] = orthogonal,
    ) -> None:
        task.monitor.progress(say("Mapping the vectors"))
        self.task, self.models = task, models
        self.maps = fit(*(self._joined([pair[side] for pair in seeds], side) for side in (0, 1)))

    def _joined(self, terms: Sequence[str], side: int) -> np.ndarray:
        return unit(np.hstack([model[side].terms(terms, self.task.languages[side]) for model in self.models]))

    def mapped(self, terms: Sequence[str], side: int) -> np.ndarray:
        return unit(self._joined(terms, side) @ self.maps[side]).astype(np.float32)

    def terms(self) -> tuple[np.ndarray, np.ndarray]:
        """The task's own."""
        return self.mapped(self.task.spellings(0), 0), self.mapped(self.task.spellings(1), 1)

    def vocabulary(self, side: int) -> np.ndarray:
        """The commonest words of a space that has one model."""
        (model,) = self.models
        return unit(model[side].table[:COMMONEST] @ self.maps[side]).astype(np.float32)
