"""Work out the scheme that a file's answers have."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from annotation.formats.interface import LabelRecord
from annotation.kinds import Kind, Row
from annotation.kinds.answers import NEUTRAL, VOID
from annotation.kinds.fields import (
    CHOICE,
    CHOICES,
    GRID,
    NUMBER,
    Field,
    as_code,
    as_number,
    is_blank,
)
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import (
    MAX_NAME_LENGTH,
    MAX_NUMBER,
    MAX_OPTIONS,
    MAX_ROWS,
    RESERVED_MARK_KEYS,
    RESERVED_ROW_KEYS,
    scheme_of,
    with_scheme,
)
from baobian.errors import InputError, gettext_noop

_KINDS = [preset.kind for preset in PRESETS.values()]
USUAL_SPANS = frozenset(span.name for kind in _KINDS for span in kind.further_spans)
USUAL_MARK_FIELDS = frozenset(field.name for kind in _KINDS for field in kind.mark_fields)
_SCALES = {
    field.name: field for kind in _KINDS for field in kind.mark_fields if field.type == NUMBER
}
_RANGES = ((0, 1), (-1, 1), (1, 5), (0, 5), (-5, 5), (1, 10), (0, 10), (-10, 10), (0, 100))
_CODES = frozenset(range(-2, 3))
_MANY_OPTIONS = 50

_Marks = Sequence[tuple[str, Row]]  # Each with its text.


def usual_fields(kind: Kind) -> list[str]:
    """The fields that some preset of this kind has."""
    return [field.name for each in _KINDS if each.name == kind.name for field in each.fields]


def infer_kind(start: Kind, records: Sequence[LabelRecord], context: Collection[str] = ()) -> Kind:
    """`start` gives the labels, and the titles and options that it has for the file's fields."""
    answered = [each for each in records if each.is_labelled]
    scheme = scheme_of(start)
    rows = [each.row for each in answered if each.row.get("label") != VOID]
    names = dict.fromkeys(name for each in answered for name in each.fields)
    scheme["fields"] = [_item_field(name, rows, start) for name in names]
    scheme["context"] = _context(start, records, context)
    if start.marks_field:
        if marks := [(each.text, mark) for each in answered for mark in _marks(each)]:
            scheme |= _mark_scheme(start, marks)
    elif names and not any("label" in row or "triples" in row for row in rows):
        scheme["labels"] = [VOID] if len(rows) < len(answered) else []
    kept = {key: part for key, part in scheme.items() if part or key == "labels"}
    return with_scheme(start.name, kept)


def has_neutral_marks(kind: Kind, records: Iterable[LabelRecord]) -> bool:
    polarities = (mark.get("polarity") for each in records for mark in _marks(each))
    neutral = str(NEUTRAL)
    return bool(kind.marks_field) and any(as_code(each) == neutral for each in polarities)


def field_for(name: str, values: Sequence[Any], known: Field | None = None) -> Row | None:
    """The field that holds all these values, if one can. A value that is missing is None."""
    given = [value for value in values if not is_blank(value)]
    field: Row = {"name": name, "required": len(given) == len(values)}
    if known and all(_fits(known, value) for value in _distinct(given)):
        return _as_json(known) | field | ({} if known.required else {"required": False})
    shape = _shape(name, given) if given and _is_name(name) else None
    if shape and known and known.type == shape["type"] == GRID:
        # A short file may not use every option.
        names = [option.name for option in known.options]
        shape["options"] = names if set(shape["options"]) <= set(names) else shape["options"]
    return shape and field | shape


def _item_field(name: str, rows: Sequence[Row], start: Kind) -> Row:
    known = next((field for field in start.fields if field.name == name), None)
    values = [row.get(name) for row in rows]
    if not (known or any(not is_blank(value) for value in values)):
        usual = (f for kind in _KINDS if kind.name == start.name for f in kind.fields)
        known = next((field for field in usual if field.name == name), None)
    if name in RESERVED_ROW_KEYS or not (field := field_for(name, values, known)):
        raise InputError(
            gettext_noop(
                "“%(name)s” cannot be a field, which holds a number, or one or several of "
                "%(most)s options at most, or an option for each row of a grid. Leave it a column."
            ),
            name=name,
            most=MAX_OPTIONS,
        )
    return field


