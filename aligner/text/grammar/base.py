"""The grammar of a language that has no module of its own, and the interface of those that do."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

import simplemma
import Stemmer

from aligner.text import lexicon
from aligner.text.gender import stated_gender
from aligner.text.grammar.lists import word_set
from aligner.text.inflection.model import inflections
from aligner.text.normalize import lowered, plain
from aligner.text.tags import CONTENT, NOMINAL, Gender, Number, Seen, Tag, Word

Piece = tuple[str, int]  # a token's text, and how many characters of the word it covers

_ELIDED = re.compile(r"(?i)(?:[cdjlmnst]|qu|\w+qu|un|[dn]ell|[ad]?all|sull|quest)['’ʼ](?=\w)")
_ROMANCE = word_set("""fr es it pt ca gl ro""")
_HEAD_FIRST = _ROMANCE | word_set("""ar he fa id ms vi th km sw ga cy tl sq pl ru uk be cs sk sl hr sr bs el bg mk""")
_LOOSELY_SPACED = word_set("fa ko")  # writers join or part the words of a compound as they please
_OPENING_ARTICLES = {
    "en": r"(?:the|an?|to) ",
    "fr": r"(?:les?|la|une?) |l['’]",
    "de": r"(?:der|die|das|eine?) ",
    "es": r"(?:el|las?|los|una?) ",
    "it": r"(?:il|lo|la|gli|le|un[ao]?) |l['’]",
    "nl": r"(?:de|het|een) ",
    "pt": r"(?:os|as|uma?) ",
}
PLURAL_DOMINANCE = 1.3  # a noun lives in the plural when that is twenty times as common as its singular


class Uses(NamedTuple):
    """What a text shows of a noun."""

    seen: Seen
    before: Sequence[str]  # the word before each use
    genders: Sequence[Gender]  # the tagger's verdicts, where it was sure


class Grammar:
    """`pattern` is the shape of a term, with a letter for each token.

    N noun, A adjective, G participle, V verb, R adverb, P one of `links`, D one of `articles`. `letter` may add more.
    """

    pattern = "[AG]{0,2}N{1,3}[AG]{0,2}(PA?NA?)?|A|V"
    unfinished = "(?!)"  # the last two letters of a span and the letter after it, where the span stops short
    links = frozenset(["de", "del", "di", "della", "dei", "da", "do", "das", "dos", "d'"])
    reflexives: frozenset[str] = frozenset(["se", "s'", "sich", "zich"])  # part of a verb's citation form
    ties: frozenset[str] = frozenset(["de", "du", "des", "of"])  # prepositions that open no term
    latin_phrase = word_set("in ex"), word_set("vitro vivo situ silico utero")  # two words that are one adjective
    plural_endings = ("s", "x", "i")  # where adjectives follow their nouns and agree
    fixed_tags: Mapping[str, Tag] = {}
    capitalizes_nouns = False
    hides_plurals = False  # many a plural is spelled as a singular could be
    splits_affixes = False
    articles: frozenset[str] = frozenset()
    participle = "(?!)"  # the endings of verb forms that can qualify a noun
    infinitive = ""  # the endings of a verb's dictionary form, where they tell it from other words
    vague: frozenset[str] = frozenset()  # lemmas that count, order or point, and so are part of no term
    plural_terms: frozenset[str] = (
        frozenset()
    )  # nouns and phrases that mean something else, or nothing, in the singular

    def __init__(self, language: str) -> None:
        self.language = language
        self.links_nouns = language in _ROMANCE
        self.head_first = language in _HEAD_FIRST
        self.has_number = bool(lexicon.dictionary_code(language))
        if self.links_nouns and "pattern" not in vars(type(self)):
            self.pattern = "A?N[NA]?A{0,2}(PD?NA?){0,2}|[AV]"
        self._remember("lemma")

    def _remember(self, *methods: str) -> None:
        """Every rule asks these again, mostly of the same few thousand words."""
        for name in methods:
            setattr(self, name, lru_cache(maxsize=100_000)(getattr(self, name)))

    @property
    def dictionary(self) -> Mapping[str, str]:
        return lexicon.dictionary(self.language)

    def zipf(self, word: str) -> float:
        return lexicon.zipf(word, self.language)

    def is_common_word(self, word: str) -> bool:
        """Whether the dictionary has it in lower case."""
        return self.is_listed(word)

    def split(self, word: str) -> list[Piece]:
        """A written word as its tokens."""
        pieces, start = [], 0
        while self.language in ("fr", "it", "ca") and (elided := _ELIDED.match(word, start)):
            pieces.append((elided[0], len(elided[0])))
            start = elided.end()
        return [*pieces, (word[start:], len(word) - start)]

    def segment(self, run: str) -> list[Piece]:
        """The words of a script that is written without spaces."""
        from icu4py.breakers import WordBreaker  # loads 30 MB of dictionaries that other scripts never need

        return [(word, len(word)) for word in WordBreaker(run, "und")]

    def is_affixed(self, left: str, right: str) -> bool:
        """Where `splits_affixes`: whether one of two tokens only builds a word on the other."""
        return False

    def respelled(self, term: str) -> str:
        """Another way to write a term that must match too."""
        if "\u200c" in term:
            return term.replace("\u200c", " ")
        return term.replace(" ", "") if self.language in _LOOSELY_SPACED and term.count(" ") == 1 else term

    def indefinite(self, word: str) -> str:
        """Without an article that is written onto it."""
        return word

    def without_article(self, term: str) -> str:
        """Only an article in lower case goes: `La Poste` is a name."""
        article = _OPENING_ARTICLES.get(self.language)
        return (re.sub(f"^(?:{article})", "", term) or term) if article else term

    def verb_forms(self, word: str) -> tuple[list[str], float]:
        """Where any noun may be a verb: the forms that only the verb has, and their uses for each of the bare word."""
        return [], 0.0

    def is_foreign(self, word: str) -> bool:
        """An English word in another language, or an ideograph where none are written."""
        if self.language != "en" and word.isascii() and lexicon.frequencies(self.language):
            return not self.is_listed(word) and lexicon.zipf(word, "en") > self.zipf(word) + 0.8
        return "\u3040" <= word[:1] <= "\u9fff" and self.language not in ("zh", "ja", "ko", "yue")

    def is_listed(self, word: str) -> bool:
        return word.lower() in self.dictionary

    def with_article(self, text: str) -> str | None:
        """Where the article is written onto a word, and this one takes it."""
        return None

    def lower(self, word: str) -> str:
        return word.lower()

    def lemma(self, word: str, tag: Tag) -> str:
        code = lexicon.dictionary_code(self.language)
        return simplemma.lemmatize(word, code) if code and word and not is_symbol(word) else word

    def key(self, word: str) -> str:
        """Equal for the forms of a word that has no hyphen."""
        return plain(self.lemma(word, Tag.NOUN))

    def entered_key(self, word: str) -> str:
        """The key of a word of a term that someone entered, which is presumed to be in its form."""
        return self.key(word)

    def is_entered_as_it_stays(self, head: str) -> bool:
        """Whether a bare term's head is written as that of a name, which has no other form."""
        return head[:1].isupper() and not self.capitalizes_nouns

    def modifier_key(self, key: str) -> str:
        """The key of a word that follows a term's first."""
        return key

    def readings(self, word: str) -> list[str]:
        """The word's key, then the keys of the other nouns and adjectives that it may be a form of."""
        return [self.key(word), self.key(self.lemma(word, Tag.ADJ)), plain(word)]

    def opening_readings(self, word: str) -> list[str]:
        """Those that need no word before them to make them likely: `porte` is no `port`."""
        return self.readings(word)

    def verb_readings(self, word: str) -> list[str]:
        return [self.key(self.lemma(word, Tag.VERB))]

    def stem(self, word: str) -> str:
        return self._stemmer.stemWord(plain(word)) if self._stemmer else self.key(word)

    def compound_modifiers(self, start: str) -> list[str]:
        """The words that the start of a compound may stand for."""
        return [start, *(start.removesuffix(link) for link in ("s", "es", "n", "en") if len(start) - len(link) > 3)]

    def letter(self, word: Word) -> str:
        """A token's letter in `pattern`, or `-` if no term holds it."""
        lower = plain(word.text)
        if word.tag not in CONTENT:
            return "P" if lower in self.links else "D" if lower in self.articles else "-"
        if self.vague and (lower in self.vague or plain(self.lemma(word.text, word.tag)) in self.vague):
            return "-"
        if word.tag == Tag.VERB:
            return "G" if self.is_participle(word.text) else "V"
        return "N" if word.tag in NOMINAL else "A" if word.tag == Tag.ADJ else "R"

    def bare_verb_tag(self, word: str) -> Tag:
        """A glossary gives verbs in their dictionary form, so any other form is a noun or an adjective."""
        if plain(self.lemma(word, Tag.VERB)) == plain(word) and re.search(self.infinitive, plain(word)):
            return Tag.VERB
        return Tag.ADJ if self.letter(Word(word, Tag.VERB)) == "G" else Tag.NOUN

    def is_participle(self, word: str) -> bool:
        return bool(re.search(self.participle, plain(word)))

    def as_noun_phrase(self, words: list[Word]) -> list[Word]:
        """Most terms are noun phrases, so a verb that can be read as part of one probably was mistagged."""
        if self.head_first and [word.tag for word in words[:2]] == [Tag.VERB, Tag.ADJ] and words[0].text.endswith("s"):
            return [words[0]._replace(tag=Tag.NOUN), *words[1:]]
        return words

    def as_counterpart(self, word: Word, pos: str) -> Word:
        """A term's head, given the part of speech of the term that it translates."""
        is_adjective = word.tag == Tag.VERB and pos in ("noun", "adjective") and self.is_participle(word.text)
        return word._replace(tag=Tag.ADJ) if is_adjective else word

    def head(self, words: list[Word]) -> int:
        """The place of the word that the others depend on."""
        content = [n for n, word in enumerate(words) if word.tag in CONTENT] or [0]
        if words[content[0]].tag == Tag.VERB and not self.is_participle(words[content[0]].text):
            return content[0]
        link = next(
            (n for n, word in enumerate(words) if n > content[0] and word.tag in (Tag.ADP, Tag.DET)), len(words)
        )
        before = [n for n in content if n < link]
        nouns = (
            [n for n in before if words[n].tag in NOMINAL] or [n for n in before if words[n].tag != Tag.ADV] or before
        )
        return nouns[0] if self.head_first else nouns[-1]

    def cite(self, words: list[Word], head: int, plural: bool, seen: Seen) -> list[str] | None:
        """Each word as a glossary writes the term, or None if unsure."""
        texts = [word.text for word in words]
        if words[0].tag == Tag.ADP:
            return texts
        if words[head].tag in NOMINAL:
            return self.inflect(words, head, plural, seen)
        if words[head].tag in (Tag.ADJ, Tag.VERB):
            texts[head] = self.lemma(texts[head], words[head].tag)
        return texts

    def inflect(self, words: list[Word], head: int, plural: bool, seen: Seen) -> list[str] | None:
        """A noun phrase in the nominative. With no rules of agreement, only a lone noun is safe to change."""
        if len(words) == 1 and not plural:
            return [cased_like(self.lemma(words[0].text, Tag.NOUN), words[0].text)]
        texts = [word.text for word in words]
        return texts if plain(self.lemma(texts[head], Tag.NOUN)) == plain(texts[head]) else None

    def is_plural(self, noun: Word) -> bool:
        return noun.number == Number.PLUR and plain(self.lemma(noun.text, Tag.NOUN)) != plain(noun.text)

    def is_plural_phrase(self, words: list[Word], head: int) -> bool:
        return self.is_plural(words[head])

    def lives_in_plural(self, words: list[str], head: int) -> bool:
        """Whether a term, given in the nominative plural, is not used in the singular."""
        lower = [plain(word) for word in words]
        parts = (" ".join(lower[a:b]) for a in range(head + 1) for b in range(head + 1, len(words) + 1))
        return not self.plural_terms.isdisjoint(parts) or self.plural_dominates(words[head])

    def plural_dominates(self, noun: str) -> bool:
        return self.zipf(noun) > max(self.zipf(self.lemma(noun, Tag.NOUN)), 1.5) + PLURAL_DOMINANCE

    def counts(self, singular: str, plural: str, seen: Seen) -> bool:
        """Whether a plural that a rule made is in use; `software` and `équipement` differ in this."""
        return plural.lower() in seen or self.zipf(plural) > max(self.zipf(singular) - 1.3, 0)

    def gender(self, words: list[Word], head: int, uses: Uses) -> str:
        """Empty where it is not sure."""
        if not (model := inflections(self.language)):
            return ""
        tags = [*(word.tag for word in words), Tag.PUNCT, Tag.PUNCT]
        beside = [head - 1] * (head > 0) + [head + 1] * (tags[head + 2] not in NOMINAL)
        adjectives = [self.lower(words[n].text) for n in beside if tags[n] == Tag.ADJ]
        lemma = self.lower(self.cited_noun(words[head].text, uses.seen))
        return stated_gender(model, lemma, adjectives, uses.before, uses.genders)

    def cited_noun(self, word: str, seen: Seen) -> str:
        return self.lemma(word, Tag.NOUN)

    def join(self, left: str, right: str, touching: bool) -> str:
        """Two neighbouring tokens as text. `touching` says that the corpus has no space between them."""
        return (
            left + right
            if touching or (left.endswith(("'", "’")) and _ELIDED.search(left + right))
            else f"{left} {right}"
        )

    @cached_property
    def _stemmer(self) -> Stemmer.Stemmer | None:
        with suppress(KeyError, UnicodeError):
            return Stemmer.Stemmer({"nb": "no"}.get(self.language, self.language))
        return None


@lru_cache(maxsize=100_000)
def is_symbol(word: str) -> bool:
    """A short acronym, a formula or a code, such as `AIDS`, `pH` or `H5N1`, which does not inflect."""
    if word.isupper() and word.isalpha():
        return len(word) <= 4
    return any(c.isdigit() for c in word) or (not word.isupper() and any(c.isupper() for c in word.split("-")[-1][1:]))


def cased_like(word: str, model: str, language: str = "") -> str:
    """`word` with the capitals that `model` has, where they share their start."""
    if model.islower():
        return word
    if model.isupper() and len(model) > 1:
        return word.upper()
    shared = next(
        (n for n, (a, b) in enumerate(zip(word.lower(), lowered(model, language), strict=False)) if a != b), len(word)
    )
    shared = min(shared, len(model))
    if not shared and model[:1].isupper():
        return word.capitalize()
    return model[:shared] + word[shared:]
