"""Where the commands write, and what they say of the files that they read."""

import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from aligner.errors import UserError

if TYPE_CHECKING:
    from termbank.formats.files import InputFile

SHEETS = (".csv", ".xlsx")  # a spreadsheet opens a file with such a name, so it must be one


def protect_inputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    read = {path.resolve() for path in inputs if path and path.is_file()}
    for path in outputs:
        if path and path.resolve() in read:
            raise UserError(f"{path} is one of the files to read; write to another name.")


@contextmanager
def output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output when there is no path, or it is `-`. Nothing is written if the work fails."""
    buffer = io.BytesIO()
    yield buffer
    if path is None or str(path) == "-":
        sys.stdout.buffer.write(buffer.getbuffer())
    else:
        path.write_bytes(buffer.getbuffer())


def suffix_of(path: Path | None) -> str:
    return path.suffix.lower() if path else ""


def write_table(
    rows: Iterable[Sequence[object]], path: Path | None, default: str = ".tsv", exact: bool = False
) -> None:
    """In the format that the name says. `exact` leaves a formula's text unguarded where the file is for programs."""
    from termbank.formats.writers.delimited import write_rows, write_sheet
    from termbank.formats.writers.xlsx import write_workbook

    suffix = suffix_of(path) if suffix_of(path) in (*SHEETS, ".tsv") else default
    with output(path) as out:
        if suffix == ".xlsx":
            write_workbook(rows, out)
        elif suffix == ".csv":
            write_sheet(rows, out)
        else:
            (write_rows if exact else write_sheet)(rows, out, "\t", "utf-8")


def say_notes(*files: "InputFile | None") -> None:
    for file in filter(None, files):
        for note in file.notes:
            say(f"{file.name}: {note}")


def say(message: str) -> None:
    print(message, file=sys.stderr)
