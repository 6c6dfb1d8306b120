"""Bring the evidence on a glossary up to date with its changes, reading only the segments that they bear on.

The result is what `gather_evidence` gives on the whole corpus.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from typing import Any

import numpy as np

from aligner.messages import say
from aligner.monitor import SILENT, Monitor
from aligner.text.matcher import Matcher
from aligner.text.scanning import KeyedText
from aligner.text.stream import token_stream
from termbank.formats.writers.profile import Pair
from termbank.glossary.entries import Entry, Term
from termbank.meanwhile import meanwhile
from termbank.readiness.evidence import Evidence, evidence_of
from termbank.usage import targets
from termbank.usage.check import Use, add_rivals, check
from termbank.usage.direction import Direction, Source
from termbank.usage.occurrences import find_terms
from termbank.usage.rivals import ContentWords, RivalFinder
from termbank.usage.words import acronyms

Segments = Sequence[tuple[str, str]]
Traits = list[Any]  # all that `check` reads of a source, as JSON


@dataclass
class Corpus:
    sources: KeyedText
    words: ContentWords  # of the translations
    frequency: Counter[str]
    read: Callable[[list[int]], Segments]  # by their numbers

    def holding(self, terms: Iterable[str], language: str) -> list[int]:
        hits = self.sources.hits(Matcher(list(terms), language))
        return np.unique(self.sources.text_of(hits.first)).tolist()


@dataclass
class Study:
    """Each is by the source's text."""

    traits: dict[str, Traits] = field(default_factory=dict)
    evidence: dict[str, Evidence] = field(default_factory=dict)
    headroom: dict[str, float] = field(default_factory=dict)  # a `Use`'s, where it is finite


def traits_of(direction: Direction) -> dict[str, Traits]:
    sources = direction.checked
    return {
        source.text: [targets.traits(source.term), acronym, *targets.target_traits(source)]
        for source, acronym in zip(sources, acronyms([source.term for source in sources]), strict=True)
    }


def _source(traits: Traits) -> Source:
    def term(language: str, text: str, status: str, pos: str, case_sensitive: bool) -> Term:
        return Term(language, text, status, pos=pos, case_sensitive=case_sensitive)

    own, acronym, pairs, banned = traits
    source = replace(term(*own), type="acronym" if acronym else "")
    paired = [Pair(source, term(*target), Entry([], do_not_translate=kept)) for target, kept in pairs]
    return Source([], [source], paired, banned=[term(*one) for one in banned])


def first_study(direction: Direction, segments: Segments, monitor: Monitor = SILENT) -> tuple[Corpus, Study]:
    """A second process reads the source texts, while this one reads their translations."""
    texts, language = [source for source, _ in segments], direction.source_language
    terms = [source.term for source in direction.checked]
    calls: list[Callable[[], Any]] = [partial(_keyed, texts, language), partial(find_terms, terms, language, texts)]
    with meanwhile(calls, len(segments)) as results:
        monitor.progress(say("Reading the translations"))
        words = ContentWords(direction.target_language)
        frequency = words.frequency(target for _, target in segments)
        monitor.progress(say("Looking up the words"))
        keyed, located = results
    corpus = Corpus(keyed, words, frequency, lambda numbers: [segments[n] for n in numbers])
    uses = check(direction, segments, monitor, rivals=False, located=located)
    return corpus, _with(Study(traits_of(direction)), uses, segments, corpus, language, monitor)


def _keyed(texts: list[str], language: str) -> KeyedText:
    return KeyedText.of(token_stream(texts, language), language)


def revise(study: Study, direction: Direction, corpus: Corpus, monitor: Monitor = SILENT) -> Study:
    traits, language = traits_of(direction), direction.source_language
    # Of two terms that match the same words, the earlier wins.
    if [text for text in traits if text in study.traits] != [text for text in study.traits if text in traits]:
        study = Study()
    changed = {text for text in traits.keys() | study.traits.keys() if traits.get(text) != study.traits.get(text)}
    touched = corpus.holding(changed, language)
    segments = corpus.read(touched)
    uses = _uses(direction, segments, monitor)
    headroom, stale = dict(study.headroom), set(changed)
    if study.traits and touched:
        earlier = replace(direction, sources=list(map(_source, study.traits.values())))
        for text, was in _uses(earlier, segments, monitor).items():
            if text not in changed and (shift := _shift(was, uses[text])):
                if shift >= headroom.get(text, inf):
                    stale.add(text)
                elif text in headroom:
                    headroom[text] -= shift
    if more := set(corpus.holding(stale - changed, language)).difference(touched):
        segments = corpus.read(sorted(more.union(touched)))
        uses = _uses(direction, segments, monitor)
    standing = Study(
        traits,
        {text: found for text, found in study.evidence.items() if text not in stale},
        {text: room for text, room in headroom.items() if text not in stale},
    )
    return _with(standing, [use for text, use in uses.items() if text in stale], segments, corpus, language, monitor)


def _with(study: Study, uses: list[Use], segments: Segments, corpus: Corpus, language: str, monitor: Monitor) -> Study:
    monitor.progress(say("Looking for rival translations"))
    add_rivals(uses, RivalFinder(segments, corpus.words, corpus.frequency))
    study.evidence |= evidence_of(uses, segments, language)
    study.headroom |= {use.source.text: use.headroom for use in uses if use.headroom < inf}
    return study


def _uses(direction: Direction, segments: Segments, monitor: Monitor) -> dict[str, Use]:
    return {use.source.text: use for use in check(direction, segments, monitor, rivals=False)} if segments else {}


def _shift(was: Use, now: Use) -> float:
    """In how many segments other terms account for other words. Infinite if the term itself fares otherwise."""
    fates = [(use.places, use.strays, use.targets, [miss.segment for miss in use.misses]) for use in (was, now)]
    if fates[0] != fates[1]:
        return inf
    return sum(one.taken != other.taken for one, other in zip(was.misses, now.misses, strict=True))
