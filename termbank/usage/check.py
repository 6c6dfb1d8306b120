"""Hold translations against a glossary."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Literal, NamedTuple

from aligner.messages import say
from aligner.monitor import SILENT, Monitor
from aligner.terms import describe_terms
from aligner.text.matcher import Match
from termbank.glossary.status import names_concept
from termbank.usage.direction import Direction, Source
from termbank.usage.near import Span
from termbank.usage.occurrences import Place, find_terms
from termbank.usage.rivals import ContentWords, Miss, Rival, RivalFinder
from termbank.usage.targets import Targets, Translation, lies_within


class Alarm(NamedTuple):
    segment: int  # its place among the segments checked
    kind: Literal["missing", "fewer", "forbidden", "deprecated"]  # fewer: the target stands less often than the source
    source_span: Span
    target_span: Span | None = None  # where the term that was found stands
    found: str = ""


@dataclass
class Use:
    """How the translations treat one source term. Counts are of segments."""

    source: Source
    places: list[tuple[int, Span]] = field(default_factory=list)
    strays: list[tuple[int, Span]] = field(default_factory=list)  # the same word as another part of speech
    targets: Counter[str] = field(default_factory=Counter)
    alarms: list[Alarm] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)
    rivals: list[Rival] = field(default_factory=list)
    headroom: float = inf  # it has no rival as long as other terms' targets change in fewer of its segments

    @property
    def segments(self) -> int:
        return len(self.places)

    @property
    def followed(self) -> int:
        return self.segments - len(self.alarms)

    @property
    def missed(self) -> int:
        return sum(alarm.kind in ("missing", "fewer") for alarm in self.alarms)

    @property
    def banned(self) -> int:
        return len(self.alarms) - self.missed


def check(
    direction: Direction,
    segments: Sequence[tuple[str, str]],
    monitor: Monitor = SILENT,
    *,
    rivals: bool = True,
    located: tuple[list[list[Match]], list[Place]] | None = None,
) -> list[Use]:
    """The use of each source term that has a target, in the glossary's order.

    `located` is from `find_terms`, for a caller that has looked for the direction's `checked` terms already.
    """
    sources = direction.checked
    uses = [Use(source) for source in sources]
    terms, texts = [source.term for source in sources], [source_text for source_text, _ in segments]
    matches, strays = located or find_terms(terms, direction.source_language, texts, monitor=monitor)
    for number, (term, start, end) in strays:
        uses[term].strays.append((number, (start, end)))
    met = {match.term for found in matches for match in found}
    targets = Targets([sources[term] for term in sorted(met)], direction.target_language)
    for number, (source_text, target_text) in enumerate(segments):
        if number % 500 == 0:
            monitor.progress(say("Checking the translations"), number / len(segments))
        found: dict[int, list[Span]] = {}
        for term, start, end in matches[number]:
            found.setdefault(term, []).append((start, end))
        if not found:
            continue
        translation = Translation(target_text, targets)
        taken: list[Span] = []
        for term, spans in sorted(found.items(), key=lambda item: item[1][0][0] - item[1][0][1]):
            if _judge(uses[term], number, spans, translation, taken):
                uses[term].misses.append(Miss(number, spans[0][0] / len(source_text), taken))
    if rivals:
        monitor.progress(say("Looking for rival translations"))
        add_rivals(uses, RivalFinder(segments, ContentWords(direction.target_language)))
    return uses


def add_rivals(uses: list[Use], finder: RivalFinder) -> None:
    for use in uses:
        use.rivals, use.headroom = finder.find(use.misses, [number for number, _ in use.places])
    if texts := [rival.text for use in uses for rival in use.rivals]:
        cited = {term.text: term.lemma for term in describe_terms(texts, finder.language, entered=False)}
        for use in uses:
            use.rivals = [rival._replace(text=cited[rival.text]) for rival in use.rivals]


def _judge(use: Use, number: int, spans: list[Span], translation: Translation, taken: list[Span]) -> bool:
    """Record how one segment treats a term, and mark its target as taken. True when the target is missing."""
    span = spans[0]
    use.places.append((number, span))
    hits = translation.usable(use.source, taken, len(spans))
    banned = [
        (term, where)
        for term in use.source.banned
        for where in translation.spans(term)
        if not lies_within(where, [*taken, *(hit for _, hit in hits)])
    ]
    if banned:
        term, where = banned[0]
        use.alarms.append(Alarm(number, "deprecated" if names_concept(term) else "forbidden", span, where, term.text))
    elif hits:
        use.targets[hits[0][0]] += 1
        taken += [where for _, where in hits[: len(spans)]]
        if len(hits) < len(spans):
            use.alarms.append(Alarm(number, "fewer", span, hits[0][1]))
    elif use.source.pairs:
        use.alarms.append(Alarm(number, "missing", span))
        return True
    return False
