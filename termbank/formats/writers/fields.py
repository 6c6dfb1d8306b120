"""How our files name and carry the fields of an entry. Readers use the same names to bring them back."""

import json
import re
from typing import Any

from termbank.glossary.entries import Entry, Term

ENTRY_FIELDS = {
    "id": "id",
    "domain": "domain",
    "definition": "definition",
    "note": "note",
    "do_not_translate": "do not translate",
}
TERM_FIELDS = {
    "status": "status",
    "lemma": "lemma",
    "pos": "part of speech",
    "gender": "gender",
    "type": "term type",
    "case_sensitive": "case sensitive",
    "frequency": "frequency",
    "corpus_idf": "corpus IDF",
    "general_idf": "general IDF",
    "example": "example",
    "note": "note",
    "origin": "origin",
}
EXTRA = "extra: "  # before the name of a field that we have no place for

NOTE_MARK = "Termbank: "
NOTE_FIELDS: dict[str, type | tuple[type, ...]] = {
    "id": str,
    "do_not_translate": bool,
    "lemma": str,
    "pos": str,
    "gender": str,
    "type": str,
    "status": str,
    "case_sensitive": bool,
    "frequency": int,
    "corpus_idf": (int, float),
    "general_idf": (int, float),
}

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def guard_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard_cell(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def as_text(value: object) -> str:
    if value is None or value is False:
        return ""
    return "yes" if value is True else str(value)


def pack_note(values: dict[str, Any]) -> str:
    """One note that carries the fields for which a format has no slot."""
    return NOTE_MARK + _encode(values)


def unpack_note(text: str, item: Entry | Term) -> bool:
    """Set the fields that `pack_note` wrote. False for anyone else's note, which the caller keeps as a note."""
    if not text.startswith(NOTE_MARK + "{"):
        return False
    try:
        values = json.loads(text[len(NOTE_MARK) :])
    except ValueError:
        return False
    for name, value in values.items():
        if name == "extra" and isinstance(value, dict):
            item.extra.update({key: str(text) for key, text in value.items()})
        elif hasattr(item, name) and isinstance(value, NOTE_FIELDS.get(name, ())):
            setattr(item, name, value)
    return True
