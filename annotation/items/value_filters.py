"""Filters on the gold's fields, such as `category=价格`, `aspects.位置=-1` or `valence<=3`."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from django.db.models import BooleanField, Case, Func, Q, When

from annotation.kinds import Kind
from annotation.kinds.answers import NEGATIVE, NEUTRAL, POSITIVE, Scalar
from annotation.kinds.fields import CHOICE, CHOICES, GRID, NUMBER, Field, Names, Option, as_number
from annotation.queue.digests import bin_of, character

AT_LEAST, AT_MOST, EQUAL = ">=", "<=", "="
POLARITY = Field("polarity", CHOICE, options=tuple(map(Option, (POSITIVE, NEGATIVE, NEUTRAL))))


class Condition(NamedTuple):
    """With no `sign`, any value will do."""

    field: Field
    row: str = ""
    sign: str = ""
    value: Scalar = ""

    def __str__(self) -> str:
        value = f"{self.value:.15g}" if isinstance(self.value, float) else self.value
        return f"{self.field.name}{'.' * bool(self.row)}{self.row}{self.sign}{value}"

    def characters(self) -> list[str]:
        """A gold that meets the condition has one of these in its digest."""
        field, row, sign, value = self
        if not sign or field.type != NUMBER:
            return [character(field.name, row, value)]
        first = bin_of(field, field.min if sign == AT_MOST else float(value))
        last = bin_of(field, field.max if sign == AT_LEAST else float(value))
        return [character(field.name, "", each) for each in range(first, last + 1)]


def filtered_fields(kind: Kind) -> dict[str, tuple[Field, ...]]:
    """By the name of the filter that takes them."""
    return {"field": kind.fields, "mark": (POLARITY, *kind.mark_fields) * bool(kind.marks_field)}


def read_condition(fields: Iterable[Field], text: str) -> Condition | None:
    """A name may hold any character, so the text is matched against the scheme's names."""
    subjects = [
        Condition(field, str(row))
        for field in fields
        for row in ("", *(row.name for row in field.rows))
    ]
    for subject in sorted(subjects, key=lambda each: -len(str(each))):
        if text == str(subject):
            return subject
        for sign in _signs(subject):
            if text.startswith(start := f"{subject}{sign}"):
                field, raw = subject.field, text.removeprefix(start)
                options = Names(option.name for option in field.options)
                value = as_number(raw) if field.type == NUMBER else options.find(raw)
                if value is not None:
                    return subject._replace(sign=sign, value=value)
    return None


def _signs(subject: Condition) -> tuple[str, ...]:
    if subject.field.type == NUMBER:
        return AT_LEAST, AT_MOST, EQUAL
    return (EQUAL,) if subject.row or subject.field.type != GRID else ()


def gold_meets(conditions: Sequence[Condition], marks_field: str = "") -> Q:
    """For the items whose gold meets all the conditions or, with `marks_field`, one mark does."""
    likely = Q()
    for condition in conditions:
        likely &= reduce(or_, (Q(gold__digest__contains=each) for each in condition.characters()))
    exact = _Meets("gold__answer", conditions, marks_field)
    # With AND, the database could parse the answer first.
    return Q(Case(When(likely | Q(gold__digest=""), then=exact), default=False))


class _Meets(Func):
    output_field = BooleanField()

    def __init__(self, answer: str, conditions: Sequence[Condition], marks_field: str) -> None:
        super().__init__(answer)
        self.conditions, self.marks_field = tuple(conditions), marks_field

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        column, _ = compiler.compile(self.source_expressions[0])
        holder = f"$.{self.marks_field}[*]" if self.marks_field else "$"
        path = f"{holder} ? ({' && '.join(map(_json_path, self.conditions))})"
        return f"jsonb_path_exists({column}, %s::jsonpath)", [path]

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        column, _ = compiler.compile(self.source_expressions[0])
        tests = [_sqlite("mark.value" if self.marks_field else column, c) for c in self.conditions]
        sql = " AND ".join(test for test, _ in tests)
        if self.marks_field:
            marks = f"json_each({column}, '$.{self.marks_field}') AS mark"
            sql = f"EXISTS (SELECT 1 FROM {marks} WHERE {sql})"
        return f"({sql})", [value for _, values in tests for value in values]


def _keys(condition: Condition) -> Iterator[str]:
    return filter(None, (condition.field.name, condition.row))


def _json_path(condition: Condition) -> str:
    """A path tests each element of a list, so `choices` needs nothing of its own."""
    path = "".join(f".{json.dumps(key)}" for key in _keys(condition))
    if condition.sign:
        sign = "==" if condition.sign == EQUAL else condition.sign
        return f"@{path} {sign} {json.dumps(condition.value)}"
    is_whole_grid = condition.field.type == GRID and not condition.row
    return f"exists(@{path}{'.*' * is_whole_grid} ? (@ != null))"


def _sqlite(holder: str, condition: Condition) -> tuple[str, list[object]]:
    values: list[object] = []
    for key in _keys(condition):
        if key.isascii() and key.isidentifier():
            holder = f"json_extract({holder}, '$.{key}')"
        else:
            # In a path, SQLite does not take a character and its escape for the same key.
            holder = f"(SELECT value FROM json_each({holder}) WHERE key = %s)"
            values.append(key)
    kind = condition.field.type
    if not condition.sign:
        holds_many = kind in (CHOICES, GRID) and not condition.row
        return f"{holder} NOT IN ('[]', '{{}}')" if holds_many else f"{holder} IS NOT NULL", values
    values.append(condition.value)
    if kind == CHOICES:
        return f"EXISTS (SELECT 1 FROM json_each({holder}) WHERE value = %s)", values
    return f"{holder} {condition.sign} %s", values
