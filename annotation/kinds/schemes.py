"""A scheme as JSON: read it into a `Kind`, write it back, and say whether it may change.

Stored schemes are read by the same code, so a rule that a release has had must never be tightened.
"""

import dataclasses
import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NoReturn, TypeVar

from annotation.kinds import KINDS, MARK_LISTS, MAX_SPANS, RETRIEVAL, Kind, Row
from annotation.kinds.answers import OptionName
from annotation.kinds.fields import CHOICE, CHOICES, GRID, NUMBER, TYPES, Field, Option, SpanField
from baobian.errors import InputError, gettext_noop

T = TypeVar("T")

MAX_FIELDS = 30
MAX_OPTIONS = 500
MAX_ROWS = 100
MAX_LABELS = 100
MAX_CONTEXT = 5
MAX_NAME_LENGTH = 100
MAX_DESCRIPTION_LENGTH = 500
MAX_NUMBER = 10**9
# Keys that rows, exports or the calls that take an answer use for something else.
RESERVED_ROW_KEYS = frozenset(
    {"id", "text", "label", "reason", *MARK_LISTS, "item", "document", "candidate", "split"}
    | {"confidence", "basis", "annotator", "seat", "suggested", "suggestion"}
    | {"note", "seconds", "revise", "guideline_version", "stamp", "override"}
    | {"round", "counted", "at", "domain", "medium", "model_vote", "who_answers"}
)
RESERVED_MARK_KEYS = frozenset({"word", "target", "phrase", "polarity", "confidence"})

_KEYS = ("labels", "fields", "spans", "mark_fields", "context", "polarity_from", "preset")
_NAMED = ("name", "title", "description")
_FIELD_KEYS = (*_NAMED, "hidden", "type", "required")
_TYPE_KEYS = {
    CHOICE: ("options",),
    CHOICES: ("options",),
    GRID: ("options", "rows"),
    NUMBER: ("min", "max", "tolerance", "step"),
}


def with_scheme(kind: str, scheme: object) -> Kind:
    """The kind of this name with a scheme's additions. An invalid scheme is refused."""
    if scheme is None or scheme == {}:
        return KINDS[kind]
    try:
        return _read_once(kind, json.dumps(scheme))
    except RecursionError:
        _refuse("scheme", gettext_noop("%(where)s: it is nested too deeply."))


def scheme_of(kind: Kind) -> Row:
    """The inverse of `with_scheme`. Whatever has its default is left out."""
    scheme: Row = {key: _as_json(getattr(kind, key)) for key in _KEYS[1:] if getattr(kind, key)}
    return scheme if kind.own_labels is None else {"labels": _as_json(kind.own_labels)} | scheme


def check_change(old: Kind, new: Kind) -> None:
    """Refuse whatever would change the meaning of an answer that was stored under `old`."""
    for key in ("context", "polarity_from", "has_labels", "fixed_labels"):
        if getattr(old, key) != getattr(new, key):
            _refuse_change("labels" if key.endswith("labels") else key)
    _check_kept("labels", old.labels, new.labels)
    _check_kept("spans", _names(old.spans), _names(new.spans))
    for span in old.spans:
        if span.outside and not next(each for each in new.spans if each.name == span.name).outside:
            _refuse_change(f"spans.{span.name}.outside")
    for key in ("fields", "mark_fields"):
        before = {field.name: field for field in getattr(old, key)}
        _check_kept(key, before, _names(getattr(new, key)))
        for field in getattr(new, key):
            _check_field(f"{key}.{field.name}", before.get(field.name), field)


def _check_field(where: str, old: Field | None, new: Field) -> None:
    if new.required and not (old and old.required):
        _refuse(where, gettext_noop("%(where)s: stored answers lack it, so it must be optional."))
    if old:
        for key in ("type", "min", "max", "tolerance"):
            if getattr(old, key) != getattr(new, key):
                _refuse_change(f"{where}.{key}")
        _check_kept(f"{where}.options", _names(old.options), _names(new.options))
        _check_kept(f"{where}.rows", _names(old.rows), _names(new.rows))


def _check_kept(where: str, old: Iterable[OptionName], new: Collection[OptionName]) -> None:
    for name in old:
        if name not in new:
            message = gettext_noop(
                "%(where)s: stored answers may use “%(name)s”. Hide or retitle it instead."
            )
            _refuse(where, message, name=name)


def _refuse_change(where: str) -> NoReturn:
    _refuse(where, gettext_noop("%(where)s: changing it would change what stored answers mean."))


