"""German."""

import re
from typing import cast

from aligner.text.grammar.base import Grammar, is_symbol
from aligner.text.grammar.lists import phrases, word_set
from aligner.text.inflection.model import Inflections, inflections
from aligner.text.normalize import plain
from aligner.text.tags import NOMINAL, Case, Gender, Number, Seen, Tag, Word

_ADJECTIVE_ENDING = re.compile(r"(?<=...)e[mnrs]?$")


class German(Grammar):
    pattern = "A{0,2}N(PA?N)?|NN|[AV]"
    capitalizes_nouns = True
    links = phrases("der, des, für")
    vague = phrases(
        """ander, andere, anderer, solch, verschieden, folgend, weiter, weit, viel, mehrere, einige, jeweilig,
        entsprechend, bestimmt, gleich, eigen, obig, genannt, möglich, bzw, usw, ca, ganz, gesamt"""
    )
    plural_terms = phrases("vereinte nationen, vereinigte staaten, olympische spiele, menschenrechte, atemwege")

    def lemma(self, word: str, tag: Tag) -> str:
        start, hyphen, last = word.rpartition("-")
        if is_symbol(last) or not last:
            return word
        if tag in NOMINAL and not last.islower():
            return start + hyphen + self._noun(last.capitalize())
        lower = last.lower()
        listed = self.dictionary.get(lower)
        bare = _ADJECTIVE_ENDING.sub("", lower)
        if self.zipf(bare) < self.zipf(lower) - 1.5:
            bare = lower
        # An inflected participle is listed under its verb.
        if tag == Tag.ADJ and (not listed or (listed != lower and listed.endswith("n") and listed != bare)):
            return start + hyphen + bare
        return start + hyphen + (listed or lower)

    def key(self, word: str) -> str:
        return plain(self.lemma(word, Tag.ADJ if word.islower() else Tag.NOUN))

    def readings(self, word: str) -> list[str]:
        # A glossary may write a noun in lower case, and a sentence may start with an adjective.
        return [*super().readings(word), self.key(word.lower()), self.key(word.capitalize())]

    def inflect(self, words: list[Word], head: int, plural: bool, seen: Seen) -> list[str]:
        """Adjectives take the strong ending, as they do with no article."""
        texts = [word.text for word in words]
        noun = words[head]
        singular = self.lemma(noun.text, Tag.NOUN)
        plural = (plural and self.is_plural(noun)) or singular.lower().endswith(_PLURAL_ENDINGS)
        if noun.number == Number.SING and noun.case == Case.NOM and self.zipf(noun.text) > self.zipf(singular):
            singular = noun.text
        if not plural:
            texts[head] = singular
        elif re.search("(er|el|e)n$", noun.text) and not singular.endswith(("e", "n")):
            short = noun.text[:-1]  # the dative adds an n, unless the plural has one
            texts[head] = short if self.zipf(short) > self.zipf(noun.text) - 0.5 else noun.text
        genders = cast(Inflections, inflections("de")).genders(singular.lower())
        # In the plural nothing around a noun shows its gender.
        tagged = {Gender.MASC: "m", Gender.FEM: "f", Gender.NEUT: "n"}[noun.gender] * (noun.number == Number.SING)
        gender = max("mfn", key=lambda own: (genders.get(own, 0) + 0.03) * (4 if own == tagged else 1))
        ending = "e" if plural else {"m": "er", "f": "e", "n": "es"}[gender]
        for n in range(head):
            is_place_name = (
                texts[n][0].isupper() and texts[n].endswith("er") and texts[n].lower() not in self.dictionary
            )
            if words[n].tag == Tag.ADJ and not is_place_name and _ADJECTIVE_ENDING.search(texts[n]):
                texts[n] = _ADJECTIVE_ENDING.sub(ending, texts[n])
        return texts

    def is_plural(self, noun: Word) -> bool:
        return noun.number == Number.PLUR

    def head(self, words: list[Word]) -> int:
        return len(words) - 1 if words[-1].tag == Tag.VERB else super().head(words)

    def _noun(self, word: str) -> str:
        """A compound inflects as its last part does."""
        if word in _PLURAL_ONLY:
            return word
        for cut in (0, *range(3, len(word) - 3)):
            last = word[cut:].capitalize()
            listed = last if last in _PLURAL_ONLY else self.dictionary.get(last)
            if listed and self.dictionary.get(last + "n") == last and last.endswith("e"):
                return word  # Quelle is also an old dative of Quell
            if listed and listed[0].isupper():
                return word[:cut] + listed.lower() if cut else listed
        return word


_PLURAL_ONLY = word_set("""Daten Trümmer Kosten Eltern Leute Ferien Finanzen Masern Pocken Einkünfte Spesen Medien""")
_PLURAL_ENDINGS = tuple(word.lower() for word in _PLURAL_ONLY)
