"""Rebuild paragraphs from text that was laid out in lines and pages."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, starmap

from aligner.text.normalize import clean
from termbank.formats.identify import is_word

_HYPHENS = ("-", "‐")
_EDGE = 3  # lines at the top and bottom of a page that may be running
_PAGE_NUMBER = re.compile(
    r"\W*(?:page|p\.|seite|صفحة|стр\.?)?\s*\d{1,4}(?:\s*(?:/|of|sur|de|von|من|из)\s*\d+)?\W*", re.I
)
_SENTENCE_END = re.compile(r"[.!?؟…:;؛。][\s\"'»”’)\]]*$")
_LIST_ITEM = re.compile(r"(?:[-–•*▪◦·]|\d{1,2}[.)]|[a-z]\))\s")
_BROKEN_WORD = re.compile(r"([^\W\d_]{1,40})[-‐]$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")


def paragraphs(pages: Sequence[Sequence[str]], languages: Sequence[str], *, wrapped: bool | None = None) -> list[str]:
    """`wrapped` says that lines end at the margin and not with a paragraph; None finds that out."""
    pages = [[clean(re.sub("\u00ad\\s*$", "-", line)) for line in page] for page in pages]
    lines = [line for page in _without_running_lines(pages) for line in page]
    lengths = sorted(len(line) for line in lines if line)
    if not lengths:
        return []
    width = lengths[len(lengths) * 9 // 10]
    if wrapped is None:
        full = [line for line in lines if len(line) >= 0.8 * width]
        unfinished = sum(not _SENTENCE_END.search(line) for line in full)
        wrapped = 30 <= width <= 135 and len(full) >= 0.45 * len(lengths) and unfinished > len(full) / 2
    hyphens = _Hyphens(lines, languages)
    found: list[list[str]] = []
    previous = ""
    for line in lines:
        if line[:1].isalnum() and previous.endswith(_HYPHENS) and previous[-2:-1].isalnum():
            if not hyphens.keeps(previous, line):
                found[-1][-1] = found[-1][-1][:-1]
            found[-1].append(line)
        elif line and previous and wrapped and _continues(previous, line, width):
            found[-1] += [" ", line]
        elif line:
            found.append([line])
        previous = line
    return ["".join(parts) for parts in found]


def _continues(previous: str, line: str, width: int) -> bool:
    if _LIST_ITEM.match(line):
        return False
    return len(previous) >= 0.75 * width or (line[0].islower() and not _SENTENCE_END.search(previous))


def _broken_word(line: str, following: str) -> tuple[str, str] | None:
    start = _BROKEN_WORD.search(line[-41:]) if line.endswith(_HYPHENS) else None
    end = start and _FIRST_WORD.match(following)
    return (start[1], end[0]) if start and end else None


class _Hyphens:
    """At a line's end, `porte-parole` keeps its hyphen and `patri-moine` loses it."""

    def __init__(self, lines: list[str], languages: Sequence[str]) -> None:
        broken = list(filter(None, starmap(_broken_word, pairwise(lines))))
        self.languages = languages
        self.words = Counter(re.findall(r"[^\W\d_]+(?:-[^\W\d_]+)?", " ".join(lines).lower()) if broken else ())
        self.breaks_words = any(is_word(start + end, languages) for start, end in broken)

    def keeps(self, line: str, following: str) -> bool:
        """The document's own spelling decides first, then the language's words."""
        if not (parts := _broken_word(line, following)):
            return True
        start, end = parts
        joined, hyphenated = self.words[(start + end).lower()], self.words[f"{start}-{end}".lower()]
        if joined != hyphenated:
            return hyphenated > joined
        if end[0].isupper() and not start.isupper():
            return True
        shortest = 4 if self.breaks_words else 1  # many a syllable is also a short word
        are_words = all(len(part) >= shortest and is_word(part, self.languages) for part in parts)
        return are_words and not is_word(start + end, self.languages)


def _without_running_lines(pages: list[list[str]]) -> list[list[str]]:
    """Drop page numbers, and lines that come back at the top or bottom of many pages."""
    if len(pages) < 2:
        return pages
    pages = [_trimmed(page) for page in pages]
    shapes = Counter(shape for page in pages for shape in {_shape(line) for line in page[:_EDGE] + page[-_EDGE:]})
    often = max(2, min(0.4 * len(pages), 4))

    def running(line: str) -> bool:
        return not line or shapes[_shape(line)] >= often or bool(_PAGE_NUMBER.fullmatch(line))

    kept = []
    for page in pages:
        start, end = 0, len(page)
        while start < min(_EDGE, end) and running(page[start]):
            start += 1
        while end > max(len(page) - _EDGE, start) and running(page[end - 1]):
            end -= 1
        kept.append(_trimmed(page[start:end]))
    return kept if any(kept) else pages


def _shape(line: str) -> str:
    return re.sub(r"\d+", "#", line)


def _trimmed(page: list[str]) -> list[str]:
    filled = [at for at, line in enumerate(page) if line]
    return page[filled[0] : filled[-1] + 1] if filled else []
