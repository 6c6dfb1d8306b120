"""Guess how a table is laid out: its sheets, delimiter, header row, and what each column holds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from aligner.messages import say
from termbank.formats import identify
from termbank.formats.files import InputFile, quoted
from termbank.formats.readers import tables
from termbank.formats.readers.content import contents_of, is_pair, stands_apart
from termbank.formats.readers.detect import WORKBOOKS, format_name
from termbank.formats.readers.fields import squeeze
from termbank.formats.readers.headers import SIDES, TARGET, Column, known_columns, name_columns, reads_as_header
from termbank.formats.readers.roles import Roles
from termbank.formats.readers.units import MAX_COLUMNS, Row
from termbank.glossary.languages import common_tag, same_language

SAMPLE_ROWS = 200
_HEADER_SEARCH = 20
_DELIMITED = ("csv", "tsv", "txt")
_NOT_READ = say("%(sheet)s does not look like the rest, so it is not read.")
_OWN_HEADINGS = {"id", "domain", "definition", "note", "do not translate"}


@dataclass
class Layout:
    sheet: str = ""
    delimiter: str = ""  # blank for a file with sheets or tables
    quoted: bool = False
    header: int = 0  # the header's line; 0 when there is none
    start: int = 1  # the first line of data
    columns: list[Column] = field(default_factory=list)
    separators: str = "|"  # the marks that stand between synonyms in a cell
    brackets: bool = False  # move "(notes in brackets)" out of terms
    declared: bool = False  # the file itself names its languages
    more: list["Layout"] = field(default_factory=list)  # the other sheets that are read
    notes: list[str] = field(default_factory=list)  # what the guess assumed
    by_hand: bool = False  # a person chose the columns

    def rows(self, file: InputFile) -> Iterator[Row]:
        """Those of this sheet alone."""
        for _, rows in replace(self, more=[]).each_sheet(file):
            yield from rows
            break

    def each_sheet(self, file: InputFile) -> Iterator[tuple["Layout", Iterable[Row]]]:
        layouts = {layout.sheet: layout for layout in (self, *self.more)}
        for layout in layouts.values():
            for note in layout.notes:
                file.note(note)
        if self.delimiter:
            yield self, tables.text_rows(file, self.delimiter, self.quoted)
            return
        for name, rows in tables.sheets(file):
            if name in layouts:
                file.sheet = name if self.more else ""
                yield layouts.pop(name), rows
            if not layouts:
                break
        file.sheet = ""

    @property
    def term_places(self) -> list[int]:
        return [at for at, column in enumerate(self.columns) if column.field == "term"]

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(self.columns[at].language for at in self.term_places))

    @property
    def headings(self) -> list[str]:
        return [squeeze(column.name) for column in self.columns] if self.header else []

    @property
    def is_own(self) -> bool:
        """Whether Termbank exported the table."""
        names = {column.name for column in self.columns}
        return names >= _OWN_HEADINGS and any(name.endswith(" lemma") for name in names)

    def adopt(self, chosen: "Layout") -> bool:
        """Take the columns that a person chose, on each sheet that has the same header."""
        alike = [layout for layout in (self, *self.more) if layout.headings == chosen.headings]
        alike = [layout for layout in alike if len(layout.columns) == len(chosen.columns)]
        for layout in alike:
            named = zip(layout.columns, chosen.columns, strict=True)
            layout.columns = [replace(column, name=own.name) for own, column in named]
            layout.separators, layout.brackets = chosen.separators, chosen.brackets
            layout.declared = layout.by_hand = True
            layout.notes = [note for note in layout.notes if note.endswith(_NOT_READ.removeprefix("%(sheet)s"))]
        return bool(alike)

    def keep(self, separators: str, brackets: bool, columns: Iterable[tuple[int, str, str]]) -> None:
        """Carry a person's choices over to a fresh guess: for each column its place, its field and its language."""
        chosen = replace(self, columns=list(self.columns))
        for at, role, language in columns:
            if at < len(chosen.columns):
                chosen.columns[at] = Column(self.columns[at].name, role, language)
        if columns:
            self.adopt(chosen)
        for layout in (self, *self.more):
            layout.separators, layout.brackets = separators, brackets

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Layout":
        columns = [Column(**column) for column in data["columns"]]
        return cls(**{**data, "columns": columns, "more": list(map(cls.from_json, data.get("more", ())))})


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
    if kind not in _DELIMITED:
        return _guess_sheets(file, kind, languages, corpus, sheet, header)
    if kind == "txt" and not corpus:
        tables.refuse_code(file)
    layout = Layout(delimiter=delimiter or tables.guess_delimiter(file, kind))
    if not delimiter and layout.delimiter == "\t" and not corpus and "\t" not in "".join(tables.sample_lines(file)):
        layout.delimiter = tables.typed_mark(file) or "\t"
    layout.quoted = layout.delimiter in ";,|" or (layout.delimiter == "\t" and tables.every_cell_is_quoted(file))
    rows = tables.first_rows(layout.rows(file), SAMPLE_ROWS)
    if not rows:
        raise file.nothing_read(say("%(file)s is empty."))
    is_list = kind == "txt" and all(_width(row) == 1 for row in rows)
    if layout.delimiter == "\t" and not layout.quoted and not is_list and (kind == "csv" or not corpus):
        layout.quoted = tables.tabs_are_quoted(file, kind == "csv" or _named_header(rows, languages) is not None)
        rows = tables.first_rows(layout.rows(file), SAMPLE_ROWS) or rows
    return _arrange(layout, rows, languages, corpus, 0 if is_list and header is None else header)


