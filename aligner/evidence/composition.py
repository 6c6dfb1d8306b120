"""Terms compared word by word, with a lexicon learned from the pairs that are believed."""

from dataclasses import dataclass

import numba
import numpy as np
from scipy import sparse

from aligner.evidence.pairs import Evidence, Pairs, group_max
from aligner.evidence.phrases import LONGEST_PHRASE, Phrases
from aligner.evidence.search import sparse_nearest, unit_rows


class Cells:
    """Every source word of each pair against every target word of it."""

    def __init__(self, source: Phrases, target: Phrases, pairs: Pairs) -> None:
        self.source, self.target, self.pairs = source, target, pairs
        widths = target.lengths[pairs.target]
        sizes = source.lengths[pairs.source] * widths
        self.pair = np.repeat(np.arange(len(pairs)), sizes)
        row, column = np.divmod(np.arange(len(self.pair)) - (np.cumsum(sizes) - sizes)[self.pair], widths[self.pair])
        self.words = Pairs(
            source.members[source.starts[pairs.source][self.pair] + row],
            target.members[target.starts[pairs.target][self.pair] + column],
        )
        self.in_source_head = row == source.heads[pairs.source][self.pair]
        self.in_target_head = column == target.heads[pairs.target][self.pair]
        keys, self.place = np.unique(self.words.keys, return_inverse=True)
        self.distinct = Pairs.from_keys(keys)

    def coverage(self, name: str, likeness: np.ndarray) -> Evidence:
        """How well each side's words are answered by the other's: on average, and at worst."""
        columns = _coverage(
            likeness.astype(np.float32),
            self.source.lengths[self.pairs.source],
            self.target.lengths[self.pairs.target],
            self.source.weights[self.words.source],
            self.target.weights[self.words.target],
        )
        return dict(
            zip(
                (f"{name}_{part}" for part in ("source", "target", "worst_source", "worst_target")),
                columns,
                strict=True,
            )
        )

    def heads(self, name: str, likeness: np.ndarray) -> Evidence:
        """How well the two head words answer each other, and the other words each other."""
        rest = ~self.in_source_head & ~self.in_target_head
        return {
            f"{name}_heads": likeness[self.in_source_head & self.in_target_head],
            f"{name}_modifiers": group_max(self.pair[rest], likeness[rest], len(self.pairs)),
        }

    def best(self, likeness: np.ndarray) -> np.ndarray:
        return group_max(self.pair, likeness, len(self.pairs), floor=float(likeness.min(initial=0)))

    def links(self, affinity: np.ndarray) -> np.ndarray:
        """Share each word out among the other side's words, keeping a little back for "none of them"."""
        links = affinity.astype(np.float64)
        rows = np.unique(self.pair << 32 | self.words.source, return_inverse=True)[1]
        columns = np.unique(self.pair << 32 | self.words.target, return_inverse=True)[1]
        for _ in range(2):
            links /= np.bincount(rows, links)[rows] + 0.05
            links /= np.maximum(np.bincount(columns, links)[columns], 1)
        return links


