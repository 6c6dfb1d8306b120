"""The forms under which a stored term is looked up."""

from collections.abc import Sequence
from functools import lru_cache

import regex

from aligner.text.grammar import grammar
from aligner.text.lemmas import hyphen_parts, stem, term_key, word_key
from aligner.text.normalize import fold
from aligner.text.tokens import split_chunk, tokenize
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


def readings(text: str, language: str) -> set[str]:
    """Every key that the term matcher may know a word of the text by."""
    parts = {part for token in tokenize(text, language) for part in hyphen_parts(token.text)}
    rules = grammar(language)
    keys = {key for part in parts for key in (*rules.readings(part), *rules.verb_readings(part))}
    # Without its article a word may read as a clitic and another word, and is then anchored by that.
    doubtful = (key for key in keys if rules.unmistakable(key) != key)
    return keys | {word_key(token.text, language) for key in doubtful for token in split_chunk(key, language)}


@lru_cache(maxsize=200_000)
def _analysed(chunk: str, language: str) -> tuple[str, tuple[str, ...]]:
    """Of a run of characters without a space: its longest matcher key, and the words that search should find it by."""
    keys = (key for token in split_chunk(chunk, language) for key in word_key(token.text, language).split())
    forms = (form for word in split_words(chunk) for form in word_forms(word, language))
    return max(keys, key=len, default=""), (*split_words(fold(chunk)), *forms)


def keys_of(language: str, text: str) -> Keys:
    """In the order of `KEY_FIELDS`."""
    chunks = [_analysed(chunk, language) for chunk in text.split()]
    anchor = max((anchor for anchor, _ in chunks), key=len, default="")
    # Spaces all round, so that search can ask for a whole word or the start of one.
    words = f" {' '.join(dict.fromkeys(word for _, words in chunks for word in words))} "
    return tuple(key[:MAX_TERM_LENGTH] for key in (fold(text), term_key(text, language), anchor, words))


def heading(terms: Sequence[Term], source_language: str) -> Term:
    """The term that gives an entry its place in alphabetical order."""
    return min(terms, key=lambda term: (not same_language(term.language, source_language), rank(term)))
