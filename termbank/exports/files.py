"""An output's files, kept in the storage that the web app and all workers share."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO

from django.core.files import File
from django.core.files.storage import default_storage

from aligner.messages import packed, unpacked
from termbank.exports.models import Output
from termbank.formats.files import InputFile

RESULT = "result"  # what the user downloads
DETAILS = "details.json"  # what the output's page lists
CONTENTS = "contents.jsonl"  # what a release is compared by
ALARMS = "alarms.csv"


def save(output: Output, name: str, file: IO[bytes] | File) -> None:
    default_storage.delete(f"{output.folder}/{name}")
    default_storage.save(f"{output.folder}/{name}", File(file))


@contextmanager
def writing(output: Output, name: str) -> Iterator[BinaryIO]:
    with TemporaryFile() as file:
        yield file
        save(output, name, file)


def read(output: Output, name: str) -> File:
    return default_storage.open(f"{output.folder}/{name}")


def save_json(output: Output, name: str, value: object) -> None:
    with writing(output, name) as file:
        file.write(json.dumps(packed(value), ensure_ascii=False).encode())


def load_json(output: Output, name: str) -> Any:
    with read(output, name) as file:
        return unpacked(json.load(file))


def upload_name(number: int) -> str:
    return f"upload-{number}"


def uploads(output: Output) -> list[InputFile]:
    paths = [f"{output.folder}/{upload_name(number)}" for number in range(len(output.uploads))]
    return [
        InputFile(name, default_storage.size(path), partial(default_storage.open, path))
        for name, path in zip(output.uploads, paths, strict=True)
    ]