def _context(start: Kind, records: Sequence[LabelRecord], named: Collection[str]) -> list[str]:
    """Without marks, a column `target` says what each label is about."""
    columns = {name for each in records for name in each.columns}
    usual = start.context or [
        name for name in sorted(columns) if name.lower() == "target" and not start.marks_field
    ]
    return list(named or usual)


def _marks(record: LabelRecord) -> Iterator[Row]:
    return (mark for mark in record.row.get("triples", ()) if not mark.get("ignored"))


def _mark_scheme(start: Kind, marks: _Marks) -> Row:
    """A key that nothing can hold is left out, and is then reported with each of its rows."""
    keys = dict.fromkeys(key for _, mark in marks for key in mark)
    known = {field.name: field for field in start.mark_fields}
    spans, fields = _usual_spans(start, marks), []
    for name in dict.fromkeys(key.removesuffix("_span") for key in keys):
        if name in (*RESERVED_MARK_KEYS, "ignored") or not _is_name(name) or name.endswith("_span"):
            continue
        values = [mark.get(name) for _, mark in marks]
        field = field_for(name, values, known.get(name))
        is_span = f"{name}_span" in keys or _are_strings(name, marks, keys, field)
        if is_span and start.has_targets:
            spans.append({"name": name, "outside": _is_outside(name, marks)})
        elif field:
            fields.append(field)
    scheme = {"spans": spans, "mark_fields": fields, "polarity_from": ""}
    source = start.polarity_from or "valence"
    if any(f["name"] == source and f["type"] == NUMBER and f["required"] for f in fields):
        kind = with_scheme(start.name, scheme | {"polarity_from": source})
        if all(_follows(kind, mark) for _, mark in marks):
            scheme["polarity_from"] = source
    return scheme


def _usual_spans(start: Kind, marks: _Marks) -> list[Row]:
    if not start.has_targets:
        return []
    spans: list[Row] = []
    phrases = sum(bool(mark.get("phrase") or mark.get("phrase_span")) for _, mark in marks)
    if phrases < len(marks) or not start.needs_phrase:
        spans.append({"name": "phrase", "hidden": not phrases})
    if start.mark_spans[1].outside or _is_outside("target", marks):
        spans.append({"name": "target", "outside": True})
    return spans


def _is_outside(name: str, marks: _Marks) -> bool:
    """A null span beside a string says so only in a file that gives other spans."""
    key = f"{name}_span"
    has_spans = any(mark.get(key) for _, mark in marks)
    return any(
        (text and string.strip() not in text) or (has_spans and key in mark)
        for text, mark in marks
        if isinstance(string := mark.get(name), str) and string.strip() and not mark.get(key)
    )


def _are_strings(name: str, marks: _Marks, keys: Collection[str], field: Row | None) -> bool:
    """Whether a key without offsets quotes texts, and does not choose among options."""
    given = [(text, mark[name]) for text, mark in marks if not is_blank(mark.get(name))]
    if name in USUAL_MARK_FIELDS or not all(isinstance(value, str) for _, value in given):
        return False
    if name in USUAL_SPANS or not (given and field):
        return name in USUAL_SPANS or bool(given)
    quoted = sum(value in text for text, value in given)
    if len(field["options"]) > _MANY_OPTIONS:
        return 3 * quoted > len(given)
    return quoted == len(given) and not any(key.endswith("_span") for key in keys)


def _follows(kind: Kind, mark: Row) -> bool:
    number = as_number(mark[kind.polarity_from])
    if number is None or is_blank(mark.get("polarity")):
        return True
    return as_number(mark["polarity"]) == kind.implied_polarity(((kind.polarity_from, number),))


