"""Glossary entries from the rows of a table."""

import re
from collections.abc import Iterator

from aligner.text.normalize import clean
from termbank.formats.files import InputFile
from termbank.formats.readers.fields import ENTRY_FIELDS, SECTION_FIELDS, absorb, section_of, set_field, squeeze
from termbank.formats.readers.layout import Layout
from termbank.formats.readers.tables import DELIMITERS, Row
from termbank.formats.writers.fields import unguard_cell
from termbank.glossary.entries import Entry, Term
from termbank.glossary.languages import declared_language

_BRACKETED = re.compile(r"(?:^|\s)[(\[]([^()\[\]]+)[)\]](?=\s|$)")
_ROW_NUMBERS = {"entryid"}  # memoQ's Entry_ID counts rows
_OF_A_LANGUAGE = {*SECTION_FIELDS, "language_note", "language_extra"} - {"note"}
_OF_THE_ENTRY = {*ENTRY_FIELDS, "translatable"} - {"note"}


def read_table(file: InputFile, layout: Layout) -> Iterator[Entry]:
    """One entry a row, except that rows with the same id are one entry, wherever they stand."""
    reader = _RowReader(file, layout)
    by_id: dict[str, Entry] = {}
    entries = []
    for row in layout.rows(file):
        if row.line < layout.start or not any(row.cells) or reader.is_noise(row):
            continue
        entry = reader.entry(row)
        if entry.id in by_id:
            _merge(by_id[entry.id], entry)
        elif entry.terms:
            entries.append(entry)
            if entry.id:
                by_id[entry.id] = entry
    return iter(entries)


class _RowReader:
    def __init__(self, file: InputFile, layout: Layout) -> None:
        self.file, self.layout = file, layout
        columns, places = layout.columns, layout.term_places
        self.terms = [(at, columns[at].language) for at in places]
        # A column may name each row's language: for its one column of terms, or for the side it belongs to.
        self.language_places = {
            place: at
            for at, column in enumerate(columns)
            for place in places
            if column.field == "language" and (len(places) == 1 or column.language == columns[place].language)
        }
        self.separator = re.compile(f"[{re.escape(layout.separators)}]") if layout.separators else None
        self.header = [squeeze(columns[at].name) for at in places] if layout.header else None
        self.fields = []
        for at, column in enumerate(columns):
            if column.field in ("term", "language", "ignore") or squeeze(column.name) in _ROW_NUMBERS:
                continue
            own = [place for place in places if columns[place].language == column.language]
            owner = max((place for place in own if place < at), default=own[0] if own else None)
            self.fields.append((at, column.name or f"column {at + 1}", column.field, column.language, owner))
        # Our own CSV, which has ids, keeps formulas from running. Files meant for machines do not.
        self.guarded = bool(layout.delimiter) and any(field == "id" for _, _, field, _, _ in self.fields)
        self.memoq = any(column.field == "term_info" for column in columns)

    def is_noise(self, row: Row) -> bool:
        """A code fence, an OmegaT comment, or the header again where two files were joined."""
        if row.cells[0].startswith("```") and not any(row.cells[1:]):
            return True
        if self.header is None:
            return row.cells[0].startswith("# ") and not any(row.cells[1:]) and len(self.terms) > 1
        cells = (row.cells[at] if at < len(row.cells) else "" for at, _ in self.terms)
        return all(len(cell) < 40 and squeeze(cell) == name for cell, name in zip(cells, self.header, strict=True))

    def entry(self, row: Row) -> Entry:
        cells = self._cells(row)
        entry = Entry([], line=row.line)
        named: dict[int | None, str] = {
            place: declared_language(cells[at]) for place, at in self.language_places.items()
        }
        held = {at: self._terms(cells[at], named.get(at) or code) for at, code in self.terms}
        entry.terms = [term for terms in held.values() for term in terms]
        for at, name, field, language, owner in self.fields:
            if not (value := cells[at]) or value.isspace():
                continue
            if field == "id":
                entry.id = clean(value)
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
        if self.memoq and entry.terms and list(entry.sections) == [self.terms[0][1]]:
            entry.definition = entry.sections.popitem()[1].definition  # memoQ has no other place for an entry's own
        return entry

    def _described(self, entry: Entry, field: str) -> list[Term]:
        """What a row's approval is about is its translation: the source may have an approved one in another row."""
        translations = [term for term in entry.terms if term.language != entry.terms[0].language]
        return translations if field.startswith("approv") and translations else entry.terms

    def _cells(self, row: Row) -> list[str]:
        layout, width = self.layout, len(self.layout.columns)
        cells = row.cells + [""] * (width - len(row.cells))
        if len(cells) > width and layout.header and layout.delimiter and any(map(str.strip, cells[width:])):
            mark = DELIMITERS[layout.delimiter]
            problem = f"there are more cells than the header's {width}; put quotes round a cell that holds a {mark}"
            raise self.file.error(problem, row.line)
        return [unguard_cell(cell) for cell in cells] if self.guarded else cells

    def _terms(self, cell: str, language: str) -> list[Term]:
        terms = []
        for text in self.separator.split(cell) if self.separator else [cell]:
            text, note = clean(text), ""
            if self.layout.brackets and (bare := clean(_BRACKETED.sub(" ", text))):
                text, note = bare, "; ".join(_BRACKETED.findall(text))
            if text:
                terms.append(Term(language, text, note=note))
        return terms


def _merge(entry: Entry, row: Entry) -> None:
    absorb(entry, row)
    for language, section in row.sections.items():
        absorb(section_of(entry, language), section)
    held = {(term.language, term.text) for term in entry.terms}
    entry.terms += [term for term in row.terms if (term.language, term.text) not in held]
