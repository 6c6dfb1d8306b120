"""The rows of a delimited text file, and the sheets of any file that holds tables."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from aligner.messages import say
from termbank.formats import limits
from termbank.formats.files import InputFile
from termbank.formats.readers.detect import WORKBOOKS, detect_format
from termbank.formats.readers.headers import reads_as_header
from termbank.formats.readers.units import Row, Sheet

DELIMITERS = {
    "\t": say("tab", context="between cells"),
    ";": say("semicolon", context="between cells"),
    ",": say("comma", context="between cells"),
    "|": say("bar", context="between cells"),
}
# What people type between a term and its translation in a text file.
TYPED_MARKS = ("→", "=>", "->", "=", " — ", " – ", " - ", ": ", "  ")
_BULLET = re.compile(r"\s*(?:\d+[.)]|[-*•–])\s+")
_SAMPLE_LINES = 200
_CODE = re.compile(r"""\s*(?:[{}\[\]],?\s*$|</?\w[^>]*>|"[^"]+"\s*[:=]|[A-Za-z]\w*(?:[._]\w+)+\s*[:=]|\\[a-z]+\{)""")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')


def sample_lines(file: InputFile) -> list[str]:
    return [line for line in re.split(r"\r\n?|\n", file.start.lstrip()[:200_000]) if line.strip()][:_SAMPLE_LINES]


def guess_delimiter(file: InputFile, kind: str) -> str:
    """The delimiter that gives most rows one width. A tab when there is none, which leaves each line whole."""
    lines = sample_lines(file)
    if declared := re.fullmatch(r'"?sep=([\t;,|])"?[\s;,]*', lines[0]):
        return declared[1]
    lines = [line[:20_000] for line in lines if not line.startswith("# ")] or [""]
    if sum("\t" in line.rstrip() for line in lines) >= 0.3 * len(lines) or _has_header(lines, "\t"):
        return "\t"
    punctuating = {mark: sum(f"{mark} " in line for line in lines) / len(lines) for mark in ";,|"}

    def merit(delimiter: str) -> tuple[bool, float, float]:
        widths = [len(row) for row in _loose_rows(lines, delimiter)]
        titles = min(next((at for at, width in enumerate(widths) if width > 1), 0), 5)
        regularity = max(Counter(width for width in widths if width > 1).values(), default=0) / (len(widths) - titles)
        return _has_header(lines, delimiter), regularity, -punctuating[delimiter]

    # In a plain list, "Dupont, Jean" and "vis ; écrou" are punctuation.
    merits = {mark: merit(mark) for mark in ";,|"}
    merits = {mark: one for mark, one in merits.items() if kind == "csv" or one[0] or mark == "|" or -one[2] < 0.5}
    best = max(merits, key=merits.__getitem__)
    has_header, regularity, _ = merits[best]
    return best if has_header or regularity >= (0.5 if kind == "csv" else 0.8) else "\t"


