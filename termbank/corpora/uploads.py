"""Keep uploaded originals in the file storage, and hand them to the readers."""

import hashlib
from functools import partial
from typing import Any, Protocol

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from aligner.text.normalize import clean
from termbank.corpora.models import upload_path
from termbank.formats.files import InputFile


class Uploaded(Protocol):
    """A row that keeps a file as it came."""

    name: Any
    size: Any
    file: Any


def shown_name(name: str | None) -> str:
    return clean(name or "")[-255:] or "upload"


def check_size(upload: File) -> None:
    InputFile(shown_name(upload.name), upload.size, lambda: upload).check_size()


def digest(upload: File) -> str:
    sha256 = hashlib.sha256()
    for chunk in upload.chunks():
        sha256.update(chunk)
    return sha256.hexdigest()


def store(upload: File) -> str:
    """Call it outside a transaction: copying a large file takes long."""
    return default_storage.save(upload_path(None, ""), upload)


def discard(stored_name: str | None) -> None:
    if stored_name:
        transaction.on_commit(partial(default_storage.delete, stored_name))


def stored_file(row: Uploaded) -> InputFile:
    return InputFile(row.name, row.size, partial(default_storage.open, row.file.name or ""))
