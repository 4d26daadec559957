"""The shape of a reply under a scheme, as a JSON Schema and in words."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from annotation.kinds import Kind, Row
from annotation.kinds.answers import VOID, Answer
from annotation.kinds.fields import CHOICE, CHOICES, NUMBER, Field, Option, SpanField

_NULL = {"type": "null"}
_SPAN_MEANINGS = {
    "word": "the opinion word",
    "phrase": "the words that express the opinion",
    "target": "what the opinion is about",
}


class Key(NamedTuple):
    """One key of a reply or of a mark. A list of marks has their keys as its `parts`."""

    name: str
    schema: Row
    meaning: str
    parts: tuple["Key", ...] = ()


def reply_keys(kind: Kind, labels: Sequence[str], *, allow_neutral: bool) -> tuple[Key, ...]:
    """Marks come first, so that the model finds the opinions before it sums them up."""
    keys = []
    if kind.marks_field:
        parts = tuple(_mark_keys(kind, allow_neutral))
        schema = {"type": "array", "items": object_of(parts)}
        meaning = "a list with one object for each opinion, or [] if there is none. Each has"
        keys.append(Key(kind.marks_field, schema, meaning, parts))
    if labels:
        own = {option.name: option for option in kind.own_labels or ()}
        options = [own.get(label) or Option(label) for label in labels]
        key = Key("label", _one_of(options), f"one of {_listed(options)}")
        if kind.fixed_labels:
            key = key._replace(meaning=f'{key.meaning}; it must agree with "{kind.marks_field}"')
        if VOID in labels and (kind.marks_field or kind.fields):
            key = key._replace(meaning=f'{key.meaning}; with "void", leave the rest empty or null')
        keys.append(key if kind.has_labels else _or_null(key, "if the item is not void"))
    for field in _shown(kind.fields):
        key = _field_key(field)
        is_needed = field.required and VOID in labels
        keys.append(_or_null(key, "if the item is void") if is_needed else key)
    return tuple(keys)


def object_of(keys: Iterable[Key]) -> Row:
    """Strict servers want every key required, so one that is optional may be null instead."""
    properties = {key.name: key.schema for key in keys}
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def in_words(keys: Iterable[Key], indent: str = "") -> Iterator[str]:
    for key in keys:
        yield f"{indent}- {as_json(key.name)}: {key.meaning}{':' if key.parts else '.'}"
        yield from in_words(key.parts, indent + "  ")


def as_reply(kind: Kind, schema: Row, answer: Answer) -> str:
    """What the model should have replied."""

    def picked(value: Any, schema: Row) -> Any:
        """With every key of the schema, such as each row of a grid, and no others."""
        schema = schema.get("anyOf", [schema])[0]
        if isinstance(value, dict):
            return {key: picked(value.get(key), part) for key, part in schema["properties"].items()}
        if isinstance(value, list):
            return [picked(each, schema["items"]) for each in value]
        return value

    return as_json(picked(kind.dump(answer), schema))


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _mark_keys(kind: Kind, allow_neutral: bool) -> Iterator[Key]:
    for span in sorted(_shown(kind.mark_spans), key=lambda span: span.name != "target"):
        source = "copied exactly from the text" + (" if it stands there" if span.outside else "")
        meaning = _described(span) or _SPAN_MEANINGS.get(span.name, f"the {span.name}")
        key = Key(span.name, {"type": "string"}, f"{meaning}, {source}")
        is_needed = span.name == kind.span_field and kind.needs_phrase
        yield key if is_needed else _or_null(key, "if there is none, or it is only implied")
    fields = _shown(kind.mark_fields)
    if not any(field.name == kind.polarity_from and field.required for field in fields):
        signs = [Option(1, "positive"), Option(-1, "negative")]
        signs += [Option(0, "neutral")] if allow_neutral else []
        yield Key("polarity", _one_of(signs), f"one of {_listed(signs)}")
    yield from map(_field_key, fields)


def _field_key(field: Field) -> Key:
    options, rows = _shown(field.options), _shown(field.rows)
    schema: Row
    if field.type == NUMBER:
        schema = {"type": "number", "minimum": field.min, "maximum": field.max}
        meaning = f"a number from {field.min:.15g} to {field.max:.15g}"
    elif field.type == CHOICE:
        schema, meaning = _one_of(options), f"one of {_listed(options)}"
    elif field.type == CHOICES:
        schema = {"type": "array", "items": _one_of(options)}
        meaning = f"a list of all that apply among {_listed(options)}"
    else:
        cell = {"anyOf": [_one_of(options), _NULL]}
        schema = object_of(Key(str(row.name), cell, "") for row in rows)
        meaning = (
            f"an object with the keys {_listed(rows)}. Each value is one of {_listed(options)}, "
            "or null for what the text does not mention"
        )
    key = Key(field.name, schema, ": ".join(filter(None, (_described(field), meaning))))
    return key if field.required else _or_null(key, "if it does not apply")


def _or_null(key: Key, when: str) -> Key:
    return Key(key.name, {"anyOf": [key.schema, _NULL]}, f"{key.meaning}; null {when}")


def _one_of(options: Sequence[Option]) -> Row:
    names = [option.name for option in options]
    return {"type": "integer" if names and isinstance(names[0], int) else "string", "enum": names}


def _listed(options: Iterable[Option]) -> str:
    return ", ".join(
        as_json(each.name) + (f" ({about})" if (about := _described(each)) else "")
        for each in options
    )


def _described(part: Option | Field | SpanField) -> str:
    return ": ".join(filter(None, (part.title, part.description)))


def _shown(parts: Iterable[Any]) -> list[Any]:
    return [part for part in parts if not part.hidden]
