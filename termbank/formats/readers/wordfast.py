"""Wordfast's memories: a date, a user and a count on each line, then two languages with their segments."""

import re
from collections.abc import Iterator

from aligner.messages import say
from termbank.formats.files import InputFile
from termbank.formats.readers.units import Unit
from termbank.glossary.languages import declared_language

_CODE = re.compile(r"&'([0-9A-Fa-f]{2});|&t[^;\s]{1,4};|\\[nt]")


def read_wordfast(file: InputFile) -> Iterator[Unit]:
    for line, text in enumerate(file.lines(), 1):
        cells = text.rstrip("\n").split("\t")
        if text.startswith('"'):  # a spreadsheet saved it
            cells = [cell.removeprefix('"').removesuffix('"').replace('""', '"') for cell in cells]
        if not text.strip() or text.startswith(("%", '"%', "x")):  # the header, or a deleted unit
            continue
        if len(cells) < 6:
            file.set_aside(say("it lacks the cells of a Wordfast unit"), line)
            continue
        source, target = (_CODE.sub(_decoded, cell) for cell in (cells[4], "".join(cells[6:7])))
        yield Unit((declared_language(cells[3]), declared_language(cells[5])), [source, target], line)


def _decoded(code: re.Match[str]) -> str:
    """A character by its number in the Windows code page, a placeholder for a tag, or a line break."""
    return bytes.fromhex(code[1]).decode("cp1252", "ignore") if code[1] else " " * code[0].startswith("\\")
