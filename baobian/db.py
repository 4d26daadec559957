"""Plain SQL for what is done for each sentence or answer, where the ORM is many times slower."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from typing import Any

import orjson
from django.db import connection, connections, transaction
from django.db.models import DateTimeField, Field, JSONField, Model, QuerySet

BATCH = 2000


def execute(statement: str, values: Sequence[Any]) -> list[Any]:
    """Run a frequent statement, which PostgreSQL then plans only once for each connection."""
    database = connections["default"]
    with database.cursor() as cursor:
        if database.vendor != "postgresql":
            cursor.execute(statement, values)
            return list(cursor.fetchall())
        from psycopg import Cursor

        # Django's cursor writes the values into the statement, so it cannot be prepared. Running
        # psycopg's own as the last wrapper lets other wrappers, and query counts, still see it.
        with (
            database.wrap_database_errors,
            Cursor(cursor.connection) as prepared,
            database.execute_wrapper(lambda *_: prepared.execute(statement, values)),
        ):
            cursor.execute(statement, values)
            return [] if prepared.rownumber is None else prepared.fetchall()


def select(models: tuple[type[Model], ...], rest: str, values: Sequence[Any]) -> list[list[Any]]:
    """Read an instance of each model from each row. `rest` is the statement from `FROM` on.

    A model that an outer join did not find is None.
    """
    columns, readers = _selection(models)
    rows = execute(f"SELECT {columns} {rest}", values)
    return [[read(row) for read in readers] for row in rows]


def slots(values: Collection[Any]) -> str:
    return ", ".join(["%s"] * len(values))


def read_json(value: str | None) -> Any:
    return value and orjson.loads(value)


def read_time(value: datetime | None) -> datetime | None:
    """SQLite stores UTC without a time zone."""
    return value.replace(tzinfo=UTC) if value and not value.tzinfo else value


@cache
def stored_fields(model: type[Model]) -> list[Field]:
    """The fields that have a column, in the model's order."""
    fields = (field for field in model._meta.get_fields() if isinstance(field, Field))
    return [field for field in fields if field.concrete and not field.many_to_many]


@cache
def _selection(models: tuple[type[Model], ...]) -> tuple[str, list[Callable[[Any], Any]]]:
    quote = connection.ops.quote_name
    columns: list[str] = []
    readers = []
    for model in models:
        readers.append(_reader(model, len(columns)))
        table = quote(model._meta.db_table)
        columns += [f"{table}.{quote(str(field.column))}" for field in stored_fields(model)]
    return ", ".join(columns), readers


def _reader(model: type[Model], start: int) -> Callable[[Sequence[Any]], Model | None]:
    """For the model's columns, which begin at `start` with its primary key."""
    fields = stored_fields(model)
    names = [field.attname for field in fields]
    converters = [
        (index, read_json if isinstance(field, JSONField) else read_time)
        for index, field in enumerate(fields)
        if isinstance(field, JSONField | DateTimeField)
    ]

    def read(row: Sequence[Any]) -> Model | None:
        if row[start] is None:
            return None
        values = list(row[start : start + len(names)])
        for index, convert in converters:
            values[index] = convert(values[index])
        return model.from_db("default", names, values)

    return read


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
            cursor.executemany(f"INSERT INTO {table} VALUES ({slots(columns)})", list(rows))


def insert(*rows: Model) -> None:
    """Like `save`, for new rows of one model. Each row gets its primary key."""
    meta, quote = rows[0]._meta, connection.ops.quote_name
    fields = [field for field in stored_fields(type(rows[0])) if not field.primary_key]
    columns = ", ".join(quote(str(field.column)) for field in fields)
    table = quote(meta.db_table)
    statement = f"INSERT INTO {table} ({columns}) VALUES ({slots(fields)}) RETURNING id"
    for row in rows:
        [(row.pk,)] = execute(statement, _values(row, fields))


def update(row: Model, names: Sequence[str]) -> None:
    """Like `save(update_fields=names)`."""
    meta, quote = row._meta, connection.ops.quote_name
    fields = [field for field in stored_fields(type(row)) if field.attname in names]
    columns = ", ".join(f"{quote(str(field.column))} = %s" for field in fields)
    statement = f"UPDATE {quote(meta.db_table)} SET {columns} WHERE id = %s"
    execute(statement, [*_values(row, fields), row.pk])


def _values(row: Model, fields: Sequence[Field]) -> list[Any]:
    database = connections["default"]
    return [field.get_db_prep_save(getattr(row, field.attname), database) for field in fields]


def delete_rows(model: type[Model], keys: Collection[Any], column: str | None = None) -> None:
    """Delete by primary key, or by `column`, without looking for rows that refer to these."""
    if keys:
        quote = connection.ops.quote_name
        table, column = quote(model._meta.db_table), quote(str(column or model._meta.pk.column))
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {table} WHERE {column} IN ({slots(keys)})", list(keys))


def as_json(value: object) -> str:
    return orjson.dumps(value).decode()


class WriteThrottle:
    """One long task's transactions, with gaps between them in which others can write.

    A process that waits for SQLite's write lock polls for it, so it would never find the lock
    free between back-to-back transactions.
    """

    def __init__(self) -> None:
        self._next_at = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        if connection.vendor == "sqlite" and transaction.get_autocommit():
            time.sleep(max(0, self._next_at - time.monotonic()))
        with transaction.atomic():
            started = time.monotonic()
            yield
        ended = time.monotonic()
        self._next_at = ended + (ended - started) / 2


def delete_in_batches(rows: QuerySet) -> None:
    """Delete rows that nothing refers to, never holding SQLite's write lock for long."""
    throttle = WriteThrottle()
    while keys := list(rows.values_list("pk", flat=True)[:BATCH]):
        with throttle.take():
            delete_rows(rows.model, keys)


def refresh_statistics(*models: type[Model]) -> None:
    """After a bulk load, PostgreSQL plans for empty tables until they are analyzed."""
    if connection.vendor == "postgresql":
        tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in models)
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {tables}")