def recall_layout(file: InputFile, kind: str, languages: Sequence[str], earlier: Sequence[Layout]) -> Layout:
    """The guess, unless a person chose the columns for one of the `earlier` files with the same header."""
    guess = guess_layout(file, kind, languages)
    by_header = {guess.header: guess}
    for chosen in (layout for layout in earlier if layout.header):
        for line in dict.fromkeys((guess.header, chosen.header)):
            if line not in by_header:
                by_header[line] = guess_layout(file, kind, languages, header=line)
            if by_header[line].adopt(chosen):
                by_header[line].notes.append(
                    say("Its columns are read as was chosen for an earlier file with this header.")
                )
                return by_header[line]
    return guess


def _guess_sheets(
    file: InputFile, kind: str, languages: Sequence[str], corpus: bool, sheet: str | None, header: int | None
) -> Layout:
    """The likeliest sheet, with every other that holds terms in its languages, unless one is chosen."""
    samples = tables.sheet_samples(file, SAMPLE_ROWS)
    samples = {name: rows for name, rows in samples.items() if rows and (name == sheet or sheet not in samples)}
    is_document = kind not in (*WORKBOOKS, "json")
    if is_document and not any(_width(row) > 1 for rows in samples.values() for row in rows):
        problem = say("%(file)s is a document (%(format)s) with no table of terms in it.")
        if corpus:
            problem = say("%(file)s is a document (%(format)s) with no table of segments in it.")
        raise file.error(problem % {"format": format_name(kind)})
    if not samples:
        raise file.nothing_read(
            say("%(file)s has nothing on the sheet “%(sheet)s”.", sheet=sheet) if sheet else say("%(file)s is empty.")
        )
    guesses = [_arrange(Layout(sheet=name), rows, languages, corpus, None) for name, rows in samples.items()]
    best = max(guesses, key=lambda layout: _promise(layout, samples[layout.sheet], languages))
    main = best if header is None else _arrange(Layout(best.sheet), samples[best.sheet], languages, corpus, header)
    for guess in guesses:
        rows = samples[guess.sheet]
        if guess is best:
            continue
        if header is not None and (guess.header, guess.headings) == (best.header, best.headings):
            guess = _arrange(Layout(guess.sheet), rows, languages, corpus, header)
        if other := _as_further_sheet(guess, rows, main, languages, corpus):
            main.more.append(other)
        elif not is_document or len(rows) > 2:
            main.notes.append(_NOT_READ % {"sheet": quoted(guess.sheet)})
    return main


def _promise(layout: Layout, rows: list[Row], languages: Sequence[str]) -> tuple[int, bool, bool, int]:
    found = sum(any(same_language(code, wanted) for code in layout.languages) for wanted in languages)
    size = sum(_width(row) > 1 for row in rows) or len(rows) // 50
    has_pairs = len(layout.languages) > 1 and _speaks(layout, rows)
    return found * layout.declared, has_pairs or layout.declared, bool(layout.header), size


