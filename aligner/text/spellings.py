"""When two texts of one language spell the same term. It lies this low because the aligner reads decisions too."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from aligner.text.normalize import clean, fold, plain, unvowelled

T = TypeVar("T")

_LONGEST_ACRONYM = 4
# `plain` takes these for other letters. They are what a reviser corrects, so here they count.
_TELLING_LETTERS = str.maketrans("أإآىёЁ", "\ue000\ue001\ue002\ue003\ue004\ue004")


def same_spelling(first: str, second: str) -> bool:
    """`sida` and `Sida`, but not `can` and `CAN`, nor `good` and `goods`."""
    if first == second:
        return True
    first, second = clean(first), clean(second)
    if first.isupper() != second.isupper():
        # A short word in capitals is an acronym. A long one is from a glossary in capitals, which drops accents.
        return len(first) > _LONGEST_ACRONYM and fold(first) == fold(second)
    if plain(first.translate(_TELLING_LETTERS)) != plain(second.translate(_TELLING_LETTERS)):
        return False
    return all(a <= b or b <= a for a, b in zip(_vowels(first), _vowels(second), strict=False))


def _vowels(text: str) -> list[set[str]]:
    """The vowel marks on each letter. Few writers give them all, so only marks that contradict tell words apart."""
    marks: list[set[str]] = [set()]
    for character in text:
        if unvowelled(character):
            marks.append(set())
        elif unicodedata.combining(character):
            marks[-1].add(character)
    return marks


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


def is_acronym(text: str) -> bool:
    """One word, mostly in capitals."""
    return " " not in text and 2 <= sum(map(str.isupper, text)) >= len(text) - 2
