"""Bring an archive back, on either database."""

import json
import logging
import zlib
from hashlib import file_digest
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, models

from aligner.errors import UserError
from termbank.backups import archive
from termbank.backups.schema import changing_schema, start_afresh
from termbank.backups.sequences import set_last_id
from termbank.backups.withdrawing import Access, Withdrawal
from termbank.backups.writing import back_up_before, stored_files
from termbank.banks.models import Bank
from termbank.database import in_bulk, insert
from termbank.home.jobs import request_rebuilds
from termbank.jobs.models import Worker
from termbank.jobs.storage import LESSONS, delete_folder

log = logging.getLogger(__name__)

STORED_AS_TEXT = (models.BinaryField, models.DateField, models.DecimalField, models.UUIDField)


def restore(path: Path, *, replace: bool = False) -> list[str]:
    """Gives what the operator should be told."""
    manifest = read_manifest(path)
    replaced = Access(archive.applied_migrations()) if make_room(replace) else None
    # Beside an empty database, stored files are another database's, and no backup of them has been made.
    old_files = set(stored_files()) if replaced else set()
    if not old_files:
        protect_files(path)
    try:
        with ZipFile(path) as zipped, in_bulk(), changing_schema():
            start_afresh(manifest.migrations)
            read_tables(zipped, manifest)
            # In this transaction, or a restore that stopped after it would have forgotten what was withdrawn.
            withdrawal = Withdrawal(Access(manifest.migrations), replaced)
            withdrawal.carry_out()
            old_files = (old_files - read_files(zipped)) | withdrawal.files
    except (DataError, IntegrityError) as error:
        raise UserError(f"This database refuses a value in the archive: {str(error).splitlines()[0]}.") from error
    for name in old_files:
        default_storage.delete(name)
    if default_storage.exists("jobs"):
        for name in default_storage.listdir("jobs")[0]:
            delete_folder(f"jobs/{name}")
    delete_folder(LESSONS)
    call_command("migrate", verbosity=0)
    request_rebuilds()
    return [f"Restored {manifest.summary()}.", *withdrawal.notes()]


def read_manifest(path: Path) -> archive.Manifest:
    try:
        with ZipFile(path) as zipped:
            manifest = archive.Manifest(**json.loads(zipped.read(archive.MANIFEST)))
            if zipped.testzip():
                raise BadZipFile
    except (BadZipFile, zlib.error, KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path} is not a Termbank backup, or it is damaged.") from error
    manifest.migrations = [(app, name) for app, name in manifest.migrations]
    if archive.unknown(manifest.migrations):
        raise UserError(f"{path} comes from a newer Termbank ({manifest.version}); upgrade first.")
    return manifest


def make_room(replace: bool) -> bool:
    """Whether there was data to replace, which is now backed up."""
    tables = connection.introspection.table_names()
    if Worker._meta.db_table in tables and Worker.objects.alive().exists():
        raise UserError("Workers are running on this database; stop Termbank before you restore.")
    if not any(model._meta.db_table in tables and model.objects.exists() for model in (User, Bank)):
        return False
    if not replace:
        raise UserError("This installation already holds data; add --replace to restore over it.")
    log.info("The data being replaced is saved in %s", back_up_before("restore"))
    return True


def protect_files(path: Path) -> None:
    """Files that no backup holds are never written over."""
    with ZipFile(path) as zipped:
        for name in file_names(zipped):
            if not default_storage.exists(name):
                continue
            with default_storage.open(name) as held, zipped.open(archive.FILES + name) as brought:
                if file_digest(held, "sha256").digest() != file_digest(brought, "sha256").digest():  # type: ignore[call-overload]
                    raise UserError(f"The file storage already has another {name}; set TERMBANK_FILES to a new folder.")


def file_names(zipped: ZipFile) -> set[str]:
    return {member.removeprefix(archive.FILES) for member in zipped.namelist() if member.startswith(archive.FILES)}


def read_tables(zipped: ZipFile, manifest: archive.Manifest) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")  # a migration leaves those that it adds immediate
    for model in archive.models_at(manifest.migrations):
        if model._meta.db_table in manifest.rows:
            read_table(zipped, model)
    for table, value in manifest.last_ids.items():
        set_last_id(table, value)
    connection.check_constraints()


def read_table(zipped: ZipFile, model: type[models.Model]) -> None:
    fields: dict[str, Any] = {field.attname: field for field in model._meta.concrete_fields}
    with TextIOWrapper(zipped.open(archive.table_path(model)), "utf-8") as file:
        columns = json.loads(file.readline())
        as_text = [
            (at, fields[name].to_python) for at, name in enumerate(columns) if isinstance(fields[name], STORED_AS_TEXT)
        ]
        while rows := list(map(json.loads, islice(file, 2000))):
            for row in rows:
                for at, convert in as_text:
                    row[at] = convert(row[at])
            insert(model, columns, rows)


def read_files(zipped: ZipFile) -> set[str]:
    names = file_names(zipped)
    for name in names:
        with zipped.open(archive.FILES + name) as file:
            default_storage.delete(name)
            default_storage.save(name, File(file))
    return names
