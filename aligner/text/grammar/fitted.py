"""The grammar of a language whose inflection was fitted from data."""

from collections import Counter
from operator import itemgetter
from typing import cast

from aligner.text.grammar.base import Grammar, Piece, cased_like, is_symbol
from aligner.text.inflection import phrases
from aligner.text.inflection.model import Inflections, Kind, Reading, Slot, inflections
from aligner.text.normalize import lowered, plain, unvowelled
from aligner.text.tags import NOMINAL, NOTHING_SEEN, Seen, Tag, Word

POSSIBLE = 0.1  # a reading this likely can match a term
INSIDE = 0.01  # or this likely, after a word that matched
ENTERED = 0.04  # a word of a term is its own lemma if that is this likely
AS_WRITTEN = 2.0
OTHER_KIND = 0.004  # the weight of a reading whose part of speech is not the one asked for
ATTESTED = 4.0  # how much likelier a lemma is that the corpus shows
AS_SEEN = 1.5
HOPELESS = 0.004  # beside the best reading, whatever the tags and the corpus add
_KINDS = {Tag.ADJ: Kind.ADJECTIVE, Tag.VERB: Kind.VERB + Kind.PARTICIPLE, Tag.AUX: Kind.VERB + Kind.PARTICIPLE}
_KEY_WEIGHTS: dict[str, float] = {Kind.VERB: 0.02, Kind.PARTICIPLE: 0}
_VERBAL: dict[str, float] = {Kind.VERB: 1, Kind.PARTICIPLE: 1, Kind.ADJECTIVE: -1}
_NOMINAL_KINDS = Kind.NOUN + Kind.ADJECTIVE


