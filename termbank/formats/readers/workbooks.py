"""The visible sheets of Excel's two formats."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from typing import Any

from aligner.errors import UserError
from aligner.messages import say
from termbank.formats.files import InputFile
from termbank.formats.readers.units import MAX_COLUMNS, Row, Sheet

_MAX_ROWS = 1_048_576


@contextmanager
def _guarded(file: InputFile) -> Iterator[None]:
    try:
        yield
    except (UserError, MemoryError):
        raise
    except Exception as error:  # neither library keeps to an error class of its own
        if "encrypted" in str(error):
            raise file.error(say("%(file)s is protected by a password.")) from error
        raise file.error(say("%(file)s is a damaged workbook; open it and save it again.")) from error


def xlsx_sheets(file: InputFile) -> Iterator[Sheet]:
    import openpyxl

    with file.open() as stream, _guarded(file):
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no terms
            workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        for sheet in workbook.worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, _xlsx_rows(file, sheet)


def _xlsx_rows(file: InputFile, sheet: Any) -> Iterator[Row]:
    with _guarded(file):
        sheet.reset_dimensions()  # many writers state a wrong size
        for number, values in zip(range(1, _MAX_ROWS + 1), sheet.iter_rows(values_only=True), strict=False):
            if values:
                yield Row(number, [_cell_text(value) for value in values[:MAX_COLUMNS]])


def xls_sheets(file: InputFile) -> Iterator[Sheet]:
    import xlrd

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, workbook.datemode)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell.value)
        if cell.ctype == xlrd.XL_CELL_NUMBER and cell.value.is_integer():
            return int(cell.value)
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    with file.open() as stream, _guarded(file):
        workbook = xlrd.open_workbook(file_contents=stream.read(), logfile=io.StringIO(), ragged_rows=True)
        for sheet in workbook.sheets():
            if not sheet.visibility:
                rows = enumerate(sheet.get_rows(), 1)
                yield sheet.name, [Row(line, [_cell_text(value(cell)) for cell in row]) for line, row in rows if row]


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("_x000D_", "")
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)
