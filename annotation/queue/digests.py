"""A gold's values as a short text, with one character for each.

Item filters read it before they parse the gold, which takes several times longer. Two values may
share a character, so it only rules gold out.
"""

from collections.abc import Iterable, Iterator
from zlib import crc32

from annotation.kinds import Kind
from annotation.kinds.answers import Answer, Values
from annotation.kinds.fields import CHOICES, GRID, NUMBER, Field

# Stored digests depend on these.
_BINS, _FIRST, _CHARACTERS = 16, 0x4E00, 20_000


def digest_of(kind: Kind, answer: Answer) -> str:
    if not (kind.fields or kind.mark_fields):
        return ""
    found = set(_characters(kind.fields, answer.values))
    for mark in answer.marks:
        found.add(character("polarity", "", mark.polarity))
        found.update(_characters(kind.mark_fields, mark.values))
    return "".join(sorted(found))


def character(name: str, row: object = "", value: object = "") -> str:
    """With no `value`, it says that the field or row has one."""
    return chr(_FIRST + crc32(f"{name}\n{row}\n{value}".encode()) % _CHARACTERS)


def bin_of(field: Field, number: float) -> int:
    share = (number - field.min) / (field.max - field.min)
    return int(min(max(share, 0), 1) * _BINS)


def _characters(fields: Iterable[Field], values: Values) -> Iterator[str]:
    given = dict(values)
    for field in fields:
        for cell, value in field.cells(given.get(field.name)).items():
            yield character(field.name)
            if field.type == GRID:
                yield from (character(field.name, cell), character(field.name, cell, value))
            elif field.type == NUMBER:
                yield character(field.name, "", bin_of(field, float(value)))
            else:
                yield character(field.name, "", cell if field.type == CHOICES else value)
