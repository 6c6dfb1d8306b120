"""The lines of a PDF, in reading order.

A PDF only says where each glyph is drawn, and tools draw Arabic in different orders. So each line is
rebuilt from the glyphs' places, and then put back from the order it is seen in to the order it is read in.
"""

import logging
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTContainer, LTItem
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.utils import decode_text

from aligner.errors import UserError
from termbank.formats.files import InputFile

_WORD_GAP, _COLUMN_GAP = 0.17, 3.0  # in ems
_UNKNOWN = "\ufffd"
_MIRRORED = str.maketrans("()[]", ")(][")
# Over one letter a glyph: R is right to left, L left to right, 1 a digit, "." may stand inside a number.
_LEFT_TO_RIGHT_RUN = re.compile(r"L(?:[^R]*[L1])?|1+(?:\.1+)*")
_RIGHT_TO_LEFT_RUN = re.compile(r"R(?:[^L]*R)?")


@dataclass(slots=True)
class Glyph:
    text: str
    left: float
    right: float
    baseline: float
    size: float


class _Glyphs(PDFPageAggregator):
    """Also heeds /ActualText, which says what a ligature or a composed letter stands for."""

    def __init__(self, resources: PDFResourceManager) -> None:
        super().__init__(resources)
        self.spans: list[tuple[int, object]] = []

    def handle_undefined_char(self, font: Any, cid: int) -> str:
        return _UNKNOWN

    def begin_tag(self, tag: Any, props: Any = None) -> None:
        self.spans.append((len(self.cur_item), props.get("ActualText") if isinstance(props, dict) else None))

    def end_tag(self) -> None:
        start, actual = self.spans.pop() if self.spans else (0, None)
        drawn = [item for item in self.cur_item._objs[start:] if isinstance(item, LTChar)] if actual else []
        if drawn and isinstance(actual, bytes):
            widest = max(drawn, key=lambda char: char.width)
            widest.x0, widest.x1 = min(char.x0 for char in drawn), max(char.x1 for char in drawn)
            for char in drawn:
                char._text = decode_text(actual) if char is widest else ""


def read_pages(file: InputFile) -> list[list[str]]:
    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)  # it logs each flaw that it mends, with the file's text
    resources, pages = PDFResourceManager(), []
    device = _Glyphs(resources)
    with file.open() as stream:
        try:
            for page in PDFPage.get_pages(stream):  # type: ignore[arg-type]
                PDFPageInterpreter(resources, device).process_page(page)
                pages.append(_page_lines(list(_glyphs(device.get_result()))))
        except PDFEncryptionError as error:
            raise file.error("is protected by a password") from error
        except (UserError, MemoryError):
            raise
        except Exception as error:  # a damaged PDF raises almost anything
            raise file.error("is a damaged PDF") from error
    text = "".join(line for page in pages for line in page)
    if text.count(_UNKNOWN) > len(text) / 5:
        raise file.error("has fonts that do not say which letters they draw; use the original document, or OCR")
    return [[line.replace(_UNKNOWN, "") for line in page] for page in pages]


def _glyphs(item: LTItem) -> Iterator[Glyph]:
    for child in item if isinstance(item, LTContainer) else ():
        if not isinstance(child, LTChar):
            yield from _glyphs(child)
        elif text := child.get_text().strip("\0"):
            a, b, _, _, x, y = child.matrix
            if abs(a) >= abs(b):
                yield Glyph(text, child.x0, child.x1, y, child.height)
            else:  # a line that runs up or down the page
                left, right = (child.y0, child.y1) if b > 0 else (-child.y1, -child.y0)
                yield Glyph(text, left, right, x, child.width)


def _direction(text: str) -> str:
    kind = unicodedata.bidirectional(text[0])
    if kind in ("R", "AL"):
        return "R"
    return "L" if kind == "L" else "1" if kind in ("EN", "AN") else "." if text in ".,:/٫٬" else " "


def _page_lines(glyphs: list[Glyph]) -> list[str]:
    """Lines come in the order they were drawn, which follows columns."""
    rows: list[list[Glyph]] = []
    for glyph in glyphs:
        first = rows[-1][0] if rows else None
        if first and abs(glyph.baseline - first.baseline) < 0.7 * max(glyph.size, first.size):
            rows[-1].append(glyph)
        else:
            rows.append([glyph])
    directions = [_direction(glyph.text) for glyph in glyphs]
    right_to_left = directions.count("R") > directions.count("L")
    lines = []
    for row in rows:
        cells = _cells(row)
        lines += [_in_reading_order(cell, right_to_left) for cell in (cells[::-1] if right_to_left else cells)]
    # Some tools record a bracket as it was typed, and others as it looks.
    text = " ".join(lines)
    if right_to_left and len(re.findall(r"\s[)\]]\S", text)) > len(re.findall(r"\s[(\[]\S", text)):
        return [line.translate(_MIRRORED) for line in lines]
    return lines


def _cells(row: list[Glyph]) -> list[list[str]]:
    """A row's glyphs from left to right, with spaces where there are gaps, cut where a gap is wide."""
    is_mark = [all(map(unicodedata.combining, glyph.text)) for glyph in row]
    letters = sorted((g for g, mark in zip(row, is_mark, strict=True) if not mark), key=lambda g: g.left + g.right)
    for glyph in (g for g, mark in zip(row, is_mark, strict=True) if mark and letters):
        middle = (glyph.left + glyph.right) / 2 + 0.1 * glyph.size
        min(letters, key=lambda letter: abs((letter.left + letter.right) / 2 - middle)).text += glyph.text
    cells: list[list[str]] = []
    edge = float("-inf")
    for glyph in letters:
        gap = glyph.left - edge
        if gap > _COLUMN_GAP * glyph.size:
            cells.append([])
        elif gap > _WORD_GAP * glyph.size:
            cells[-1].append(" ")
        cells[-1].append(glyph.text)
        edge = max(edge, glyph.right)
    return cells


def _in_reading_order(seen: list[str], right_to_left: bool) -> str:
    """Glyphs are turned round whole, so that the letters of a ligature keep their order."""
    directions = "".join(map(_direction, seen))
    if "R" not in directions:
        return "".join(seen)
    if not right_to_left:
        for run in _RIGHT_TO_LEFT_RUN.finditer(directions):
            start, end = run.span()
            seen[start:end] = [_in_reading_order(seen[start:end], True), *[""] * (end - start - 1)]
        return "".join(seen)
    for run in _LEFT_TO_RIGHT_RUN.finditer(directions):
        seen[run.start() : run.end()] = seen[run.start() : run.end()][::-1]
    return "".join(reversed(seen))
