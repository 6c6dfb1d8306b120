"""When two spellings are the same term. Only the same term is ever joined or hidden unasked."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, Protocol, TypeVar

from aligner.text.normalize import clean, fold, plain, unvowelled
from termbank.glossary.languages import same_language

T = TypeVar("T")

_LONGEST_ACRONYM = 4
# `plain` takes these for other letters. They are what a reviser corrects, so here they count.
_TELLING_LETTERS = str.maketrans("أإآىёЁ", "\ue000\ue001\ue002\ue003\ue004\ue004")


class Spelled(Protocol):
    @property
    def language(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def case_sensitive(self) -> bool: ...


def same_term(one: Spelled, other: Spelled) -> bool:
    """`sida` and `Sida`; `قناع` and `قِنَاع`. Not `can` and `CAN`, nor `côte` and `côté`."""
    if not _in_one_language(one, other):
        return False
    if one.case_sensitive or other.case_sensitive:
        return clean(one.text) == clean(other.text)
    return same_spelling(one.text, other.text)


def same_spelling(first: str, second: str) -> bool:
    """`same_term` for two texts of one language."""
    if first == second:
        return True
    first, second = clean(first), clean(second)
    if first.isupper() != second.isupper():
        # A short word in capitals is an acronym. A long one is from a glossary in capitals, which drops accents.
        return len(first) > _LONGEST_ACRONYM and fold(first) == fold(second)
    if plain(first.translate(_TELLING_LETTERS)) != plain(second.translate(_TELLING_LETTERS)):
        return False
    return all(a <= b or b <= a for a, b in zip(_vowels(first), _vowels(second), strict=False))


def spelled_alike(one: Spelled, other: Spelled) -> bool:
    """The same term, or one that may be its correction: `periode` and `période`, `ادارة` and `إدارة`."""
    return _in_one_language(one, other) and fold(one.text) == fold(other.text)


def related(one: Spelled, other: Spelled) -> bool:
    """Spelled alike, or forms of one word: `good` and `goods`. A person must say whether they are one term."""
    from aligner.text.lemmas import term_key  # the grammars, which a conversion does without

    if not _in_one_language(one, other):
        return False
    return spelled_alike(one, other) or term_key(one.text, one.language) == term_key(other.text, other.language)


def _in_one_language(one: Spelled, other: Spelled) -> bool:
    regional = "-" in one.language and "-" in other.language
    return one.language == other.language or (not regional and same_language(one.language, other.language))


def _vowels(text: str) -> list[set[str]]:
    """The vowel marks on each letter. Few writers give them all, so only marks that contradict tell words apart."""
    marks: list[set[str]] = [set()]
    for character in text:
        if unvowelled(character):
            marks.append(set())
        elif unicodedata.combining(character):
            marks[-1].add(character)
    return marks


S = TypeVar("S", bound=Spelled)


def twin_of(term: Spelled, others: Iterable[S]) -> S | None:
    """The same term among others, the very spelling first."""
    twins = [other for other in others if same_term(term, other)]
    return next((twin for twin in twins if twin.text == term.text), twins[0] if twins else None)


class Spellings(Generic[T]):
    """Values filed under texts of one language, and found by any spelling of the same term."""

    def __init__(self, items: Iterable[tuple[str, T]] = ()) -> None:
        self._by_fold: defaultdict[str, list[tuple[str, T]]] = defaultdict(list)
        for text, value in items:
            self.add(text, value)

    def add(self, text: str, value: T) -> None:
        self._by_fold[fold(text)].append((text, value))

    def find(self, text: str) -> Iterator[T]:
        return (value for held, value in self._by_fold.get(fold(text), ()) if same_spelling(text, held))

    def __contains__(self, text: str) -> bool:
        return any(True for _ in self.find(text))
