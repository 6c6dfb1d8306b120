"""Which words the seeds pair with which. Stems are known by their checksums."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from aligner.evidence.composition import Cells, Lexicon, strength
from aligner.evidence.pairs import Pairs
from aligner.evidence.phrases import Phrases
from aligner.lessons.pieces import checksums, places_in


@dataclass
class WordPairs:
    sources: np.ndarray
    targets: np.ndarray
    counts: np.ndarray

    @classmethod
    def fitted(cls, source: Phrases, target: Phrases) -> "WordPairs":
        cells = Cells(source, target, Pairs(np.arange(len(source)), np.arange(len(source))))
        table = Lexicon.fitted(cells, np.full(len(cells.pair), 0.3), np.ones(len(source))).table.tocoo()
        return cls(checksums(source.stems)[table.row], checksums(target.stems)[table.col], table.data)

    def among(self, sources: Iterable[str], targets: Iterable[str]) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
        """How surely each of these stems translates each of those, and how often the seeds link each at all."""
        (rows, source_totals, to_sources), (columns, target_totals, to_targets) = (
            self._side(held, checksums(stems)) for held, stems in ((self.sources, sources), (self.targets, targets))
        )
        strengths = strength(self.counts, source_totals[rows], target_totals[columns])
        table = Pairs(rows, columns).matrix(strengths, (len(source_totals), len(target_totals)))
        return to_sources @ table @ to_targets.T, to_sources @ source_totals, to_targets @ target_totals

    def _side(self, held: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray, sparse.csr_array]:
        known, places = np.unique(held, return_inverse=True)
        found = places_in(known, wanted)
        return places, np.bincount(places, self.counts), found.matrix(np.ones(len(found)), (len(wanted), len(known)))
