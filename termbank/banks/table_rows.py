"""Entries as the Terms table shows them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.formats import number_format

from termbank.banks.keys import heading
from termbank.banks.models import Bank
from termbank.banks.search import excerpt
from termbank.banks.store import open_entries
from termbank.banks.table import Column, Part, Place
from termbank.glossary.approval import REMOVED
from termbank.glossary.derived import guessed
from termbank.glossary.entries import RELATIONS, STATUSES, Entry, Term
from termbank.glossary.fields import Kind, is_blank
from termbank.glossary.languages import direction
from termbank.glossary.status import in_force, is_usable
from termbank.wording import gettext as _

_SHOWN_LENGTH = 300


@dataclass(slots=True)
class Value:
    place: Place
    text: str = ""
    language: str = ""
    status: str = ""
    guess: bool = False
    badges: Sequence[tuple[str, str]] = ()  # each with its class
    drafted: str = ""  # the value that waits for sign-off


@dataclass(slots=True)
class Cell:
    column: Column
    values: list[Value]
    classes: str


@dataclass(slots=True)
class Row:
    pk: int
    name: str
    cells: list[Cell]
    do_not_translate: bool
    excerpt: str


def classes_of(column: Column) -> str:
    """The width that a column needs, and the side that it starts on."""
    if column.is_text:
        return f"text {direction(column.language)}"
    return "long" if column.field.kind in (Kind.PROSE, Kind.MAP) else "short"


def table_rows(bank: Bank, ids: Sequence[int], columns: Sequence[Column], query: str = "") -> list[Row]:
    revisions, rows = open_entries(bank, ids), []
    classes = [classes_of(column) for column in columns]
    for pk in ids:
        if pk in revisions and (entry := revisions[pk].entry).terms:
            cells = [Cell(one, _values(bank, entry, one), its) for one, its in zip(columns, classes, strict=True)]
            lead = heading(entry.terms, bank.source_language)
            rows.append(Row(pk, lead.text, cells, entry.do_not_translate, query and excerpt(entry, query)))
    return rows


def _values(bank: Bank, entry: Entry, column: Column) -> list[Value]:
    values = [_value(column, place, part) for place, part in column.places(bank, entry)]
    return values or ([Value(None)] if column.is_text else [])  # where a first term can be typed


def _value(column: Column, place: Place, part: Part) -> Value:
    value = Value(place, shown(column, column.value(part)))
    if not isinstance(part, Term):
        return value
    value.guess = column.name in guessed(part.derived)
    if (drafted := column.drafted_value(part)) != column.value(part):
        value.drafted = shown(column, drafted) or _("(blank)")
    if column.is_text:
        value.text, value.language, value.status = part.text, part.language, part.status
        badges = [] if is_usable(part) else [(part.status, _(STATUSES[part.status]))]
        if REMOVED in part.proposed:
            badges.append(("warn", _("Removal drafted")))
        elif not in_force(part):
            badges.append(("warn", _("Draft")))
        elif part.proposed and not value.drafted:
            badges.append(("warn", _("Change drafted")))
        value.badges = badges
    return value


def shown(column: Column, value: Any) -> str:
    if is_blank(value):
        return ""
    if isinstance(value, dict):
        labels = RELATIONS if column.name == "links" else {}
        value = "; ".join(f"{name}: {_(labels[text]) if text in labels else text}" for name, text in value.items())
    elif value in column.field.choices and not column.own_name:
        value = _(column.field.choices[value])
    elif not isinstance(value, str):
        value = (
            _("yes") if value is True else number_format(round(value, 2), 2) if isinstance(value, float) else str(value)
        )
    return value if len(value) <= _SHOWN_LENGTH else f"{value[:_SHOWN_LENGTH]}…"
