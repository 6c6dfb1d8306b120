"""The rows of a delimited text file or a workbook."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from typing import Any, NamedTuple

from aligner.errors import UserError
from termbank.formats.files import InputFile
from termbank.formats.readers.headers import read_header

DELIMITERS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar"}
_SAMPLE_LINES = 200
_MAX_COLUMNS = 1000
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')


class Row(NamedTuple):
    line: int
    cells: list[str]


def sample_lines(file: InputFile) -> list[str]:
    return [line for line in re.split(r"\r\n?|\n", file.start[:200_000]) if line.strip()][:_SAMPLE_LINES]


def guess_delimiter(file: InputFile, kind: str) -> str:
    """The delimiter that gives most rows one width. A tab when there is none, which leaves each line whole."""
    lines = sample_lines(file)
    if declared := re.fullmatch(r'"?sep=([\t;,|])"?\s*', lines[0]):
        return declared[1]
    if sum("\t" in line for line in lines) >= 0.3 * len(lines):
        return "\t"

    lines = [line[:20_000] for line in lines]
    punctuating = {mark: sum(f"{mark} " in line for line in lines) / len(lines) for mark in ";,|"}

    def merit(delimiter: str) -> tuple[bool, float, float]:
        rows = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines]
        titles = min(next((at for at, row in enumerate(rows) if len(row) > 1), 0), 5)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        regularity = max(widths.values(), default=0) / (len(rows) - titles)
        header = next((row for row in rows[:10] if sum(map(bool, row)) > 1), None)
        return bool(header and read_header(header, ())), regularity, -punctuating[delimiter]

    # In a plain list, "Dupont, Jean" and "vis ; écrou" are punctuation.
    merits = {mark: merit(mark) for mark in ";,|" if kind == "csv" or punctuating[mark] < 0.5}
    best = max(merits, key=merits.__getitem__, default="\t")
    has_header, regularity, _ = merits.get(best, (False, 0, 0))
    return best if has_header or regularity >= (0.5 if kind == "csv" else 0.8) else "\t"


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
    if not quoted:
        for number, text in enumerate(file.lines(), 1):
            yield Row(number, text.rstrip("\n").split(delimiter))
        return
    reader = csv.reader(_without_padding(file.lines()), delimiter=delimiter, strict=True, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        problem = "a cell starts with a quotation mark that does not close at the cell's end; quote the whole cell"
        raise file.error(f'{problem} and double each " inside it', line) from error


def _without_padding(lines: Iterator[str]) -> Iterator[str]:
    # Spaces at the end of a line would count as text after a closing quote.
    return (line.rstrip(" \n") + "\n" for line in lines)


@contextmanager
def _workbook(file: InputFile) -> Iterator[Any]:
    import openpyxl

    with file.open() as stream:
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no terms
                workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
            yield workbook
        except (UserError, MemoryError):
            raise
        except Exception as error:  # openpyxl has no error class of its own
            raise file.error("is a damaged workbook; open it and save it again") from error


def sheet_samples(file: InputFile, size: int) -> dict[str, list[Row]]:
    """The first rows with content of each visible sheet."""
    samples: dict[str, list[Row]] = {}
    with _workbook(file) as workbook:
        for sheet in workbook.worksheets:
            if sheet.sheet_state == "visible":
                samples[sheet.title] = first_rows(_sheet_rows(sheet), size)
    return samples


def sheet_rows(file: InputFile, name: str) -> Iterator[Row]:
    with _workbook(file) as workbook:
        yield from _sheet_rows(workbook[name])


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # many writers state a wrong size
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        yield Row(number, [_cell_text(value) for value in values[:_MAX_COLUMNS]])


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("_x000D_", "")
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def first_rows(rows: Iterator[Row], size: int) -> list[Row]:
    filled = (row for row in rows if any(cell.strip() for cell in row.cells))
    return [row for _, row in zip(range(size), filled, strict=False)]
