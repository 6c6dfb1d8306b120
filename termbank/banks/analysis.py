"""The version of the analysis that makes stored keys. It is a digest of what they depend on, so nobody sets it."""

import hashlib
import re
import unicodedata
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# A test fails when these files import a module or a library that is not listed.
SOURCES = (
    "aligner/text/**/*.py",
    "aligner/text/inflection/tables/*.xz",
    "termbank/banks/keys.py",
    "termbank/review/keys.py",
    "termbank/corpora/indexing.py",
)
LIBRARIES = ("icu4py", "pymorphy3", "PyStemmer", "regex", "simplemma", "sudachidict-small", "SudachiPy", "wordfreq")


def source_files() -> list[Path]:
    return sorted(path for pattern in SOURCES for path in ROOT.glob(pattern))


def library_versions() -> dict[str, str]:
    """With what they require, which is where some keep their dictionaries."""
    needs = (need for name in LIBRARIES for need in requires(name) or () if "extra" not in need.partition(";")[2])
    versions = {"unicode": unicodedata.unidata_version}
    for name in sorted({*LIBRARIES, *(re.split(r"[^\w.-]", need)[0] for need in needs)}):
        with suppress(PackageNotFoundError):  # required only on another platform
            versions[name] = version(name)
    return versions


@cache
def current_analysis() -> str:
    digest = hashlib.sha256(repr(library_versions()).encode())
    for path in source_files():
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
