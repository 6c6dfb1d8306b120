"""Spanish, Portuguese and Galician, whose adjectives show number as their nouns do."""

from collections.abc import Container

from aligner.text.grammar.base import Grammar, cased_like
from aligner.text.grammar.lists import phrases
from aligner.text.tags import NOMINAL, Tag, Word


class Iberian(Grammar):
    pattern = "A?N[NA]?A{0,2}(PD?NA?){0,2}|[AV]"
    links = phrases("de, del, da, do, das, dos")
    articles = phrases("el, la, los, las")
    infinitive = "r(-?se)?$"

    def lemma(self, word: str, tag: Tag) -> str:
        listed = super().lemma(word, tag)
        if tag not in NOMINAL or not word.endswith(("a", "as", "o", "os")) or listed.lower() == word.lower():
            return cased_like(listed, word)
        # The dictionary would make a feminine masculine, or a noun a verb.
        return word.removesuffix("s")

    def inflect(self, words: list[Word], head: int, plural: bool, seen: Container[str]) -> list[str]:
        texts = [word.text for word in words]
        if plural or not self.is_plural(words[head]):
            return texts
        for n, word in enumerate(words):
            if word.tag == Tag.ADP:
                break
            if word.text.endswith("s"):
                texts[n] = self.lemma(word.text, Tag.NOUN)
        return texts

    def is_plural(self, noun: Word) -> bool:
        return noun.text.endswith("s") and self.lemma(noun.text, Tag.NOUN) != noun.text
