"""CSV and TSV for spreadsheets, and the plain rows that other formats are made of."""

import csv
import io
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import BinaryIO

from aligner.messages import say
from termbank.formats.writers.fields import as_text, guard_cell
from termbank.formats.writers.profile import Glossary, Profile
from termbank.formats.writers.table import Table


def write_rows(rows: Iterable[Sequence[object]], out: BinaryIO, delimiter: str = ",", encoding: str = "utf-8") -> None:
    text = io.TextIOWrapper(out, encoding=encoding, newline="")
    csv.writer(text, delimiter=delimiter).writerows(rows)
    text.detach()


def write_sheet(
    rows: Iterable[Sequence[object]], out: BinaryIO, delimiter: str = ",", encoding: str = "utf-8-sig"
) -> None:
    """Rows that a spreadsheet opens as text. Excel reads UTF-8 only after a byte-order mark."""

    @lru_cache(maxsize=4096, typed=True)
    def cell(value: object) -> str:
        return guard_cell(value) if isinstance(value, str) else as_text(value)

    write_rows((list(map(cell, row)) for row in rows), out, delimiter, encoding)


def write_tab_pairs(glossary: Glossary, out: BinaryIO) -> None:
    """Source, a tab, target: no header and no quoting."""
    out.write("".join(f"{pair.source.text}\t{pair.target.text}\n" for pair in glossary.pairs).encode())


def write(delimiter: str, glossary: Glossary, out: BinaryIO) -> None:
    table = Table(glossary)
    write_sheet(chain([table.header], (row for _, row in table.rows())), out, delimiter)


CSV = Profile(
    name="csv",
    label="CSV",
    holds="concepts",
    suffix=".csv",
    media_type="text/csv; charset=utf-8",
    summary=say("Every field, separated by commas."),
    write=partial(write, ","),
)
TSV = Profile(
    name="tsv",
    label="TSV",
    holds="concepts",
    suffix=".tsv",
    media_type="text/tab-separated-values; charset=utf-8",
    summary=say("Every field, separated by tabs."),
    write=partial(write, "\t"),
)
