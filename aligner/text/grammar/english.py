"""English."""

import re
from collections.abc import Container

from aligner.text.grammar.base import Grammar, Piece, cased_like, is_symbol, phrases
from aligner.text.tags import Tag, Word

_CLITIC = re.compile(r"(?i)(?<=\w)(?:n['’]t|['’](?:s|re|ve|ll|d|m))$")
_IRREGULAR = dict(
    pair.split(":")
    for pair in ["men:man", "women:woman", "children:child", "feet:foot", "teeth:tooth", "geese:goose", "mice:mouse", "lice:louse", "oxen:ox", "leaves:leaf", "halves:half", "calves:calf", "shelves:shelf", "lives:life", "knives:knife", "hooves:hoof", "axes:axis", "analyses:analysis", "diagnoses:diagnosis", "bases:base", "indices:index", "vertices:vertex", "vortices:vortex", "matrices:matrix", "criteria:criterion", "phenomena:phenomenon", "radii:radius", "nuclei:nucleus", "fungi:fungus", "stimuli:stimulus", "spectra:spectrum", "lenses:lens", "series:series", "species:species", "news:news", "means:means"]
)
_IRREGULAR_PLURALS = {singular: plural for plural, singular in _IRREGULAR.items()}


class English(Grammar):
    pattern = "[ANG]{0,4}N|[AN]?NP[AN]?N|[AGVR]"
    links = phrases("of")
    participle = "(ed|ing|en|wn|lt)$"
    vague = phrases(
        """other, such, same, many, much, more, most, few, fewer, less, least, several, various, certain, own, following,
        previous, next, latter, former, above, below, given, using, including, said, respective, aforementioned, etc,
        e.g., i.e., al, et, whole, entire, different, possible, particular, corresponding, additional, further, only"""
    )
    plural_terms = phrases(
        """goods, savings, earnings, premises, headquarters, arms, customs, glasses, proceedings, remains, contents,
        assets, liabilities, utilities, graphics, economics, electronics, statistics, dynamics, mechanics, ethics,
        logistics, aerodynamics, analytics, robotics, genetics, optics, pliers, scissors, tongs, human rights,
        human resources, natural resources, public relations, civil rights, armed forces, terms of use, united states,
        united nations, olympic games, vital signs, public works, social sciences, accounts payable, accounts receivable"""
    )

    def split(self, word: str) -> list[Piece]:
        if clitic := _CLITIC.search(word):
            return [(word[: clitic.start()], clitic.start()), (clitic[0], len(clitic[0]))]
        return [(word, len(word))]

    def lemma(self, word: str, tag: Tag) -> str:
        if re.fullmatch(r"[A-Z\d]{2,}s", word):
            return word[:-1]
        if is_symbol(word):
            return word
        start, hyphen, last = word.rpartition("-")
        lower = last.lower()
        if tag in (Tag.VERB, Tag.AUX):
            found = self.dictionary.get(lower, lower).lower()
        else:
            found = lower if tag in (Tag.ADJ, Tag.ADV) else self._singular(lower)
        return start + hyphen + cased_like(found, last)

    def key(self, word: str) -> str:
        # FILES and files are one word, though AIDS has no singular.
        return super().key(word.lower() if word.isupper() and self.zipf(word[:-1]) > self.zipf(word) + 0.5 else word)

    def inflect(self, words: list[Word], head: int, plural: bool, seen: Container[str]) -> list[str]:
        texts = [word.text for word in words]
        singular = self.lemma(texts[head], Tag.NOUN)
        if not plural:
            texts[head] = singular
        elif singular == texts[head]:
            made = re.sub("(?<=[^aeiou])y$", "ie", re.sub("(s|x|z|sh|ch)$", r"\1e", singular)) + "s"
            made = _IRREGULAR_PLURALS.get(singular, made)
            texts[head] = made if self.counts(singular, made, seen) else singular
        return texts

    def is_plural(self, noun: Word) -> bool:
        return self.lemma(noun.text, Tag.NOUN) != noun.text

    def _singular(self, word: str) -> str:
        if word in _IRREGULAR:
            return _IRREGULAR[word]
        if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "'s")):
            return word
        if listed := self.dictionary.get(word):
            return listed.lower() if listed[:2].lower() == word[:2] and len(listed) >= len(word) - 3 else word
        if word.endswith(("us", "is", "ics")) or self.zipf(word) > self.zipf(word[:-1]) + 1.5:
            return word
        return re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|s$", "", re.sub("ies$", "y", word))
