"""Guess how a table is laid out: its sheet, delimiter, header row, and what each column holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from aligner.text.normalize import clean
from termbank.formats import identify
from termbank.formats.files import InputFile
from termbank.formats.readers import tables
from termbank.formats.readers.fields import squeeze
from termbank.formats.readers.headers import SOURCE, TARGET, Column, assign_owners, read_header
from termbank.formats.readers.tables import Row
from termbank.glossary.languages import common_tag, same_language

SAMPLE_ROWS = 200
_HEADER_SEARCH = 20
_WORDS = re.compile(r"(?!\S*\d\S*$|https?://).*[^\W\d_]", re.DOTALL)  # not a number, an id or an address


@dataclass
class Layout:
    sheet: str = ""
    delimiter: str = ""  # blank for a workbook
    quoted: bool = False
    header: int = 0  # the header's line; 0 when there is none
    start: int = 1  # the first line of data
    columns: list[Column] = field(default_factory=list)
    separators: str = "|"  # the marks that stand between synonyms in a cell
    brackets: bool = False  # move "(notes in brackets)" out of terms
    declared: bool = False  # the file itself names its languages

    def rows(self, file: InputFile) -> Iterator[Row]:
        if self.delimiter:
            return tables.text_rows(file, self.delimiter, self.quoted)
        return tables.sheet_rows(file, self.sheet)

    @property
    def term_places(self) -> list[int]:
        return [at for at, column in enumerate(self.columns) if column.field == "term"]

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(self.columns[at].language for at in self.term_places))

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Layout":
        return cls(**{**data, "columns": [Column(**column) for column in data["columns"]]})


def guess_layout(
    file: InputFile,
    kind: str,
    languages: Sequence[str],
    *,
    corpus: bool = False,
    sheet: str | None = None,
    delimiter: str | None = None,
    header: int | None = None,
) -> Layout:
    """`languages` are the ones expected. A sheet, delimiter or header line that is given is not guessed."""
    if kind == "xlsx":
        samples = tables.sheet_samples(file, SAMPLE_ROWS)
        layouts = [
            (_arrange(Layout(sheet=name), rows, languages, header), rows)
            for name, rows in samples.items()
            if rows and (name == sheet or sheet not in samples)
        ]
        if not layouts:
            raise file.error("is empty" if sheet is None else f"has nothing on the sheet “{sheet}”")
        return max(layouts, key=lambda pair: _promise(pair[0], pair[1], languages))[0]
    layout = Layout(delimiter=delimiter or tables.guess_delimiter(file, kind))
    layout.quoted = layout.delimiter != "\t" or tables.every_cell_is_quoted(file)
    rows = tables.first_rows(layout.rows(file), SAMPLE_ROWS)
    if not rows:
        raise file.error("is empty")
    is_list = kind == "txt" and all(_width(row) == 1 for row in rows)
    if not layout.quoted and not is_list and (kind == "csv" or not corpus):
        layout.quoted = tables.tabs_are_quoted(file, kind == "csv" or bool(_find_header(rows, languages)))
        rows = tables.first_rows(layout.rows(file), SAMPLE_ROWS) or rows
    return _arrange(layout, rows, languages, 0 if is_list and header is None else header)


def _promise(layout: Layout, rows: list[Row], languages: Sequence[str]) -> tuple[int, bool, int]:
    found = sum(any(same_language(code, wanted) for code in layout.languages) for wanted in languages)
    return found * layout.declared, bool(layout.header), sum(_width(row) > 1 for row in rows) or len(rows) // 50


def _width(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _find_header(rows: list[Row], languages: Sequence[str]) -> tuple[int, list[Column]] | None:
    widest = max(map(_width, rows))
    for at, row in enumerate(rows[:_HEADER_SEARCH]):
        under_titles = all(_width(above) < _width(row) for above in rows[:at])
        after_gap = at < 8 and rows[at - 1].line < row.line - 1
        is_title = _width(row) == 1 and widest > 1
        if (under_titles or after_gap) and not is_title and (columns := read_header(row.cells, languages)):
            below = [cell for row in rows[at + 1 : at + 2] for cell in row.cells]
            # DeepL's CSV ends each row with its languages.
            if not (len(below) == 4 and all(map(common_tag, below[2:] + row.cells[2:]))):
                return row.line, columns
    return None


def _unknown_header(rows: list[Row]) -> tuple[int, list[Column]]:
    """A first row is a header, whatever it says, if it alone has Latin words in a column of another script."""
    line, cells = rows[0]
    if len(rows) > 2 and len({squeeze(cell) for cell in cells} - {""}) > 1:
        for at, cell in enumerate(cells):
            below = [row.cells[at] for row in rows[1:] if at < len(row.cells) and row.cells[at].strip()]
            is_label = re.search("[a-z]", cell) and identify.script_share(cell, "en") == 1 and len(cell.split()) < 4
            if is_label and len(below) > 1 and all(identify.script_share(text, "en") < 0.5 for text in below):
                return line, [Column(clean(cell)) for cell in cells]
    return 0, []


def _arrange(layout: Layout, rows: list[Row], languages: Sequence[str], header: int | None) -> Layout:
    if header is None:
        layout.header, layout.columns = _find_header(rows, languages) or _unknown_header(rows)
    elif header:
        cells = next((row.cells for row in rows if row.line == header), [])
        layout.header, layout.columns = header, read_header(cells, languages) or [Column(clean(c)) for c in cells]
    layout.start = layout.header + 1 if layout.header or header == 0 else _after_titles(rows)
    data = [row.cells for row in rows if row.line >= layout.start]
    width = max((at + 1 for cells in data for at, cell in enumerate(cells) if cell.strip()), default=0)
    while layout.columns and not layout.columns[-1].name:
        layout.columns.pop()
    ragged = layout.header and layout.delimiter and sum(len(cells) > len(layout.columns) for cells in data) < len(data)
    if not ragged:
        layout.columns += [Column() for _ in range(width - len(layout.columns))]
    texts = [[cells[at].strip() for cells in data if at < len(cells)] for at in range(len(layout.columns))]
    texts = [[text for text in column if text] for column in texts]
    for column, values in zip(layout.columns, texts, strict=True):
        if column.field == "term" and len(column.name) == 2 and len(values) > 1 and all(map(str.isdigit, values)):
            column.field, column.language = "ignore", ""  # "No" over row numbers is not Norwegian
    named = any(code not in (SOURCE, TARGET) for code in layout.languages)
    if not layout.term_places:
        _pick_term_columns(layout, texts, languages)
    layout.declared = named or any(column.field == "language" for column in layout.columns)
    _name_sides(layout, texts, languages)
    if layout.term_places:
        assign_owners(layout.columns, languages[0] if languages else SOURCE)
    if any(column.field == "id" for column in layout.columns) and any(c.field == "lemma" for c in layout.columns):
        layout.separators = ""  # our own export, which gives each synonym a row
    return layout


def _after_titles(rows: list[Row]) -> int:
    """With no header, lone cells are a title only if a gap parts them from the table."""
    first = next((at for at, row in enumerate(rows[:6]) if _width(row) > 1), 0)
    if first and (rows[first].line > rows[first - 1].line + 1 or rows[0].cells[0].startswith("sep=")):
        return rows[first].line
    return 1


def _pick_term_columns(layout: Layout, texts: list[list[str]], languages: Sequence[str]) -> None:
    if len(texts) == 4 and all(values and all(map(common_tag, values)) for values in texts[2:]):
        layout.columns = [Column("", kind, side) for kind in ("term", "language") for side in (SOURCE, TARGET)]
        return
    wordy = [at for at, values in enumerate(texts) if 2 * sum(bool(_WORDS.match(v)) for v in values) > len(values)]
    if len(wordy) < 2:
        wordy = [at for at, values in enumerate(texts) if not all(map(str.isdigit, values))]
    chosen = wordy[:2]
    if len(wordy) > 2 and len(languages) > 1:
        chosen = []
        for language in languages[:2]:
            free = [at for at in wordy if at not in chosen]
            fitting = (at for at in free if identify.other_language(identify.sample(texts[at]), language) is None)
            chosen.append(next(fitting, free[0]))
    for at, column in enumerate(layout.columns):
        if at in chosen:
            column.field, column.language = "term", (SOURCE, TARGET)[chosen.index(at)]
        elif not column.name:
            column.field = "note" if at > min(chosen, default=0) else "ignore"


def _name_sides(layout: Layout, texts: list[list[str]], languages: Sequence[str]) -> None:
    """Give the expected languages to the columns that name none: by what they hold, else in order."""
    sides = sorted(code for code in layout.languages if code in (SOURCE, TARGET))
    free = [code for code in languages if not any(same_language(code, known) for known in layout.languages)]
    if not sides or not free:
        return
    samples = {
        side: identify.sample(
            [text for at in layout.term_places if layout.columns[at].language == side for text in texts[at]]
        )
        for side in sides
    }
    names = dict(zip(sides, free, strict=False))
    if len(free) > 1:
        seen = [identify.best_language(samples[side], free) for side in sides]
        if None not in seen and len(set(seen)) == len(seen):
            names = {side: code for side, code in zip(sides, seen, strict=True) if code}
    elif len(sides) > 1 and identify.other_language(samples[SOURCE], free[0]) is not None:
        names = {TARGET: free[0]}
    for column in layout.columns:
        column.language = names.get(column.language, column.language)