class Fitted(Grammar):
    """The letter g is a noun in a form that can qualify another."""

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.model = cast(Inflections, inflections(language))
        facts = self.model.facts
        self.has_number = facts["has_number"]
        self.links = self.links if "links" in vars(type(self)) else frozenset(facts["links"])
        self.infinitive = f"({'|'.join(facts['infinitives'])})$"
        self._remember("key", "_readings", "_fits", "_chance")
        self.keeps_own_letters = self.links_nouns or "pattern" in vars(type(self))
        if not self.keeps_own_letters:
            self.pattern = (
                "[AG]{0,2}[Ng][AG]?([AG]?g[AG]?){0,2}(PA?[Ng]A?)?|[AV]"
                if self.head_first
                else "[AGg]{0,4}[Ng](PA?[Ng])?|[AV]"
            )

    def split(self, word: str) -> list[Piece]:
        """A prefix that a hyphen ties to a foreign word comes off it."""
        prefix, hyphen, rest = word.partition("-")
        if rest and prefix in self.model.facts["prefixes"]:
            return [(prefix, len(prefix + hyphen)), (rest, len(rest))]
        return super().split(word)

    def lower(self, word: str) -> str:
        """A foreign word keeps its own dotted i."""
        own, usual = lowered(word, self.language), lowered(word, "en")
        return usual if own != usual and self.zipf(usual) > self.zipf(own) else own

    def _readings(self, word: str) -> list[Reading]:
        """None for a word that does not inflect."""
        if not word or len(word) > 60 or not word[-1].isalpha():
            return []
        if is_symbol(word.rpartition("-")[2]) and (word[-1].isascii() or word[-1].isupper()) and "'" not in word:
            return []
        return self.model.readings(self.lower(unvowelled(word)))

    def _best(self, word: str, kinds: str, seen: Seen = NOTHING_SEEN, tagged: Word | None = None) -> Reading:
        """The likeliest reading of these kinds, with the chance that its lemma is the right one."""
        lower, fits = self._fits(word, kinds, tagged)
        if not fits:
            return Reading(1, kinds[0], lower, "")
        times = seen.get(lower, 0)

        def support(lemma: str) -> float:
            """A text that has `çeviri` two hundred times is not about `çevir` because it has that twice."""
            if lemma == lower:
                return AS_SEEN if times else 1
            return 1 + ATTESTED * min(1, 3 * seen.get(lemma, 0) / (times or 1))

        weighed = [(fit * support(reading.lemma), reading) for fit, reading in fits] if seen else fits
        _, kind, lemma, prefix = max(weighed, key=itemgetter(0))[1]
        own = sum([fit for fit, reading in weighed if reading.lemma == lemma])
        return Reading(own / sum([fit for fit, _ in weighed]), kind, lemma, prefix)

    def _fits(self, word: str, kinds: str, tagged: Word | None) -> tuple[str, list[tuple[float, Reading]]]:
        """The word in lower case, and how well each reading that stands a chance suits these kinds and the tags."""
        lower, fits = self.lower(unvowelled(word)), []
        verbs = () if Kind.VERB in kinds else self._verbs(word)
        for reading in self._readings(word):
            if reading.lemma in verbs and reading.kind not in kinds.replace(Kind.ADJECTIVE, ""):
                continue
            if reading.kind in kinds or reading.kind in _NOMINAL_KINDS + Kind.OTHER:
                fits.append((reading.chance * (1 if reading.kind in kinds else OTHER_KIND), reading))
        least = HOPELESS * max([fit for fit, _ in fits], default=0)
        return lower, [
            (fit * phrases.tagger_fit(self.model, lower, reading, tagged) if tagged else fit, reading)
            for fit, reading in fits
            if fit > least
        ]

    def _verbs(self, word: str) -> set[str]:
        """The lemmas that are those of a verb rather than of an adjective, which a participle must not become."""
        leaning: Counter[str] = Counter()
        for reading in self._readings(word):
            leaning[reading.lemma] += reading.chance * _VERBAL.get(reading.kind, 0)  # type: ignore[assignment]
        return {lemma for lemma, verbal in leaning.items() if verbal > 0} - {self.lower(word)}

    def _chance(self, word: str, kinds: str) -> float:
        return sum(reading.chance for reading in self._readings(word) if reading.kind in kinds)

    def _written(self, form: str, word: str, reading: Reading) -> str:
        """A new form of a word, with the word's capitals."""
        host = word[len(reading.prefix) :]
        return host if form == self.lower(host) else cased_like(form, host, self.language)

    def lemma(self, word: str, tag: Tag) -> str:
        if tag in (Tag.VERB, Tag.AUX) and not self.model.facts["knows_verbs"]:
            return super().lemma(word, tag)
        reading = self._best(word, _KINDS.get(tag, Kind.NOUN))
        return self._written(reading.lemma, word, reading)

    def key(self, word: str) -> str:
        """A word is presumed to be in its citation form and to be no verb, and a participle is no form of its verb."""
        chances: dict[str, float] = {}
        for chance, kind, lemma, _ in self._readings(word):
            chances[lemma] = chances.get(lemma, 0) + chance * _KEY_WEIGHTS.get(kind, 1)
        # Only one that stands a chance needs comparing with the word.
        least = max(chances.values(), default=0) / AS_WRITTEN
        chances |= {
            lemma: chance * AS_WRITTEN
            for lemma, chance in chances.items()
            if chance >= least and plain(lemma) == plain(word)
        }
        return plain(max(chances, key=chances.__getitem__, default=word))

    def entered_key(self, word: str) -> str:
        own = [
            reading for reading in self._readings(word) if plain(reading.lemma) == plain(word[len(reading.prefix) :])
        ]
        best = max(own, key=lambda reading: reading.chance, default=None)
        return plain(best.lemma) if best and sum(reading.chance for reading in own) > ENTERED else self.key(word)

    def readings(self, word: str) -> list[str]:
        return [self.key(word), *self._possible(word, _NOMINAL_KINDS, INSIDE), *self.verb_readings(word), plain(word)]

    def opening_readings(self, word: str) -> list[str]:
        return [self.key(word), *self._possible(word, _NOMINAL_KINDS), plain(word)]

    def verb_readings(self, word: str) -> list[str]:
        if not self.model.facts["knows_verbs"]:
            return [plain(self.lemma(word, Tag.VERB))]
        return self._possible(word, Kind.VERB + Kind.PARTICIPLE)

    def _possible(self, word: str, kinds: str, least: float = POSSIBLE) -> list[str]:
        chances: dict[str, float] = {}
        for chance, kind, lemma, _ in self._readings(word):
            if kind in kinds:
                chances[lemma] = chances.get(lemma, 0) + chance
        return [plain(lemma) for lemma, chance in chances.items() if chance > least]

    def is_participle(self, word: str) -> bool:
        return self._chance(word, Kind.PARTICIPLE + Kind.ADJECTIVE) > self._chance(word, Kind.VERB)

    def letter(self, word: Word) -> str:
        letter = super().letter(word)
        if letter == "G" and not self.model.facts["verbs_qualify"]:
            return "V"
        if letter != "N" or self.keeps_own_letters:
            return letter
        noun = self._part(word, Kind.NOUN)
        if noun.reading.prefix not in ("", self.model.facts["article"]):
            return letter
        may_qualify = sum(noun.chance(case=case) for case in self.model.facts["qualifying_cases"]) > 0.15
        return "g" if may_qualify or word.tag != Tag.NOUN else letter

    def as_noun_phrase(self, words: list[Word]) -> list[Word]:
        def read(word: Word, qualifies: bool) -> Word:
            if word.tag in (Tag.VERB, Tag.ADJ, Tag.ADV) and self._chance(word.text, Kind.NOUN) > sure:
                return word._replace(tag=Tag.NOUN)
            may_qualify = (
                self.model.facts["verb_last"] or self._chance(word.text, Kind.PARTICIPLE + Kind.ADJECTIVE) > 0.05
            )
            return word._replace(tag=Tag.ADJ) if word.tag == Tag.VERB and qualifies and may_qualify else word

        sure = 0.7 if self.model.facts["knows_verbs"] else 1
        ends_in_noun = not self.head_first and read(words[-1], False).tag in NOMINAL
        return [read(word, ends_in_noun) for word in words]

    def as_counterpart(self, word: Word, pos: str) -> Word:
        """Where a verb's lemma is a bare stem, it would drop what makes `çevrilmemiş` or `kurtarma` a word."""
        if word.tag == Tag.VERB and pos == "noun" and self._chance(word.text, Kind.NOUN + Kind.PARTICIPLE) > 0.05:
            return word._replace(tag=Tag.ADJ if self.is_participle(word.text) else Tag.NOUN)
        if word.tag == Tag.VERB and pos == "adjective":
            return word._replace(tag=Tag.ADJ)
        return word

    def head(self, words: list[Word]) -> int:
        ends_in_verb = self.model.facts["verb_last"] and words[-1].tag == Tag.VERB
        return len(words) - 1 if ends_in_verb else super().head(words)

    def cite(self, words: list[Word], head: int, plural: bool, seen: Seen) -> list[str] | None:
        cited, word = super().cite(words, head, plural, seen), words[head]
        if not cited or word.tag in NOMINAL or cited[head] == word.text:
            return cited
        lemma = self.lower(cited[head])
        if word.tag == Tag.VERB:
            return cited if self.model.is_attested(lemma, seen) else None
        # An adjective that does not agree has no ending to lose, and a participle must not become its verb.
        is_cut = not self.model.facts["agrees"] and self.lower(word.text).startswith(lemma)
        if is_cut or plain(lemma) in self._possible(word.text, Kind.VERB + Kind.PARTICIPLE, 0.3):
            return [other.text for other in words]
        is_sure = self._best(word.text, Kind.ADJECTIVE).chance > phrases.SURE_LEMMA
        return cited if is_sure or self.model.is_attested(lemma, seen) else None

    def _part(self, word: Word, kinds: str, seen: Seen = NOTHING_SEEN) -> phrases.Part:
        reading = self._best(word.text, kinds, seen, word)
        text = self.lower(unvowelled(word.text))
        if not self._readings(word.text):
            return phrases.Part(text, reading, {Slot(): 0.5, Slot(case="g"): 0.25, Slot(case="o"): 0.25})
        return phrases.part(self.model, text, reading._replace(kind=kinds[0]), word)

    def _phrase(self, words: list[Word], head: int, seen: Seen) -> tuple[dict[int, phrases.Part], list[int]]:
        """The nouns and adjectives, and the places of the head's adjectives."""
        parts = {
            place: self._part(word, Kind.NOUN if word.tag in NOMINAL else Kind.ADJECTIVE, seen)
            for place, word in enumerate(words)
            if word.tag in (*NOMINAL, Tag.ADJ) or (word.tag == Tag.VERB and self.is_participle(word.text))
        }
        # What follows a preposition agrees with the noun that it governs.
        cut = next((n for n in range(head, len(words)) if words[n].tag == Tag.ADP), len(words))
        agreeing = phrases.agreeing(self.model, parts, head)
        return parts, [n for n in agreeing if n < cut or any(cut < m < n and words[m].tag in NOMINAL for m in parts)]

    def inflect(self, words: list[Word], head: int, plural: bool, seen: Seen) -> list[str] | None:
        texts = [word.text for word in words]
        if not self.head_first and words[head + 1 :] and words[head + 1].tag in (Tag.ADJ, Tag.VERB):
            return None  # one of the two is mistagged
        if [word.tag for word in words[head : head + 2]] == [Tag.PROPN] * 2:
            return None  # each part of a name inflects, in ways of its own
        if self._chance(texts[head], Kind.ADJECTIVE) > 0.9:
            return None  # an adjective that serves as a noun has a gender of its own: `informativa`
        parts, adjectives = self._phrase(words, head, seen)
        noun = parts[head]
        if plural and noun.chance(number="p") < 0.5:
            made = self.model.form(noun.reading.lemma, Kind.NOUN, Slot(number="p"), seen)
            plural = bool(made and self.counts(noun.reading.lemma, made, seen))
        is_compound = any(n != head and self._chance(words[n].text, Kind.ADJECTIVE) < 0.5 for n in parts)
        is_compound &= all(word.tag != Tag.ADP for word in words)
        slot = Slot(number="p" if plural else "s", bound="b" if is_compound else "-")
        forms = phrases.cited(self.model, parts, head, adjectives, slot, seen)
        if forms is None:
            return None
        for place, own in parts.items():
            if place in forms or own.reading.prefix == self.model.facts["article"]:
                texts[place] = self._written(forms.get(place, own.bare), texts[place], own.reading)
        return texts

    def cited_noun(self, word: str, seen: Seen) -> str:
        return self._best(word, Kind.NOUN, seen).lemma

    def is_plural(self, noun: Word) -> bool:
        return self._part(noun, Kind.NOUN).chance(number="p") > 0.5
