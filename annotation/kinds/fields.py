"""The parts that a scheme is made of, and how each type of value is cleaned and written."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from annotation.kinds.answers import OptionName, Scalar, Value, Values
from baobian.errors import InputError, gettext_noop

CHOICE, CHOICES, GRID, NUMBER = TYPES = ("choice", "choices", "grid", "number")
_MAX_LISTED = 20
_SCALARS = (str, int, float)

# A value, cut into what is voted on: the options of `choices`, a grid's rows, or else None.
Cells = dict[OptionName | None, Scalar]


@dataclass(frozen=True)
class Option:
    """An option, a grid's row or a label. Answers store the name, which never changes."""

    name: OptionName
    title: str = ""
    description: str = ""
    hidden: bool = False


@dataclass(frozen=True)
class SpanField:
    name: str
    title: str = ""
    description: str = ""
    hidden: bool = False
    # Whether it may be a string with no span, which stands outside the item's text.
    outside: bool = False


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    title: str = ""
    description: str = ""
    hidden: bool = False
    # For `choices` and a grid, this asks only that the value be given. It may be empty.
    required: bool = True
    options: tuple[Option, ...] = ()
    rows: tuple[Option, ...] = ()
    min: float = 0
    max: float = 0
    tolerance: float = 0
    # How finely the editor sets a number. Files and gold may be finer.
    step: float = 1

    @property
    def is_needed(self) -> bool:
        return self.required and not self.hidden

    @property
    def cell_names(self) -> tuple[OptionName | None, ...]:
        if self.type in (CHOICE, NUMBER):
            return (None,)
        return tuple(each.name for each in (self.rows if self.type == GRID else self.options))

    def clean(self, raw: object) -> Value | None:
        """None for a value that is empty."""
        if is_blank(raw):
            return None
        if self.type == NUMBER:
            return self._number(raw)
        if self.type == CHOICE:
            return self._option(raw)
        if self.type == CHOICES:
            if not isinstance(raw, list):
                message = gettext_noop("“%(field)s” must be a list of options.")
                raise InputError(message, field=self.name)
            return self.join({self._option(each): 1 for each in raw})
        if not isinstance(raw, dict):
            message = gettext_noop("“%(field)s” must be an object with an option for each row.")
            raise InputError(message, field=self.name)
        cells: Cells = {}
        for row, each in raw.items():
            name = self._row(row)
            if not is_blank(each) and cells.setdefault(name, new := self._option(each)) != new:
                message = gettext_noop("“%(field)s” has the row “%(row)s” twice.")
                raise InputError(message, field=self.name, row=name)
        return self.join(cells)

    def load(self, stored: Any) -> Value | None:
        """The inverse of `dump`, for a value that is already clean."""
        if stored is None or self.type == CHOICE:
            return cast(Value | None, stored)
        if self.type == NUMBER:
            return float(stored)
        return self.join(stored if self.type == GRID else dict.fromkeys(stored, 1))

    def dump(self, value: Value | None) -> Any:
        if self.type in (CHOICE, NUMBER):
            return value
        cells = self.cells(value)
        names = [name for name in self.cell_names if name in cells]
        return {name: cells[name] for name in names} if self.type == GRID else names

    def cells(self, value: Any) -> Cells:
        """A chosen option of `choices` has the value 1. What is not chosen is left out."""
        if value is None:
            return {}
        if self.type == CHOICES:
            return dict.fromkeys(value, 1)
        return dict(value) if self.type == GRID else {None: value}

    def join(self, cells: Mapping[Any, Any]) -> Value | None:
        """The inverse of `cells`."""
        if self.type in (CHOICE, NUMBER):
            return cells.get(None)
        return tuple(sorted(cells.items() if self.type == GRID else cells)) or None

    def agrees(self, one: Any, other: Any) -> bool:
        """For two values, or two cells."""
        if self.type != NUMBER or one is None or other is None:
            return bool(one == other)
        # 4.35 - 3.35 is a little under or over 1.
        return bool(abs(one - other) <= self.tolerance + 1e-9)

    def hidden_in(self, value: Value) -> OptionName | None:
        """The name of something hidden that the value uses."""
        if self.hidden or not self.hides_something:
            return self.name if self.hidden else None
        cells = self.cells(value)
        chosen = cells.keys() if self.type == CHOICES else cells.values()
        rows = [row for row in self.rows if row.hidden and row.name in cells]
        options = [option for option in self.options if option.hidden and option.name in chosen]
        return next((each.name for each in (*rows, *options)), None)

    @cached_property
    def hides_something(self) -> bool:
        return self.hidden or any(each.hidden for each in (*self.rows, *self.options))

    @cached_property
    def _options(self) -> "Names":
        return Names(option.name for option in self.options)

    @cached_property
    def _rows(self) -> "Names":
        return Names(row.name for row in self.rows)

    def _option(self, raw: object) -> OptionName:
        if (name := self._options.find(raw)) is None:
            raise InputError(
                gettext_noop("“%(value)s” is not an option of “%(field)s”. Use one of: %(names)s."),
                value=raw,
                field=self.name,
                names=listing(self.options),
            )
        return name

    def _row(self, raw: object) -> OptionName:
        if (name := self._rows.find(raw)) is None:
            raise InputError(
                gettext_noop("“%(value)s” is not a row of “%(field)s”. Use one of: %(names)s."),
                value=raw,
                field=self.name,
                names=listing(self.rows),
            )
        return name

    def _number(self, raw: object) -> float:
        if (number := as_number(raw)) is None or not self.min <= number <= self.max:
            raise InputError(
                gettext_noop(
                    "“%(field)s” must be a number from %(min)s to %(max)s, not %(value)s."
                ),
                field=self.name,
                min=self.min,
                max=self.max,
                value=raw,
            )
        return number


