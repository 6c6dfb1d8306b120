"""What the readers of parallel formats give."""

from typing import NamedTuple


class Unit(NamedTuple):
    """One segment in each of its languages. A language is "" where the file does not name it."""

    languages: tuple[str, ...]
    texts: list[str]
    line: int
    confirmed: bool = True
