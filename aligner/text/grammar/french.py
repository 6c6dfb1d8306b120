"""French."""

import re
from functools import cached_property
from typing import cast

from aligner.text import lexicon
from aligner.text.grammar.base import Grammar, Piece, Uses, cased_like, is_symbol
from aligner.text.grammar.lists import phrases, word_set
from aligner.text.inflection.model import Inflections, Kind, inflections
from aligner.text.normalize import fold, plain
from aligner.text.tags import CONTENT, NOMINAL, Seen, Tag, Word

_INVERTED_PRONOUN = re.compile(r"(?i)(?<=\w)(?<!rendez)(?:-t)?-(?:je|tu|ils?|elles?|on|[nv]ous|ce|moi|toi|les?|y)$")
_CONTRACTED = {"d'": "de", "du": "de", "des": "de", "au": "à", "aux": "à", "l'": "le", "la": "le", "les": "le"}
_BEFORE_VOWEL = {"nouvel": "nouveau", "bel": "beau", "vieil": "vieux"}
_VERBAL_PREFIXES = word_set("porte pare sèche essuie lave garde coupe compte presse casse brise chasse serre sans")
_INVARIABLE = word_set(
    """cours rendez-vous états-unis pays-bas taux fils secours parcours fois fonds frais mois poids pois
        temps corps mors sens gens pays dans sans sous vers"""
)


