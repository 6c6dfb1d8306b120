"""What the readers of parallel formats and of tables give."""

from collections.abc import Iterable
from typing import NamedTuple

MAX_COLUMNS = 1000


class Unit(NamedTuple):
    """One segment in each of its languages. A language is "" where the file does not name it."""

    languages: tuple[str, ...]
    texts: list[str]
    line: int
    confirmed: bool = True


class Row(NamedTuple):
    line: int
    cells: list[str]


Sheet = tuple[str, Iterable[Row]]  # a workbook's sheet or a document's table, with its name
