"""What a corpus writes instead, where it does not use a glossary's target."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from aligner.text.lemmas import lemma, word_key
from aligner.text.tokens import is_word, split_chunk, tokenize
from termbank.usage.near import Span, is_function_word, overlaps

MOST_RIVALS = 3
MOST_MISSES = 200  # more than this tell nothing new
LONGEST = 4
LEAST_DICE = 0.3
MOST_DRIFT = 0.1  # for a word that two sentences attest; each further sentence allows as much again


class Miss(NamedTuple):
    segment: int
    position: float  # of the source term, from 0 to 1
    taken: list[Span]  # what other terms account for in the translation


class Rival(NamedTuple):
    text: str
    segments: int
    spans: dict[int, Span]  # by segment


class _Line(NamedTuple):
    miss: Miss
    text: str
    keys: list[str]  # empty for punctuation and for what is taken
    spans: list[Span]
    content: set[str]


class RivalFinder:
    """A rival is a word or phrase that is common where the target is missing and rare where the source is absent."""

    def __init__(self, segments: Sequence[tuple[str, str]], language: str) -> None:
        self.segments, self.language = segments, language
        self._keys = lru_cache(maxsize=None)(self._chunk_keys)

    def find(self, misses: list[Miss], holding: list[int]) -> list[Rival]:
        """Rivals that at least two different sentences attest, commonest first."""
        distinct = list({self.segments[miss.segment][1]: miss for miss in misses}.values())
        if len(distinct) < 2:
            return []
        sample = distinct[:: -(-len(distinct) // MOST_MISSES)]
        lines = [self._line(miss) for miss in sample]
        inside = Counter(key for text in {self.segments[number][1] for number in holding} for key in self._held(text))
        everywhere = Counter(key for line in lines for key in line.content)
        scale = len(distinct) / len(sample)

        def dice(key: str, count: int) -> float:
            # A word that also stands beside the glossary's target, or without the source, is mere context.
            beside_target = max(inside[key] - everywhere[key] * scale, 0)
            return 2 * count * scale / (len(lines) * scale + self._frequency[key] + beside_target)

        rivals: list[Rival] = []
        while len(rivals) < MOST_RIVALS:
            counts = Counter(key for line in lines for key in line.content)
            scores = {key: score for key, n in counts.items() if n > 1 and (score := dice(key, n)) >= LEAST_DICE}
            drifts = {key: self._drift(key, lines) for key in sorted(scores)}
            near = [key for key, drift in drifts.items() if drift <= MOST_DRIFT * (counts[key] - 1)]
            if not near:
                break
            best = max(near, key=lambda key: scores[key] * (1 - drifts[key]))
            showing = [line for line in lines if best in line.content]
            lines = [line for line in lines if best not in line.content]
            text, spans = self._phrase(best, showing)
            rivals.append(Rival(text, round(len(showing) * len(misses) / len(sample)), spans))
        return sorted(rivals, key=lambda rival: -rival.segments)

    def _phrase(self, key: str, lines: list[_Line]) -> tuple[str, dict[int, Span]]:
        """Grow a word into the phrase that nearly always surrounds it."""
        places = [(line, line.keys.index(key)) for line in lines]
        edges = [0, 0]
        for side, step in ((1, 1), (0, -1)):
            reach = step
            while abs(reach - edges[1 - side]) < LONGEST:
                beside = Counter(line.keys[at + reach] for line, at in places if 0 <= at + reach < len(line.keys))
                neighbour, count = beside.most_common(1)[0] if beside else ("", 0)
                if not neighbour or count < max(0.75 * len(lines), 2):
                    break
                places = [
                    (line, at) for line, at in places if at + reach >= 0 and line.keys[at + reach :][:1] == [neighbour]
                ]
                if neighbour in places[0][0].content:
                    edges[side] = reach
                reach += step
        spans = {line.miss.segment: (line.spans[at + edges[0]][0], line.spans[at + edges[1]][1]) for line, at in places}
        forms = Counter(self.segments[segment][1][start:end] for segment, (start, end) in spans.items())
        text = max(forms, key=lambda form: (form[:1].islower(), self._uninflected(form), forms[form]))
        return (text if " " in text else lemma(text, self.language)), spans

    def _uninflected(self, form: str) -> int:
        return sum(lemma(word, self.language) == word for word in form.split())

    @staticmethod
    def _drift(key: str, lines: list[_Line]) -> float:
        """How far a word stands, on average, from where the source term does."""
        gaps = [
            abs(line.spans[line.keys.index(key)][0] / len(line.text) - line.miss.position)
            for line in lines
            if key in line.content
        ]
        return sum(gaps) / len(gaps)

    def _line(self, miss: Miss) -> _Line:
        text = self.segments[miss.segment][1]
        tokens = tokenize(text, self.language)
        spans = [(token.start, token.end) for token in tokens]
        keys = [
            word_key(token.text, self.language) if is_word(token.text) and not overlaps(span, miss.taken) else ""
            for token, span in zip(tokens, spans, strict=True)
        ]
        return _Line(miss, text, keys, spans, self._held(text).intersection(keys))

    def _held(self, text: str) -> set[str]:
        return {key for chunk in text.split() for key in self._keys(chunk)}

    def _chunk_keys(self, chunk: str) -> list[str]:
        words = [token.text for token in split_chunk(chunk, self.language) if any(map(str.isalpha, token.text))]
        return [word_key(word, self.language) for word in words if not is_function_word(word, self.language)]

    @cached_property
    def _frequency(self) -> Counter[str]:
        return Counter(key for text in {target for _, target in self.segments} for key in self._held(text))
