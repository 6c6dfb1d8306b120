"""French."""

import re
from functools import cached_property

from aligner.text import lexicon
from aligner.text.grammar.base import Grammar, Piece, cased_like, is_symbol
from aligner.text.normalize import fold, plain
from aligner.text.tags import Tag

_INVERTED_PRONOUN = re.compile(r"(?i)(?<=\w)(?<!rendez)(?:-t)?-(?:je|tu|ils?|elles?|on|[nv]ous|ce|moi|toi|les?|y)$")
_CONTRACTED = {"d'": "de", "du": "de", "des": "de", "au": "à", "aux": "à", "l'": "le", "la": "le", "les": "le"}
_INVARIABLE = frozenset("cours fois fonds frais mois poids pois temps corps sens gens pays dans sans sous vers".split())


class French(Grammar):
    def split(self, word: str) -> list[Piece]:
        if pronoun := _INVERTED_PRONOUN.search(word):
            return [*super().split(word[: pronoun.start()]), (pronoun[0], len(pronoun[0]))]
        return super().split(word)

    def lemma(self, word: str, tag: Tag) -> str:
        if is_symbol(word):
            return word
        lower = self._accented(word)
        if tag in (Tag.VERB, Tag.AUX):
            return cased_like(self._infinitive(lower), word)
        found = self.singular(lower)
        return cased_like(self._masculine(found) if tag == Tag.ADJ else found, word)

    def key(self, word: str) -> str:
        return _CONTRACTED.get(plain(word)) or plain(self.singular(self._accented(word)))

    def singular(self, word: str) -> str:
        """The singular of a noun or an adjective in lower case, in the same gender."""
        if "-" in word and word not in self.dictionary:
            return "-".join(map(self.singular, word.split("-")))
        if len(word) < 4 or word[-1] not in "sx" or word in _INVARIABLE:
            return word
        listed = self.dictionary.get(word)
        if listed == word:
            # The dictionary lists some plurals as words of their own.
            plural = word.endswith(("es", "eaux")) and word[:-1] in self.dictionary
            return word[:-1] if plural else word
        if word.endswith("x"):
            if listed:
                return listed if not listed.endswith("er") else word
            return re.sub("(?<=eau)x$", "", word) if word.endswith("eaux") else re.sub("aux$", "al", word)
        if word.endswith(("ss", "us", "is", "os", "as", "ès")) and word[:-1] not in self.dictionary:
            return word
        return word[:-1] if listed or self.zipf(word) <= self.zipf(word[:-1]) + 1.5 else word

    def _masculine(self, word: str) -> str:
        listed = self.dictionary.get(word, word)
        if not word.endswith("e"):
            return {"nouvel": "nouveau", "bel": "beau", "vieil": "vieux"}.get(word, word)
        if listed != word and not (listed.endswith(("er", "ir", "re")) and not word.endswith("ère")):
            return listed
        for feminine, masculine in _FEMININE_ENDINGS:
            if word.endswith(feminine):
                guess = word.removesuffix(feminine) + masculine
                return guess if guess in self.dictionary or word not in self.dictionary else word
        return word

    def _infinitive(self, word: str) -> str:
        listed = self.dictionary.get(word, word)
        for guess in (listed, self.dictionary.get(listed, listed), re.sub("(ée?s?|e[sz]?|ent|ant)$", "er", word)):
            if guess.endswith(("er", "ir", "re")) and guess in self.dictionary and not guess.endswith("ure"):
                return guess
        return listed

    def _accented(self, word: str) -> str:
        """In lower case, with the accents that capitals often go without."""
        lower = word.lower().replace("’", "'")
        if lower == word or not word.isascii() or lower in self.dictionary:
            return lower
        if word.isupper():
            return self._by_folded.get(lower, lower)
        return "é" + lower[1:] if lower[0] == "e" and "é" + lower[1:] in self.dictionary else lower

    @cached_property
    def _by_folded(self) -> dict[str, str]:
        common = [word for word, share in lexicon.frequencies("fr").items() if share > 2e-7 and not word.isascii()]
        return {fold(word): word for word in reversed(common) if word in self.dictionary}


_FEMININE_ENDINGS = (
    ("ée", "é"),
    ("ienne", "ien"),
    ("elle", "el"),
    ("ive", "if"),
    ("euse", "eux"),
    ("trice", "teur"),
    ("ière", "ier"),
    ("ale", "al"),
    ("nte", "nt"),
)
