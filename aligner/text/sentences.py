"""Running text to sentences."""

import re
from collections.abc import Iterator

import sentencex

from aligner.text.normalize import base_language

_WINDOW = 20_000  # the library's time grows faster than its text
# The library knows each language's abbreviations only in part, and texts borrow them from other languages.
_BEFORE_A_NAME = """Dr Dra Dre Drs Pr Prof Profa Mr Mrs Ms M MM Mme Mmes Mlle Mgr Sr Sra Srta Sig Dott Doç Ing Hr Fr St
    Ste Mt Rev Hon Gen Col Capt Lt Sgt Gov Sen dr prof mgr inż dhr mevr cf Cf vs viz e.g i.e ex c.-à-d c-à-d
    Проф проф акад им د أ أ.د ا.د م.م"""
_BEFORE_A_NUMBER = "art al p pp no nos nr n fig figs tab vol chap ch sect para éd ed réf ref env approx ca tél tel ص ج"
_NAMING, _NUMBERING = frozenset(_BEFORE_A_NAME.split()), frozenset(_BEFORE_A_NUMBER.split())
_LAST_WORDS = re.compile(r"(?:([^\W\d_][\w.-]*) +)?(?<![\w.°-])([^\W\d_][\w.-]*)\.\s*$")


def split_sentences(text: str, language: str) -> list[str]:
    """A line break always ends a sentence."""
    sentences: list[list[str]] = []
    for line in text.splitlines():
        previous = ""
        for piece in _pieces(line, base_language(language)):
            if previous and _runs_on(previous, piece.lstrip()):
                sentences[-1].append(piece)
            else:
                sentences.append([piece])
            previous = piece
    return [sentence for pieces in sentences if (sentence := "".join(pieces).strip())]


def _pieces(line: str, language: str) -> Iterator[str]:
    """The library's sentences. The last of each window may be cut short, so the next window starts with it."""
    start, size = 0, _WINDOW
    while start + size < len(line):
        window = line[start : start + size]
        *whole, last = sentencex.segment(language, window) or [""]
        if (place := window.rfind(last)) > 0 and whole:
            yield from whole
            start, size = start + place, _WINDOW
        else:
            size *= 4
    yield from sentencex.segment(language, line[start:])


def _runs_on(piece: str, following: str) -> bool:
    """Whether the full stop that ends a piece is that of an abbreviation or an initial."""
    if not (found := _LAST_WORDS.search(piece[-40:])):
        return False
    before, word = found[1] or "", found[2]
    if word in _NAMING:
        return True
    if following[:1].isdigit():
        return word.lower() in _NUMBERING
    is_letter = len(word) == 1 and not word.islower()
    return is_letter and (piece.strip() == f"{word}." or before.removesuffix(".") in _NAMING)
