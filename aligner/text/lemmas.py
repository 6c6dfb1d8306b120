"""Lemmas, stems and keys that are equal for the inflected forms of a term."""

from functools import lru_cache

import regex
from rapidfuzz.distance import Prefix

from aligner.text.grammar import grammar
from aligner.text.lexicon import zipf
from aligner.text.normalize import base_language, fold, plain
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


@lru_cache(maxsize=500_000)
def stands_for(word: str, entered: str, language: str) -> bool:
    """Whether a word of a text is a form of a term's word, or a compound that is built on it."""
    rules = grammar(language)
    key, keys = rules.entered_key(entered), [*rules.opening_readings(word), *rules.verb_readings(word)]
    if key in keys or rules.key(entered) in keys or plain(word) == plain(entered):
        return True
    if word.isupper() or entered.isupper():  # capitals often go without their accents
        return fold(key) in map(fold, keys)
    if not entered.isalpha():
        return False
    if rules.language in COMPOUNDING and len(key) >= 4 and any(_holds(whole, key, rules.language) for whole in keys):
        return True
    # Of a word that no dictionary lists, a short change of ending is taken for inflection.
    shared = Prefix.similarity(plain(entered), plain(word))
    is_near = shared >= 5 and len(entered) - shared <= 1 and len(word) - shared <= 2
    return is_near and not (rules.is_listed(word) and rules.is_listed(entered))


def _holds(compound: str, part: str, language: str) -> bool:
    """What is left of the compound must be a word too: `rapport` holds no `port`."""
    rules = grammar(language)
    for cut in range(3, len(compound) - 2):
        starts, end = rules.compound_modifiers(compound[:cut]), compound[cut:]
        # `Bremse` loses its e in `Bremsscheibe`, but `Bandbreite` starts with a commoner word.
        starts += [starts[0] + "e"] * (starts[0] + "e" == part and zipf(starts[0], language) < zipf(part, language))
        if (end == part and (cut > 4 or zipf(starts[0], language) > 4.5)) or (
            cut > 3 and len(end) > 3 and part in (*starts, *map(rules.key, starts)) and zipf(end, language) > 3
        ):
            return True
    return False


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
