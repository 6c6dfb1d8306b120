"""What is slow to learn is kept among the latest output's files, for the next. Losing it costs only time."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from importlib.metadata import version
from typing import IO, BinaryIO, TypeVar
from zipfile import BadZipFile

from termbank.banks.analysis import current_analysis
from termbank.banks.models import Bank
from termbank.exports import files
from termbank.exports.models import Output
from termbank.exports.scope import RULES_VERSION
from termbank.jobs import storage

T = TypeVar("T")

KEEPERS = (Output.Kind.READINESS, Output.Kind.EXPORT)  # old ones are cleared away, and releases are not


def file_name(kind: str, *grounds: object) -> str:
    stated = json.dumps([version("termbank"), RULES_VERSION, current_analysis(), *grounds])
    return f"{kind}-{sha256(stated.encode()).hexdigest()[:32]}"


def kept(bank: Bank, name: str, load: Callable[[IO[bytes]], T]) -> T | None:
    for earlier in _keepers(bank):
        # A file may be half written.
        with suppress(FileNotFoundError, BadZipFile, EOFError, ValueError), files.read(earlier, name) as file:
            return load(file)
    return None


@contextmanager
def keeping(output: Output, name: str) -> Iterator[BinaryIO]:
    with files.writing(output, name) as file:
        yield file
    storage.delete(*(f"{earlier.folder}/{name}" for earlier in _keepers(output.bank) if earlier.pk < output.pk))


def _keepers(bank: Bank) -> Iterable[Output]:
    return bank.outputs.filter(kind__in=KEEPERS).only("token", "bank")
