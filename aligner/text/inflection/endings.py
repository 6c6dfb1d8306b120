"""What a word's last letters predict."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log
from typing import NamedTuple, Self

START = "^"
WHOLE = 1000  # shares are stored as whole numbers
NEGLIGIBLE = 0.004


class Sighting(NamedTuple):
    word: str
    label: str
    weight: float
    least: int = 0  # an ending shorter than this says nothing of the label


class Endings:
    """Each ending gives out part of the probability, and leaves the rest to shorter endings."""

    def __init__(self, shares: dict[str, dict[str, int]]) -> None:
        self.shares = shares

    def __call__(self, word: str) -> dict[str, float]:
        word, left = START + word, 1 / WHOLE
        chances: dict[str, float] = {}
        for cut in range(len(word) + 1):
            if shares := self.shares.get(word[cut:]):
                for label, share in shares.items():
                    chances[label] = chances.get(label, 0) + left * share
                left *= 1 - sum(shares.values()) / WHOLE
                if left * WHOLE < NEGLIGIBLE:
                    break
        return chances

    @classmethod
    def fitted(cls, sightings: Iterable[Sighting], least_gain: float, doubt: float = 1.0) -> Self:
        """Witten-Bell smoothing. An ending is kept if it adds `least_gain` to the log likelihood of its words."""
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for word, label, weight, least in sightings:
            for cut in range(len(word) + 2 - least):
                counts[(START + word)[cut:]][label] += weight  # type: ignore[assignment]
        table = cls({})
        for ending in sorted(counts, key=lambda ending: (len(ending), ending)):
            labels, shorter = counts[ending], table(ending)
            unseen = len(labels) * doubt * (0.3 if ending.startswith(START) else 1)
            total = labels.total() + unseen
            gain = sum(
                times * log((times / total + 1e-4) / (shorter.get(label, 0) + 1e-4) + unseen / total)
                for label, times in labels.items()
            )
            shares = {label: int(WHOLE * times / total) for label, times in labels.most_common()}
            if gain > least_gain:
                table.shares[ending] = {label: share for label, share in shares.items() if share > NEGLIGIBLE * WHOLE}
        return table
