"""Vectors on disk, one SQLite file for each model."""

import hashlib
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from aligner.encoder.known import REVISIONS
from aligner.home import home

Text = str | tuple[str, ...]  # a term, or a sentence's words

KEYS_PER_QUERY = 5000
MOST_BYTES = 4 << 30


def fingerprint(model: str) -> str:
    """A folder's weights can be replaced under the same name, so their dates count too."""
    files = sorted(Path(model).resolve().rglob("*.safetensors")) if Path(model).is_dir() else []
    identity = [model, *((str(file), file.stat().st_mtime_ns) for file in files)]
    if model not in REVISIONS:
        identity.append("with its prompt")
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]


class VectorCache:
    def __init__(self, model: str, layer: int | None = None) -> None:
        self.layer = layer
        folder = home() / "cache"
        folder.mkdir(parents=True, exist_ok=True)
        self.database = sqlite3.connect(folder / f"vectors-{fingerprint(model)}.sqlite3", timeout=120)
        self.database.execute("PRAGMA page_size = 16384")
        self.database.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB NOT NULL)")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def _digest(self, text: Text) -> bytes:
        """Texts are stored as digests, so that a deleted corpus leaves no words behind."""
        return hashlib.blake2b(ascii((self.layer, text)).encode(), digest_size=12).digest()

    def get(self, texts: Sequence[Text]) -> dict[Text, np.ndarray]:
        wanted = {self._digest(text): text for text in texts}
        keys, found = list(wanted), {}
        for start in range(0, len(keys), KEYS_PER_QUERY):
            part = keys[start : start + KEYS_PER_QUERY]
            # In the order of the file, which reads each page once.
            rows = f"SELECT rowid FROM vectors WHERE text IN ({','.join('?' * len(part))})"
            for key, vector in self.database.execute(f"SELECT text, vector FROM vectors WHERE rowid IN ({rows})", part):
                found[wanted[key]] = np.frombuffer(vector, np.float16)
        return found

    def put(self, vectors: dict[Text, np.ndarray]) -> None:
        """When the file is full, the oldest quarter makes room."""
        with self.database:
            used = "SELECT (page_count - freelist_count) * page_size"
            used += " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            if self.database.execute(used).fetchone()[0] > MOST_BYTES:
                oldest = "SELECT (3 * min(rowid) + max(rowid)) / 4 FROM vectors"
                self.database.execute(f"DELETE FROM vectors WHERE rowid <= ({oldest})")
            rows = ((self._digest(text), vector.tobytes()) for text, vector in vectors.items())
            self.database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
