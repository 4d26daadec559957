"""A table's rows to JSON Lines and back."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from datetime import timedelta
from itertools import islice
from typing import IO, Any

import orjson
from django.db import connections, models
from django.db.models import Field, Model
from django.db.models.functions import Cast
from django.utils.duration import duration_iso_string

from baobian.db import insert_rows, stored_fields

# Few enough that a batch of long documents is still small.
_ROWS_PER_BATCH = 500
_BYTES_PER_BATCH = 2**20
# Both databases take these as JSON has them. JSON itself travels as text, which is quicker, and
# keeps its null apart from SQL's.
_PLAIN = (
    *(models.IntegerField, models.BooleanField, models.CharField, models.TextField),
    models.JSONField,
)


def fields_of(model: type[Model]) -> dict[str, Field]:
    fields = stored_fields(model)
    return {str(field.column): field for field in fields if not getattr(field, "generated", False)}


def dump_rows(model: type[Model], out: IO[bytes]) -> int:
    fields = list(fields_of(model).values())
    columns = [
        Cast(field.attname, models.TextField())
        if isinstance(field, models.JSONField)
        else field.attname
        for field in fields
    ]
    # JSON has no infinity.
    floats = {n: repr for n, field in enumerate(fields) if isinstance(field, models.FloatField)}
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(_ROWS_PER_BATCH)
    count = 0
    while batch := list(islice(rows, _ROWS_PER_BATCH)):
        if floats:
            batch = _converted([list(row) for row in batch], floats)
        out.write(b"\n".join([orjson.dumps(row, _as_text) for row in batch]) + b"\n")
        count += len(batch)
    return count


def load_rows(model: type[Model], columns: Sequence[str], lines: IO[bytes]) -> int:
    fields = fields_of(model)
    readers = {n: read for n, column in enumerate(columns) if (read := _reader(fields[column]))}
    count = 0
    while batch := lines.readlines(_BYTES_PER_BATCH):
        insert_rows(model, columns, _converted(list(map(orjson.loads, batch)), readers))
        count += len(batch)
    return count


def _as_text(value: Any) -> str:
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return duration_iso_string(value) if isinstance(value, timedelta) else str(value)


def _reader(field: Any) -> Callable[[Any], Any] | None:
    if field.is_relation:
        return _reader(field.target_field)
    if isinstance(field, _PLAIN):
        return None
    if isinstance(field, models.BinaryField):
        return b64decode
    database = connections["default"]
    return lambda value: field.get_db_prep_save(field.to_python(value), database)


def _converted(rows: list[Any], converters: dict[int, Any]) -> list[Any]:
    for column, convert in converters.items():
        for row in rows:
            if row[column] is not None:
                row[column] = convert(row[column])
    return rows
