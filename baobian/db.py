"""Plain SQL for the writes made for each sentence or answer, where the ORM is many times slower."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import orjson
from django.db import connection, connections, transaction
from django.db.models import Field, Model, QuerySet

BATCH = 2000


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert plain values: no defaults apply, and JSON must be passed through `as_json`."""
    quote = connection.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            values = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {table} VALUES ({values})", list(rows))


def insert(*rows: Model) -> None:
    """As `save` or `bulk_create` for new rows of one model, giving each its key."""
    meta, quote = rows[0]._meta, connection.ops.quote_name
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    columns = ", ".join(quote(str(field.column)) for field in fields)
    slots = ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {quote(meta.db_table)} ({columns}) VALUES ({slots}) RETURNING id"
    for row in rows:
        [(row.pk,)] = execute(statement, _values(row, fields))
        row._state.adding = False


def update(row: Model, names: Sequence[str]) -> None:
    """As `save(update_fields=names)`."""
    meta, quote = row._meta, connection.ops.quote_name
    fields = [field for field in meta.concrete_fields if field.attname in names]
    columns = ", ".join(f"{quote(str(field.column))} = %s" for field in fields)
    statement = f"UPDATE {quote(meta.db_table)} SET {columns} WHERE id = %s"
    execute(statement, [*_values(row, fields), row.pk])


def _values(row: Model, fields: Sequence[Field]) -> list[Any]:
    database = connections["default"]
    return [field.get_db_prep_save(getattr(row, field.attname), database) for field in fields]


def execute(statement: str, values: Sequence[Any]) -> list[Any]:
    """Run a statement that is run often. PostgreSQL then plans it once for each connection."""
    database: Any = connections["default"]
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            from psycopg import Cursor

            cursor.cursor.close()
            cursor.cursor = Cursor(database.connection)
        cursor.execute(statement, values)
        return list(cursor.fetchall()) if cursor.description else []


def as_json(value: object) -> str:
    return orjson.dumps(value).decode()


class WriteThrottle:
    """One long task's transactions, with gaps between them in which others can write.

    Whoever waits for SQLite's one write lock only polls for it, and would never find it free
    between transactions that follow each other at once.
    """

    def __init__(self) -> None:
        self._next_at = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(max(0, self._next_at - time.monotonic()))
        with transaction.atomic():
            started = time.monotonic()
            yield
        ended = time.monotonic()
        self._next_at = ended + (ended - started) / 2


def delete_in_batches(rows: QuerySet) -> None:
    """Delete rows that nothing points at, never holding SQLite's one write lock for long."""
    turns = WriteThrottle()
    while keys := list(rows.values_list("pk", flat=True)[:BATCH]):
        with turns.take():
            rows.model.objects.filter(pk__in=keys)._raw_delete(rows.db)


def refresh_statistics(*models: type[Model]) -> None:
    """After a bulk load, PostgreSQL plans for empty tables until it is told otherwise."""
    if connection.vendor == "postgresql":
        tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in models)
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {tables}")
