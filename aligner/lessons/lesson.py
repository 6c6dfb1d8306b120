"""All that one set of seeds taught, in a form that can be kept."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from io import BytesIO
from typing import Any
from zipfile import BadZipFile

import numpy as np

from aligner.lessons.space import Reading
from aligner.lessons.words import WordPairs
from aligner.records import Gain


@dataclass
class Lesson:
    gain: Gain
    words: WordPairs
    readings: tuple[Reading, ...]  # the source's and the target's, or none if the space has no weight
    seeds: np.ndarray  # the digests of the pairs that taught it

    def joined(self, side: int, texts: Sequence[str], meanings: np.ndarray) -> np.ndarray:
        """Vectors whose products are the encoder's cosines and the space's, mixed by the space's weight."""
        if not self.readings:
            return meanings
        weight = self.gain.weight
        return np.hstack([meanings * (1 - weight) ** 0.5, self.readings[side](texts, meanings)[0] * weight**0.5])

    def packed(self, origin: str) -> bytes:
        parts = {"gain": self.gain, "words": self.words, **dict(zip("st", self.readings, strict=False))}
        arrays = {f"{part}.{name}": value for part, record in parts.items() for name, value in asdict(record).items()}
        np.savez(file := BytesIO(), origin=origin, seeds=self.seeds, **arrays)
        return file.getvalue()

    @classmethod
    def unpacked(cls, data: bytes, origin: str) -> "Lesson | None":
        """None if it was cut short, or has another `origin`: the model and program that made it."""

        def values(part: str, kind: Any) -> list[np.ndarray]:
            return [arrays[f"{part}.{field.name}"] for field in fields(kind)]

        try:
            arrays = np.lib.npyio.NpzFile(BytesIO(data))
            if arrays["origin"] != origin:
                return None
            gain = Gain(*(value.item() for value in values("gain", Gain)))
            readings = tuple(Reading(*values(side, Reading)) for side in "st" if gain.weight)
            return cls(gain, WordPairs(*values("words", WordPairs)), readings, arrays["seeds"])
        except BadZipFile:
            return None


@dataclass(frozen=True)
class Seeds:
    """A run's known pairs, in readable form."""

    all: Sequence[tuple[str, str]] = ()
    own: Sequence[tuple[str, str]] = ()  # those that may be of the run's subject: not a reference's
    lesson: Lesson | None = None