class Names:
    """Finds a name as it is, or else as people and spreadsheets write it."""

    def __init__(self, names: Iterable[OptionName]) -> None:
        self._exact = {str(name): name for name in names}
        self._folded: dict[str, OptionName | None] = {}
        for name in self._exact.values():
            self._folded[as_code(name)] = None if as_code(name) in self._folded else name

    def find(self, raw: object) -> OptionName | None:
        if not isinstance(raw, _SCALARS):
            return None
        found = self._exact.get(str(raw))
        return self._folded.get(as_code(raw)) if found is None else found


def clean_values(fields: Iterable[Field], row: Mapping[str, Any], *, partial: bool) -> Values:
    values = {}
    for field in fields:
        if field.is_needed and not partial and is_blank(row.get(field.name)):
            raise InputError(gettext_noop("“%(field)s” needs a value."), field=field.name)
        values[field.name] = field.clean(row.get(field.name))
    return as_values(values)


def load_values(fields: Iterable[Field], row: Mapping[str, Any]) -> Values:
    return as_values({field.name: field.load(row.get(field.name)) for field in fields})


def dump_values(fields: Iterable[Field], values: Values) -> dict[str, Any]:
    """Every field has a key, so that all rows have the same ones."""
    given = dict(values)
    return {field.name: field.dump(given.get(field.name)) for field in fields}


def as_values(values: Mapping[str, Value | None]) -> Values:
    return tuple((name, value) for name in sorted(values) if (value := values[name]) is not None)


def as_code(raw: object) -> str:
    """Spreadsheets and data frames write 1 as 1.0, and people vary case and spacing."""
    return str(raw).strip().lower().removesuffix(".0")


def as_number(raw: object) -> float | None:
    if isinstance(raw, bool) or not isinstance(raw, _SCALARS):
        return None
    try:
        number = float(raw)
    except (ValueError, OverflowError):
        return None
    # Adding 0 turns -0.0, which PostgreSQL cannot store, into 0.0.
    return number + 0 if math.isfinite(number) else None


def is_blank(raw: object) -> bool:
    return raw is None or (isinstance(raw, str) and not raw.strip())


def listing(options: Iterable[Option]) -> str:
    names = [str(option.name) for option in options if not option.hidden]
    return ", ".join(names[:_MAX_LISTED]) + (", …" if len(names) > _MAX_LISTED else "")
