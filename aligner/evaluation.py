"""Hold proposals against a reference of sure and possible links. Importing this is cheap."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, partial
from typing import NamedTuple

from aligner.text.lemmas import term_key
from aligner.text.normalize import clean, plain

DEEPEST = 10
BANDS = ("high", "middle", "low")


class Row(NamedTuple):
    source: str
    target: str  # blank for an extracted term
    confidence: float
    commonness: float | None = None  # any number that rises with the source's frequency


class Strength(StrEnum):
    SURE = "sure"  # must be found
    POSSIBLE = "possible"  # is no error, and need not be found
    WRONG = "wrong"  # with a blank target: the source is no term


class Link(NamedTuple):
    source: str
    target: str
    strength: str = Strength.SURE


class Fault(StrEnum):
    RANKED_LOWER = "ranked-lower"
    WRONG = "wrong"
    MISSING = "missing"
    UNSURE = "unsure"  # right, but below the cut
    SPURIOUS = "spurious"  # proposed for a term that has no right translation


@dataclass
class Outcome:
    """What became of one source term."""

    source: str
    expected: list[str]
    wanted: bool  # it has a sure link
    proposed: str | None = None
    confidence: float = 0.0
    rank: int | None = None  # of the first right target
    sure: bool = False  # the first target is a sure link

    def fault(self, cut: float) -> Fault | None:
        if self.rank == 1:
            return Fault.UNSURE if self.wanted and self.confidence < cut else None
        if not self.wanted:
            return Fault.SPURIOUS if self.proposed is not None and self.confidence >= cut else None
        return Fault.MISSING if self.proposed is None else Fault.RANKED_LOWER if self.rank else Fault.WRONG


@dataclass
class Ranking:
    terms: int
    at_1: float
    at_5: float
    at_10: float
    map: float

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> "Ranking":
        ranks = [outcome.rank for outcome in outcomes if outcome.wanted]
        found = [rank for rank in ranks if rank]
        at_1, at_5, at_10 = (_share(sum(rank <= depth for rank in found), len(ranks)) for depth in (1, 5, DEEPEST))
        return cls(len(ranks), at_1, at_5, at_10, _share(sum(1 / rank for rank in found), len(ranks)))


class Point(NamedTuple):
    """The figures of the first proposals with at least this confidence."""

    cut: float
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return _share(2 * self.precision * self.recall, self.precision + self.recall)


@dataclass
class Report:
    outcomes: dict[str, Outcome]  # by the source's key
    outside: int  # source terms with proposals, which the reference does not judge
    commonness: dict[str, float]
    curve: list[Point] = field(init=False)

    def __post_init__(self) -> None:
        wanted = sum(outcome.wanted for outcome in self.outcomes.values())
        proposed = (outcome for outcome in self.outcomes.values() if outcome.proposed is not None)
        points, right, sure = {}, 0, 0
        for count, outcome in enumerate(sorted(proposed, key=lambda outcome: -outcome.confidence), 1):
            right, sure = right + (outcome.rank == 1), sure + outcome.sure
            # No cut can part equal confidences, so the last of them stands for all.
            points[outcome.confidence] = Point(outcome.confidence, right / count, _share(sure, wanted))
        self.curve = list(points.values())

    def at(self, cut: float) -> Point:
        return next((point for point in reversed(self.curve) if point.cut >= cut), Point(cut, 0, 0))

    @property
    def best(self) -> Point:
        return max(self.curve, key=lambda point: point.f1, default=Point(0, 0, 0))

    @property
    def ranking(self) -> Ranking:
        return Ranking.of(self.outcomes.values())

    def by_band(self, bands: Mapping[str, list[str]]) -> dict[str, Ranking]:
        return {name: Ranking.of(self.outcomes[key] for key in keys) for name, keys in bands.items()}

    def errors(self, cut: float) -> list[tuple[Fault, Outcome]]:
        """The most confident first."""
        found = [(fault, outcome) for outcome in self.outcomes.values() if (fault := outcome.fault(cut))]
        return sorted(found, key=lambda error: -error[1].confidence)


def evaluate(
    rows: Iterable[Row], links: Iterable[Link], languages: tuple[str, str] | None = None, complete: bool = True
) -> Report:
    """With languages, terms match in any inflected form; without, whatever their case and vowel marks.

    If the reference is `complete`, a proposal for a term that it lacks is an error. Otherwise it is left out.
    """
    source_key, target_key = (_keying(language) for language in languages or ("", ""))
    outcomes: dict[str, Outcome] = {}
    known: dict[str, dict[str, str]] = defaultdict(dict)
    for source, target, strength in links:
        targets = known[key := source_key(source)]
        if strength == Strength.WRONG:
            targets.setdefault(target_key(target), strength)
            continue
        outcome = outcomes.setdefault(key, Outcome(source, [], False))
        outcome.wanted |= strength == Strength.SURE
        outcome.expected += [target] * (target not in outcome.expected)
        if targets.get(target_key(target)) != Strength.SURE:
            targets[target_key(target)] = strength

    ranked: dict[str, list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: -row.confidence):
        ranked[source_key(row.source)].append(row)
    outside, commonness = 0, {}
    for key, (first, *others) in ranked.items():
        targets = known.get(key, {})
        if key not in outcomes and "" not in targets and not (targets and target_key(first.target) in targets):
            outside += 1
            if not complete:
                continue
        outcome = outcomes.setdefault(key, Outcome(first.source, [], False))
        outcome.proposed, outcome.confidence = first.target, first.confidence
        if outcome.expected:
            distinct = list(dict.fromkeys(target_key(row.target) for row in (first, *others)))[:DEEPEST]
            strengths = [targets.get(target, Strength.WRONG) for target in distinct]
            outcome.rank = next((n for n, strength in enumerate(strengths, 1) if strength != Strength.WRONG), None)
            outcome.sure = strengths[0] == Strength.SURE
        if first.commonness is not None:
            commonness[key] = first.commonness
    return Report(outcomes, outside, commonness)


def frequency_bands(reports: Sequence[Report]) -> dict[str, list[str]]:
    """The wanted terms in thirds, the same for all reports on one reference. Equally common terms stay together."""
    wanted = [key for key, outcome in reports[0].outcomes.items() if outcome.wanted]
    values = {key: max(report.commonness.get(key, float("-inf")) for report in reports) for key in wanted}
    falling = sorted(values.values(), reverse=True)
    if len(set(falling) - {float("-inf")}) < 2:
        return {}
    bands: dict[str, list[str]] = {name: [] for name in BANDS}
    for key, value in values.items():
        bands[BANDS[sum(value <= falling[len(falling) * third // 3] for third in (1, 2))]].append(key)
    return {name: keys for name, keys in bands.items() if keys}


def _keying(language: str) -> Callable[[str], str]:
    key = partial(term_key, language=language) if language else plain
    return cache(lambda text: key(clean(text)) if text else "")


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
