"""Lemmas, stems and keys that are equal for the inflected forms of a term."""

from functools import lru_cache

import regex

from aligner.text.grammar import grammar
from aligner.text.lexicon import zipf
from aligner.text.normalize import base_language, plain
from aligner.text.tags import Tag
from aligner.text.tokens import is_word, tokenize

_HYPHEN = regex.compile(r"(?<=\w)[\-‐‑](?=\w)|(?<=\p{L}{4})(?=\d)")
COMPOUNDING = {"de", "nl", "sv", "da", "nb", "no", "fi", "et", "hu", "is", "lv"}


def lemma(word: str, language: str, tag: Tag = Tag.NOUN) -> str:
    """The dictionary form. Unless told otherwise a word is taken for a noun, so `bearing` stays."""
    return grammar(language).lemma(word, tag)


@lru_cache(maxsize=200_000)
def stem(word: str, language: str) -> str:
    return grammar(language).stem(word)


@lru_cache(maxsize=200_000)
def word_key(word: str, language: str) -> str:
    """Equal for the forms of a word; the parts of a hyphenated word are keyed one by one."""
    return " ".join(map(grammar(language).key, hyphen_parts(word)))


def term_key(text: str, language: str) -> str:
    """Equal for inflected forms of one term, whatever their case, hyphens and vowel marks."""
    words = [token.text for token in tokenize(text, language) if is_word(token.text)]
    keys = [word_key(word, language) for word in words]
    return " ".join(keys[:1] + [grammar(language).modifier_key(key) for key in keys[1:]]) or plain(text.strip())


def hyphen_parts(word: str) -> list[str]:
    """`COVID-19` and `covid19` have the same parts."""
    return [word] if word.isalpha() else _HYPHEN.split(word)


@lru_cache(maxsize=100_000)
def compound_parts(word: str, language: str) -> tuple[str, ...]:
    """`Windkraftanlage` as `wind`, `kraft`, `anlage`; any word that is no compound as itself, in lower case."""
    word, language = word.lower(), base_language(language)
    if len(parts := hyphen_parts(word)) > 1:
        return tuple(piece for part in parts for piece in compound_parts(part, language))
    if language not in COMPOUNDING or not 8 <= len(word) <= 60:
        return (word,)
    # A split must give words that are clearly commoner than the whole.
    best, halves = max(zipf(word, language) + 0.5, 3.0), None
    for cut in range(4, len(word) - 3):
        for first in grammar(language).compound_modifiers(word[:cut]):
            if (score := min(zipf(first, language), zipf(word[cut:], language))) > best:
                best, halves = score, (first, word[cut:])
    return (*compound_parts(halves[0], language), *compound_parts(halves[1], language)) if halves else (word,)
