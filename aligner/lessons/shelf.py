"""Where a command keeps what a file of seeds taught."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from aligner.home import home

MOST_KEPT = 8


class FileShelf:
    def __init__(self, glossary: Path, source: str, target: str) -> None:
        name = hashlib.sha256(ascii((str(glossary.resolve()), source, target)).encode()).hexdigest()[:16]
        self.path = home() / "cache" / "lessons" / name

    def read(self) -> bytes:
        with suppress(FileNotFoundError):
            os.utime(self.path)
            return self.path.read_bytes()
        return b""

    def write(self, data: bytes) -> None:
        """The lessons that were used longest ago make room."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_name(uuid4().hex)
        draft.write_bytes(data)
        draft.replace(self.path)
        with suppress(FileNotFoundError):  # another command is tidying too
            for path in sorted(self.path.parent.iterdir(), key=lambda path: path.stat().st_mtime_ns)[:-MOST_KEPT]:
                path.unlink()
