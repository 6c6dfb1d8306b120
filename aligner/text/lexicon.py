"""What dictionaries and frequency lists know of a language's words."""

from collections.abc import Mapping
from functools import cache
from math import log10

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import DEFAULT_DICTIONARY_FACTORY, SUPPORTED_LANGUAGES

_DICTIONARY_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "fil": "tl"}
_FREQUENCY_CODES = {"no": "nb", "hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil"}


def dictionary_code(language: str) -> str | None:
    code = _DICTIONARY_CODES.get(language, language)
    return code if code in SUPPORTED_LANGUAGES else None


@cache
def dictionary(language: str) -> Mapping[str, str]:
    """One lemma for each known form."""
    code = dictionary_code(language)
    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(code) if code else {}


def dictionary_lemma(word: str, language: str) -> str | None:
    """Of a word in lower case, and in lower case."""
    known = dictionary(language)
    lemma = known.get(word) or (known.get(name) if (name := word.capitalize()) != word else None)
    return lemma and lemma.lower()


def listed_lemma(word: str, language: str) -> tuple[str, bool]:
    """The dictionary's lemma or else its guess, and whether it lists the word."""
    if lemma := dictionary_lemma(word, language):
        return lemma, True
    code = dictionary_code(language)
    return (simplemma.lemmatize(word, code).lower() if code and word.strip() else word), False


@cache
def frequencies(language: str) -> Mapping[str, float]:
    """Each case-folded word's share of general text; empty for a language with no list."""
    import wordfreq  # a fifth of a second that most web requests need not pay

    code = _FREQUENCY_CODES.get(language, language)
    return wordfreq.get_frequency_dict(code) if code in wordfreq.available_languages() else {}


def zipf(word: str, language: str) -> float:
    """Log10 of a word's uses in a billion: about 7 for `the`, 3 for a rare word and 0 for an unlisted one."""
    return log10(share) + 9 if (share := frequencies(language).get(word.casefold())) else 0.0
