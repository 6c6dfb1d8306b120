"""Write one consistent archive, without holding up the people at work."""

import base64
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from io import TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, connections, transaction
from django.db.models import FileField, Model
from django.utils import timezone

from aligner.errors import UserError
from termbank.backups import archive
from termbank.backups.sequences import last_id
from termbank.jobs.storage import LESSONS

OUTPUTS = "outputs/"


def back_up(path: Path) -> archive.Manifest:
    migrations = archive.applied_migrations()
    if not migrations:
        raise UserError(f"There is nothing to back up in {settings.HOME}; check TERMBANK_HOME and DATABASE_URL.")
    if archive.unknown(migrations):
        raise UserError("The database comes from a newer Termbank; upgrade first.")
    if path.is_dir() or not path.parent.is_dir():
        raise UserError(f"{path} must name a file in a folder that exists.")
    models = [model for model in archive.models_at(migrations) if model._meta.db_table not in archive.PASSING_TABLES]
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, "archive")
        draft.touch(mode=0o600)
        while True:
            manifest = write(draft, models, archive.Manifest(version("termbank"), migrations))
            # A file that someone deleted, with its row, after the snapshot began: take a later snapshot.
            if manifest and set(manifest.lost) <= named_files(models):
                break
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    return manifest


def back_up_before(change: str) -> Path:
    folder = settings.HOME / "backups"
    folder.mkdir(exist_ok=True)
    path = folder / f"before-{change}-{timezone.now():%Y%m%d-%H%M%S}.zip"
    back_up(path)
    return path


def write(path: Path, models: list[type[Model]], manifest: archive.Manifest) -> archive.Manifest | None:
    """None if an output was deleted before its files were copied."""
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        with snapshot():
            # An output's row does not list its files, but they last as long as it does. They go first, since
            # old outputs are cleared away all the time.
            outputs = output_ids(models)
            copied = copy_files(zipped, stored_files(OUTPUTS))
            if outputs - outside_snapshot(partial(output_ids, models)):
                return None
            for model in models:
                manifest.rows[model._meta.db_table] = write_table(zipped, model)
                if value := last_id(model):
                    manifest.last_ids[model._meta.db_table] = value
            needed = named_files(models)
        copied |= copy_files(zipped, (name for name in stored_files() if not name.startswith(OUTPUTS)))
        manifest.files, manifest.lost = len(copied), sorted(needed - copied)
        zipped.writestr(archive.MANIFEST, json.dumps(asdict(manifest), indent=1))
    return manifest


def copy_files(zipped: ZipFile, names: Iterable[str]) -> set[str]:
    """Gives those that were still there."""
    copied = set()
    for name in names:
        with (
            suppress(FileNotFoundError),
            default_storage.open(name) as source,
            zipped.open(archive.FILES + name, "w", force_zip64=True) as target,
        ):
            shutil.copyfileobj(source, target)
            copied.add(name)
    return copied


def output_ids(models: list[type[Model]]) -> set[int]:
    tables = (model for model in models if model._meta.label == "exports.Output")
    return {pk for model in tables for pk in model._base_manager.values_list("pk", flat=True)}


def outside_snapshot(read: Callable[[], set[int]]) -> set[int]:
    """Another thread has a connection of its own."""
    with ThreadPoolExecutor(1) as thread:
        found = thread.submit(read)
        thread.submit(connections.close_all)
    return found.result()


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the same moment, and blocks no writer."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("BEGIN DEFERRED")  # Django's own transaction would take the write lock
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
        else:
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield


def write_table(zipped: ZipFile, model: type[Model]) -> int:
    columns = [field.attname for field in model._meta.concrete_fields]
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=as_text).encode
    count = 0
    with TextIOWrapper(zipped.open(archive.table_path(model), "w", force_zip64=True), "utf-8") as file:
        file.write(encode(columns) + "\n")
        for row in model._base_manager.order_by("pk").values_list(*columns).iterator(5000):
            file.write(encode(row) + "\n")
            count += 1
    return count


def as_text(value: object) -> str:
    """In the form that a field's `to_python` reads."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def named_files(models: list[type[Model]]) -> set[str]:
    return {
        name
        for model in models
        for field in model._meta.concrete_fields
        if isinstance(field, FileField)
        for name in model._base_manager.values_list(field.attname, flat=True)
        if name
    }


def stored_files(folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in files)
        for name in folders:
            if folder + name not in ("jobs", LESSONS):  # a restored job starts its stages again
                yield from stored_files(f"{folder}{name}/")
