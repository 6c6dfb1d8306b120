"""From a form to its lemmas and features, and from a lemma to its citation forms."""

import json
import lzma
from collections.abc import Iterator
from enum import StrEnum
from functools import cache, lru_cache
from math import exp, log
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from rapidfuzz.distance import Prefix

from aligner.text import lexicon
from aligner.text.inflection.endings import Endings
from aligner.text.inflection.shapes import Shapes
from aligner.text.tags import Seen

TABLES = Path(__file__).with_name("tables")
UNSEEN_RULE = 0.001
UNLIKELY = 0.002
SURE_FORM = 0.85  # a form that nothing attests is made only by a rule this regular


class Kind(StrEnum):
    NOUN = "N"
    ADJECTIVE = "A"
    VERB = "V"
    PARTICIPLE = "P"  # with the other forms that say more than their verb, such as negated ones
    OTHER = "O"


class Slot(NamedTuple):
    """A cell of a paradigm, a letter to a feature."""

    gender: str = "-"  # of an adjective: m, f, n, or c for common
    number: str = "s"  # or p
    case: str = "n"  # n as it is cited, g for the genitive, o for any other case or a definite form
    bound: str = "-"  # b for a form that the phrase itself asks for: a construct, possessed or classifying one


COMPARED = Slot(case="c")  # any comparative or superlative


class Reading(NamedTuple):
    chance: float
    kind: str
    lemma: str
    prefix: str  # an article or a preposition that is written onto the word


Evidence = tuple[Any, ...]  # for a form and a lemma, as `features` takes it apart


def edit(word: str, other: str) -> tuple[str, str, str]:
    """What two words share, and how each ends."""
    shared = Prefix.similarity(word, other)
    return word[:shared], word[shared:], other[shared:]


def slot_key(form: str, kind: str, lemma: str) -> str:
    """Read from its end: the kind, how deep the change goes, the change, and the letters before it."""
    stem, ending, lemma_ending = edit(form, lemma)
    depth = "*" if changes_inside(form, lemma) else "~" if lemma_ending else "-" if ending else "="
    return f"{stem}|{ending}>{lemma_ending}{depth}{kind}"


def changes_inside(form: str, lemma: str) -> bool:
    _, ending, lemma_ending = edit(form, lemma)
    return not set(ending).isdisjoint(lemma_ending)


def form_key(lemma: str, kind: str, slot: Slot) -> str:
    return f"{lemma}>{kind}{''.join(slot)}"


