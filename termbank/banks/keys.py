"""The forms under which a stored term is looked up."""

from collections.abc import Sequence
from functools import lru_cache

import regex

from aligner.text.lemmas import stem, term_key, word_key
from aligner.text.normalize import fold
from termbank.glossary.entries import MAX_TERM_LENGTH, Term
from termbank.glossary.languages import same_language
from termbank.glossary.status import rank

KEY_FIELDS = ("folded", "key", "anchor", "words")
Keys = tuple[str, ...]
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def folded(text: str) -> str:
    return fold(text)[:MAX_TERM_LENGTH]


def split_words(text: str) -> list[str]:
    return _WORD.findall(text)


@lru_cache(maxsize=200_000)
def word_forms(word: str, language: str) -> tuple[str, ...]:
    """What a word shares with its inflected forms."""
    return tuple(sorted({fold(word_key(word, language)), fold(stem(word, language))} - {""}))


@lru_cache(maxsize=200_000)
def _search_words(chunk: str, language: str) -> tuple[str, ...]:
    """What search should find a run of characters without a space by."""
    forms = (form for word in split_words(chunk) for form in word_forms(word, language))
    return (*split_words(fold(chunk)), *forms)


def keys_of(language: str, text: str) -> Keys:
    """In the order of `KEY_FIELDS`."""
    found = dict.fromkeys(word for chunk in text.split() for word in _search_words(chunk, language))
    words = f" {' '.join(found)} "  # spaces all round, so that search can ask for a whole word or the start of one
    key = term_key(text, language)
    anchor = max(key.split(), key=len) if " " in key else ""
    return tuple(form[:MAX_TERM_LENGTH] for form in (fold(text), key, anchor, words))


def heading(terms: Sequence[Term], source_language: str) -> Term:
    """The term that gives an entry its place in alphabetical order."""
    return min(terms, key=lambda term: (not same_language(term.language, source_language), rank(term)))


def keys_of_each(spellings: list[tuple[str, str]]) -> dict[tuple[str, str], Keys]:
    """By language and text."""
    return {spelling: keys_of(*spelling) for spelling in spellings}
