"""Find a glossary's terms in text, in any inflected form."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from aligner.text.grammar import grammar
from aligner.text.lemmas import hyphen_parts, stem
from aligner.text.normalize import plain
from aligner.text.tokens import Token, term_spellings, tokenize

By = Literal["lemma", "stem", "exact"]
Keys = tuple[str, ...]


class Match(NamedTuple):
    term: int  # the term's place in the list that the matcher was made from
    start: int
    end: int


class Matcher:
    """A trie of words, so the time to search a text does not grow with the number of terms.

    Only whole words match, and a hyphen inside a term equals a space. `case_sensitive` and `pos` hold one
    value a term; an empty part of speech matches any.
    """

    def __init__(
        self,
        terms: Sequence[str],
        language: str,
        *,
        by: By = "lemma",
        case_sensitive: Sequence[bool] | None = None,
        pos: Sequence[str] | None = None,
    ) -> None:
        self.terms, self.language, self.by = terms, language, by
        self.case_sensitive, self.pos = case_sensitive, pos
        self._steps: dict[tuple[int, str], int] = {}
        self._endings: dict[int, list[int]] = {}
        for index, term in enumerate(terms):
            for spelling in [term] if by == "exact" else term_spellings(term, language):
                node = 0
                for token in tokenize(spelling, language):
                    for key in _entered_keys(token.text, language, by):
                        node = self._steps.setdefault((node, key), len(self._steps) + 1)
                self._endings.setdefault(node, []).append(index)

    def find(self, text: str, overlapping: bool = False) -> list[Match]:
        """Matches in the order of the text. Where two overlap, the longer wins, then the one spelled as found."""
        tokens = tokenize(text, self.language)
        words = [token.text for token in tokens]
        found = [hit for hit in self.find_in_words(words) if self._case_fits(hit[0], words[hit[1] : hit[2]])]
        if self.pos and any(self.pos[term] for term, _, _ in found):
            found = self._with_right_pos(found, words, self.pos)
        if not overlapping and len({hit[1:] for hit in found}) < len(found):
            found.sort(key=lambda hit: self._distance(hit[0], text, tokens[hit[1] : hit[2]]))
        found.sort(key=lambda hit: (hit[1] - hit[2], hit[1]))
        taken: set[int] = set()
        matches = []
        for term, first, last in found:
            if overlapping or taken.isdisjoint(range(first, last)):
                taken.update(range(first, last))
                matches.append(Match(term, tokens[first].start, tokens[last - 1].end))
        return sorted(matches, key=lambda match: match.start)

    def find_in_words(self, words: Sequence[str]) -> Iterator[tuple[int, int, int]]:
        """Every term among tokens, with the first token and the one after the last. Ignores case and `pos`."""
        steps = self._steps
        live: list[tuple[int, int]] = []
        for place, word in enumerate(words):
            live.append((place, 0))
            for keys, opening_keys in _keys(word, self.language, self.by):
                live = [
                    (first, to)
                    for first, node in live
                    for key in (keys if node else opening_keys)
                    if (to := steps.get((node, key)))
                ]
            for first, node in live:
                for term in self._endings.get(node, ()):
                    yield term, first, place + 1

    def knows(self, word: str) -> bool:
        """Whether a token can be part of a match."""
        parts = _keys(word, self.language, self.by)
        return all(not self._vocabulary.isdisjoint(inside + opening) for inside, opening in parts)

    @cached_property
    def _vocabulary(self) -> set[str]:
        return {key for _, key in self._steps}

    def _distance(self, term: int, text: str, tokens: list[Token]) -> tuple[bool, bool, int]:
        seen = text[tokens[0].start : tokens[-1].end]
        return seen != self.terms[term], plain(seen) != plain(self.terms[term]), term

    def _case_fits(self, term: int, words: list[str]) -> bool:
        if not (self.case_sensitive and self.case_sensitive[term]):
            return True
        wanted = [part for token in tokenize(self.terms[term], self.language) for part in hyphen_parts(token.text)]
        seen = [part for word in words for part in hyphen_parts(word)]
        # Endings differ, so letters are compared as far as both words go.
        return all(
            a.isupper() == b.isupper()
            for one, other in zip(wanted, seen, strict=False)
            for a, b in zip(one, other, strict=False)
        )

    def _with_right_pos(
        self, found: list[tuple[int, int, int]], words: list[str], pos: Sequence[str]
    ) -> list[tuple[int, int, int]]:
        from aligner.text.tagging.lexical import possible_pos  # NumPy, which other searches do without

        possible = possible_pos(words, self.language)
        return [
            (term, first, last)
            for term, first, last in found
            if pos[term] in ("", "other") or any(pos[term] in names for names in possible[first:last])
        ]


@lru_cache(maxsize=200_000)
def _entered_keys(word: str, language: str, by: By) -> Keys:
    keys = map(plain if by == "exact" else grammar(language).entered_key, hyphen_parts(word))
    return tuple(stem(key, language) if by == "stem" else key for key in keys)


@lru_cache(maxsize=200_000)
def _keys(word: str, language: str, by: By) -> tuple[tuple[Keys, Keys], ...]:
    """For each hyphenated part, the keys that it answers to inside a term and at its start.

    Only a term's first word is read as a verb, so `brake lining` is no form of `brake line`.
    """
    rules = grammar(language)

    def distinct(keys: list[str]) -> Keys:
        return tuple(dict.fromkeys(stem(key, language) if by == "stem" else key for key in keys))

    if by == "exact":
        return tuple(((key,), (key,)) for key in map(plain, hyphen_parts(word)))
    return tuple(
        (distinct(rules.readings(part)), distinct(rules.opening_readings(part) + rules.verb_readings(part)))
        for part in hyphen_parts(word)
    )