def _shape(name: str, given: Sequence[Any]) -> Row | None:
    if all(isinstance(value, dict) for value in given):
        rows = list(dict.fromkeys(row for value in given for row in value))
        options = _options(each for value in given for each in value.values())
        # A short file may happen to lack one of the three polarities.
        options = [1, -1, 0] if set(options) <= {1, -1, 0} and options else options
        fits = options and len(rows) <= MAX_ROWS and all(map(_is_name, rows))
        return {"type": GRID, "rows": rows, "options": options} if fits else None
    if all(isinstance(value, list) for value in given):
        options = _options(each for value in given for each in value)
        return {"type": CHOICES, "options": options} if options else None
    if numbers := _numbers(name, given):
        return {"type": NUMBER} | _range(name, numbers)
    options = _options(given)
    return {"type": CHOICE, "options": options} if options else None


def _numbers(name: str, given: Sequence[Any]) -> list[float]:
    """Empty unless the values measure something. An "n/a" among fractions is reported later."""
    is_scale = name.lower() in _SCALES
    read = (as_number(value) for value in given if is_scale or not isinstance(value, str))
    numbers = [number for number in read if number is not None and abs(number) <= MAX_NUMBER]
    if is_scale or not all(number.is_integer() for number in numbers):
        return numbers if 2 * len(numbers) >= len(given) else []
    return numbers if len(numbers) == len(given) and not set(numbers) <= _CODES else []


def _range(name: str, numbers: Collection[float]) -> Row:
    low, high = min(numbers), max(numbers)
    if (scale := _SCALES.get(name.lower())) and scale.min <= low <= high <= scale.max:
        return {key: getattr(scale, key) for key in ("min", "max", "tolerance", "step")}
    limit = 10 ** math.ceil(math.log10(max(abs(low), abs(high), 1)))
    ranges = (*_RANGES, (-limit if low < 0 else 0, limit))
    least, most = next(each for each in ranges if each[0] <= low and high <= each[1])
    width = most - least
    if all(float(number).is_integer() for number in numbers):
        # On a short scale of whole numbers, 3 and 4 are different answers.
        return {"min": least, "max": most, "tolerance": width // 20 if width > 20 else 0, "step": 1}
    step = 0.1 if width <= 2 else 0.5
    return {"min": least, "max": most, "tolerance": max(step, width / 10), "step": step}


def _options(values: Iterable[Any]) -> list[Any]:
    """Whole numbers in order, or else names as they first occur. Empty if they cannot be names."""
    found: dict[str, Any] = {}
    for value in values:
        if isinstance(value, dict | list):
            return []
        if not is_blank(value):
            if isinstance(value, float) and value.is_integer():
                value = int(value)
            name = as_code(value) if isinstance(value, bool) else str(value).strip()
            found[name] = value
    if len(found) > MAX_OPTIONS or not all(map(_is_name, found)):
        return []
    is_whole = all(type(value) is int for value in found.values())
    return sorted(found.values()) if is_whole else list(found)


def _is_name(name: str) -> bool:
    is_plain = name == " ".join(name.split()) and min(name, default="") >= " "
    return is_plain and len(name) <= MAX_NAME_LENGTH


def _distinct(values: Iterable[Any]) -> Iterable[Any]:
    return {repr(value): value for value in values}.values()


def _fits(field: Field, value: object) -> bool:
    try:
        field.clean(value)
    except InputError:
        return False
    return True


def _as_json(field: Field) -> Row:
    row: Row = scheme_of(Kind("", (), fields=(field,)))["fields"][0]
    return row


def column_values(records: Iterable[LabelRecord]) -> dict[str, list[Any]]:
    """Each column's values, in the rows that have it."""
    found = defaultdict(list)
    for each in records:
        for name, value in each.columns.items():
            found[name].append(value)
    return found
