"""English."""

import re

from aligner.text import lexicon
from aligner.text.grammar.base import Grammar, Piece, cased_like, is_symbol
from aligner.text.grammar.lists import phrases, word_set
from aligner.text.tags import NOMINAL, Seen, Tag, Word

_CLITIC = re.compile(r"(?i)(?<=\w)(?:n['’]t|['’](?:s|re|ve|ll|d|m))$")
_IRREGULAR = dict(
    pair.split(":")
    for pair in word_set(
        """men:man women:woman children:child feet:foot teeth:tooth geese:goose mice:mouse lice:louse oxen:ox
    leaves:leaf halves:half calves:calf shelves:shelf lives:life knives:knife hooves:hoof axes:axis
    analyses:analysis diagnoses:diagnosis bases:base indices:index vertices:vertex vortices:vortex
    matrices:matrix criteria:criterion phenomena:phenomenon radii:radius nuclei:nucleus fungi:fungus
    stimuli:stimulus spectra:spectrum lenses:lens series:series species:species news:news means:means"""
    )
)
_IRREGULAR_PLURALS = {singular: plural for plural, singular in _IRREGULAR.items()}
_SPELLINGS = [
    (re.compile(r"(?<=\w{3})our(?=al$|ed$|ing$|$)"), "or"),
    (re.compile(r"(?<=\w{3})([iy])s(?=e$|e[dr]$|ing$|ation)"), r"\1z"),
    (re.compile(r"(?<=\w\w[tb])re$"), "er"),
    (re.compile(r"(?<=h)ae(?=m)|(?<=\w)ae(?=mi|di|sth)|^oe"), "e"),
]


