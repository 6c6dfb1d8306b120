"""What can be said of a field. The fields themselves are declared in `entries`."""

import dataclasses
from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

from aligner.text.normalize import clean


class Kind(Enum):
    LINE = auto()
    PROSE = auto()  # keeps its line breaks
    CHOICE = auto()
    FLAG = auto()
    COUNT = auto()
    FIGURE = auto()
    MAP = auto()  # texts by name, each of which is merged on its own


_BLANKS = {Kind.FLAG: False, Kind.COUNT: None, Kind.FIGURE: None}


@dataclasses.dataclass(frozen=True)
class Field:
    kind: Kind
    label: str
    column: str = ""  # its heading in our spreadsheets, where it has one cell
    choices: Mapping[str, str] = dataclasses.field(default_factory=dict)  # each value with its label
    length: int | None = None
    incidental: bool = False  # a file that gives another value does not disagree with the bank
    internal: bool = False  # the bank's own record, which no file carries

    def blank(self) -> Any:
        return {} if self.kind is Kind.MAP else _BLANKS.get(self.kind, "")


def row(kind: Kind, label: str, column: str = "", *, required: bool = False, **more: Any) -> Any:
    """Declares a field on an entry's dataclass."""
    field = Field(kind, label, column, **more)
    if required:
        return dataclasses.field(metadata={"field": field})
    if kind is Kind.MAP:
        return dataclasses.field(default_factory=dict, metadata={"field": field})
    return dataclasses.field(default=field.blank(), metadata={"field": field})


def table(level: Any) -> dict[str, Field]:
    return {one.name: one.metadata["field"] for one in dataclasses.fields(level) if one.metadata}


def is_blank(value: object) -> bool:
    """Zero is a value."""
    return not value and (value is False or not isinstance(value, int | float))


def clean_prose(text: str) -> str:
    """As `clean`, line by line."""
    return clean(text) if text.isprintable() else "\n".join(map(clean, text.splitlines())).strip("\n")
