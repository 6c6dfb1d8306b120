"""Write many rows quickly, and without keeping other writers waiting.

The ORM's bulk methods spend far longer building their SQL than the database does running it, with the lock held.
"""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from io import BytesIO
from itertools import chain, islice
from operator import attrgetter
from typing import Any, TypeVar

from django.db import connection, models
from django.db.models.expressions import RawSQL

from termbank.wording.fields import HoldsMessages

Row = Sequence[Any]
T = TypeVar("T")

_PARAMETERS = 8_000  # SQLite takes 32,766 a statement
_GAP = 0.015  # seconds
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def insert(model: type[models.Model], names: Sequence[str], rows: Sequence[Row]) -> None:
    """Each row holds the values of the named fields."""
    if not rows:
        return
    fields, columns = _prepared(model, names, rows)
    table = f"{model._meta.db_table} ({', '.join(connection.ops.quote_name(field.column) for field in fields)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            lines = map("\t".join, zip(*(map(_copied, column) for column in columns), strict=True))
            cursor.copy_expert(f"COPY {table} FROM STDIN", BytesIO("\n".join([*lines, ""]).encode()), 1 << 16)
        else:
            for values, parameters in _statements(columns):
                cursor.execute(f"INSERT INTO {table} {values}", parameters)


def create(model: type[models.Model], objects: Sequence[Any], **shared: Any) -> None:
    """Insert objects and set each `pk`. Call it in a transaction.

    Plain objects will do: a field that they lack takes the shared value, or else the model's default.
    """
    if not objects:
        return
    columns: dict[str, Sequence[Any]] = {}
    for field in model._meta.concrete_fields:
        if field.primary_key:
            continue
        if hasattr(objects[0], name := field.attname):
            columns[name] = list(map(attrgetter(name), objects))
        else:
            columns[name] = [shared[name] if name in shared else field.get_default()] * len(objects)
    ids = new_ids(model, len(objects))
    insert(model, ["id", *columns], list(zip(ids, *columns.values(), strict=True)))
    for row, pk in zip(objects, ids, strict=True):
        row.pk = pk


def update(model: type[models.Model], names: Sequence[str], rows: Sequence[Row]) -> None:
    """Each row holds new values of the named fields, and then its id."""
    if not rows:
        return
    fields, columns = _prepared(model, [*names, "id"], rows)
    changes = []
    for number, field in enumerate(fields[:-1], 1):
        # PostgreSQL takes JSON and NULL for text. Text itself is not cast, which would cut it to fit.
        cast = connection.vendor == "postgresql" and not isinstance(field, models.CharField)
        changes.append(f'"{field.column}" = new.column{number}' + f"::{field.cast_db_type(connection)}" * cast)
    start = f"UPDATE {model._meta.db_table} SET {', '.join(changes)}"
    with connection.cursor() as cursor:
        for values, parameters in _statements(columns):
            cursor.execute(f"{start} FROM ({values}) AS new WHERE id = new.column{len(fields)}", parameters)


def _prepared(model: type[models.Model], names: Sequence[str], rows: Sequence[Row]) -> tuple[list[Any], list[Row]]:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    columns: list[Row] = list(zip(*rows, strict=True))
    for place, field in enumerate(fields):
        if isinstance(field, HoldsMessages):
            columns[place] = list(map(field.stored, columns[place]))
        if isinstance(field, models.JSONField):
            columns[place] = [
                None if value is None else "{}" if value == {} else _as_json(value) for value in columns[place]
            ]
        elif isinstance(field, models.IntegerField | models.FloatField):  # drivers mangle NumPy's numbers
            number = float if isinstance(field, models.FloatField) else int
            columns[place] = [None if value is None else number(value) for value in columns[place]]
        elif isinstance(field, models.DateField | models.UUIDField):
            columns[place] = list(map(cache(partial(field.get_db_prep_save, connection=connection)), columns[place]))
    return fields, columns


def _statements(columns: list[Row]) -> Iterator[tuple[str, list[Any]]]:
    slots, size = f"({', '.join(['%s'] * len(columns))})", _PARAMETERS // len(columns)
    rows = list(zip(*columns, strict=True))
    for start in range(0, len(rows), size):
        batch = rows[start : start + size]
        yield f"VALUES {', '.join([slots] * len(batch))}", list(chain.from_iterable(batch))


def _copied(value: Any) -> str:
    """A value in the text format of PostgreSQL's COPY."""
    if isinstance(value, str):
        return value and value.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r")
    if value is None:
        return "\\N"
    return f"\\\\x{value.hex()}" if isinstance(value, (bytes, memoryview)) else str(value)


def new_ids(model: type[models.Model], count: int) -> Sequence[int]:
    """Insert the rows before asking for more."""
    if not count:
        return []
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            sequence = "(SELECT pg_get_serial_sequence(%s, 'id')::regclass)"
            cursor.execute(f"SELECT nextval({sequence}) FROM generate_series(1, %s)", [model._meta.db_table, count])
            return [pk for (pk,) in cursor.fetchall()]
        assert connection.in_atomic_block  # which holds SQLite's one write lock, so the ids run on
        cursor.execute("SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        return range(first := cursor.fetchone()[0], first + count)


@contextmanager
def in_bulk() -> Iterator[None]:
    """Settings for writes that fall all over SQLite's indexes."""
    # Pragmas last only as long as the connection, which is this thread's own.
    wanted = {"cache_size": -64_000, "wal_autocheckpoint": 20_000} if connection.vendor == "sqlite" else {}
    usual = _set_pragmas(wanted)
    try:
        yield
    finally:
        _set_pragmas(usual)


def _set_pragmas(values: dict[str, int]) -> dict[str, int]:
    before = {}
    for name, value in values.items():
        with connection.cursor() as cursor:
            before[name] = cursor.execute(f"PRAGMA {name}").fetchone()[0]
            cursor.execute(f"PRAGMA {name} = {value}")
    return before


def give_way(since: float | None = None, gap: float = _GAP) -> None:
    """SQLite has one writer and no queue: those who wait get in only if there is a gap between transactions.

    What was done `since` the last one ended, on the monotonic clock, counts toward the gap.
    """
    if connection.vendor == "sqlite":
        time.sleep(max(gap - (time.monotonic() - since if since else 0), 0))


def refresh_statistics(model: type[models.Model]) -> None:
    """PostgreSQL takes a minute to notice that a table has grown. Until then it scans what it should look up."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {model._meta.db_table}")


def listed(ids: Iterable[int]) -> RawSQL:
    """For `__in`: the ORM takes longer over a long list of ids than the database does."""
    return RawSQL(", ".join(f"{pk:d}" for pk in ids) or "NULL", [])


def portions(items: Iterable[T], size: int, weight: Callable[[T], int], most: int) -> Iterator[list[T]]:
    """Batches that also end once their items weigh the `most`."""
    for batch in batches(items, size):
        start = total = 0
        for end, item in enumerate(batch, 1):
            total += weight(item)
            if total >= most or end == len(batch):
                yield batch[start:end]
                start, total = end, 0


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