def _speaks(layout: Layout, rows: list[Row]) -> bool:
    """Whether each column of terms is clearly in the language that it was given."""
    languages = layout.languages
    if len(languages) < 2 or set(languages) & set(SIDES):
        return False
    contents = contents_of([row.cells for row in rows if row.line >= layout.start], len(layout.columns))
    held = [(layout.columns[at].language, contents[at]) for at in layout.term_places if contents[at].values]
    return len(held) > 1 and all(identify.best_language(content.sample, languages) == code for code, content in held)


def _as_further_sheet(
    guess: Layout, rows: list[Row], main: Layout, expected: Sequence[str], corpus: bool
) -> Layout | None:
    """A cover, a legend or a list of changes is none."""
    if guess.header and guess.headings == main.headings:
        return guess
    if guess.declared:
        shared = sum(any(same_language(a, b) for b in (*expected, *main.languages)) for a in guess.languages)
        return guess if shared >= 1 + corpus or (not guess.term_places[1:] and shared) else None
    if not guess.header:  # the table goes on, without its header
        continued = replace(main, sheet=guess.sheet, header=0, start=guess.start, more=[], notes=[])
        unnamed = not main.header and set(main.languages) <= set(SIDES) and len(guess.columns) == len(main.columns)
        if len(guess.columns) <= len(main.columns) and (unnamed or _speaks(continued, rows)):
            return continued
    if not expected and main.declared:
        guess = _arrange(Layout(guess.sheet), rows, main.languages, corpus, None)
    return guess if _speaks(guess, rows) else None