class English(Grammar):
    pattern = "[ANG]{0,4}N|[AN]?NP[AN]?N|[AGVR]"
    links = phrases("of")
    participle = "(ed|ing|en|wn|lt)$"
    vague = phrases(
        """other, such, same, many, much, more, most, few, fewer, less, least, several, various, certain, own,
        following, previous, next, latter, former, above, below, given, using, including, said, respective,
        aforementioned, etc, e.g., i.e., al, et, whole, entire, different, possible, particular,
        corresponding, additional, further, only"""
    )
    plural_terms = phrases(
        """goods, jeans, sunglasses, troops, clothes, trousers, savings, earnings, premises, headquarters,
        arms, customs, glasses, proceedings, remains, contents, assets, liabilities, utilities, graphics,
        economics, electronics, statistics, dynamics, mechanics, ethics, logistics, aerodynamics, analytics,
        robotics, genetics, optics, pliers, scissors, tongs, human rights, human resources, natural
        resources, public relations, civil rights, armed forces, terms of use, united states, united
        nations, olympic games, vital signs, public works, social sciences, accounts payable, accounts
        receivable"""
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
            found = self._infinitive(lower)
        else:
            found = lower if tag in (Tag.ADJ, Tag.ADV) else self._singular(lower)
        return start + hyphen + cased_like(found, last)

    def key(self, word: str) -> str:
        # FILES and files are one word, though AIDS has no singular.
        shouted = word.isupper() and self.zipf(word[:-1]) > self.zipf(word) + 0.5
        return self._american(super().key(word.lower() if shouted else word))

    def letter(self, word: Word) -> str:
        letter = super().letter(word)
        return "G" if letter == "A" and word.text.endswith("ed") and "-" not in word.text else letter

    def as_noun_phrase(self, words: list[Word]) -> list[Word]:
        last = words[-1]
        if len(words) == 1:
            # "aquaplaning" is far commoner than the verb it comes from.
            is_noun = last.text.endswith("ing") and self.zipf(last.text) > self.zipf(self.lemma(last.text, Tag.VERB))
            return [last._replace(tag=Tag.NOUN)] if is_noun and last.tag == Tag.VERB else words
        if any(word.tag not in (*NOMINAL, Tag.ADJ, Tag.VERB) for word in words) or last.text.endswith("ed"):
            return words
        return [word._replace(tag=Tag.NOUN) if word.tag == Tag.VERB else word for word in words]

    def inflect(self, words: list[Word], head: int, plural: bool, seen: Seen) -> list[str]:
        texts = [word.text for word in words]
        singular = self.lemma(texts[head], Tag.NOUN)
        if not plural:
            texts[head] = singular
        elif singular == texts[head]:
            made = _IRREGULAR_PLURALS.get(singular) or _with_s(singular)
            texts[head] = made if self.counts(singular, made, seen) else singular
        return texts

    def is_plural(self, noun: Word) -> bool:
        return self.lemma(noun.text, Tag.NOUN) != noun.text

    def verb_forms(self, word: str) -> tuple[list[str], float]:
        """Those in -ed and -ing.

        The share is near 0 for a plain noun, about 0.2 for `control`, and over 1 for a plain verb such as `tighten`.
        """
        shares, word = lexicon.frequencies("en"), word.lower()
        if word not in shares or len(word) < 3:
            return [], 0.0
        if word[-1] == "e":
            spellings = [(word + "d", word[:-1] + "ing")]
        elif word[-1] == "y" and word[-2] not in "aeiou":
            spellings = [(word[:-1] + "ied", word + "ing")]
        else:
            spellings = [(word + word[-1] + "ed", word + word[-1] + "ing")]
            # `pined` and `pining` belong to `pine`.
            if shares.get(word + "e", 0) < shares[word] / 20:
                spellings.append((word + "ed", word + "ing"))
        # A true verb has both forms, so the rarer one counts: `bearded` is common, but `bearding` is not.
        share, forms = max((2 * min(shares.get(form, 0) for form in forms), forms) for forms in spellings)
        return list(forms), share / shares[word]

    def bare_verb_tag(self, word: str) -> Tag:
        tag = super().bare_verb_tag(word)
        return Tag.NOUN if tag == Tag.ADJ and word.endswith("ing") else tag

    def _singular(self, word: str) -> str:
        if word in _IRREGULAR:
            return _IRREGULAR[word]
        if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "'s")):
            return word
        guess = re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|s$", "", re.sub("ies$", "y", word))
        listed = self.dictionary.get(word, word).lower()
        if listed != word and listed[:2] == word[:2] and len(listed) >= len(word) - 3:
            return max(listed, guess, key=self.zipf)
        # The dictionary lists many a plural as a word of its own, so frequency has the last word.
        margin = 0.2 if word in self.dictionary else 1.5
        return word if word.endswith(("us", "is", "ics")) or self.zipf(word) > self.zipf(guess) + margin else guess

    def _infinitive(self, word: str) -> str:
        """The dictionary has old spellings such as `growe`, so the form whose -s is in use wins."""
        stem = re.sub("(?<=..)(ed|ing|e?s)$", "", word)
        listed = self.dictionary.get(word, word).lower()
        if (
            stem == word
            or (listed != word and self.zipf(listed) > 2.7)
            or word.endswith(("eed", "ss"))
            or not re.search("[aeiouy]", stem)
        ):
            return listed
        guesses = [listed, stem, stem + "e", re.sub("i$", "y", stem), re.sub(r"(.)\1$", r"\1", stem)]
        return max(guesses, key=lambda guess: (guess != word) * self._verbness(guess, word))

    def _verbness(self, guess: str, form: str) -> float:
        third_person = _with_s(guess)
        # "hoping" is not from "hop", which would double its p.
        undoubled = re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", guess) and form in (guess + "ed", guess + "ing")
        return 0 if undoubled else self.zipf(guess) + self.zipf(third_person)

    def _american(self, word: str) -> str:
        """One key for `tumour` and `tumor`."""
        for british, american in _SPELLINGS:
            if (other := british.sub(american, word)) != word and self.zipf(other) > self.zipf(word) - 0.3:
                word = other
        return word


def _with_s(word: str) -> str:
    return re.sub("(?<=[^aeiou])y$", "ie", re.sub("(s|x|z|sh|ch)$", r"\1e", word)) + "s"
