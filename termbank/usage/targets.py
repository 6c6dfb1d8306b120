"""Find a glossary's targets in a translation."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from aligner.text.matcher import Matcher
from aligner.text.normalize import fold
from termbank.formats.entries import Term
from termbank.readiness.sources import Source
from termbank.usage.near import Span, Word, loose_spans, may_hold, overlaps, words_of

Hit = tuple[str, Span]  # a target, and where it stands


class Targets:
    """The usable and the banned targets of a glossary."""

    def __init__(self, sources: Sequence[Source], language: str) -> None:
        terms = [term for source in sources for term in (*(pair.target for pair in source.pairs), *source.banned)]
        self.language = language
        self.keys = list(dict.fromkeys((term.text, term.case_sensitive) for term in terms))
        texts, cased = [text for text, _ in self.keys], [cased for _, cased in self.keys]
        self.matcher = Matcher(texts, language, case_sensitive=cased)


class Translation:
    """One translated segment, read only as closely as the questions about it need."""

    def __init__(self, text: str, targets: Targets) -> None:
        self.text, self.targets, self.language = text, targets, targets.language

    def spans(self, term: Term) -> list[Span]:
        """Where a term stands, in any inflected form."""
        return self._inflected.get((term.text, term.case_sensitive), [])

    def usable(self, source: Source, taken: Sequence[Span] = (), wanted: int = 1) -> list[Hit]:
        """The places of the source's targets that no other term has taken.

        It looks for them as spelled, then inflected, then for near matches, until it has as many as are wanted.
        """
        if len(source.pairs) == 1 and not source.banned:
            text = source.pairs[0].target.text
            if len(hits := _distinct([(text, span) for span in self._verbatim(text)], taken)) >= wanted:
                return hits
        hits = _distinct([(pair.target.text, span) for pair in source.pairs for span in self.spans(pair.target)], taken)
        if len(hits) >= wanted:
            return hits
        # A near match is no match when it is the very term that the glossary bans.
        closed = [span for _, span in hits] + [span for term in source.banned for span in self.spans(term)]
        near = [
            (pair.target.text, span)
            for pair in source.pairs
            if not (pair.target.case_sensitive or pair.entry.do_not_translate)
            and may_hold(self._folded, pair.target.text, self.language)
            for span in loose_spans(pair.target.text, self._words, self.language)
            if not overlaps(span, closed)
        ]
        return hits + _distinct(near, taken)

    def _verbatim(self, target: str) -> Iterator[Span]:
        padded = f" {self.text} "
        at = padded.find(target)
        while at > 0:
            if padded[at - 1] in ' "(«' and padded[at + len(target)] in ' ")»,;:.':
                yield at - 1, at - 1 + len(target)
            at = padded.find(target, at + 1)

    @cached_property
    def _inflected(self) -> dict[tuple[str, bool], list[Span]]:
        found: dict[tuple[str, bool], list[Span]] = {}
        for term, start, end in self.targets.matcher.find(self.text, overlapping=True):
            found.setdefault(self.targets.keys[term], []).append((start, end))
        return found

    @cached_property
    def _folded(self) -> str:
        return fold(self.text)

    @cached_property
    def _words(self) -> list[Word]:
        return words_of(self.text, self.language)


def _distinct(found: list[Hit], taken: Sequence[Span]) -> list[Hit]:
    """Longest first, none inside a span that is taken and none overlapping another."""
    kept: list[Hit] = []
    for text, span in sorted(found, key=lambda hit: hit[1][0] - hit[1][1]) if len(found) > 1 else found:
        if not lies_within(span, taken) and not (kept and overlaps(span, [other for _, other in kept])):
            kept.append((text, span))
    return kept


def lies_within(span: Span, others: Sequence[Span]) -> bool:
    return bool(others) and any(start <= span[0] and span[1] <= end for start, end in others)
