"""Fit the space: each seed learns to tell its own translation from the others in its batch."""

from collections.abc import Callable, Iterator, Sequence

import numba
import numpy as np

from aligner.lessons.pieces import bags
from aligner.lessons.space import Reading

WIDTH = 256
PASSES = 5
BATCH = 512
FAMILY = 128  # seeds that are alike share a batch, since a run's terms are all of one subject
TEMPERATURE = 0.1
DROPPED = 0.35  # of the pieces, at each step
PIECE_RATE = 0.08
PROJECTION_RATE = 1.5e-3


class _Learner:
    """One language's weights while they are fitted: the projection by Adam, and the pieces by Adagrad."""

    def __init__(self, texts: Sequence[str], meanings: np.ndarray, projection: np.ndarray) -> None:
        held, keys = bags(texts)
        uses = np.bincount(held.indices, minlength=len(keys))
        shared = np.flatnonzero(uses > 1)
        self.bags, self.meanings = held[:, shared], meanings
        self.terms = np.unique(np.array(texts, object), return_inverse=True)[1]
        vectors = np.zeros((len(shared), projection.shape[1]), np.float32)
        self.reading = Reading(projection.copy(), keys[shared], uses[shared].astype(np.float32), vectors)
        self.travelled = np.full(len(shared), 1e-3, np.float32)
        self.momentum, self.variance, self.steps = np.zeros_like(projection), np.zeros_like(projection), 0

    def forward(self, batch: np.ndarray, random: np.random.Generator) -> np.ndarray:
        held, meanings = self.bags[batch], self.meanings[batch].astype(np.float32)
        held.data *= (random.random(held.nnz) > DROPPED) / np.float32(1 - DROPPED)
        held.eliminate_zeros()
        vectors = held @ self.reading.vectors + meanings @ self.reading.projection
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
        self.last = held, meanings, vectors / lengths, lengths
        return self.last[2]

    def backward(self, slopes: np.ndarray, rate: float) -> None:
        held, meanings, vectors, lengths = self.last
        slopes = (slopes - vectors * (slopes * vectors).sum(axis=1, keepdims=True)) / lengths
        columns = held.tocsc()
        cells = columns.indptr.astype(np.int64), columns.indices.astype(np.int64), columns.data
        _move_pieces(*cells, slopes, self.reading.vectors, self.travelled, rate * PIECE_RATE)
        slope, self.steps = meanings.T @ slopes, self.steps + 1
        self.momentum += 0.1 * (slope - self.momentum)
        self.variance += 0.01 * (slope * slope - self.variance)
        rate *= PROJECTION_RATE * (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        self.reading.projection -= rate * self.momentum / (np.sqrt(self.variance) + 1e-8)


class Fitting:
    """Takes each side's texts and centred vectors. The projection starts from the directions of the `first` rows."""

    def __init__(self, texts: Sequence[Sequence[str]], meanings: Sequence[np.ndarray], first: np.ndarray) -> None:
        self.random = np.random.default_rng(0)
        drawn = self.random.permutation(first)[:20_000]
        shared = meanings[0][drawn].astype(np.float32) + meanings[1][drawn]
        directions = np.linalg.eigh(shared.T @ shared)[1][:, ::-1][:, :WIDTH].copy()
        self.sides = [_Learner(*side, directions) for side in zip(texts, meanings, strict=True)]
        self.positions = np.zeros((len(texts[0]), directions.shape[1]), np.float32)

    @property
    def readings(self) -> tuple[Reading, Reading]:
        return self.sides[0].reading, self.sides[1].reading

    def teach(self, rows: np.ndarray, report: Callable[[float], None], pace: float = 1.0) -> None:
        steps = PASSES * -(-len(rows) // BATCH)
        for step, batch in enumerate(self._batches(rows)):
            report(step / steps)
            self._step(batch, pace * min(1.0, 2 * (1 - step / steps)))

    def _batches(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        for done in range(PASSES):
            order = self.random.permutation(rows)
            if done:
                centres = self.positions[order[: len(rows) // FAMILY + 1]]
                blocks = np.array_split(order, len(order) // 10_000 + 1)
                families = np.concatenate([(self.positions[block] @ centres.T).argmax(axis=1) for block in blocks])
                order = order[np.argsort(families, kind="stable")]
            batches = np.array_split(order, -(-len(rows) // BATCH))
            yield from (batches[number] for number in self.random.permutation(len(batches)))

    def _step(self, batch: np.ndarray, rate: float) -> None:
        sources, targets = (side.forward(batch, self.random) for side in self.sides)
        self.positions[batch] = sources + targets
        odds = np.exp((sources @ targets.T - 1) / TEMPERATURE)
        own = np.eye(len(batch), dtype=np.float32)
        for side in self.sides:  # a synonym is no rival
            odds *= own + (side.terms[batch][:, None] != side.terms[batch])
        slopes = odds / odds.sum(axis=1, keepdims=True) + odds / odds.sum(axis=0) - 2 * own
        self.sides[0].backward(slopes @ targets, rate)
        self.sides[1].backward(slopes.T @ sources, rate)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _move_pieces(
    starts: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    slopes: np.ndarray,
    vectors: np.ndarray,
    travelled: np.ndarray,
    rate: float,
) -> None:
    total = np.empty(slopes.shape[1], np.float32)
    for piece in range(len(vectors)):
        if starts[piece] == starts[piece + 1]:
            continue
        total[:] = 0
        for k in range(starts[piece], starts[piece + 1]):
            slope, weight = slopes[rows[k]], weights[k]
            for d in range(len(total)):
                total[d] += weight * slope[d]
        square = np.float32(0)
        for d in range(len(total)):
            square += total[d] * total[d]
        travelled[piece] += square
        vector, step = vectors[piece], np.float32(rate / np.sqrt(travelled[piece]))
        for d in range(len(total)):
            vector[d] -= step * total[d]
