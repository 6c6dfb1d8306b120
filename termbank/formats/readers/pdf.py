"""The lines of a PDF, in reading order.

A PDF only says where each glyph is drawn, and tools draw Arabic in different orders. So each line is
rebuilt from the glyphs' places, and then put back from the order it is seen in to the order it is read in.
"""

import logging
import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfpage import PDFPage

from aligner.errors import UserError
from aligner.messages import say
from termbank.formats.files import InputFile
from termbank.formats.readers.pdftext import UNKNOWN, WORD_GAP, Painter, Run, is_mark

_COLUMN_GAP = 3.0  # in ems
_MIRRORED = str.maketrans("()[]", ")(][")
_RIGHT_TO_LEFT_LETTER = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# Over one letter a glyph: R is right to left, L left to right, 1 a digit, "." may stand inside a number.
_LEFT_TO_RIGHT_RUN = re.compile(r"L(?:[^R]*[L1])?|1+(?:\.1+)*")
_RIGHT_TO_LEFT_RUN = re.compile(r"R(?:[^L]*R)?")


def read_pages(file: InputFile) -> list[list[str]]:
    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)  # it logs each flaw that it mends, with the file's text
    painter = Painter()
    with file.open() as stream:
        try:
            pages = [_page_lines(painter.paint(page)) for page in PDFPage.get_pages(stream)]  # type: ignore[arg-type]
        except PDFEncryptionError as error:
            raise file.error(say("%(file)s is protected by a password.")) from error
        except (OverflowError, MemoryError) as error:
            raise file.error(say("%(file)s has a page that unpacks to more than Termbank reads.")) from error
        except UserError:
            raise
        except Exception as error:  # a damaged PDF raises almost anything
            raise file.error(say("%(file)s is a damaged PDF.")) from error
    text = "".join(line for page in pages for line in page)
    if text.count(UNKNOWN) > len(text) / 5:
        raise file.error(
            say("%(file)s has fonts that do not say which letters they draw; use the original document, or OCR.")
        )
    return [[line.replace(UNKNOWN, "") for line in page] for page in pages]


@lru_cache(maxsize=8192)
def _direction(text: str) -> str:
    kind = unicodedata.bidirectional(text[:1] or " ")
    if kind in ("R", "AL"):
        return "R"
    return "L" if kind == "L" else "1" if kind in ("EN", "AN") else "." if text and text in ".,:/٫٬" else " "


def _page_lines(runs: list[Run]) -> list[str]:
    """Lines come in the order they were drawn, which follows columns."""
    rows = [_cells(*row) for row in _rows(runs)]
    lines = ["".join(cell) for cells in rows for cell in cells]
    if not any(map(_RIGHT_TO_LEFT_LETTER.search, lines)):
        return lines
    directions = "".join(["".join(map(_direction, cell)) for cells in rows for cell in cells])
    right_to_left = directions.count("R") > directions.count("L")
    lines = [_in_reading_order(cell, right_to_left) for cells in rows for cell in cells[:: -1 if right_to_left else 1]]
    # Some tools record a bracket as it was typed, and others as it looks.
    text = " ".join(lines)
    if right_to_left and len(re.findall(r"\s[)\]]\S", text)) > len(re.findall(r"\s[(\[]\S", text)):
        return [line.translate(_MIRRORED) for line in lines]
    return lines


def _rows(runs: list[Run]) -> list[tuple[list[Run], list[Run]]]:
    """The letters and the marks of each row."""
    rows: list[tuple[list[Run], list[Run]]] = []
    marks: list[tuple[int, Run]] = []
    first = None
    for run in runs:
        if is_mark(run.glyphs[0]):
            marks.append((len(rows), run))
        elif first and abs(run.baseline - first.baseline) < 0.7 * max(run.size, first.size):
            rows[-1][0].append(run)
        else:
            rows.append(([first := run], []))
    for place, mark in marks if rows else ():  # drawn just before its letter, or just after
        near = rows[max(place - 1, 0) : place + 1]
        min(near, key=lambda row: abs(row[0][0].baseline - mark.baseline))[1].append(mark)
    return rows


def _cells(runs: list[Run], marks: list[Run]) -> list[list[str]]:
    """A row's glyphs from left to right, with spaces where there are gaps, cut where a gap is wide."""
    runs.sort(key=lambda run: run.left + run.right)
    if marks:
        _attach(marks, runs)
    cells: list[list[str]] = []
    edge = float("-inf")
    for left, right, _, size, glyphs, _ in runs:
        if left - edge > _COLUMN_GAP * size or not cells:
            cells.append([])
        elif left - edge > WORD_GAP * size:
            cells[-1].append(" ")
        cells[-1] += glyphs
        if right > edge:
            edge = right
    return cells


def _attach(marks: list[Run], runs: list[Run]) -> None:
    """Each mark follows the letter that it stands over. A mark of no width is drawn to the right of its place."""
    lefts = [run.left for run in runs]
    for mark in marks:
        middle = (mark.left + mark.right) / 2 + 0.18 * mark.size * (mark.right - mark.left < 0.1 * mark.size)
        place = bisect(lefts, middle)
        near = (letter for run in runs[max(place - 2, 0) : place + 1] for letter in _letters(run, middle))
        if nearest := min(near, key=lambda letter: letter[0], default=None):
            _, glyphs, at = nearest
            glyphs[at] += mark.glyphs[0]


def _letters(run: Run, place: float) -> Iterator[tuple[float, list[str], int]]:
    """The glyphs of a run about a place, if they are letters, each with its distance from there."""
    pace = (run.right - run.left) / (sum(run.widths) or 1) or 1
    edges = [0, *accumulate(run.widths)]
    along = (place - run.left) / pace
    middle = min(bisect(edges, along), len(run.glyphs))
    for at in range(max(middle - 2, 0), min(middle + 1, len(run.glyphs))):
        if run.glyphs[at][:1].isalpha():
            yield max(edges[at] - along, along - edges[at + 1]) * pace, run.glyphs, at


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
