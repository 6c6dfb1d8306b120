"""The learned space: a projection of the encoder's vector, plus a vector for each piece of each word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aligner.arithmetic import unit
from aligner.evidence.meaning import centred
from aligner.lessons.pieces import bags, places_in


@dataclass
class Reading:
    """One language's way into the space."""

    projection: np.ndarray
    pieces: np.ndarray  # sorted checksums
    uses: np.ndarray  # how many seeds hold each piece
    vectors: np.ndarray

    def __call__(self, texts: Sequence[str], meanings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Centred vectors for texts whose `meanings` are the encoder's, and how familiar each is, from 0 to 1."""
        held, keys = bags(texts)
        found = places_in(self.pieces, keys)
        known, uses = held[:, found.source], self.uses[found.target]
        vectors = known @ self.vectors[found.target].astype(np.float32) + meanings @ self.projection
        return centred(unit(vectors)), known @ (uses / (uses + 5)) / held.sum(axis=1).clip(1e-6)