def _loose_rows(lines: list[str], delimiter: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:  # each line alone, so that one stray quotation mark does not swallow the rest
        return [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines]


def _has_header(lines: list[str], delimiter: str) -> bool:
    header = next((row for row in _loose_rows(lines[:10], delimiter) if sum(map(bool, row)) > 1), None)
    return bool(header and max(map(len, header)) < 60 and reads_as_header(header, ()))


def refuse_code(file: InputFile) -> None:
    lines = sample_lines(file)
    if 2 * sum(bool(_CODE.match(line)) and "\t" not in line.strip() for line in lines) > len(lines):
        raise file.error(
            say("%(file)s holds markup or a program's strings, not terms; put the terms in a spreadsheet.")
        )


def typed_mark(file: InputFile) -> str:
    """The mark that nearly every line has once, as in `laine = wool`."""
    lines = [re.sub("  +", "  ", _without_bullet(line)) for line in _typed_lines(file)]
    fitting = (mark for mark in TYPED_MARKS if sum(line.count(mark) == 1 for line in lines) >= 0.8 * len(lines) > 1)
    return next(fitting, "")


def _typed_lines(file: InputFile) -> list[str]:
    return [line for line in sample_lines(file) if not line.startswith("# ")]


def _without_bullet(line: str) -> str:
    return line[bullet.end() if (bullet := _BULLET.match(line)) else 0 :].strip()


def _typed_rows(file: InputFile, mark: str) -> Iterator[Row]:
    """Numbers and bullets go only if nearly every line has one, since `1. Gang` is a term."""
    sample = _typed_lines(file)
    is_bulleted = sum(bool(_BULLET.match(line)) for line in sample) >= 0.8 * len(sample)
    for line, text in enumerate(file.lines(), 1):
        text = _without_bullet(text) if is_bulleted else text.rstrip("\n")
        yield Row(line, (text.strip() if mark.isspace() else text).split(mark, 1))


def every_cell_is_quoted(file: InputFile) -> bool:
    cells = [cell for line in sample_lines(file) for cell in line.split("\t") if cell]
    return len(cells) > 2 and all(map(_QUOTED_CELL.fullmatch, cells))


def tabs_are_quoted(file: InputFile, has_header: bool) -> bool:
    """Spreadsheets quote the cells of a tab-separated glossary; MT engines and OmegaT take a quote as text."""
    try:
        for _ in csv.reader(file.lines(), delimiter="\t", strict=True):
            pass
    except csv.Error:
        return False
    if has_header:
        return True
    cells = (cell for line in file.lines() if '"' in line for cell in line.rstrip("\n").split("\t"))
    quoted = [cell[1:-1] for cell in cells if _QUOTED_CELL.fullmatch(cell)]
    return bool(quoted) and all(re.search(r'[^"]""|""[^"]|[,;]', cell) for cell in quoted)


def text_rows(file: InputFile, delimiter: str, quoted: bool) -> Iterator[Row]:
    if quoted:
        return _quoted_rows(file, delimiter)
    if delimiter in TYPED_MARKS:
        return _typed_rows(file, delimiter)
    return (Row(line, text.rstrip("\n").split(delimiter)) for line, text in enumerate(file.lines(), 1))


def _quoted_rows(file: InputFile, delimiter: str) -> Iterator[Row]:
    """A row with a faulty cell is set aside, and reading goes on from its second line."""
    source, line = file.lines(), 1
    taken: list[str] = []
    again: list[str] = []

    def lines() -> Iterator[str]:
        while text := again.pop() if again else next(source, ""):
            taken.append(text)
            yield text.rstrip(" \n") + "\n"  # spaces would count as text after a closing quote

    while True:
        try:
            for cells in csv.reader(lines(), delimiter=delimiter, strict=True, skipinitialspace=True):
                yield Row(line, cells)
                line += len(taken)
                taken.clear()
            return
        except csv.Error:
            problem = say("a cell starts with a quotation mark that does not close at the cell's end")
            file.set_aside(say("a cell is too long") if len(taken[0]) > csv.field_size_limit() else problem, line)
            again += taken[:0:-1]
            line += 1
            taken.clear()


def sheets(file: InputFile) -> Iterator[Sheet]:
    """Each sheet's rows must be read before the next sheet is asked for."""
    kind = detect_format(file)
    file.check_size(limits.DOCUMENT_SIZE)
    if kind == "json":
        from termbank.formats.readers.jsontable import json_rows

        yield "JSON", json_rows(file)
    elif kind in WORKBOOKS - {"ods"}:
        from termbank.formats.readers import workbooks

        yield from workbooks.xlsx_sheets(file) if kind == "xlsx" else workbooks.xls_sheets(file)
    elif kind in ("html", "markdown"):
        from termbank.formats.readers.webpage import read_page

        yield from ((f"Table {number}", rows) for number, rows in enumerate(read_page(file, kind).tables, 1))
    else:
        from termbank.formats.readers import office

        yield from office.tables(file, kind)


def sheet_samples(file: InputFile, size: int) -> dict[str, list[Row]]:
    """The first rows with content of each visible sheet."""
    samples = {name: first_rows(rows, size) for name, rows in islice(sheets(file), limits.SHEETS + 1)}
    if len(samples) > limits.SHEETS:
        raise file.error(say("%(file)s has more sheets or tables than the limit of %(count)s.", count=limits.SHEETS))
    return samples


def first_rows(rows: Iterable[Row], size: int) -> list[Row]:
    return list(islice((row for row in rows if any(map(str.strip, row.cells))), size))
