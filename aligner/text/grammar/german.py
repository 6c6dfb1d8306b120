"""German."""

import re

from aligner.text.grammar.base import Grammar, is_symbol
from aligner.text.normalize import plain
from aligner.text.tags import NOMINAL, Tag

_ADJECTIVE_ENDING = re.compile(r"(?<=...)e[mnrs]?$")


class German(Grammar):
    def lemma(self, word: str, tag: Tag) -> str:
        start, hyphen, last = word.rpartition("-")
        if is_symbol(last) or not last:
            return word
        if tag in NOMINAL and not last.islower():
            return start + hyphen + self._noun(last.capitalize())
        lower = last.lower()
        listed = self.dictionary.get(lower)
        bare = _ADJECTIVE_ENDING.sub("", lower)
        # An inflected participle is listed under its verb.
        if tag == Tag.ADJ and (not listed or (listed.endswith("n") and bare.endswith(("t", "nd", "en")))):
            return start + hyphen + bare
        return start + hyphen + (listed or lower)

    def key(self, word: str) -> str:
        return plain(self.lemma(word, Tag.ADJ if word.islower() else Tag.NOUN))

    def readings(self, word: str) -> list[str]:
        # A glossary may write a noun in lower case, and a sentence may start with an adjective.
        return [*super().readings(word), self.key(word.lower()), self.key(word.capitalize())]

    def _noun(self, word: str) -> str:
        """A compound inflects as its last part does."""
        if word in _PLURAL_ONLY:
            return word
        for cut in (0, *range(3, len(word) - 3)):
            last = word[cut:].capitalize()
            listed = last if last in _PLURAL_ONLY else self.dictionary.get(last)
            if listed and listed[0].isupper():
                return word[:cut] + listed.lower() if cut else listed
        return word


_PLURAL_ONLY = frozenset("Daten Kosten Eltern Leute Ferien Finanzen Masern Pocken Einkünfte Spesen Medien".split())
