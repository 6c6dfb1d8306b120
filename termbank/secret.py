"""The secret key that each installation makes for itself."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def secret_key(path: Path) -> str:
    if not path.exists():
        # A link appears whole or not at all, so processes that start together agree on one key.
        with tempfile.TemporaryDirectory(dir=path.parent) as folder, suppress(FileExistsError):
            (draft := Path(folder, "key")).touch(mode=0o600)
            draft.write_text(secrets.token_urlsafe(50))
            os.link(draft, path)
    return path.read_text().strip()