@dataclass
class Lexicon:
    """Word links counted in believed pairs. A pair is never judged by what its own source or target taught."""

    cells: Cells
    counts: np.ndarray  # for each cell, its link times the belief in its pair

    def __post_init__(self) -> None:
        words, pairs = self.cells.words, self.cells.pairs[self.cells.pair]
        source, target = self.cells.source, self.cells.target
        self.table = words.matrix(self.counts, (len(source.words), len(target.words)))
        self.source_totals, self.target_totals = self.table.sum(axis=1), self.table.sum(axis=0)
        size = len(self.cells.distinct)
        self.by_source = Pairs(pairs.source, self.cells.place).matrix(self.counts, (len(source), size))
        self.by_target = Pairs(pairs.target, self.cells.place).matrix(self.counts, (len(target), size))
        self.own_source = Pairs(pairs.source, words.source).matrix(self.counts, (len(source), len(source.words)))
        self.own_target = Pairs(pairs.target, words.target).matrix(self.counts, (len(target), len(target.words)))

    @classmethod
    def fitted(cls, cells: Cells, affinity: np.ndarray, belief: np.ndarray) -> "Lexicon":
        """Link each pair's words by their `affinity`, and by what the other pairs say of them."""
        lexicon = cls(cells, cells.links(affinity) * belief[cells.pair])
        for _ in range(2):
            affinity = affinity + 2 * strength(*lexicon.support(cells))
            lexicon = cls(cells, cells.links(affinity) * belief[cells.pair])
        return lexicon

    def support(self, cells: Cells) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each cell, from other terms alone: how often its words were linked, and how often each was at all."""
        pairs = cells.pairs[cells.pair]
        linked = cells.distinct.look_up(self.table)[cells.place]
        known = np.flatnonzero(linked)
        place = np.searchsorted(self.cells.distinct.keys, cells.words.keys[known])
        linked[known] -= np.maximum(
            Pairs(pairs.source[known], place).look_up(self.by_source),
            Pairs(pairs.target[known], place).look_up(self.by_target),
        )
        sources = self.source_totals[cells.words.source] - Pairs(pairs.source, cells.words.source).look_up(
            self.own_source
        )
        targets = self.target_totals[cells.words.target] - Pairs(pairs.target, cells.words.target).look_up(
            self.own_target
        )
        return linked.clip(0), sources.clip(0), targets.clip(0)

    def likeness(self) -> sparse.csr_array:
        entries = self.table.tocoo()
        strengths = strength(entries.data, self.source_totals[entries.row], self.target_totals[entries.col])
        strong = strengths > 0.1
        return Pairs(entries.row[strong], entries.col[strong]).matrix(strengths[strong], self.table.shape)


def strength(linked: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """From 0 to 1: how surely two words translate each other."""
    return np.sqrt(linked / np.sqrt((sources + 0.5) * (targets + 0.5))).clip(0, 1) * linked / (linked + 0.2)


def lexicon_evidence(cells: Cells, lexicon: Lexicon, likeness: np.ndarray) -> tuple[Evidence, np.ndarray]:
    """`likeness` is what meaning and spelling say of each cell, from 0 to 1. It comes back with the lexicon's part."""
    linked, sources, targets = lexicon.support(cells)
    learned = strength(linked, sources, targets)
    either = 1 - (1 - learned) * (1 - likeness)
    evidence = {
        **cells.coverage("lexicon", learned),
        **cells.coverage("composed", either),
        **cells.heads("composed", either),
        **met_evidence(cells, either, sources, targets),
    }
    return evidence, either


def met_evidence(cells: Cells, likeness: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> Evidence:
    """A word that was often linked, and whose translation is absent, speaks against a pair. A new one says nothing."""
    source_met = cells.coverage("met", 1 - (1 - likeness) * sources / (sources + 1))
    target_met = cells.coverage("met", 1 - (1 - likeness) * targets / (targets + 1))
    return {name: (source_met if name.endswith("source") else target_met)[name] for name in source_met}


def composed_shortlist(
    sources: sparse.csr_array, targets: sparse.csr_array, likeness: sparse.csr_array, count: int
) -> Pairs:
    """Targets made of the translations of a source's words, and the reverse."""
    there = sparse_nearest(unit_rows(sources) @ likeness, unit_rows(targets), count)[0]
    back = sparse_nearest(unit_rows(targets) @ likeness.T, unit_rows(sources), 2)[0]
    return Pairs.joined(there, back.flipped)


@numba.njit(cache=True, nogil=True)
def _coverage(
    likeness: np.ndarray, heights: np.ndarray, widths: np.ndarray, row_weights: np.ndarray, column_weights: np.ndarray
) -> np.ndarray:
    result, best = np.empty((4, len(heights)), np.float32), np.empty(LONGEST_PHRASE, np.float32)
    start = 0
    for n in range(len(heights)):
        for side, count, step, others, stride in (
            (0, heights[n], widths[n], widths[n], 1),
            (1, widths[n], 1, heights[n], widths[n]),
        ):
            weights = column_weights if side else row_weights
            total, mass = 0.0, 0.0
            for word in range(count):
                first = start + word * step
                best[word] = likeness[first]
                for other in range(1, others):
                    best[word] = max(best[word], likeness[first + other * stride])
                total += best[word] * weights[first]
                mass += weights[first]
            result[side, n], result[side + 2, n] = total / mass, best[:count].min()
        start += heights[n] * widths[n]
    return result
