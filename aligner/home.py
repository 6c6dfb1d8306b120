"""Where an installation keeps its state."""

import os
from pathlib import Path


def home() -> Path:
    return Path(os.environ.get("TERMBANK_HOME") or "~/.termbank").expanduser().absolute()
