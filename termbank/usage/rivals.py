"""What a corpus writes instead, where it does not use a glossary's target."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property
from itertools import chain
from math import inf
from typing import NamedTuple

from aligner.text.lemmas import lemma, word_key
from aligner.text.tokens import is_word, tokenize
from termbank.usage.near import Span, is_function_word, keyed_tokens, overlaps

MOST_RIVALS = 3
LONGEST = 4  # tokens
LINES_READ = 12  # to settle where a rival starts and ends
LEAST_DICE = 0.3
MOST_DRIFT = 0.1  # for a word that two sentences attest; each further sentence allows as much again


class Miss(NamedTuple):
    segment: int
    position: float  # of the source term, from 0 to 1
    taken: list[Span]  # what other terms account for in the translation


class Rival(NamedTuple):
    text: str
    segments: set[int]
    spans: dict[int, Span]  # in the first few of them


class _Line(NamedTuple):
    miss: Miss
    text: str
    free: Collection[str]  # the keys of the content words that no term accounts for


class ContentWords(dict[str, list[str]]):
    """For each run of characters between spaces, the keys of its words, less the function words."""

    def __init__(self, language: str) -> None:
        self.language = language

    def __missing__(self, chunk: str) -> list[str]:
        words = ((word, key) for word, key in keyed_tokens(chunk, self.language) if any(map(str.isalpha, word)))
        keys = self[chunk] = [key for word, key in words if not is_function_word(word, self.language)]
        return keys

    def of_text(self, text: str) -> tuple[str, ...]:
        """Its distinct keys. Many are kept, and as sets they would take five times the room."""
        return tuple(set(chain.from_iterable(map(self.__getitem__, text.split()))))

    def frequency(self, texts: Iterable[str]) -> Counter[str]:
        """In how many different texts each key stands."""
        return Counter(chain.from_iterable(map(self.of_text, dict.fromkeys(texts))))


class RivalFinder:
    """A rival is a word or phrase that is common where the target is missing and rare where the source is absent."""

    def __init__(
        self, segments: Sequence[tuple[str, str]], words: ContentWords, frequency: Counter[str] | None = None
    ) -> None:
        """Give the `frequency` of the whole corpus if the segments are only a part of it."""
        self.segments, self.language, self.words = segments, words.language, words
        self._keys = cache(words.of_text)
        if frequency is not None:
            self.frequency = frequency

    def find(self, misses: list[Miss], holding: list[int]) -> tuple[list[Rival], float]:
        """Rivals that at least two different sentences attest, commonest first; and how many more any word needs."""
        distinct: dict[str, Miss] = {}
        for miss in misses:
            distinct.setdefault(self.segments[miss.segment][1], miss)
        if len(distinct) < 2:
            return [], inf
        lines = [_Line(miss, text, self._free(text, miss.taken)) for text, miss in distinct.items()]
        counts = Counter(chain.from_iterable(line.free for line in lines))
        least = max(2, LEAST_DICE * len(lines) / 2)  # what even a word that stands nowhere else needs
        few = max(1, least / 2)
        lacking = [self._needed(key, len(lines)) - count for key, count in counts.items() if count > few]
        if (headroom := min([least - few, *lacking])) > 0:
            return [], headroom
        followed = [self._keys(text) for text in {self.segments[number][1] for number in holding} - distinct.keys()]
        rivals: list[Rival] = []
        while len(rivals) < MOST_RIVALS and (key := self._best(lines, followed)):
            showing = [line for line in lines if key in line.free]
            lines = [line for line in lines if key not in line.free]
            texts = {line.text for line in showing}
            text, spans = self._phrase(key, showing[:LINES_READ])
            rivals.append(
                Rival(text, {miss.segment for miss in misses if self.segments[miss.segment][1] in texts}, spans)
            )
        return sorted(rivals, key=lambda rival: -len(rival.segments)), 0

    def _needed(self, key: str, lines: int) -> float:
        """The fewest lines that must have a word for it to be weighed."""
        return max(2, LEAST_DICE * (lines + self.frequency[key]) / 2)

    def _best(self, lines: list[_Line], followed: list[tuple[str, ...]]) -> str:
        scores = {}
        for key, count in Counter(chain.from_iterable(line.free for line in lines)).items():
            if count < 2 or count < self._needed(key, len(lines)):
                continue
            # A word that also stands beside the glossary's target is mere context.
            dice = 2 * count / (len(lines) + self.frequency[key] + sum(key in keys for keys in followed))
            drift = self._drift(key, [line for line in lines if key in line.free][:LINES_READ])
            if dice >= LEAST_DICE and drift <= MOST_DRIFT * (count - 1):
                scores[key] = dice * (1 - drift)
        return max(sorted(scores), key=scores.__getitem__, default="")

    def _drift(self, key: str, lines: list[_Line]) -> float:
        """How far a word stands, on average, from where the source term does."""
        total = 0.0
        for line in lines:
            chunk = next(chunk for chunk in line.text.split() if key in self.words[chunk])
            total += abs(line.text.index(chunk) / len(line.text) - line.miss.position)
        return total / len(lines)

    def _phrase(self, key: str, lines: list[_Line]) -> tuple[str, dict[int, Span]]:
        """Grow a word into the phrase that nearly always surrounds it."""
        places = []
        for line in lines:
            tokens = tokenize(line.text, self.language)
            keys = [word_key(token.text, self.language) if is_word(token.text) else "" for token in tokens]
            at = keys.index(key)
            around = {
                place - at: (keys[place], tokens[place])
                for place in range(max(at - LONGEST, 0), min(at + LONGEST, len(tokens)))
                if place == at or (keys[place] and not overlaps(tokens[place][1:], line.miss.taken))
            }
            places.append((line, around))
        edges = [0, 0]
        for side, step in ((1, 1), (0, -1)):
            reach = step
            while abs(reach - edges[1 - side]) < LONGEST:
                beside = Counter(around[reach][0] for _, around in places if reach in around)
                neighbour, count = beside.most_common(1)[0] if beside else ("", 0)
                if count < max(0.75 * len(lines), 2):
                    break
                places = [place for place in places if place[1].get(reach, [""])[0] == neighbour]
                if neighbour in places[0][0].free:
                    edges[side] = reach
                reach += step
        spans = {line.miss.segment: (around[edges[0]][1].start, around[edges[1]][1].end) for line, around in places}
        forms = Counter(self.segments[segment][1][start:end] for segment, (start, end) in spans.items())
        text = max(forms, key=lambda form: (form[:1].islower(), self._uninflected(form), forms[form]))
        return text, spans

    def _uninflected(self, form: str) -> int:
        return sum(lemma(word, self.language) == word for word in form.split())

    def _free(self, text: str, taken: list[Span]) -> Collection[str]:
        keys = self._keys(text)
        return set(keys).difference(*(self._keys(text[start:end]) for start, end in taken)) if taken else keys

    @cached_property
    def frequency(self) -> Counter[str]:
        return self.words.frequency(target for _, target in self.segments)
