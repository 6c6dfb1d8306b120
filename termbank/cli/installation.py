"""What the commands that need the database share."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import django
from django.db import OperationalError, connection

from aligner.errors import UserError


def connect() -> None:
    os.umask(0o077)  # the home folder may have been made by someone else, open to all
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "termbank.settings")
    django.setup()
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise UserError(f"The database cannot be opened: {str(error).splitlines()[0].rstrip('.')}.") from error


def connect_to_existing() -> None:
    """For a command that only reads, an empty database means that it was given other settings than the server."""
    connect()
    if not connection.introspection.table_names():
        raise UserError("Termbank has never run on this database; check TERMBANK_HOME and DATABASE_URL.")


@contextmanager
def until_stopped() -> Iterator[None]:
    """Ctrl+C and `kill` are both ordinary ways to stop."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield
