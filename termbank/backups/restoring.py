"""Bring an archive back, on either database."""

import json
import logging
import zlib
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from aligner.errors import UserError
from termbank.backups import archive
from termbank.backups.sequences import set_last_id
from termbank.backups.writing import back_up_before, stored_files
from termbank.banks.models import Bank
from termbank.jobs.models import Worker
from termbank.jobs.storage import delete_folder

log = logging.getLogger(__name__)

STORED_AS_TEXT = (models.BinaryField, models.DateField, models.DecimalField, models.UUIDField)


def restore(path: Path, *, replace: bool = False) -> archive.Manifest:
    manifest = read_manifest(path)
    make_room(replace)
    move_schema_to(manifest.migrations)
    tables = archive.models_at(manifest.migrations)
    old_files = set(stored_files())
    try:
        with ZipFile(path) as zipped, transaction.atomic():
            names = [model._meta.db_table for model in tables]
            connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), names, reset_sequences=True))
            for model in tables:
                if model._meta.db_table in manifest.rows:
                    read_table(zipped, model)
            for table, value in manifest.last_ids.items():
                set_last_id(table, value)
            connection.check_constraints()
            old_files -= read_files(zipped)
    except DataError as error:
        raise UserError(f"This database refuses a value in the archive: {str(error).splitlines()[0]}.") from error
    for name in old_files:
        default_storage.delete(name)
    if default_storage.exists("jobs"):
        for name in default_storage.listdir("jobs")[0]:
            delete_folder(f"jobs/{name}")
    call_command("migrate", verbosity=0)
    return manifest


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


def make_room(replace: bool) -> None:
    tables = connection.introspection.table_names()
    if Worker._meta.db_table in tables and Worker.objects.alive().exists():
        raise UserError("Workers are running on this database; stop Termbank before you restore.")
    if any(model._meta.db_table in tables and model.objects.exists() for model in (User, Bank)):
        if not replace:
            raise UserError("This installation already holds data; add --replace to restore over it.")
        log.info("The data being replaced is saved in %s", back_up_before("restore"))


def move_schema_to(migrations: list[tuple[str, str]]) -> None:
    executor = MigrationExecutor(connection)
    latest = dict(sorted(migrations))
    executor.migrate([(app, latest.get(app)) for app in sorted(executor.loader.migrated_apps)])


def read_table(zipped: ZipFile, model: type[models.Model]) -> None:
    fields: dict[str, Any] = {field.attname: field for field in model._meta.concrete_fields}
    for field in fields.values():
        if isinstance(field, models.DateField):
            field.auto_now = field.auto_now_add = False  # these models are copies, made for this restore
    as_text = [(name, field.to_python) for name, field in fields.items() if isinstance(field, STORED_AS_TEXT)]
    with zipped.open(archive.table_path(model)) as file:
        columns = json.loads(file.readline())
        while rows := [dict(zip(columns, json.loads(line), strict=True)) for line in islice(file, 2000)]:
            for row in rows:
                row.update((name, convert(row[name])) for name, convert in as_text)
            model._base_manager.bulk_create(model(**row) for row in rows)


def read_files(zipped: ZipFile) -> set[str]:
    names = {member.removeprefix(archive.FILES) for member in zipped.namelist() if member.startswith(archive.FILES)}
    for name in names:
        with zipped.open(archive.FILES + name) as file:
            default_storage.delete(name)
            default_storage.save(name, File(file))
    return names
