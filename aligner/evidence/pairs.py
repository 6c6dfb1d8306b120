"""Candidate pairs as two arrays of indices, and the arithmetic that every signal needs on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

Evidence = dict[str, np.ndarray]  # each signal's value for each pair


@dataclass(frozen=True)
class Pairs:
    source: np.ndarray
    target: np.ndarray

    @classmethod
    def of(cls, pairs: list[tuple[int, int]]) -> "Pairs":
        return cls(*np.array(pairs, np.int64).reshape(-1, 2).T.copy())

    @classmethod
    def named(cls, pairs: Sequence[tuple[str, str]], sources: Sequence[str], targets: Sequence[str]) -> "Pairs":
        """Where pairs of texts stand in two lists, whatever their case. Pairs that are not there are left out."""
        rows, columns = ({text.lower(): n for n, text in enumerate(side)} for side in (sources, targets))
        lowered = ((source.lower(), target.lower()) for source, target in pairs)
        return cls.of([(rows[s], columns[t]) for s, t in lowered if s in rows and t in columns])

    @classmethod
    def from_keys(cls, keys: np.ndarray) -> "Pairs":
        return cls(keys >> 32, keys & 0xFFFFFFFF)

    @classmethod
    def joined(cls, *parts: "Pairs") -> "Pairs":
        return cls.from_keys(np.concatenate([part.keys for part in parts]))

    @classmethod
    def union(cls, *parts: "Pairs") -> "Pairs":
        """Each pair once, in order of source."""
        keys = np.sort(cls.joined(*parts).keys)
        return cls.from_keys(keys[np.diff(keys, prepend=-1) != 0])

    def __len__(self) -> int:
        return len(self.source)

    def __getitem__(self, which: np.ndarray | slice) -> "Pairs":
        return Pairs(self.source[which], self.target[which])

    @cached_property
    def keys(self) -> np.ndarray:
        return self.source.astype(np.int64) << 32 | self.target

    @property
    def flipped(self) -> "Pairs":
        return Pairs(self.target, self.source)

    def among(self, others: "Pairs") -> np.ndarray:
        return np.isin(self.keys, others.keys)

    def matrix(self, values: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
        return sparse.csr_array((values.astype(np.float32), (self.source, self.target)), shape=shape)

    def look_up(self, matrix: sparse.csr_array) -> np.ndarray:
        if not len(self):
            return np.zeros(0, np.float32)
        matrix.sort_indices()
        return np.asarray(matrix[self.source, self.target], np.float32)


def group_max(groups: np.ndarray, values: np.ndarray, size: int = 0, floor: float = 0.0) -> np.ndarray:
    best = np.full(max(size, groups.max(initial=-1) + 1), floor, values.dtype)
    np.maximum.at(best, groups, values)
    return best


def group_ranks(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each value's place in its group, from 0 for the highest."""
    order = np.lexsort((-values, groups))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks


def lead(groups: np.ndarray, values: np.ndarray, floor: float = 0.0) -> np.ndarray:
    """How far each value stands above the best other value in its group."""
    best = group_max(groups, values, floor=floor)
    is_best = values >= best[groups]
    second = group_max(groups[~is_best], values[~is_best], len(best), floor)
    alone = is_best & (np.bincount(groups, is_best, len(best))[groups] == 1)
    return values - np.where(alone, second[groups], best[groups])