@lru_cache(maxsize=256)
def _read_once(name: str, source: str) -> Kind:
    base, scheme = KINDS[name], _object("scheme", json.loads(source), _KEYS)
    own_labels = None
    if scheme.get("labels") is not None:
        own_labels = _options("labels", scheme["labels"], MAX_LABELS, _NAMED, as_text=True)
    kind = dataclasses.replace(
        base,
        labels=base.labels if own_labels is None else tuple(str(each.name) for each in own_labels),
        own_labels=own_labels,
        fields=_list("fields", scheme.get("fields"), MAX_FIELDS, _field),
        spans=_list("spans", scheme.get("spans"), MAX_SPANS, _span),
        mark_fields=_list("mark_fields", scheme.get("mark_fields"), MAX_FIELDS, _field),
        context=_list("context", scheme.get("context"), MAX_CONTEXT, _name),
        polarity_from=_text("polarity_from", scheme.get("polarity_from"), MAX_NAME_LENGTH),
        preset=_text("preset", scheme.get("preset"), MAX_NAME_LENGTH),
    )
    _check_names(kind)
    _check_marks(kind)
    if not (kind.marks_field or kind.fields or len(kind.labels) > 1):
        _refuse("labels", gettext_noop("%(where)s: give two labels or more, or a field."))
    return kind


def _check_names(kind: Kind) -> None:
    _check_distinct("fields", [*_names(kind.fields), *kind.context])
    _check_distinct("spans", _names(kind.spans))
    _check_distinct("mark_fields", _names([*kind.further_spans, *kind.mark_fields]))
    message = gettext_noop("%(where)s: rows use the name “%(name)s” for something else.")
    taken = RESERVED_ROW_KEYS | {"topic"} if kind.name == RETRIEVAL.name else RESERVED_ROW_KEYS
    for name in _names(kind.fields):
        if name in taken or name in ("domain", "medium"):
            _refuse("fields", message, name=name)
    for name in taken.intersection(kind.context):
        _refuse("context", message, name=name)
    for where, parts in (("spans", kind.further_spans), ("mark_fields", kind.mark_fields)):
        for name in _names(parts):
            if name in RESERVED_MARK_KEYS or str(name).endswith("_span"):
                _refuse(where, message, name=name)


def _check_marks(kind: Kind) -> None:
    if not kind.marks_field and (kind.spans or kind.mark_fields):
        where = "spans" if kind.spans else "mark_fields"
        _refuse(where, gettext_noop("%(where)s: the kind “%(kind)s” has no marks."), kind=kind.name)
    if kind.spans and not kind.has_targets:
        _refuse("spans", gettext_noop("%(where)s: only the kind “triple” takes more spans."))
    if kind.spans and kind.mark_spans[0].outside:
        _refuse("spans.phrase", gettext_noop("%(where)s: a phrase must be in the text."))
    if kind.spans and all(span.hidden for span in kind.mark_spans):
        _refuse("spans", gettext_noop("%(where)s: at least one must not be hidden."))
    numbers = [field.name for field in kind.mark_fields if field.type == NUMBER and field.is_needed]
    if kind.polarity_from and kind.polarity_from not in numbers:
        _refuse("polarity_from", gettext_noop("%(where)s: name a required number of the mark."))


def _field(where: str, raw: object) -> Field:
    given = _object(where, raw, {*_FIELD_KEYS, *_TYPE_KEYS[GRID], *_TYPE_KEYS[NUMBER]})
    named = _named(where, given)
    where = f"{where.partition('[')[0]}.{named['name']}"
    if (kind := given.get("type")) not in TYPES:
        message = gettext_noop("%(where)s: use one of %(names)s.")
        _refuse(f"{where}.type", message, names=", ".join(TYPES))
    _object(where, given, (*_FIELD_KEYS, *_TYPE_KEYS[kind]))
    named |= {"type": kind, "required": _switch(f"{where}.required", given.get("required", True))}
    if kind == NUMBER:
        return Field(**named, **_range(where, given))
    keys = (*_NAMED, "hidden")
    options = _options(f"{where}.options", given.get("options"), MAX_OPTIONS, keys)
    rows = _options(f"{where}.rows", given.get("rows"), MAX_ROWS, keys, as_text=True)
    for key, found in zip(_TYPE_KEYS[kind], (options, rows), strict=False):
        if all(each.hidden for each in found):
            _refuse(f"{where}.{key}", gettext_noop("%(where)s: give one or more, not all hidden."))
    return Field(**named, options=options, rows=rows)


def _range(where: str, given: Row) -> Row:
    numbers = {key: given[key] for key in _TYPE_KEYS[NUMBER] if given.get(key) is not None}
    for key in ("min", "max", *numbers):
        number = numbers.get(key)
        if not (type(number) in (int, float) and abs(numbers[key]) <= MAX_NUMBER):
            message = gettext_noop("%(where)s: give a number from -%(most)s to %(most)s.")
            _refuse(f"{where}.{key}", message, most=MAX_NUMBER)
    if (width := numbers["max"] - numbers["min"]) <= 0:
        _refuse(where, gettext_noop("%(where)s: “min” must be less than “max”."))
    numbers.setdefault("step", 1 if width > 2 else width / 10)
    for key in ("tolerance", "step"):
        if not 0 <= numbers.get(key, 0) <= width or not numbers["step"]:
            message = gettext_noop("%(where)s: it must be positive, and at most %(most)s.")
            _refuse(f"{where}.{key}", message, most=width)
    return numbers


