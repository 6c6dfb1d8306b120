"""Write and remove many rows in short transactions, so that reviewers never wait behind an import."""

import gc
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connection, models

from termbank.corpora.models import Posting, Segment

T = TypeVar("T")

BATCH = 5_000
_USUAL_THRESHOLD = gc.get_threshold()[0]
_PARAMETERS = 30_000  # SQLite takes 32,766 a statement


def batches(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def insert(
    model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]], returning: bool = False
) -> list[int]:
    """Several times faster than `bulk_create`, which makes an object of every row and prepares every value."""
    names = ", ".join(map(connection.ops.quote_name, columns))
    slots = f"({', '.join(['%s'] * len(columns))})"
    ids: list[int] = []
    with connection.cursor() as cursor:
        for batch in batches(rows, _PARAMETERS // len(columns)):
            statement = f"INSERT INTO {model._meta.db_table} ({names}) VALUES {', '.join([slots] * len(batch))}"
            asks = returning and connection.vendor != "sqlite"
            cursor.execute(statement + " RETURNING id" * asks, list(chain(*batch)))
            if asks:
                ids += sorted(row[0] for row in cursor.fetchall())
            elif returning:  # with one writer, ids run on; fetching each would wait on other threads with the lock held
                ids += range(cursor.lastrowid - len(batch) + 1, cursor.lastrowid + 1)
    return ids


@contextmanager
def in_bulk() -> Iterator[None]:
    """Settings for millions of live objects, and for writes that fall all over SQLite's indexes."""
    # Pragmas last only as long as the connection, which is this thread's own.
    wanted = {"cache_size": -64_000, "wal_autocheckpoint": 20_000} if connection.vendor == "sqlite" else {}
    usual = _set_pragmas(wanted)
    gc.set_threshold(100_000)  # at its usual pace, the collector takes a fifth of the time
    try:
        yield
    finally:
        gc.set_threshold(_USUAL_THRESHOLD)
        _set_pragmas(usual)


def _set_pragmas(values: dict[str, int]) -> dict[str, int]:
    before = {}
    for name, value in values.items():
        with connection.cursor() as cursor:
            before[name] = cursor.execute(f"PRAGMA {name}").fetchone()[0]
            cursor.execute(f"PRAGMA {name} = {value}")
    return before


def give_way() -> None:
    """SQLite has one writer and no queue: those who wait get in only if there is a gap between transactions."""
    if connection.vendor == "sqlite":
        time.sleep(0.015)


def remove_postings(document_id: int) -> None:
    _remove(Posting.objects.filter(document=document_id))


def remove_segments(document_id: int) -> None:
    remove_postings(document_id)
    _remove(Segment.objects.filter(document=document_id))


def _remove(rows: models.QuerySet[Any]) -> None:
    while rows.model.objects.filter(pk__in=rows.values("pk")[:BATCH]).delete()[0]:
        give_way()
