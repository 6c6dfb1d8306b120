"""Hold translations against a glossary."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from aligner.monitor import SILENT, Monitor
from aligner.text.matcher import Matcher
from termbank.formats.entries import Term
from termbank.readiness.sources import Direction, Source
from termbank.usage.near import Span, loose_spans, overlaps, words_of
from termbank.usage.occurrences import find_terms
from termbank.usage.rivals import Miss, Rival, RivalFinder


class Alarm(NamedTuple):
    segment: int  # its place among the segments checked
    kind: Literal["missing", "forbidden", "deprecated"]
    source_span: Span
    target_span: Span | None = None  # where the forbidden or deprecated term stands
    found: str = ""


@dataclass
class Use:
    """How the translations treat one source term. Counts are of segments."""

    source: Source
    places: list[tuple[int, Span]] = field(default_factory=list)
    strays: list[tuple[int, Span]] = field(default_factory=list)  # the same word as another part of speech
    targets: Counter[str] = field(default_factory=Counter)
    alarms: list[Alarm] = field(default_factory=list)
    rivals: list[Rival] = field(default_factory=list)

    @property
    def segments(self) -> int:
        return len(self.places)

    @property
    def followed(self) -> int:
        return self.segments - len(self.alarms)

    @property
    def missed(self) -> int:
        return sum(alarm.kind == "missing" for alarm in self.alarms)

    @property
    def banned(self) -> int:
        return len(self.alarms) - self.missed


class TargetFinder:
    """Finds the usable and the banned targets of a glossary in one translation at a time."""

    def __init__(self, sources: Sequence[Source], language: str) -> None:
        terms = [term for source in sources for term in (*(pair.target for pair in source.pairs), *source.banned)]
        self.language = language
        self.keys = list(dict.fromkeys((term.text, term.case_sensitive) for term in terms))
        self.matcher = Matcher(
            [text for text, _ in self.keys], language, case_sensitive=[cased for _, cased in self.keys]
        )
        self.read("")

    def read(self, text: str) -> None:
        self.text = text
        self.words: list[tuple[str, int, int]] | None = None
        self.found: dict[tuple[str, bool], list[Span]] = {}
        for term, start, end in self.matcher.find(text, overlapping=True):
            self.found.setdefault(self.keys[term], []).append((start, end))

    def spans(self, term: Term) -> list[Span]:
        return self.found.get((term.text, term.case_sensitive), [])

    def usable(self, source: Source, taken: Sequence[Span] = ()) -> list[tuple[str, Span]]:
        """The source's targets in the translation, leaving out those that lie inside a longer term's."""

        def is_free(span: Span) -> bool:
            return not any(start <= span[0] and span[1] <= end and span != (start, end) for start, end in taken)

        hits = [(pair.target.text, span) for pair in source.pairs for span in self.spans(pair.target) if is_free(span)]
        if hits:
            return hits
        if self.words is None:
            self.words = words_of(self.text, self.language)
        # A near match is no match when it is the very term that the glossary bans.
        banned = [span for term in source.banned for span in self.spans(term)]
        return [
            (pair.target.text, span)
            for pair in source.pairs
            if not (pair.target.case_sensitive or pair.entry.do_not_translate)
            for span in loose_spans(pair.target.text, self.words, self.language)
            if is_free(span) and not overlaps(span, banned)
        ]


def check(direction: Direction, segments: Sequence[tuple[str, str]], monitor: Monitor = SILENT) -> list[Use]:
    """The use of each source term that has a target, in the glossary's order."""
    sources = [source for source in direction.sources if source.pairs or source.banned]
    uses = [Use(source) for source in sources]
    terms, texts = [source.term for source in sources], [source_text for source_text, _ in segments]
    matches, strays = find_terms(terms, direction.source_language, texts, monitor=monitor)
    for number, (term, start, end) in strays:
        uses[term].strays.append((number, (start, end)))
    finder = TargetFinder(sources, direction.target_language)
    misses: dict[int, list[Miss]] = {}
    for number, (source_text, target_text) in enumerate(segments):
        if number % 500 == 0:
            monitor.progress("Checking the translations", number / len(segments))
        found: dict[int, Span] = {}
        for term, start, end in matches[number]:
            found.setdefault(term, (start, end))
        if not found:
            continue
        finder.read(target_text)
        taken: list[Span] = []
        for term, span in sorted(found.items(), key=lambda item: item[1][0] - item[1][1]):
            if _judge(uses[term], number, span, finder, taken):
                misses.setdefault(term, []).append(Miss(number, span[0] / len(source_text), taken))
    monitor.progress("Looking for rival translations")
    rivals = RivalFinder(segments, direction.target_language)
    for term, missed in misses.items():
        uses[term].rivals = rivals.find(missed, [number for number, _ in uses[term].places])
    return uses


def _judge(use: Use, number: int, span: Span, finder: TargetFinder, taken: list[Span]) -> bool:
    """Record how one segment treats a term, and mark its target as taken. True when the target is missing."""
    use.places.append((number, span))
    hits = finder.usable(use.source, taken)
    banned = [
        (term, where)
        for term in use.source.banned
        for where in finder.spans(term)
        if not any(start <= where[0] and where[1] <= end for start, end in (*taken, *(hit for _, hit in hits)))
    ]
    if banned:
        term, where = banned[0]
        use.alarms.append(
            Alarm(number, "forbidden" if term.status == "forbidden" else "deprecated", span, where, term.text)
        )
    elif hits:
        text, where = max(hits, key=lambda hit: len(hit[0]))
        use.targets[text] += 1
        taken.append(where)
    elif use.source.pairs:
        use.alarms.append(Alarm(number, "missing", span))
        return True
    return False
