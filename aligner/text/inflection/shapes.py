"""Changes inside a word, such as broken plurals: `أ..ا.` gives the three letters that it leaves open."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Self

OPEN = "."
Table = dict[str, dict[str, float]]  # a form's shape, and the chance of each kind and shape of lemma


class Shapes:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._by_length: defaultdict[int, list[tuple[re.Pattern[str], dict[str, float]]]] = defaultdict(list)
        for shape, lemmas in table.items():
            self._by_length[len(shape)].append((re.compile(shape.replace(OPEN, "(.)")), lemmas))

    def __call__(self, word: str) -> Iterator[tuple[str, str, float]]:
        """Each kind and lemma that the word's shape allows, with its chance."""
        for shape, lemmas in self._by_length.get(len(word), ()):
            if found := shape.fullmatch(word):
                for label, chance in lemmas.items():
                    yield label[0], label[1:].replace(OPEN, "{}").format(*found.groups()), chance

    @classmethod
    def fitted(cls, changed: set[tuple[str, str, str]], words: set[str]) -> Self:
        """From forms with their kinds and lemmas, among all the words seen."""
        counts = Counter(
            (shapes[0], kind + shapes[1]) for form, kind, lemma in changed if (shapes := _shapes(form, lemma))
        )
        table: Table = {}
        for (shape, label), times in sorted(counts.items()):
            if times > 1:
                fitting = sum(1 for word in words if len(word) == len(shape) and re.fullmatch(shape, word))
                table.setdefault(shape, {})[label] = round(times / (fitting + 1), 3)
        return cls(table)


def _shapes(form: str, lemma: str) -> tuple[str, str] | None:
    """Both words with the letters that they share left open."""
    one, other = list(form), list(lemma)
    for a, b, size in SequenceMatcher(None, form, lemma).get_matching_blocks():
        one[a : a + size] = other[b : b + size] = OPEN * size
    return ("".join(one), "".join(other)) if one.count(OPEN) > 1 and (form + lemma).isalpha() else None
