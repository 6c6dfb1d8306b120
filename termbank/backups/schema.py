"""Upgrade the database, or make it anew as an archive needs it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from aligner.errors import UserError
from termbank.backups import archive
from termbank.backups.writing import back_up_before
from termbank.home.deleting import resume_deletions
from termbank.home.jobs import request_rebuilds

log = logging.getLogger(__name__)


def migrate() -> None:
    """Bring the database and its keys up to date. The embedded one, which nobody else looks after, is saved first."""
    executor, applied = MigrationExecutor(connection), archive.applied_migrations()
    if archive.unknown(applied):
        raise UserError("The database comes from a newer Termbank; upgrade, or restore an earlier backup.")
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        if applied and connection.vendor == "sqlite":
            log.info("The database is saved in %s before it is upgraded", back_up_before("upgrade"))
        call_command("migrate", verbosity=0)
    request_rebuilds()
    resume_deletions()


@contextmanager
def changing_schema() -> Iterator[None]:
    """One transaction for tables and rows. SQLite allows it only if its foreign keys are off beforehand."""
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def start_afresh(migrations: list[tuple[str, str]]) -> None:
    """Replace Termbank's tables with empty ones, as those migrations leave them. No migration ever runs backwards."""
    drop_tables()
    MigrationExecutor(connection).migrate(list(dict(sorted(migrations)).items()))
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:  # 0.1.0's, too narrow for terms that SQLite took. The upgrade drops it too
            cursor.execute("DROP INDEX IF EXISTS banks_term_bank_id_b215b3_idx")


def drop_tables() -> None:
    applied = archive.applied_migrations()
    if archive.unknown(applied):
        raise UserError("The database comes from a newer Termbank; restore into an empty one.")
    ours = {model._meta.db_table for model in archive.models_at(applied)} | {"django_migrations"}
    with connection.schema_editor() as editor:
        for table in ours.intersection(connection.introspection.table_names()):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
