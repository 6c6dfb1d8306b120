import logging

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from aligner.errors import UserError
from termbank.backups import archive
from termbank.backups.writing import back_up_before

log = logging.getLogger(__name__)


def migrate() -> None:
    """Bring the database up to date. The embedded one, which nobody else looks after, is backed up first."""
    executor = MigrationExecutor(connection)
    applied = list(executor.loader.applied_migrations)
    if archive.unknown(applied):
        raise UserError("The database comes from a newer Termbank; upgrade, or restore an earlier backup.")
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        if applied and connection.vendor == "sqlite":
            log.info("The database is saved in %s before it is upgraded", back_up_before("upgrade"))
        call_command("migrate", verbosity=0)
