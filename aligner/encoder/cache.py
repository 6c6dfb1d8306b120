"""Vectors on disk, one SQLite file for each model."""

import hashlib
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from aligner.home import home

KEYS_PER_QUERY = 5000


def fingerprint(model: str) -> str:
    """A folder's weights can be replaced under the same name, so their dates count too."""
    files = sorted(Path(model).resolve().rglob("*.safetensors")) if Path(model).is_dir() else []
    identity = [model, *((str(file), file.stat().st_mtime_ns) for file in files)]
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]


def digest(text: str) -> bytes:
    """Texts are stored as digests, so that a deleted corpus leaves no words behind."""
    return hashlib.blake2b(text.encode(), digest_size=12).digest()


class VectorCache:
    def __init__(self, model: str) -> None:
        folder = home() / "cache"
        folder.mkdir(parents=True, exist_ok=True)
        self.database = sqlite3.connect(folder / f"vectors-{fingerprint(model)}.sqlite3", timeout=120)
        self.database.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB NOT NULL)")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def get(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        wanted = {digest(text): text for text in texts}
        keys, found = list(wanted), {}
        for start in range(0, len(keys), KEYS_PER_QUERY):
            part = keys[start : start + KEYS_PER_QUERY]
            query = f"SELECT text, vector FROM vectors WHERE text IN ({','.join('?' * len(part))})"
            for key, vector in self.database.execute(query, part):
                found[wanted[key]] = np.frombuffer(vector, np.float16)
        return found

    def put(self, vectors: dict[str, np.ndarray]) -> None:
        with self.database:
            rows = ((digest(text), vector.tobytes()) for text, vector in vectors.items())
            self.database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
