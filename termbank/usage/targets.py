"""Find a glossary's targets in a translation."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from aligner.text.matcher import Matcher
from aligner.text.tokens import split_chunk
from termbank.glossary.entries import Term
from termbank.usage.direction import Source
from termbank.usage.near import Outlines, Span, loose_spans, may_hold, overlaps

Hit = tuple[str, Span]  # a target, and where it stands


def traits(term: Term) -> list[Any]:
    """All that a search for a term reads of it, as JSON."""
    return [term.language, term.text, term.status, term.pos, term.case_sensitive]


def target_traits(source: Source) -> list[Any]:
    """The same for a source's usable targets, and for its banned ones."""
    usable = [[traits(pair.target), pair.entry.do_not_translate] for pair in source.pairs]
    return [usable, list(map(traits, source.banned))]


class Targets:
    """The usable and the banned targets of a glossary."""

    def __init__(self, sources: Sequence[Source], language: str) -> None:
        terms = [term for source in sources for term in (*(pair.target for pair in source.pairs), *source.banned)]
        self.language, self.outlines = language, Outlines(language)
        self.keys = list(dict.fromkeys((term.text, term.case_sensitive) for term in terms))
        texts, cased = [text for text, _ in self.keys], [cased for _, cased in self.keys]
        self.matcher = Matcher(texts, language, case_sensitive=cased)
        self.find = lru_cache(maxsize=50_000)(self._find)

    def _find(self, text: str) -> dict[tuple[str, bool], list[Span]]:
        found: dict[tuple[str, bool], list[Span]] = {}
        for term, start, end in self.matcher.find(text, overlapping=True):
            found.setdefault(self.keys[term], []).append((start, end))
        return found


class Translation:
    """One translated segment, read only as closely as the questions about it need."""

    def __init__(self, text: str, targets: Targets) -> None:
        self.text, self.targets, self.language = text, targets, targets.language
        self._lower = f" {text.lower()} "
        self._outline = ""

    def spans(self, term: Term) -> list[Span]:
        """Where a term stands, in any inflected form."""
        return [
            (offset + start, offset + end)
            for offset, stretch in self._stretches(term)
            for start, end in self.targets.find(stretch).get((term.text, term.case_sensitive), ())
        ]

    def usable(self, source: Source, taken: Sequence[Span] = (), wanted: int = 1) -> list[Hit]:
        """The places of the source's targets that no other term has taken.

        It looks for them as spelled, then inflected, then for near matches, until it has as many as are wanted.
        """
        alone = len(source.pairs) == 1 and not source.banned
        if alone and len(hits := _distinct(self._verbatim(source.pairs[0].target), taken)) >= wanted:
            return hits
        if not (pairs := [pair for pair in source.pairs if self._may_hold(pair.target)]):
            return []
        found = [(pair.target.text, span) for pair in pairs for span in self.spans(pair.target)]
        # Of two targets that are forms of one term, the one spelled as found gets the credit.
        found.sort(key=lambda hit: hit[0] != self.text[slice(*hit[1])])
        if len(hits := _distinct(found, taken)) >= wanted:
            return hits
        near = [
            (pair.target.text, (offset + start, offset + end))
            for pair in pairs
            if not (pair.target.case_sensitive or pair.entry.do_not_translate)
            for offset, stretch in self._stretches(pair.target)
            for start, end in loose_spans(pair.target.text, stretch, self.language)
        ]
        # A near match is no match when it is the very term that the glossary bans.
        closed = [span for _, span in hits] + [span for term in source.banned for span in self.spans(term)]
        return hits + _distinct([hit for hit in near if not overlaps(hit[1], closed)], taken)

    def _verbatim(self, term: Term) -> list[Hit]:
        padded, wanted = self._lower, term.text.lower()
        if term.case_sensitive or len(padded) != len(self.text) + 2:
            padded, wanted = f" {self.text} ", term.text
        hits, at = [], padded.find(wanted, 1, -1)
        while at > 0:
            if padded[at - 1] in ' "(«' and padded[at + len(wanted)] in ' ")»,;:.':
                hits.append((term.text, (at - 1, at - 1 + len(wanted))))
            at = padded.find(wanted, at + 1, -1)
        return hits

    def _may_hold(self, term: Term) -> bool:
        self._outline = self._outline or " ".join(map(self.targets.outlines.__getitem__, self.text.split(" ")))
        # A word's key is that of a noun, which says nothing of an irregular verb's forms.
        return term.pos == "verb" or may_hold(self._outline, term.text, self.language)

    def _stretches(self, term: Term) -> list[tuple[int, str]]:
        """The parts of the text worth reading for a term, with their offsets: for one word, only words like it."""
        if not self._may_hold(term):
            return []
        if not term.text.isalpha() or len(split_chunk(term.text, self.language)) > 1 or term.pos == "verb":
            return [(0, self.text)]
        stretches, offset = [], 0
        for chunk in self.text.split(" "):
            if may_hold(self.targets.outlines[chunk], term.text, self.language):
                stretches.append((offset, chunk))
            offset += len(chunk) + 1
        return stretches


def _distinct(found: list[Hit], taken: Sequence[Span]) -> list[Hit]:
    """Longest first, none inside a span that is taken and none overlapping another."""
    kept: list[Hit] = []
    for text, span in sorted(found, key=lambda hit: hit[1][0] - hit[1][1]) if len(found) > 1 else found:
        if not lies_within(span, taken) and not (kept and overlaps(span, [other for _, other in kept])):
            kept.append((text, span))
    return kept


def lies_within(span: Span, others: Sequence[Span]) -> bool:
    return bool(others) and any(start <= span[0] and span[1] <= end for start, end in others)
