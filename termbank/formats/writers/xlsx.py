"""An Excel workbook. The sheet is written directly: XlsxWriter takes five times as long, and openpyxl longer still."""

import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import IO, BinaryIO, TypeVar

from aligner.errors import UserError
from aligner.messages import say
from termbank.formats.writers.fields import as_text
from termbank.formats.writers.markup import escape, legal, legal_entry, note_change
from termbank.formats.writers.profile import Glossary, Profile
from termbank.formats.writers.table import Table
from termbank.glossary.entries import Entry

T = TypeVar("T")
Rows = Iterable[tuple[T, Sequence[object]]]  # each with what it is about

MAX_ROWS = 1_048_576
MAX_CELL = 32_767
_ESCAPE_LOOKALIKE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")  # Excel reads _x0041_ as "A"

_HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_PARTS = {"worksheet": "worksheets/sheet1.xml", "styles": "styles.xml", "sharedStrings": "sharedStrings.xml"}


def _relations(targets: dict[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATION}/{kind}" Target="{path}"/>'
        for number, (kind, path) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


_FRAME = {
    "[Content_Types].xml": (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
        + "".join(
            f'<Override PartName="/xl/{path}" ContentType="{_TYPE}.{kind}+xml"/>' for kind, path in _PARTS.items()
        )
        + "</Types>"
    ),
    "_rels/.rels": _relations({"officeDocument": "xl/workbook.xml"}),
    "xl/_rels/workbook.xml.rels": _relations(_PARTS),
    "xl/workbook.xml": (
        f'<workbook {_MAIN} xmlns:r="{_RELATION}"><sheets><sheet name="Glossary" sheetId="1" r:id="rId1"/></sheets>'
        "</workbook>"
    ),
    # Style 1 is the Text format, so that "=x" stays text after someone edits its cell. Style 2 is the header's.
    "xl/styles.xml": (
        f'<styleSheet {_MAIN}><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
        '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
        '<fills count="2"><fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders>'
        '<cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="3"><xf xfId="0"/>'
        '<xf numFmtId="49" xfId="0" applyNumberFormat="1"/>'
        '<xf numFmtId="49" fontId="1" xfId="0" applyNumberFormat="1" applyFont="1"/></cellXfs>'
        '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    ),
}


def write(glossary: Glossary, out: BinaryIO) -> None:
    def text_of(entry: Entry, text: str) -> str:
        if len(text) > MAX_CELL:
            note_change(
                entry, glossary, say("Excel holds %(count)s characters a cell, so one was cut.", count=MAX_CELL)
            )
        return legal_entry(text[:MAX_CELL], entry, glossary)

    table = Table(glossary)
    _write_workbook(table.header, table.rows(), text_of, out, wide=len(glossary.languages))


def write_workbook(rows: Iterable[Sequence[object]], out: BinaryIO) -> None:
    """Any table, whose first row is its header. Text is never taken for a formula."""
    rows = iter(rows)
    header = list(map(as_text, next(rows)))
    _write_workbook(header, ((None, row) for row in rows), lambda _, text: legal(text[:MAX_CELL]), out, wide=1)


def _write_workbook(
    header: list[str], rows: Rows[T], text_of: Callable[[T, str], str], out: BinaryIO, wide: int
) -> None:
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in _FRAME.items():
            with archive.open(name, "w") as part:
                part.write((_HEAD + text).encode())
        with archive.open("xl/worksheets/sheet1.xml", "w") as part:
            strings = _write_sheet(header, rows, text_of, part, wide)
        with archive.open("xl/sharedStrings.xml", "w") as part:
            part.write("".join(chain([f"{_HEAD}<sst {_MAIN}>"], strings, ["</sst>"])).encode())


def _write_sheet(
    names: list[str], rows: Rows[T], text_of: Callable[[T, str], str], out: IO[bytes], wide: int
) -> list[str]:
    """The first `wide` columns hold terms."""
    columns = [_column(number) for number in range(len(names))]
    strings = [_string(legal(label)) for label in names]
    header = "".join(f'<c r="{column}1" s="2" t="s"><v>{place}</v></c>' for place, column in enumerate(columns))
    out.write(
        f'{_HEAD}<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f'<cols><col min="1" max="{wide}" width="36" style="1" customWidth="1"/>'
        f'<col min="{wide + 1}" max="{max(len(names), wide + 1)}" width="18" style="1" customWidth="1"/></cols>'
        f'<sheetData><row r="1">{header}</row>'.encode()
    )
    known: dict[object, str] = {}
    for number, (owner, row) in enumerate(rows, 2):
        if number > MAX_ROWS:
            raise UserError(
                say("An Excel sheet holds %(count)s rows and this table needs more, so choose CSV.", count=MAX_ROWS)
            )
        line = str(number)
        cells = []
        for column, value in zip(columns, row, strict=False):
            if value is None or value is False or value == "":
                continue
            if not isinstance(value, str) and value is not True:
                cells.append(f'<c r="{column}{line}"><v>{value}</v></c>')
            else:
                if value not in known:
                    known[value] = f'" s="1" t="s"><v>{len(strings)}</v></c>'
                    strings.append(_string(text_of(owner, as_text(value))))
                cells.append(f'<c r="{column}{line}{known[value]}')
        out.write(f'<row r="{line}">{"".join(cells)}</row>'.encode())
    out.write(b"</sheetData></worksheet>")
    return strings


def _string(text: str) -> str:
    return f'<si><t xml:space="preserve">{escape(_ESCAPE_LOOKALIKE.sub("_x005F_", text))}</t></si>'


def _column(number: int) -> str:
    return (_column(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


XLSX = Profile(
    name="xlsx",
    label="Excel",
    holds="concepts",
    suffix=".xlsx",
    media_type=f"{_TYPE}.sheet",
    summary=say("Every field. Send it to a client and import it again: rows come back by their ids."),
    write=write,
)