class Inflections:
    """Endings propose, and a log-linear model weighs them against the dictionary and general frequencies.

    Words come and go in lower case.
    """

    def __init__(self, language: str, tables: dict[str, Any]) -> None:
        self.language = language
        self.rules, self.genders = Endings(tables["rules"]), Endings(tables["genders"])
        self._slots, self._forms = Endings(tables["slots"]), Endings(tables["forms"])
        self.shapes = Shapes(tables["shapes"])
        self.weights: dict[str, float] = tables["weights"]
        self.facts: dict[str, Any] = tables["facts"]
        self.readings = lru_cache(maxsize=100_000)(self.readings)  # type: ignore[method-assign]
        self._weight = lru_cache(maxsize=100_000)(self._weight)  # type: ignore[method-assign]
        self.slots = lru_cache(maxsize=50_000)(self.slots)  # type: ignore[method-assign]

    def readings(self, word: str) -> list[Reading]:
        """Likeliest first."""
        weight, trust = self.weights.get, self.weights["rule"]
        scored = [
            (exp(trust * prior + self._weight(evidence, kind) + weight(by_ending(kind, lemma), 0)), kind, lemma, prefix)
            for kind, lemma, prefix, prior, evidence in self.candidates(word)
        ]
        total = sum([row[0] for row in scored])
        scored.sort(key=itemgetter(0), reverse=True)
        return [
            Reading(odds / total, kind, lemma, prefix) for odds, kind, lemma, prefix in scored if odds > 1e-5 * total
        ]

    def _weight(self, evidence: Evidence, kind: str) -> float:
        """Far fewer kinds of evidence occur than words, so this is remembered."""
        return sum(self.weights.get(feature, 0) for feature in features(evidence, kind))

    def candidates(self, word: str) -> Iterator[tuple[str, str, str, float, Evidence]]:
        """Each kind, lemma and prefix that a word may have, with its rule's log probability and the other evidence."""
        common = lexicon.zipf(word, self.language)
        for prefix in ("", *(p for p in self.facts["prefixes"] if word.startswith(p) and len(word) > len(p) + 1)):
            host = word[len(prefix) :]
            listed, is_listed = lexicon.listed_lemma(host, self.language)
            if prefix and not is_listed and (whole := lexicon.dictionary_lemma(word, self.language)):
                listed, is_listed = whole.removeprefix(prefix), True
            defined = lexicon.zipf(article + host, self.language) if (article := self.facts["article"]) else 0
            of_form = prefix, is_listed, listed == host, common > 0, "'" in host
            evidence: dict[str, Evidence] = {}
            for (kind, lemma), chance in self._proposed(host, listed).items():
                if lemma not in evidence:
                    evidence[lemma] = of_form + self._evidence(host, lemma, listed, common, defined)
                yield kind, lemma, prefix, log(chance + UNSEEN_RULE), evidence[lemma]

    def _proposed(self, word: str, listed: str) -> dict[tuple[str, str], float]:
        plain_lemmas = (word, word.partition("'")[0] or word)
        proposed = {(kind, lemma): 0.0 for kind in "NA" for lemma in plain_lemmas}
        is_infinitive = listed.endswith(tuple(self.facts["infinitives"]))
        # A dictionary may file a negation under the word that it negates.
        if listed[:2] == word[:2] or not word.startswith(self.facts["negation"] or " "):
            proposed |= {(kind, listed): 0.0 for kind in ("NVP" if is_infinitive else "NAVP")}
        for rule, chance in self.rules(word).items():
            ending, _, lemma_ending = rule[1:].partition(">")
            lemma = word[: len(word) - len(ending)] + lemma_ending
            if chance > UNLIKELY and lemma:
                proposed[rule[0], lemma] = chance
        for kind, lemma, chance in self.shapes(word):
            proposed[kind, lemma] = max(chance, proposed.get((kind, lemma), 0))
        return proposed

    def _evidence(self, word: str, lemma: str, listed: str, common: float, defined: float) -> Evidence:
        """`common` is the word's frequency, and `defined` that with the article."""
        own, frequency = lexicon.dictionary_lemma(lemma, self.language), lexicon.zipf(lemma, self.language)
        takes_article = None
        if article := self.facts["article"]:  # as only nouns and adjectives do
            one = lexicon.zipf(article + lemma, self.language)
            takes_article = _band(one - frequency) if one else "?", _band(one - defined) if defined else "?"
        return (
            "=" if lemma == word else ">",
            "is" if lemma == listed else "sibling" if own == listed else "not",
            "lemma" if own == lemma else "form" if own else "unlisted",
            frequency > 0,
            int(frequency),
            _band(frequency - common) if frequency and common else "?",
            min(len(lemma), 4),
            "'" in lemma,
            takes_article,
        )

    def slots(self, word: str, reading: Reading) -> dict[Slot, float]:
        kind = Kind.NOUN if reading.kind == Kind.NOUN else Kind.ADJECTIVE
        chances = self._slots(slot_key(word[len(reading.prefix) :], kind, reading.lemma))
        total = sum(chances.values())
        return {Slot(*label): chance / total for label, chance in chances.items()} or {Slot(): 1.0}

    def is_attested(self, lemma: str, seen: Seen) -> bool:
        listed = lexicon.dictionary_lemma(lemma, self.language)
        return listed == lemma or lemma in seen or lexicon.zipf(lemma, self.language) > 2

    def form(self, lemma: str, kind: str, slot: Slot, seen: Seen) -> str | None:
        """A lemma in a slot of citation. None if no form is attested or all but certain."""
        family = lexicon.dictionary_lemma(lemma, self.language) or lemma
        scores = {}
        for rule, chance in self._forms(form_key(lemma, kind, slot)).items():
            ending, _, form_ending = rule.partition(">")
            form = lemma[: len(lemma) - len(ending)] + form_ending
            listed = lexicon.dictionary_lemma(form, self.language)
            frequency = lexicon.zipf(form, self.language)
            support = 3 * (listed in (lemma, family)) + 4 * (form in seen) + frequency
            # The plural of a common word is in the frequency list too.
            if not (frequency or form in seen) and slot.number == "p" and lexicon.zipf(lemma, self.language) > 3.3:
                continue
            if chance > SURE_FORM or (support and chance > 0.01):
                scores[form] = chance * (0.3 + support)
        return max(scores, key=scores.__getitem__, default=None)


def features(evidence: Evidence, kind: str) -> list[str]:
    """The names of its weights. `by_ending` gives one more."""
    prefix, is_listed, is_own_lemma, is_counted, has_apostrophe, *of_lemma = evidence
    change, agrees, standing, lemma_is_counted, frequency, gap, size, keeps_apostrophe, takes_article = of_lemma
    change = "+" * bool(prefix) + change
    names = [
        f"{change}{agrees}:{is_listed:d}{is_own_lemma:d}",
        f"{change}{standing}:{is_listed:d}",
        f"{change}{agrees}:{standing}:{lemma_is_counted:d}",
        f"{change}{min(frequency, 5)}:{is_counted:d}",
        f"{change}{gap}:{standing}",
        f"{change}size{size}:{lemma_is_counted:d}",
        f"apostrophe{has_apostrophe:d}{keeps_apostrophe:d}",
        f"{change}article{':'.join(map(str, takes_article or ()))}",
    ]
    return [*names, kind + names[0], kind + names[1], kind + names[-1], f"{kind}+{prefix}"]


def by_ending(kind: str, lemma: str) -> str:
    return f"{kind}:{lemma[-2:]}"


def _band(gap: float) -> int:
    return -3 if gap < -2 else 3 if gap > 2 else round(gap * 1.5)


@cache
def inflections(language: str) -> Inflections | None:
    path = TABLES / f"{language}.json.xz"
    if not (language.isalpha() and path.exists()):
        return None
    return Inflections(language, json.loads(lzma.decompress(path.read_bytes())))
