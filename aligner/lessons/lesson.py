"""All that one set of seeds taught, in a form that can be kept."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from io import BytesIO
from typing import Any
from zipfile import BadZipFile

import numpy as np

from aligner.evidence.pairs import Pairs
from aligner.evidence.search import products
from aligner.lessons.space import Reading
from aligner.lessons.words import WordPairs
from aligner.records import Gain


@dataclass
class Lesson:
    gain: Gain
    words: WordPairs
    readings: tuple[Reading, ...]  # the source's and the target's, or none if the space has no weight
    seeds: np.ndarray  # the digests of the pairs that taught it

    def trust(self, familiar: Sequence[np.ndarray]) -> float:
        """The space's weight in a run, given how familiar each side's terms are. It knows little of other subjects."""
        return self.gain.weight * float(np.mean([side.mean() for side in familiar]))

    def packed(self, origin: str) -> bytes:
        parts = {"gain": self.gain, "words": self.words, **dict(zip("st", self.readings, strict=False))}
        arrays = {f"{part}.{name}": value for part, record in parts.items() for name, value in vars(record).items()}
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
    glossaries: Sequence[Sequence[tuple[str, str]]] = ()  # the parts that may be of the run's subject, likeliest first
    lesson: Lesson | None = None
    accepted: Sequence[tuple[str, str]] = ()  # those that decisions gave


NO_SEEDS = Seeds()


def cosines(
    lesson: Lesson | None, texts: Sequence[Sequence[str]], meanings: Sequence[np.ndarray], pairs: Pairs
) -> np.ndarray:
    """The encoder's cosines, mixed with those of the lesson's space as far as that is trusted."""
    plain = products(meanings[0], meanings[1], pairs)
    if not lesson or not lesson.readings:
        return plain
    source, target = (lesson.readings[side](texts[side], meanings[side]) for side in (0, 1))
    return plain + lesson.trust([source[1], target[1]]) * (products(source[0], target[0], pairs) - plain)