def _width(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def is_comment(cells: Sequence[str]) -> bool:
    """A line that starts with `#` and is no row, though its commas may give it cells. Or a code fence."""
    if not cells or not cells[0].startswith(("#", "```")):
        return False
    alone = not any(cells[1:])
    return (alone and bool(re.match(r"#+(?: |$)|```", cells[0]))) or (
        cells[0][:2] == "# " and " ".join(cells).count(" ") > 8
    )


def _named_header(rows: list[Row], languages: Sequence[str]) -> int | None:
    """The place of the first row whose words make it a header."""
    widest = max(map(_width, rows))
    for at, row in enumerate(rows[:_HEADER_SEARCH]):
        if (_width(row) == 1 and widest > 1) or is_comment(row.cells) or max(map(len, row.cells)) > 200:
            continue
        under_titles = all(_width(above) < _width(row) or is_comment(above.cells) for above in rows[:at])
        after_gap = at < 8 and rows[at - 1].line < row.line - 1
        placed = under_titles or after_gap or (at < 6 and _names_two_sides(row.cells, languages))
        if not placed or not reads_as_header(row.cells, languages) or _has_codes_of(row, rows[max(at - 2, 0) : at + 3]):
            continue
        if not is_pair(row.cells, [below.cells for below in rows[at + 1 :]], languages):
            return at
    return None


def _names_two_sides(cells: Sequence[str], expected: Sequence[str]) -> bool:
    """`Français;Arabe` or `Terme;Traduction`, which no term and its translation are."""
    held = {column.language for column in known_columns(cells, expected) if column and column.field == "term"}
    return len(held - {""}) > 1 or held == {"", TARGET}


def _has_codes_of(row: Row, near: list[Row]) -> bool:
    """Some files, such as DeepL's, give the languages on every row."""
    others = (other.cells for other in near if other.cells != row.cells)
    return any(
        a == b and common_tag(a) for cells in others for a, b in zip(row.cells, cells, strict=False) if a != "id"
    )


def _languages_in(cells: Sequence[str], expected: Sequence[str]) -> set[str]:
    return {column.language for column in known_columns(cells, expected) if column and column.field == "term"} - {""}


def _unlike_header(rows: list[Row], languages: Sequence[str]) -> int | None:
    """The place of the table's first row, if it is unlike the rows below it."""
    widths = sorted(map(_width, rows))
    full = max(2, 0.6 * widths[len(widths) // 2])
    places = [at for at, row in enumerate(rows[:_HEADER_SEARCH]) if _width(row) >= full and not is_comment(row.cells)]
    after_gaps = [at for at in places[1:5] if rows[at - 1].line < rows[at].line - 1]
    for at in after_gaps[:1] + places[:1]:
        below = [row.cells for row in rows[at + 1 :] if not is_comment(row.cells)]
        if stands_apart(rows[at].cells, below, languages):
            return at
    return None


def _header_cells(rows: list[Row], at: int, languages: Sequence[str]) -> tuple[int, list[str]]:
    """The header's last line and its headings. It may take two rows, with the languages above their columns."""
    for top in (at - 1, at):
        if not 0 <= top < len(rows) - 1 or rows[top + 1].line != rows[top].line + 1:
            continue
        upper, (line, lower) = rows[top].cells, rows[top + 1]
        named = _languages_in(upper, languages)
        if len(named) < 2 or not reads_as_header(lower, languages):
            continue
        if below := _languages_in(lower, languages):  # the same again, as codes or in another language
            if {code[:2] for code in below} == {code[:2] for code in named}:
                return line, lower
        elif _width(rows[top]) < _width(rows[top + 1]) or upper[:1] == upper[1:2]:  # each spans several columns
            headings, group = [], ""
            for above, heading in zip([*upper, *[""] * len(lower)], lower, strict=False):
                group = (above if _languages_in([above], languages) else "") if above.strip() else group
                headings.append(f"{heading} ({group})" if group and heading.strip() else heading or above)
            return line, headings
    return rows[at]


def _arrange(layout: Layout, rows: list[Row], languages: Sequence[str], corpus: bool, header: int | None) -> Layout:
    rows = [Row(line, cells[:MAX_COLUMNS]) for line, cells in rows]
    if header is not None:
        layout.header, names = header, next((row.cells for row in rows if row.line == header), [])
    elif (at := _named_header(rows, languages)) is not None:
        layout.header, names = _header_cells(rows, at, languages)
    elif (at := _unlike_header(rows, languages)) is not None:
        layout.header, names = rows[at]
    else:
        names = []
    if header is None and 1 < len(names) < 4 and len(_languages_in(names, languages)) < 2:  # or a pair
        layout.notes.append(say("Line %(line)s is read as the header.", line=str(layout.header)))
    layout.columns = name_columns(names, languages)
    layout.start = layout.header + 1 if layout.header or header == 0 else _after_titles(rows)
    if header is None and layout.start == 1 and not corpus and _is_title(rows):
        layout.start = rows[1].line
        layout.notes.append(say("Line %(line)s is read as a title.", line=str(rows[0].line)))
    data = [row.cells for row in rows if row.line >= layout.start]
    data = [cells for cells in data if not is_comment(cells) and cells != names] or data
    width = max((at + 1 for cells in data for at, cell in enumerate(cells) if cell.strip()), default=0)
    while layout.columns and not layout.columns[-1].name:
        layout.columns.pop()
    fitting = sum(len(cells) <= len(layout.columns) for cells in data)
    if not (layout.header and layout.delimiter and fitting):
        layout.columns += [Column() for _ in range(width - len(layout.columns))]
    roles = Roles(layout.columns, contents_of(data, len(layout.columns)), languages, corpus)
    roles.give(own=layout.is_own)
    layout.declared = roles.declared
    layout.notes += roles.notes
    if layout.is_own:
        layout.separators = ""  # it gives each synonym a row
    return layout


def _is_title(rows: list[Row]) -> bool:
    """Several words with a capital, alone above rows that are all whole and start with none."""
    text, below = rows[0].cells[0].strip(), rows[1:]
    if _width(rows[0]) > 1 or len(below) < 4 or " " not in text or not text[0].isupper():
        return False
    return all(_width(row) > 1 for row in below) and sum(r.cells[0][:1].islower() for r in below) >= 0.9 * len(below)


def _after_titles(rows: list[Row]) -> int:
    """With no header, lone cells are a title only if a gap parts them from the table."""
    first = next((at for at, row in enumerate(rows[:6]) if _width(row) > 1), 0)
    if first and (rows[first].line > rows[first - 1].line + 1 or rows[0].cells[0].startswith("sep=")):
        return rows[first].line
    return 1
