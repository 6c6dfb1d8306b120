"""Normal forms of text: what is stored, what is compared and what is searched."""

import re
import unicodedata
from functools import lru_cache

LONGEST_WORD = 24

# Controls, soft hyphens, direction marks and zero-width spaces. The joiners stay: Persian and Hindi spell with them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefe]+")
_VOWEL_MARKS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0610-\u061a\u064b-\u065f\u0670\u0640]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_RESPELLED = str.maketrans(
    "أإآٱىیکё’ʼ‘‐‑٠١٢٣٤٥٦٧٨٩",
    "ااااييكе'''--0123456789",
    "\u0301\u200c\u200d",
)
_LOOSELY_RESPELLED = str.maketrans({"ة": "ه", "œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})


def clean(text: str) -> str:
    """Text as it is stored: composed, on one line, with nothing invisible in it."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    if not text.isascii():
        text = _PRESENTATION_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def unvowelled(text: str) -> str:
    """Without Arabic and Hebrew vowel marks or tatweel."""
    return text if text.isascii() else _VOWEL_MARKS.sub("", text)


def lowered(word: str, language: str) -> str:
    """In lower case. Turkish has an I with a dot and one without."""
    word = word.replace("İ", "i").replace("’", "'")
    return (word.replace("I", "ı") if language in ("tr", "az") else word).lower()


def plain(text: str) -> str:
    """Equal for two spellings of one word. Accents stay, since they tell `maïs` from `mais`."""
    return text.lower() if text.isascii() else _plain(text) if len(text) > LONGEST_WORD else _plain_word(text)


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).replace("İ", "i").casefold()
    return unvowelled(text).translate(_RESPELLED).replace("œ", "oe")


_plain_word = lru_cache(maxsize=50_000)(_plain)


def without_written_article(word: str) -> str:
    """A guess that needs no dictionary."""
    return re.sub("^ال(?=...)", "", word)


def fold(text: str) -> str:
    """A search key: no case, accents, vowel marks, tatweel or hamza variants."""
    text = plain(clean(text))
    if text.isascii():
        return text
    bare = unvowelled(_ACCENTS.sub("", unicodedata.normalize("NFD", text)))
    return unicodedata.normalize("NFC", bare).translate(_LOOSELY_RESPELLED)


def base_language(language: str) -> str:
    """`fr` for `fr-CA`."""
    return language.replace("_", "-").partition("-")[0].lower()
