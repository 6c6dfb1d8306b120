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


@contextmanager
def until_stopped() -> Iterator[None]:
    """Ctrl+C and `kill` are both ordinary ways to stop."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield
