"""The grammar of a language that has no module of its own, and the interface of those that do."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

import simplemma
import Stemmer

from aligner.text import lexicon
from aligner.text.normalize import plain
from aligner.text.tags import Tag

Piece = tuple[str, int]  # a token's text, and how many characters of the word it covers

_ELIDED = re.compile(r"(?i)(?:[cdjlmnst]|qu|\w+qu|un|[dn]ell|[ad]?all|sull|quest)['’ʼ](?=\w)")


class Grammar:
    def __init__(self, language: str) -> None:
        self.language = language

    @property
    def dictionary(self) -> Mapping[str, str]:
        return lexicon.dictionary(self.language)

    def zipf(self, word: str) -> float:
        return lexicon.zipf(word, self.language)

    def split(self, word: str) -> list[Piece]:
        """A written word as its tokens."""
        if self.language in ("fr", "it", "ca") and (elided := _ELIDED.match(word)):
            return [(elided[0], elided.end()), *self.split(word[elided.end() :])]
        return [(word, len(word))]

    def lemma(self, word: str, tag: Tag) -> str:
        code = lexicon.dictionary_code(self.language)
        return simplemma.lemmatize(word, code) if code and word and not is_symbol(word) else word

    def key(self, word: str) -> str:
        """Equal for the forms of a word that has no hyphen."""
        return plain(self.lemma(word, Tag.NOUN))

    def modifier_key(self, key: str) -> str:
        """The key of a word that follows a term's first."""
        return key

    def readings(self, word: str) -> list[str]:
        """The word's key, then the keys of the other words that it may be a form of."""
        others = [self.key(self.lemma(word, tag)) for tag in (Tag.ADJ, Tag.VERB)]
        return [self.key(word), *others, plain(word)]

    def stem(self, word: str) -> str:
        return self._stemmer.stemWord(plain(word)) if self._stemmer else self.key(word)

    def compound_modifiers(self, start: str) -> list[str]:
        """The words that the start of a compound may stand for."""
        return [start, *(start.removesuffix(link) for link in ("s", "es", "n", "en") if len(start) - len(link) > 3)]

    @cached_property
    def _stemmer(self) -> Stemmer.Stemmer | None:
        with suppress(KeyError, UnicodeError):
            return Stemmer.Stemmer({"nb": "no"}.get(self.language, self.language))
        return None


def is_symbol(word: str) -> bool:
    """A short acronym, a formula or a code, such as `AIDS`, `pH` or `H5N1`, which does not inflect."""
    if word.isupper() and word.isalpha():
        return len(word) <= 4
    return any(c.isdigit() for c in word) or (not word.isupper() and any(c.isupper() for c in word.split("-")[-1][1:]))


def cased_like(word: str, model: str) -> str:
    """`word` with the capitals that `model` has, where they share their start."""
    if model.islower():
        return word
    if model.isupper() and len(model) > 1:
        return word.upper()
    shared = next((n for n, (a, b) in enumerate(zip(word.lower(), model.lower(), strict=False)) if a != b), len(word))
    shared = min(shared, len(model))
    if not shared and model[:1].isupper():
        return word.capitalize()
    return model[:shared] + word[shared:]
