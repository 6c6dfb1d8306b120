"""Glossary entries from the rows of a table."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from aligner.messages import say
from aligner.text.normalize import clean
from termbank.formats import limits
from termbank.formats.files import InputFile, quoted
from termbank.formats.identify import script_share
from termbank.formats.readers.content import script_of
from termbank.formats.readers.fields import (
    ENTRY_FIELDS,
    SECTION_FIELDS,
    absorb,
    choice,
    flag,
    section_of,
    set_field,
    squeeze,
)
from termbank.formats.readers.flaws import drop_flawed
from termbank.formats.readers.headers import SIDES
from termbank.formats.readers.layout import Layout, is_comment
from termbank.formats.readers.tables import DELIMITERS
from termbank.formats.readers.units import Row
from termbank.formats.writers.fields import unguard_cell
from termbank.glossary.entries import Entry, Term
from termbank.glossary.languages import declared_language, script

_BRACKETED = re.compile(r"(?:^|\s)[(\[]([^()\[\]]+)[)\]](?=\s|$)")
_ROW_NUMBERS = {"entryid"}  # memoQ's Entry_ID counts rows
_OF_A_LANGUAGE = {*SECTION_FIELDS, "language_note", "language_extra"} - {"note"}
_OF_THE_ENTRY = {*ENTRY_FIELDS, "translatable"} - {"note"}
_DASHES = " :-–—"  # typed for "nothing"
_TOTAL = re.compile(
    r"(?:(?:grand|sub|sous)[ -]?)?(?:total[e]?|totaux|sum|somme|summe|gesamt|toplam"
    r"|итого|всего|المجموع|الإجمالي|合计|总计|合計)"
    r"(?: général)?(?:\W*|\W+\d.*|\b.*\D\d+\W*)",
    re.IGNORECASE,
)
# These are totals only beside a number.
_COUNT = re.compile(r"(?:total|count|number of|nombre|nb|anzahl|gesamt\w*|число|(?:ال)?(?:عدد|مجموع))\b", re.IGNORECASE)
_FIGURE = re.compile(r"\d+|=[A-Z.]+\(.*")


def read_table(file: InputFile, layout: Layout) -> Iterator[Entry]:
    """One entry a row, except that rows with the same id are one entry, wherever they stand."""
    entries = []
    earlier: dict[str, Entry] = {}
    joined: Counter[str] = Counter()
    for sheet, rows in layout.each_sheet(file):
        by_id: dict[str, Entry] = {}
        for entry in _RowReader(file, sheet).entries(rows):
            given = entry.id
            if given in earlier and given not in by_id:
                if _continues(earlier[given], entry):
                    by_id[given] = earlier[given]
                else:  # each sheet counts from 1
                    entry.id = f"{sheet.sheet}-{given}"
            if given in by_id:
                joined[given] += 1
                if joined[given] < limits.ROWS_OF_AN_ENTRY:
                    _merge(by_id[given], entry)
                else:
                    file.set_aside(
                        say("its id is on more rows than the limit of %(count)s", count=limits.ROWS_OF_AN_ENTRY),
                        entry.line,
                    )
            elif entry.terms:
                entries.append(entry)
                if given:
                    by_id[given] = entry
        earlier |= {given: entry for given, entry in by_id.items() if given not in earlier}
    return iter(_in_turns(entries) if language_places(layout) and len(layout.term_places) == 1 else entries)


def _in_turns(rows: list[Entry]) -> list[Entry]:
    """With one row a term and no ids, rows belong together only if the languages come round in one order throughout."""
    codes = [row.terms[0].language for row in rows]
    turn = list(dict.fromkeys(codes))
    if len(turn) < 2 or any(row.id for row in rows) or codes != turn * (len(codes) // len(turn)):
        return rows
    for at, row in enumerate(rows):
        if at % len(turn):
            _merge(rows[at - at % len(turn)], row)
    return rows[:: len(turn)]


def _continues(entry: Entry, row: Entry) -> bool:
    """Whether a row of another sheet is about the same concept: it adds a language, or shares a term."""
    held = {(term.language, term.text) for term in entry.terms}
    shared = [term for term in row.terms if any(term.language == language for language, _ in held)]
    return not shared or any((term.language, term.text) in held for term in shared)


class _RowReader:
    def __init__(self, file: InputFile, layout: Layout) -> None:
        self.file, self.layout, self.own = file, layout, layout.is_own
        columns, places = layout.columns, layout.term_places
        self.terms = [(at, columns[at].language) for at in places]
        self.language_places = language_places(layout)
        self.separator = re.compile(f"[{re.escape(layout.separators)}]") if layout.separators else None
        self.header = [(at, len(columns[at].name), squeeze(columns[at].name)) for at in places if layout.header]
        self.fields = []
        for at, column in enumerate(columns):
            counts_rows = squeeze(column.name) in _ROW_NUMBERS and not (self.language_places and len(places) == 1)
            if column.field in ("term", "language", "ignore") or counts_rows:
                continue
            own = [place for place in places if columns[place].language == column.language]
            owner = max((place for place in own if place < at), default=own[0] if own else None)
            self.fields.append((at, column.name or f"column {at + 1}", column.field, column.language, owner))
        # The CSV files that we write for people keep formulas from running. Files meant for machines do not.
        is_ours = any(field == "id" or name == "confidence" for _, name, field, _, _ in self.fields)
        self.guarded = bool(layout.delimiter) and is_ours
        self.memoq = any(column.field == "term_info" for column in columns)
        # Two columns, of which just one is in Latin letters, show when a row has them the wrong way round.
        latin = [place for place, code in self.terms if code not in SIDES and script(code) == "Latn"]
        others = [(place, code) for place, code in self.terms if code not in SIDES and place not in latin]
        turnable = len(latin) == len(others) == 1 and not (self.own or self.language_places)
        self.scripts = (latin[0], *others[0]) if turnable else None

    def entries(self, rows: Iterable[Row]) -> Iterator[Entry]:
        for row in rows:
            if row.line >= self.layout.start and any(row.cells) and (cells := self._cells(row)):
                entry = self._entry(row.line, cells)
                drop_flawed(self.file, entry, trusted=self.own)
                yield entry

    def _cells(self, row: Row) -> list[str]:
        """Nothing for a row that is no entry."""
        layout, width = self.layout, len(self.layout.columns)
        cells = row.cells + [""] * (width - len(row.cells))
        if not self.own and self._is_noise(row.line, cells):
            return []
        if len(cells) > width and layout.header and layout.delimiter and any(map(str.strip, cells[width:])):
            problem = say(
                "there are more cells than the header's %(width)s, perhaps for lack of quotes round a %(mark)s"
            )
            problem %= {"width": width, "mark": DELIMITERS.get(layout.delimiter, say("mark", context="between cells"))}
            self.file.set_aside(problem, row.line)
            return []
        if self._is_header(cells):  # where two files were joined
            return []
        if self.scripts:
            self._turn(row.line, cells, *self.scripts)
        return [unguard_cell(cell) for cell in cells] if self.guarded else cells

    def _is_header(self, cells: list[str]) -> bool:
        for at, length, name in self.header:
            if abs(len(cells[at]) - length) > 3 or squeeze(cells[at]) != name:
                return False
        return bool(self.header)

    def _is_noise(self, line: int, cells: list[str]) -> bool:
        """A comment, or a total under the table."""
        if is_comment(cells) and (len(self.terms) > 1 or cells[0].startswith("```")):
            return True
        label = next(filter(None, cells), "").strip()[:80]
        if not (is_total := _TOTAL.fullmatch(label)) and not _COUNT.match(label):
            return False
        filled = [text for cell in cells if (text := cell.strip())]
        # "total" is also a term, when it has a translation or stands in a list.
        rest, counted = filled[1:], any(map(str.isdigit, "".join(filled)))
        is_table = len(self.terms) > 1
        is_count = is_table and any(_FIGURE.fullmatch(cells[at].strip()) for at, _ in self.terms)
        if (is_count and all(map(_FIGURE.fullmatch, rest))) or (
            is_total and all(text[0].isdigit() for text in rest) and (counted or (is_table and not filled[0].islower()))
        ):
            self.file.set_aside(say("%(text)s is a total", text=quoted(filled[0])), line)
            return True
        return False

    def _turn(self, line: int, cells: list[str], latin: int, other: int, language: str) -> None:
        first, second = cells[latin], cells[other]
        starts_wrong = first[:1] > "\u036f" and "" < second[:1] < "\u0250"
        if starts_wrong and script_of(second) == "LATIN" and script_share(first, language) > 0.9:
            cells[latin], cells[other] = second, first
            self.file.note_line(say("its two terms are swapped, so they are read the other way round"), line)

    def _entry(self, line: int, cells: list[str]) -> Entry:
        entry = Entry([], line=line)
        named: dict[int | None, str] = {}
        for place, at in self.language_places.items():
            named[place] = declared_language(cells[at])
            if cells[at].strip() and cells[place].strip() and not named[place]:
                self.file.set_aside(say("a term is in %(text)s, which is not a language", text=quoted(cells[at])), line)
                cells[place] = ""
        held = {at: self._terms(cells[at], named.get(at) or code) for at, code in self.terms}
        entry.terms = [term for terms in held.values() for term in terms]
        banned: list[Term] = []
        for at, name, field, language, owner in self.fields:
            if not (value := cells[at]) or value.isspace():
                continue
            if field == "id":
                entry.id = clean(value)
            elif field in ("forbidden", "deprecated") and language and not _is_rating(value.partition("|")[0]):
                banned += self._terms(re.sub("[,;،]", "|", value), named.get(owner) or language, field)
            elif language and field in _OF_A_LANGUAGE:
                set_field(section_of(entry, named.get(owner) or language), name, value, field)
            elif field in _OF_THE_ENTRY or (owner is None and field in ("note", "extra", *_OF_A_LANGUAGE)):
                set_field(entry, name, value, field)
            elif terms := (self._described(entry, field) if owner is None else held[owner]):
                values = value.split("|") if len(terms) == value.count("|") + 1 else [value] * len(terms)
                for term, part in zip(terms, values, strict=True):
                    set_field(term, name, part, field)
            elif field in ("note", "example", "extra"):
                set_field(entry, name, value, "extra")
        entry.terms += banned
        if self.memoq and entry.terms and list(entry.sections) == [self.terms[0][1]]:
            entry.definition = entry.sections.popitem()[1].definition  # memoQ has no other place for an entry's own
        return entry

    def _described(self, entry: Entry, field: str) -> list[Term]:
        """What a row's approval is about is its translation: the source may have an approved one in another row."""
        translations = [term for term in entry.terms if term.language != entry.terms[0].language]
        return translations if field.startswith("approv") and translations else entry.terms

    def _terms(self, cell: str, language: str, status: str = "") -> list[Term]:
        terms = []
        for text in self.separator.split(cell) if self.separator else [cell]:
            text, note = clean(text), ""
            if self.layout.brackets and (bare := clean(_BRACKETED.sub(" ", text))):
                text, note = bare, "; ".join(_BRACKETED.findall(text))
            if text if self.own else text.strip(_DASHES):
                terms.append(Term(language, text, status, note=note))
        return terms


def language_places(layout: Layout) -> dict[int, int]:
    """For each column of terms, the column that names its language row by row."""
    columns, places = layout.columns, layout.term_places
    return {
        place: at
        for at, column in enumerate(columns)
        if column.field == "language"
        for place in places
        if len(layout.languages) == 1 or column.language == columns[place].language
    }


def _is_rating(value: str) -> bool:
    return flag(value) is not None or bool(choice("status", value))


def _merge(entry: Entry, row: Entry) -> None:
    absorb(entry, row)
    for language, section in row.sections.items():
        absorb(section_of(entry, language), section)
    held = {(term.language, term.text) for term in entry.terms}
    entry.terms += [term for term in row.terms if (term.language, term.text) not in held]
