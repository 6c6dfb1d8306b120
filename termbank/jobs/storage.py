"""A job's unfinished work, kept in the file storage that all workers share."""

import pickle
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage

LESSONS = "lessons"  # the folder for what seeds have taught. Like unfinished work, it can be made again

# What `load` raises for a file that was never written, or whose writer was killed.
INCOMPLETE = (FileNotFoundError, EOFError, pickle.UnpicklingError)


def save(name: str, value: object) -> None:
    with SpooledTemporaryFile(max_size=64 << 20) as file:
        pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        default_storage.delete(name)
        default_storage.save(name, File(file))


def load(name: str) -> Any:
    with default_storage.open(name) as file:
        return pickle.load(file)


def delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


def delete(*names: str) -> None:
    for name in names:
        default_storage.delete(name)
