"""Sentences with a card's terms highlighted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from aligner.text.matcher import Match, Matcher
from aligner.text.normalize import unvowelled
from aligner.text.tokens import tokenize
from termbank.corpora.models import Corpus, Segment
from termbank.glossary.languages import same_language
from termbank.review.queue import Queue

_LONGEST = 420  # characters shown of a long segment


class Texts(NamedTuple):
    """A segment in the queue's direction. In comparable text one side is blank."""

    source: str
    target: str


@dataclass
class Sentence:
    text: str
    spans: list[tuple[int, int]]
    elided: str = ""  # for each span, and parted by commas, the letters that a joined prefix has swallowed


@dataclass
class Example:
    source: Sentence
    target: Sentence
    aligned: bool = True  # the two translate each other


def load_segments(queue: Queue, ids: Collection[int]) -> dict[int, Texts]:
    return segments_from(queue.source, ids)


def segments_from(source_language: str, ids: Collection[int]) -> dict[int, Texts]:
    rows = Segment.objects.filter(pk__in=ids).values_list(
        "pk", "source", "target", "document__corpus__source_language", "document__corpus__kind"
    )
    return {
        pk: Texts(source, target) if same_language(language, source_language) else Texts(target, source)
        for pk, source, target, language, kind in rows
        if kind != Corpus.Kind.LISTS
    }


class Finder:
    """Highlights some terms. A card's targets often share their sentences, so it remembers those it has read."""

    def __init__(self, terms: Sequence[str], language: str) -> None:
        self.terms, self.language = terms, language
        self.matcher = Matcher(terms, language)
        self.read: dict[str, Sentence] = {}

    def sentence(self, text: str) -> Sentence:
        if text not in self.read:
            # A citation form can differ from the text by more than the lemmatiser knows.
            matches = self.matcher.find(text) or Matcher(self.terms, self.language, by="stem").find(text)
            self.read[text] = sentence = _around(text, matches)
            elided = [_elided(sentence.text, start, self.language) for start, _end in sentence.spans]
            sentence.elided = ",".join(elided).rstrip(",")
        return self.read[text]


@dataclass
class Highlighter:
    source: Finder
    target: Finder

    def example(self, texts: Texts, *, aligned: bool = True) -> Example:
        return Example(self.source.sentence(texts.source), self.target.sentence(texts.target), aligned)

    def side_by_side(self, sources: list[Texts], targets: list[Texts]) -> list[Example]:
        """Parallel text gives the segments that show the pair; comparable text, a sentence for each term."""
        if all(texts.source and texts.target for texts in (*sources, *targets)):
            return [self.example(texts) for texts in targets or sources]
        pairs = zip_longest(sources, targets, fillvalue=Texts("", ""))
        return [self.example(Texts(one.source, other.target), aligned=False) for one, other in pairs]


def _around(text: str, matches: list[Match]) -> Sentence:
    """A long segment is cut at spaces, around its first match. Without a match it all stays, to pick from."""
    start, end = 0, len(text)
    if matches and end > _LONGEST:
        start = text.rfind(" ", 0, max(0, matches[0].start - _LONGEST // 2)) + 1
        end = text.find(" ", max(matches[0].end, start + _LONGEST))
        end = len(text) if end < 0 else end
    before, after = "… " if start else "", " …" if end < len(text) else ""
    shift = len(before) - start
    spans = [(match.start + shift, match.end + shift) for match in matches if match.end <= end]
    return Sentence(f"{before}{text[start:end]}{after}", spans)


def _elided(text: str, start: int, language: str) -> str:
    """للخط is ل and الخط, so the part that is highlighted lacks its first letter."""
    if not start or text[start - 1].isspace():
        return ""
    opening = text.rfind(" ", 0, start) + 1
    word = text[opening:].partition(" ")[0]
    for token in tokenize(word, language):
        whole, seen = unvowelled(token.text), unvowelled(word[token.start : token.end])
        if opening + token.start == start and whole.endswith(seen):
            return whole.removesuffix(seen)
    return ""