def _span(where: str, raw: object) -> SpanField:
    given = _object(where, _as_named(raw), (*_NAMED, "hidden", "outside"))
    outside = _switch(f"{where}.outside", given.get("outside", False))
    return SpanField(**_named(where, given), outside=outside)


def _options(
    where: str, raw: object, most: int, keys: Collection[str], *, as_text: bool = False
) -> tuple[Option, ...]:
    """Whole numbers stay numbers if all the options are, so that a column has one type."""
    given = _list(where, raw, most, lambda place, each: (place, _as_named(each)))
    names = [each.get("name") if isinstance(each, dict) else None for _, each in given]
    whole = [type(name) is int and abs(name) <= MAX_NUMBER for name in names]
    options = []
    for (place, each), name, is_whole in zip(given, names, whole, strict=True):
        named = _named(
            place, _object(place, each, keys) | {"name": str(name) if is_whole else name}
        )
        if all(whole) and not as_text:
            named["name"] = name
        options.append(Option(**named))
    _check_distinct(where, _names(options))
    # Annotators see only the titles.
    _check_distinct(where, [each.title or str(each.name) for each in options if not each.hidden])
    return tuple(options)


def _as_named(raw: object) -> object:
    return raw if isinstance(raw, dict) else {"name": raw}


def _named(where: str, given: Row) -> Row:
    return {
        "name": _name(f"{where}.name", given.get("name")),
        "title": _text(f"{where}.title", given.get("title"), MAX_NAME_LENGTH),
        "description": _text(
            f"{where}.description", given.get("description"), MAX_DESCRIPTION_LENGTH
        ),
        "hidden": _switch(f"{where}.hidden", given.get("hidden", False)),
    }


def _name(where: str, raw: object) -> str:
    if not (name := _text(where, raw, MAX_NAME_LENGTH)):
        _refuse(where, gettext_noop("%(where)s: give a name."))
    return name


def _text(where: str, raw: object, most: int) -> str:
    if raw is None:
        return ""
    # Line breaks and other spaces become plain ones, so that a name fits one cell or line.
    text = " ".join(raw.split()) if isinstance(raw, str) else None
    if text is None or len(text) > most or any(c < " " or "\ud800" <= c <= "\udfff" for c in text):
        _refuse(
            where, gettext_noop("%(where)s: give text of %(most)s characters at most."), most=most
        )
    return text


def _switch(where: str, raw: object) -> bool:
    if not isinstance(raw, bool):
        _refuse(where, gettext_noop("%(where)s: give true or false."))
    return raw


def _list(where: str, raw: object, most: int, read: Callable[[str, object], T]) -> tuple[T, ...]:
    if raw is None:
        return ()
    if not isinstance(raw, list) or len(raw) > most:
        _refuse(where, gettext_noop("%(where)s: give a list of %(most)s at most."), most=most)
    return tuple(read(f"{where}[{index}]", each) for index, each in enumerate(raw))


def _object(where: str, raw: object, keys: Collection[str]) -> Row:
    if not isinstance(raw, dict):
        _refuse(where, gettext_noop("%(where)s: give an object."))
    for key in raw:
        if key not in keys:
            message = gettext_noop("%(where)s: “%(key)s” is unknown here. Use: %(names)s.")
            _refuse(where, message, key=key, names=", ".join(sorted(keys)))
    return raw


def _check_distinct(where: str, names: Sequence[OptionName]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            _refuse(where, gettext_noop("%(where)s: “%(name)s” is there twice."), name=name)


def _names(parts: Iterable[Field | SpanField | Option]) -> list[OptionName]:
    return [part.name for part in parts]


def _refuse(where: str, message: str, **values: Any) -> NoReturn:
    raise InputError(message, where=where, **values)


def _as_json(part: Any) -> Any:
    if isinstance(part, tuple):
        return [_as_json(each) for each in part]
    if not dataclasses.is_dataclass(part):
        return part
    always = ("min", "max", "step") if isinstance(part, Field) and part.type == NUMBER else ()
    row: Mapping[str, Any] = {
        field.name: _as_json(value)
        for field in dataclasses.fields(part)
        if (value := getattr(part, field.name)) != field.default or field.name in always
    }
    return row["name"] if isinstance(part, Option) and len(row) == 1 else row
