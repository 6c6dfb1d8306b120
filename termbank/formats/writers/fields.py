"""How our files name and carry the fields of an entry. Readers use the same names to bring them back."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from termbank.glossary.entries import CONCEPT_FIELDS, SECTION_FIELDS, TERM_FIELDS, Entry, Section, Term
from termbank.glossary.fields import Field

Part = Entry | Section | Term

EXTRA = "extra: "  # before the name of a field that we have no place for
SECTION_EXTRA = "language " + EXTRA
CAPTION = " | "  # between a picture's address and its caption
NOTE_MARK = "Termbank: "

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def _carried(fields: Mapping[str, Field]) -> dict[str, Field]:
    return {name: one for name, one in fields.items() if not one.internal and name not in ("language", "text", "extra")}


# The fields of each level that a file carries by name, and their headings.
CARRIED = {Entry: _carried(CONCEPT_FIELDS), Section: _carried(SECTION_FIELDS), Term: _carried(TERM_FIELDS)}
HEADINGS = {
    level: {name: field.column or field.label.lower() for name, field in fields.items()}
    for level, fields in CARRIED.items()
}


def guard_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard_cell(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def as_text(value: object) -> str:
    if value is None or value is False:
        return ""
    return "yes" if value is True else str(value)


def as_lines(name: str, values: Mapping[str, str]) -> str:
    """An entry's pictures or links, one a line."""
    if name == "links":
        return "\n".join(f"{relation}: {other}" for other, relation in values.items())
    return "\n".join(address + CAPTION + caption if caption else address for address, caption in values.items())


def headed(part: Part) -> Iterator[tuple[str, str]]:
    """The fields that one level has filled, as text under their headings. Its `extra` is not among them."""
    for name, heading in HEADINGS[type(part)].items():
        value = getattr(part, name)
        if value or (value == 0 and value is not False):
            yield heading, as_lines(name, value) if type(value) is dict else as_text(value)


def pack_note(values: dict[str, Any]) -> str:
    """One note that carries the fields for which a format has no slot."""
    return NOTE_MARK + _encode(values)


def unpack_note(text: str) -> dict[str, Any] | None:
    """What `pack_note` wrote. None for anyone else's note."""
    if not text.startswith(NOTE_MARK + "{"):
        return None
    try:
        values: dict[str, Any] = json.loads(text[len(NOTE_MARK) :])
        _encode(values).encode()  # JSON can spell half a character, which no database takes
    except (ValueError, RecursionError):
        return None
    return values