class French(Grammar):
    pattern = "A?N[NAG]?[AG]{0,2}(PD?A?N[NAG]?[AG]?){0,2}|[AGVR]"
    links = phrases("de, d', du, des, à, au, aux, en, par, sans, sur")
    articles = phrases("le, la, les, l'")
    infinitive = "(r|[diu]re|[tiîu]tre|ivre|[pco]re)$"
    participle = "(é|[^oa]i|[^qg]u|ant|int|[ucr]it|ert|is)e?s?$"
    vague = phrases(
        """autre, même, tel, tout, certain, certains, quelque, plus, moins, plusieurs, divers, différent,
        nombreux, suivant, précédent, seul, ci-dessus, ci-dessous, etc, al, cf, quelconque, plupart, donné,
        dit, présent, possible, correspondant, éventuel, lors"""
    )
    plural_terms = phrases(
        """données, soins, gens, frais, ciseaux, lunettes, mathématiques, coordonnées, archives, honoraires,
        arrhes, vacances, menstruations, selles, finances, fiançailles, funérailles, intempéries, décombres,
        pourparlers, égouts, eaux, ordures, déchets, travaux publics, travaux pratiques, travaux dirigés,
        ressources humaines, ressources naturelles, ressources en eau, droits de l' homme, droits humains,
        droits civiques, voies respiratoires, voies urinaires, affaires étrangères, relations publiques,
        relations internationales, forces armées, forces de l' ordre, pouvoirs publics, sciences humaines,
        sciences sociales, beaux-arts, états-unis, nations unies, jeux olympiques, transports en commun,
        premiers secours, précipitations, fonds propres, capitaux propres, conditions générales, heures
        supplémentaires, dommages-intérêts"""
    )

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
        return cased_like(self._masculine(re.sub("(guë|güe)$", "gu", found)) if tag == Tag.ADJ else found, word)

    def key(self, word: str) -> str:
        full = _CONTRACTED.get(plain(word)) or _BEFORE_VOWEL.get(plain(word))
        return full or plain(self.singular(self._accented(word))).replace("güe", "guë")

    def opening_readings(self, word: str) -> list[str]:
        """A feminine is read as its masculine only if it can be an adjective, and the two are not mostly nouns."""
        masculine, lower = self.lemma(word, Tag.ADJ).lower(), self._accented(word)
        singular, model = self.singular(lower), cast(Inflections, inflections("fr"))

        def is_noun(form: str) -> bool:
            best = max(model.readings(form), key=lambda r: r.chance * (2 if r.kind == Kind.NOUN else 1))
            return (best.kind, best.lemma, self.dictionary.get(form)) == (Kind.NOUN, form, form)

        readings = model.readings(lower) if masculine != singular else []
        chance = sum(r.chance for r in readings if r.kind == Kind.PARTICIPLE or (r.kind, r.lemma) == ("A", masculine))
        has_adverb = self.zipf(singular + "ment") > 2.5  # `finement` vouches for `fine`
        agrees = chance > 0.1 and (has_adverb or not (is_noun(singular) and is_noun(masculine)))
        return self.readings(word) if agrees else [self.key(word), plain(word)]

    def letter(self, word: Word) -> str:
        letter = super().letter(word)
        lower = word.text.lower()
        if letter == "A" and re.search("ée?s?$", lower) and re.sub("ée?s?$", "er", lower) in self.dictionary:
            return "G"
        # "réduit" has a feminine and "finit" has none.
        if letter == "G" and not re.search("(é|ant)e?s?$", lower):
            masculine = re.sub("e?s?$", "", lower)
            return "G" if self.zipf(masculine) and self.zipf(masculine + "e") and not lower.endswith("ue") else "V"
        return letter

    def gender(self, words: list[Word], head: int, uses: Uses) -> str:
        """An adjective that had to change shows the feminine, whatever the noun's ending says: `toux sèche`."""
        for word in words[head + 1 : head + 2]:
            form = word.text.lower().removesuffix("s")
            if word.tag == Tag.ADJ and form.endswith("e") and not self.lemma(form, Tag.ADJ).endswith("e"):
                return "feminine"
        return super().gender(words, head, uses)

    def inflect(self, words: list[Word], head: int, plural: bool, seen: Seen) -> list[str]:
        texts = [word.text for word in words]
        noun = self.lemma(texts[head], Tag.NOUN)
        if plural and not self.is_plural(words[head]) and not self.counts(noun, _plural(noun), seen):
            plural = False
        for n in self._agreeing(words, head):
            if not plural:
                texts[n] = self.lemma(texts[n], Tag.NOUN)
            elif n == head or words[n].tag not in NOMINAL:
                texts[n] = _plural(texts[n])
        if head and not plural and fold(texts[head])[:1] in "aeiou":
            texts[head - 1] = {"nouveau": "nouvel", "beau": "bel", "vieux": "vieil"}.get(
                texts[head - 1], texts[head - 1]
            )
        return texts

    def is_plural(self, noun: Word) -> bool:
        return len(self.lemma(noun.text, Tag.NOUN)) < len(noun.text)

    def is_plural_phrase(self, words: list[Word], head: int) -> bool:
        """`cas` does not show its number, but `confirmés` does."""
        shown = words[head : head + 2] if words[head].text.endswith(("s", "x")) else []
        return any(self.is_plural(word) for word in shown if word.tag in CONTENT)

    def _agreeing(self, words: list[Word], head: int) -> list[int]:
        """The head and the words whose number follows it, as `nationaux` does in `systèmes de santé nationaux`."""
        link = next((n for n in range(head, len(words)) if words[n].tag in (Tag.ADP, Tag.DET)), len(words))
        near = [n for n in range(link) if words[n].tag in CONTENT and words[n].tag != Tag.ADV]
        near = [n for n in near if n == head or words[n].tag != Tag.PROPN]
        if (
            any(word.tag in NOMINAL and word.text[-1] in "sx" for word in words[link:])
            or words[head].text[-1] not in "sx"
        ):
            return near
        return near + [
            n for n in range(link, len(words)) if words[n].tag in (Tag.ADJ, Tag.VERB) and words[n].text[-1] in "sx"
        ]

    def singular(self, word: str) -> str:
        """The singular of a noun or an adjective in lower case, in the same gender."""
        listed = self.dictionary.get(word)
        if "-" in word:
            return self._compound_singular(word)
        if len(word) < 3 or word[-1] not in "sx" or word in _INVARIABLE or word.endswith("ss"):
            return word
        guess = word[:-1]
        if word.endswith("aux") and not word.endswith(("eaux", "yaux")):
            guess = listed if listed and listed.endswith(("al", "ail", "au")) else word[:-3] + "al"
        elif word.endswith("x") and not word.endswith(("aux", "eux", "oux")):
            return word
        if listed == guess or (len(word) > 4 and self.zipf(guess) > self.zipf(word) + 0.2):
            return guess
        # The dictionary lists many a plural as a word of its own, so frequency has the last word.
        if guess in self.dictionary and len(word) > 3:
            surely = word.endswith(("es", "eaux")) or listed != word
            return guess if surely or self.zipf(guess) > self.zipf(word) - 0.3 else word
        if listed == word or len(word) < 4 or word.endswith(("us", "is", "os", "as", "ès", "ors", "ers", "eux", "oux")):
            return word
        return guess if listed or self.zipf(word) <= self.zipf(guess) + 1.5 else word

    def _compound_singular(self, word: str) -> str:
        """`chauves-souris` has two plurals, but the s of `sèche-mains` is part of the singular."""
        first, *rest = word.split("-")
        if word in _INVARIABLE:
            return word
        if self.singular(first) == first and (first in _VERBAL_PREFIXES or len(rest) > 1):
            return word
        return "-".join([self.singular(first), *(rest if len(rest) > 1 else map(self.singular, rest))])

    def _masculine(self, word: str) -> str:
        listed = self.dictionary.get(word, word)
        if not word.endswith("e"):
            return _BEFORE_VOWEL.get(word, word)
        if listed != word and not (listed.endswith(("er", "ir", "re")) and not word.endswith("ère")):
            return listed
        for feminine, masculine in _FEMININE_ENDINGS:
            if word.endswith(feminine):
                guess = word.removesuffix(feminine) + masculine
                return (
                    guess if guess in self.dictionary or (word not in self.dictionary and len(feminine) > 2) else word
                )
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


def _plural(word: str) -> str:
    if word[-1] in "sxz" or is_symbol(word):
        return word
    word = word.replace("nouvel", "nouveau") if word == "nouvel" else word
    return word[:-1] + "ux" if word.endswith("al") else word + ("x" if word.endswith(("au", "eu")) else "s")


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
    ("éenne", "éen"),
    ("asse", "as"),
    ("osse", "os"),
    ("nche", "nc"),
    ("ue", "u"),
    ("ine", "in"),
    ("ite", "it"),
    ("rte", "rt"),
)
