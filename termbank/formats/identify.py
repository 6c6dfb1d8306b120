"""Which language a text is in, for files that do not say."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import regex

from aligner.text.normalize import base_language
from termbank.glossary.languages import common_language, script

# The languages that a text is compared with when it is in none of those expected.
_KNOWN = "en fr es de it pt nl pl cs sk sl ro hu sv da nb fi tr lv lt ca id vi ru uk bg ar fa ur he el hi bn zh ja ko"
_LETTERS = {
    "Hans": r"\p{Han}",
    "Hant": r"\p{Han}",
    "Jpan": r"[\p{Han}\p{Hiragana}\p{Katakana}]",
    "Kore": r"[\p{Hangul}\p{Han}]",
}
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE_TEXTS = 300
_SAMPLE_SIZE = 3_000
_COMMON_WORDS = 300
_ENOUGH_WORDS = 25


def sample(texts: Sequence[str]) -> str:
    """A few thousand characters from all over the texts."""
    spread = texts[:: len(texts) // _SAMPLE_TEXTS + 1]
    spread = spread[:: min(sum(map(len, spread)) // _SAMPLE_SIZE, len(spread) // 20) + 1]
    return " ".join(text[: max(_SAMPLE_SIZE // len(spread), 200)] for text in spread).lower()


def named_language(name: str, candidates: Sequence[str]) -> str | None:
    """The one candidate that a name such as `fr/report.docx` or `report_French.pdf` points to."""
    named = {base_language(common_language(part)) for part in _WORD.findall(name)}
    found = [language for language in candidates if base_language(language) in named]
    return found[0] if len(found) == 1 else None


def without_language(name: str, languages: Sequence[str]) -> str:
    """What `fr/report_FR.docx` and `ar/report-arabic.pdf` share."""
    bases = {base_language(language) for language in languages}
    stem, _, suffix = name.lower().rpartition(".")
    parts = re.findall(r"[^\W\d_]+|\d+", stem or suffix)
    return " ".join(part for part in parts if base_language(common_language(part)) not in bases)


def script_share(text: str, language: str) -> float:
    """The share of the letters that are in the language's script."""
    return _share_in_script(text, script(language))


@lru_cache(maxsize=16)  # a text is tried against many languages and few scripts
def _share_in_script(text: str, code: str) -> float:
    letters = "".join(_WORD.findall(text))
    if not letters or not code:
        return 1.0
    try:
        return len(regex.findall(_LETTERS.get(code, rf"\p{{Script={code}}}"), letters)) / len(letters)
    except regex.error:  # a variant of a script, such as Fraktur, or a private one
        return 1.0


def best_language(text: str, candidates: Sequence[str]) -> str | None:
    """The candidate that the text is clearly most like, by script and then by words; None when it is a toss-up."""
    fitting = [language for language in candidates if _script_fits(text, language)]
    if len(fitting) < 2:
        return fitting[0] if fitting else None
    if any(script(language) != "Latn" for language in fitting):  # Latin names turn up in text of every script
        fitting = [language for language in fitting if script(language) != "Latn"]
    if len(fitting) == 1:
        return fitting[0]
    words = _WORD.findall(text)
    if any(not _frequencies(language) for language in fitting):
        return None
    votes = dict.fromkeys(fitting, 0)
    for word in words:
        ranked = sorted(((_frequencies(language).get(word, 0.0), language) for language in fitting), reverse=True)
        if ranked[0][0] > 4 * ranked[1][0]:
            votes[ranked[0][1]] += 1
    first, second = sorted(fitting, key=votes.__getitem__, reverse=True)[:2]
    return first if votes[first] > 2 * votes[second] else None


def other_language(text: str, expected: str) -> str | None:
    """None unless the text is clearly not in the expected language; then its likely language, or "" if unknown."""
    words = _WORD.findall(text)
    if not words:
        return None
    if not _script_fits(text, expected):
        return guess_language(text) or ""
    if len(words) < _ENOUGH_WORDS or not _frequencies(expected) or script(expected) in _LETTERS:
        return None
    own = _common_share(words, expected)
    if own > 0.3:
        return None
    rival = max(
        (language for language in _KNOWN.split() if script(language) == script(expected)),
        key=lambda language: _common_share(words, language),
        default=expected,
    )
    return rival if _common_share(words, rival) > max(0.25, 2 * own) else None


def guess_language(text: str) -> str | None:
    return best_language(text, _KNOWN.split()) if _WORD.search(text) else None


def has_words(language: str) -> bool:
    return bool(_frequencies(language))


def is_word(word: str, languages: Sequence[str]) -> bool:
    return any(word.lower() in _frequencies(language) for language in languages)


def familiarity(text: str, language: str) -> float:
    """The share of the words that the language has. Where it has no list of words, the share in its script."""
    share = script_share(text, language)
    if share < 0.2:
        return 0.0
    if script(language) != "Latn" or not (known := _frequencies(language)):
        return share
    words = _WORD.findall(text)
    return max(sum(word in known for word in words) / max(len(words), 1), 0.01)


def _script_fits(text: str, language: str) -> bool:
    return script_share(text, language) >= (0.5 if script(language) == "Latn" else 0.2)


def _common_share(words: list[str], language: str) -> float:
    """Running text takes about half of its words from its language's commonest."""
    common = _common_words(language)
    most = len(words) // 12 + 1  # one word repeated proves nothing
    return sum(min(count, most) for word, count in Counter(words).items() if word in common) / len(words)


@lru_cache(maxsize=64)
def _common_words(language: str) -> frozenset[str]:
    import wordfreq

    words = wordfreq.iter_wordlist(base_language(language), "small")
    return frozenset(word for _, word in zip(range(_COMMON_WORDS), words, strict=False))


@lru_cache(maxsize=64)
def _frequencies(language: str) -> dict[str, float]:
    import wordfreq

    base = base_language(language)
    return wordfreq.get_frequency_dict(base, "small") if base in wordfreq.available_languages("small") else {}
