"""Fields as other tools hold them: a named control for each field, or for each row of a grid."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from annotation.formats.interface import LabelRecord, ReadOptions
from annotation.formats.marks import with_labels
from annotation.kinds import Row
from annotation.kinds.fields import CHOICE, CHOICES, GRID, Field, as_number

# The type of a string that stands outside the text.
TEXT = "text"
# The type of a control that is known to be a field's, though not which type of field.
VALUE = "value"
_ROW = "--"


class Control(NamedTuple):
    name: str
    value: Any
    type: str = CHOICE

    @property
    def options(self) -> list[str]:
        return list(map(str, self.value if isinstance(self.value, list) else [self.value]))


def controls_of(fields: Iterable[Field], holder: Row) -> Iterator[Control]:
    """An empty list or grid gets a control too, since it is an answer."""
    for field in fields:
        if (value := holder.get(field.name)) is None:
            continue
        if field.type != GRID:
            yield Control(field.name, value, field.type)
        elif value:
            yield from (Control(row_control(field, row), each) for row, each in value.items())
        else:
            yield Control(row_control(field, ""), [], CHOICES)


def row_control(field: Field, row: object) -> str:
    return f"{field.name}{_ROW}{row}"


def is_value(control: Control, fields: Sequence[Field]) -> bool:
    """Otherwise it is a choice that may be a label or a polarity."""
    is_named = _ROW in control.name or any(field.name == control.name for field in fields)
    return is_named or control.type not in (CHOICE, CHOICES)


def values_of(controls: Iterable[Control], fields: Sequence[Field]) -> Row:
    """The inverse of `controls_of`. Cleaning refuses several values for one choice."""
    given: dict[str, list[Any]] = {}
    for name, value, _ in controls:
        given.setdefault(name, []).extend(value if isinstance(value, list) else [value])
    types = {field.name: field.type for field in fields}
    values: Row = {}
    for name, listed in given.items():
        value = listed[0] if len(listed) == 1 and types.get(name) != CHOICES else listed
        grids = (grid for grid in types if types[grid] == GRID and name.startswith(grid + _ROW))
        if name in types or _ROW not in name:
            values[name] = value
        else:
            grid = next(grids, name.partition(_ROW)[0])
            row = name.removeprefix(grid + _ROW)
            # Tools keep options as text, and a new scheme would then take these for names.
            value = int(value) if value in ("1", "-1", "0") else value
            values.setdefault(grid, {}).update({row: value} if listed else {})
    return values


def with_controls(
    entry: LabelRecord, controls: Sequence[Control], options: ReadOptions
) -> LabelRecord:
    """The item's fields and its label. Users name their controls, so any other gives a label."""
    fields = options.kind.fields
    has_label = options.infers and any(each.name.lower() == "label" for each in controls)
    values, labels = [], []
    for each in controls:
        if each.name and each.name.lower() != "label" and (has_label or is_value(each, fields)):
            values.append(each)
        else:
            labels += each.options
    entry.row.update(values_of(values, fields))
    return with_labels(entry, labels, options)


def as_names(control: Control) -> list[str]:
    """For doccano, where everything is a label's name."""
    return [f"{control.name}={option}" for option in control.options or [""]]


def from_name(name: str) -> Control:
    field, _, option = name.partition("=")
    is_number = "." in option and str(as_number(option)) == option
    return Control(field, float(option) if is_number else option or [])
