"""Latvian. The dictionary misses many nouns, so a noun's declension is worked out from the forms in use."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from math import log
from typing import NamedTuple

from aligner.text.grammar.base import Grammar, Uses, cased_like, is_symbol
from aligner.text.grammar.lists import phrases
from aligner.text.normalize import plain
from aligner.text.tags import GENDER_NAMES, NOMINAL, Case, Gender, Number, Seen, Tag, Word

_ENDING = re.compile(
    r"(?:(?<=...)(?:aj(?:iem|ām|ās|am|ai|os|ā)|ais|iem?|[aāeēiī][ms]|ai|ei|[ou]s)|(?<=..)[aāeēiīouūsš])$"
)
_VERB_ENDING = re.compile("(?<=...)(?:j?(?:ieties|iet|oties|ot|[aā][ms]|[aiu])|j|t(?:s|[aiuo]|[aā]s|ais|ie))$")
_HARDENED = (
    *(("šņ", "sn"), ("žņ", "zn"), ("šļ", "sl"), ("žļ", "zl"), ("ļņ", "ln"), ("ļļ", "ll"), ("ņņ", "nn"), ("šķ", "sk")),
    *(("pj", "p"), ("bj", "b"), ("mj", "m"), ("vj", "v"), ("ņ", "n"), ("ļ", "l"), ("č", "c"), ("dž", "dz")),
    *(("š", "t"), ("š", "s"), ("ž", "d"), ("ž", "z")),
)
# The endings of each declension, in the order of _SLOTS. A star softens the last consonant of the stem.
_SLOTS = [(number, case) for number in Number for case in (Case.NOM, Case.GEN, Case.DAT, Case.ACC, Case.LOC)]
_DECLENSIONS = [
    (Gender.MASC, ["s", "a", "am", "u", "ā", "i", "u", "iem", "us", "os"]),
    (Gender.MASC, ["š", "a", "am", "u", "ā", "i", "u", "iem", "us", "os"]),
    (Gender.MASC, ["is", "*a", "im", "i", "ī", "*i", "*u", "*iem", "*us", "*os"]),
    (Gender.FEM, ["a", "as", "ai", "u", "ā", "as", "u", "ām", "as", "ās"]),
    (Gender.FEM, ["e", "es", "ei", "i", "ē", "es", "*u", "ēm", "es", "ēs"]),
    (Gender.FEM, ["s", "s", "ij", "i", "ī", "is", "*u", "īm", "is", "īs"]),
]
_ADJECTIVE_ENDINGS = {  # by gender and definiteness
    (Gender.MASC, True): ["ais", "ā", "ajam", "o", "ajā", "ie", "o", "ajiem", "os", "ajos"],
    (Gender.FEM, True): ["ā", "ās", "ajai", "o", "ajā", "ās", "o", "ajām", "ās", "ajās"],
    (Gender.MASC, False): _DECLENSIONS[0][1],
    (Gender.FEM, False): _DECLENSIONS[3][1],
}
# A term names a kind of thing, and such adjectives then take the definite ending.
_CLASSIFYING = re.compile("(isk|oš|[aā]m|ēj|āl|īv|ār|galven)$")
_SURE_ENDINGS = ("iņš", "iņa", "tājs", "ējs", "ums", "šana", "ība", "ācija")
# Nouns in -s that decline as those in -is do, and nouns in -us.
_CONSONANT_STEMS = ("ūdens", "akmens", "asmens", "rudens", "zibens")
_U_STEMS = ("tirgus", "vidus", "medus", "ledus", "lietus")


class Noun(NamedTuple):
    forms: tuple[str, ...]  # in the order of _SLOTS
    gender: Gender

    def slots(self, form: str) -> set[tuple[Number, Case]]:
        return {slot for slot, own in zip(_SLOTS, self.forms, strict=True) if own == form.lower()}


class Latvian(Grammar):
    """The letter g is a noun in the genitive, or a foreign word."""

    pattern = "[AGg]{0,4}[Ng]|[AV]"
    links = frozenset()
    participle = "(oš|[aā]m|[aāēīu]t|[slkgpbrm]t|ot)(ais|aj..?.?|ie|[aāiuo][ms]?|ai|iem|s)$"
    vague = phrases(
        """cits, dažāds, šāds, tāds, vairāki, daudzi, attiecīgs, noteikts, konkrēts, nākamais, iepriekšējais, minēts,
        viss, katrs, pats, iespējams, nepieciešams, utt, piem, u.c., šis"""
    )

    def key(self, word: str) -> str:
        if is_symbol(word):
            return plain(word)
        stem = _ENDING.sub("", plain(word))
        stem = next((stem.removesuffix(soft) + hard for soft, hard in _HARDENED if stem.endswith(soft)), stem)
        return re.sub("(?<=..)z$", "d", re.sub("(?<=..)s$", "t", stem))

    def lemma(self, word: str, tag: Tag) -> str:
        lower = word.lower()
        if tag in NOMINAL:
            return self.inflect([Word(word)], 0, False, {})[0]
        if tag == Tag.ADJ and lower.isalpha() and (stem := _ENDING.sub("", lower)) != lower:
            return cased_like(
                stem + ("ais" if stem.endswith(("ēj", "galven")) else "š" if stem[-1] in "ļņ" else "s"), word
            )
        return cased_like(self.dictionary.get(lower) or (self._infinitive(lower) if tag == Tag.VERB else lower), word)

    def _infinitive(self, verb: str) -> str:
        stem = _VERB_ENDING.sub("", verb)
        if verb.endswith(("t", "ties")) and not verb.endswith(("iet", "ot")):
            return verb
        ending = "ties" if verb.endswith(("ies", "as", "ās")) else "t"
        best = max((stem + vowel + ending for vowel in ("", "ī", "ē", "ā", "o", "s")), key=self.zipf)
        return best if self.zipf(best) else verb

    def compound_modifiers(self, start: str) -> list[str]:
        return [start, *(start + ending for ending in ("s", "is", "a", "e", "t", "ēt"))]

    def letter(self, word: Word) -> str:
        letter = super().letter(word)
        if letter != "N":
            return letter
        noun = self._noun(word, {})
        only_genitive = not noun or {case for _, case in noun.slots(word.text)} == {Case.GEN}
        return "g" if word.case == Case.GEN or only_genitive else "N"

    def as_noun_phrase(self, words: list[Word]) -> list[Word]:
        def read(word: Word, last: bool) -> Word:
            lower = word.text.lower()
            if word.tag not in (Tag.VERB, Tag.ADJ, Tag.AUX) or lower.endswith(("t", "ties")):
                return word
            if not last and (word.tag == Tag.ADJ or re.search(self.participle, lower)):
                return word._replace(tag=Tag.ADJ)
            return word._replace(tag=Tag.NOUN) if self._options(lower) else word

        return [read(word, n == len(words) - 1) for n, word in enumerate(words)] if len(words) > 1 else words

    def head(self, words: list[Word]) -> int:
        head = super().head(words)
        # In "slēdzis durvīs" the locative follows the head.
        if head and words[head].case == Case.LOC and words[head - 1].tag == Tag.NOUN:
            return head - 1 if words[head - 1].case not in (Case.GEN, Case.LOC) else head
        return head

    def inflect(self, words: list[Word], head: int, plural: bool, seen: Seen) -> list[str]:
        texts = [word.text for word in words]
        noun = self._noun(words[head], seen)
        if not noun:
            return texts
        slots = noun.slots(texts[head])
        if plural and all(number == Number.SING for number, _ in slots):
            plural = self.counts(noun.forms[0], noun.forms[7], seen)
        slot = 5 if plural or self._has_no_singular(noun, seen) else 0
        texts[head] = cased_like(noun.forms[slot], texts[head])
        for n in range(head):
            if words[n].tag not in (Tag.ADJ, Tag.VERB) or not (reading := _agreement(texts[n], noun.gender, slots)):
                continue
            if not self._qualifies_genitive(words[n], words[n + 1 : head], seen):
                stem, definite = reading
                ending = _ADJECTIVE_ENDINGS[noun.gender, definite or bool(_CLASSIFYING.search(stem))][slot]
                texts[n] = cased_like(stem + ("š" if ending == "s" and stem[-1] in "ļņ" else ending), texts[n])
        return texts

    def _has_no_singular(self, noun: Noun, seen: Seen) -> bool:
        """Only the datives and locatives tell the numbers apart. A compound is as its last part is."""
        singulars, plurals = ([noun.forms[slot] for slot in slots] for slots in ((0, 2, 4), (7, 9)))
        if any(form in seen for form in singulars if form not in noun.forms[5:]):
            return False
        for cut in (0, *range(3, len(noun.forms[0]) - 3)):
            one, many = (max(self.zipf(form[cut:]) for form in forms) for forms in (singulars, plurals))
            if self.dictionary.get(noun.forms[7][cut:]) == noun.forms[5][cut:] and one < many:
                return True
            if one or many:
                return many > max(one, 2) + 1
        return False

    def _qualifies_genitive(self, adjective: Word, between: list[Word], seen: Seen) -> bool:
        """As `karstā` does in `karstā gaisa pistole`, although it would agree with the head too."""
        word = next((word for word in between if word.tag in NOMINAL), None)
        noun = word and self._noun(word, seen)
        if not word or not noun:
            return False
        genitives = {slot for slot in noun.slots(word.text) if slot[1] == Case.GEN}
        return adjective.case == Case.GEN and bool(_agreement(adjective.text, noun.gender, genitives))

    def is_plural(self, noun: Word) -> bool:
        found = self._noun(noun, {})
        numbers = {number for number, _ in found.slots(noun.text)} if found else set()
        return numbers == {Number.PLUR} or (Number.PLUR in numbers and noun.number == Number.PLUR)

    def plural_dominates(self, noun: str) -> bool:
        found = self._noun(Word(noun, number=Number.PLUR), {})
        return bool(found and self._has_no_singular(found, {}))

    def gender(self, words: list[Word], head: int, uses: Uses) -> str:
        noun = words[head]
        found = self._noun(noun, uses.seen)
        return GENDER_NAMES[found.gender] if found else ""

    def _noun(self, word: Word, seen: Seen) -> Noun | None:
        """The declension that best fits the dictionary, the corpus and the tagger."""
        lower = word.text.lower()
        if is_symbol(word.text.rpartition("-")[2]) or lower.endswith(("šanās", "šanos", "o")):
            return Noun((lower[:-2] + "ās",) * len(_SLOTS), Gender.FEM) if "šan" in lower[-5:] else None

        def fit(option: tuple[Noun, float]) -> float:
            noun, known = option
            slots = noun.slots(lower)
            tagged = (noun.gender == word.gender) + ((word.number, word.case) in slots)
            tagged += 2 * any(case == word.case for _, case in slots)
            return known + 1.5 * sum(form in seen for form in set(noun.forms)) + tagged

        return max(self._options(lower), key=fit, default=(None, 0))[0]

    @lru_cache(maxsize=50_000)  # noqa: B019 (there is one grammar a process)
    def _options(self, word: str) -> list[tuple[Noun, float]]:
        options = []
        for noun in dict.fromkeys(_nouns_with_form(word)):
            lemma = noun.forms[0]
            # A compound declines as its last part does.
            cuts = (0, *range(3, len(lemma) - 3))
            listed = max(sum(self.dictionary.get(f[cut:]) == lemma[cut:] for f in set(noun.forms)) for cut in cuts)
            in_use = sum(self.zipf(form) > 0 for form in set(noun.forms))
            usual = sum(log(self._lemma_endings[lemma[-size:]] + 0.3) for size in (3, 4, 5)) / 3
            rare = 2 * (noun.gender == Gender.FEM and lemma.endswith("s"))
            options.append((noun, listed + in_use + usual - rare + 4 * lemma.endswith(_SURE_ENDINGS)))
        return options

    @cached_property
    def _lemma_endings(self) -> Counter[str]:
        return Counter(lemma[-size:] for lemma in set(self.dictionary.values()) for size in (3, 4, 5))


def _nouns_with_form(word: str) -> Iterator[Noun]:
    for lemma in _U_STEMS:
        start, found, ending = word.rpartition(lemma[:-2])
        if found and ending in ("us", "um", "ū"):
            yield Noun(
                tuple(start + found + e for e in ("us", "us", "um", "u", "ū", *_DECLENSIONS[0][1][5:])), Gender.MASC
            )
            return
    for lemma in _CONSONANT_STEMS:
        if word.endswith(lemma):
            word = word[:-1] + "im"
    for gender, endings in _DECLENSIONS:
        for ending in endings:
            stem = word.removesuffix(ending.lstrip("*"))
            if stem == word or len(stem) < 2 or stem[-1] in "aāeēiīouū":
                continue
            hardened = [stem.removesuffix(soft) + hard for soft, hard in _HARDENED if stem.endswith(soft)]
            for hard in [*hardened, stem] if ending[0] == "*" else [stem]:
                soft = next((hard.removesuffix(h) + s for s, h in _HARDENED if hard.endswith(h)), hard)
                soft = stem if ending[0] == "*" and hard != stem else hard if hard.endswith("st") else soft
                forms = tuple(soft + own[1:] if own[0] == "*" else hard + own for own in endings)
                if endings[0] == "is" and (hard + "s").endswith(_CONSONANT_STEMS):
                    forms = (hard + "s", hard + "s", *forms[2:])
                takes_s_caron = hard[-1] in "ņļ" or hard in ("vēj", "tēj")
                if word in forms and (
                    gender == Gender.FEM or endings[0] == "is" or takes_s_caron == (endings[0] == "š")
                ):
                    yield Noun(forms, gender)


def _agreement(adjective: str, gender: Gender, slots: set[tuple[Number, Case]]) -> tuple[str, bool] | None:
    """An adjective's stem and whether it is definite, if it agrees with a noun in one of these slots."""
    lower = adjective.lower()
    readings = [
        (lower.removesuffix(ending), definite)
        for definite in (True, False)
        for slot, ending in zip(_SLOTS, _ADJECTIVE_ENDINGS[gender, definite], strict=True)
        if slot in slots and lower.endswith(ending)
    ]
    return min(readings, key=lambda reading: len(reading[0]), default=None)
