"""Which rows hold which words, in memory. Each distinct word is stored and searched once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, islice

import numpy as np


class Postings:
    """Rows are numbered in the order in which they are added. `normalise` gives the form that `holding` looks in."""

    def __init__(self, normalise: Callable[[str], str] = str) -> None:
        self._normalise = normalise
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._forms = ""  # a line for each word, with a space at both ends
        self._ends = np.zeros(0, np.int64)  # of those lines
        self._spellings: dict[str, None] = {}
        self._spelled = 0  # how much of `_forms` is in `_spellings`
        self._words = np.zeros(0, np.int32)
        self._rows = np.zeros(0, np.int32)  # of each of `_words`
        self._size = 0

    def add(self, rows: Sequence[Sequence[str]]) -> None:
        words = np.fromiter(map(self._numbers.__getitem__, chain.from_iterable(rows)), np.int32)
        places = np.arange(self._size, self._size + len(rows), dtype=np.int32)
        self._words = np.concatenate([self._words, words])
        self._rows = np.concatenate([self._rows, places.repeat(list(map(len, rows)))])
        self._size += len(rows)

    def holding(self, needles: Iterable[str]) -> np.ndarray:
        """For each row, whether a word of it holds one of these. A space in a needle stands for the edge of a word."""
        forms, places = self.forms(), []
        for needle in needles:
            place = forms.find(needle)
            while place >= 0:
                places.append(place)
                place = forms.find(needle, place + 1)
        return self._with(np.searchsorted(self._ends, places, side="right"))

    def where(self, fits: Callable[[str], bool]) -> np.ndarray:
        """For each row, whether a word of it fits. For fields with few values."""
        return self._with([number for word, number in self._numbers.items() if fits(word)])

    def forms(self) -> str:
        if len(self._numbers) > len(self._ends):
            lines = [f" {self._normalise(word)} \n" for word in islice(self._numbers, len(self._ends), None)]
            self._ends = np.concatenate([self._ends, len(self._forms) + np.cumsum(list(map(len, lines)))])
            self._forms += "".join(lines)
        return self._forms

    def spellings(self) -> Iterable[str]:
        forms = self.forms()
        self._spellings.update(dict.fromkeys(forms[self._spelled :].split()))
        self._spelled = len(forms)
        return self._spellings.keys()

    def _with(self, numbers: np.ndarray | list[int]) -> np.ndarray:
        found = np.zeros(self._size, bool)
        if len(numbers):
            wanted = np.zeros(len(self._numbers), bool)
            wanted[numbers] = True
            found[self._rows[wanted.take(self._words)]] = True
        return found
