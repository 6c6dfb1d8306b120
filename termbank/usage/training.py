"""Training data for an MT system that is to follow annotations: source words marked with their own translations."""

import random
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from aligner.evidence.links import word_links
from aligner.messages import say
from aligner.monitor import SILENT, Monitor
from aligner.records import Side
from aligner.terms import candidates, describe
from aligner.text.corpus import AnalyzedText, analyze
from aligner.text.tags import CONTENT, NOMINAL, Tag
from termbank.usage.direction import Direction, Source
from termbank.usage.layouts import Mark, Sentence
from termbank.usage.near import Span, overlaps
from termbank.usage.occurrences import find_terms
from termbank.usage.targets import Targets, Translation

# Each sentence draws its own rate up to this, so that the system sees both bare and crowded sentences.
HIGHEST_RATE = 0.5
SEED = 0

Tokens = tuple[int, int]  # the first token and the one after the last


def training_data(
    direction: Direction,
    segments: Sequence[tuple[str, str]],
    monitor: Monitor = SILENT,
    left_out: Collection[Source] = (),
) -> list[Sentence]:
    """The glossary's terms wherever the translation follows them, and a seeded sample of other words and phrases.

    No mark touches a term that is `left_out`, or the sample would bring it back.
    """
    source = analyze(Side(direction.source_language, [text for text, _ in segments]), None, monitor)
    target = analyze(Side(direction.target_language, [text for _, text in segments]), None, monitor)
    links, shaped = word_links(source, target, monitor), _term_shaped(source)
    projector, draw = _Projector(source, target), random.Random(SEED)
    sentences = []
    for number, (marks, closed) in enumerate(_glossary_marks(direction, segments, set(left_out), monitor)):
        if number % 500 == 0:
            monitor.progress(say("Marking the sentences"), number / len(segments))
        rate = draw.uniform(0, HIGHEST_RATE)
        drawn = [span for span in shaped[number] if draw.random() < rate]
        linked = links.of(number) if drawn else []
        for first, last in sorted(drawn, key=lambda span: span[0] - span[1]):
            span = int(source.start[first]), int(source.end[last - 1])
            if not overlaps(span, [*closed, *(mark[:2] for mark in marks)]) and (
                found := projector.of(number, first, last, linked)
            ):
                marks.append(Mark(*span, *found))
        sentences.append(Sentence(segments[number][0], sorted(marks), segments[number][1]))
    return sentences


def _term_shaped(text: AnalyzedText) -> list[list[Tokens]]:
    """For each sentence, the spans whose tags are those of a term, and its verbs."""
    found, verbs = candidates(text), np.flatnonzero(text.tag == Tag.VERB)
    spans = {*zip(found.first.tolist(), found.last.tolist(), strict=True), *((n, n + 1) for n in verbs.tolist())}
    numbers = text.text_number.tolist()
    by_text: list[list[Tokens]] = [[] for _ in text.texts]
    for span in sorted(spans):
        by_text[numbers[span[0]]].append(span)
    return by_text


def _glossary_marks(
    direction: Direction, segments: Sequence[tuple[str, str]], left_out: set[Source], monitor: Monitor
) -> Iterator[tuple[list[Mark], list[Span]]]:
    """For each segment, its marks and the places of the terms that are left out."""
    sources = [source for source in direction.sources if source.pairs]
    terms, texts = [source.term for source in sources], [text for text, _ in segments]
    matches, _ = find_terms(terms, direction.source_language, texts, monitor=monitor)
    targets = Targets(sources, direction.target_language)
    for (_, text), found in zip(segments, matches, strict=True):
        marks, closed, translation = [], [], Translation(text, targets)
        for term, start, end in found:
            if sources[term] in left_out:
                closed.append((start, end))
                continue
            for pair in sources[term].pairs:
                if spans := translation.spans(pair.target):
                    lemma = pair.target.lemma or pair.target.text
                    marks.append(Mark(start, end, lemma, text[slice(*spans[0])]))
                    break
        yield marks, closed


class _Projector:
    """Carries a source span over the word links to its translation."""

    def __init__(self, source: AnalyzedText, target: AnalyzedText) -> None:
        self.source, self.target = source, target
        self.source_content, self.target_content = (np.isin(text.tag, CONTENT).tolist() for text in (source, target))
        self.source_nominal, self.target_nominal = (np.isin(text.tag, NOMINAL).tolist() for text in (source, target))
        self.citations: dict[bytes, str] = {}

    def of(self, number: int, first: int, last: int, links: list[tuple[int, int]]) -> tuple[str, str] | None:
        """The translation's citation form and its form in the sentence, when the links leave no doubt about it."""
        left, right = int(self.source.bounds[number]), int(self.target.bounds[number])
        pairs = [(left + i, right + j) for i, j in links]
        inside = [(i, j) for i, j in pairs if first <= i < last]
        reached = [j for _, j in inside if self.target_content[j]]
        if not reached:
            return None
        start, end = min(reached), max(reached) + 1
        linked = {i for i, _ in inside}
        if (
            any(self.source_content[i] and i not in linked for i in range(first, last))
            or any(start <= j < end and self.source_content[i] and not first <= i < last for i, j in pairs)
            or sum(self.target_content[start:end]) > len(set(reached))
            # A noun that comes out as a lone adjective has lost a link.
            or (any(self.source_nominal[first:last]) and not any(self.target_nominal[start:end]))
            or Tag.PUNCT in self.target.tag[start:end]
        ):
            return None
        key = self.target.form[start:end].tobytes() + self.target.tag[start:end].tobytes()
        if key not in self.citations:
            self.citations[key] = describe(self.target, [(start, end)]).text
        return self.citations[key], self.target.surface(start, end)
