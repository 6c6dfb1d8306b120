"""Where `convert`, `check` and `annotate` write."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from aligner.errors import UserError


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


def say(message: str) -> None:
    print(message, file=sys.stderr)
