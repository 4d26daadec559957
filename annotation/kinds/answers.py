"""An answer is a label and a set of marks, whatever the kind of project."""

from collections.abc import Iterable
from typing import NamedTuple

POSITIVE, NEGATIVE, NEUTRAL = 1, -1, 0
VOID = "void"

Span = tuple[int, int]
MarkKey = tuple[Span, int, str | None]


class Mark(NamedTuple):
    """An opinion word or phrase. Spans are code points, end excluded."""

    text: str
    span: Span
    polarity: int
    target: str | None = None
    target_span: Span | None = None

    @property
    def key(self) -> MarkKey:
        """What two people must share to agree: any mention of the same target will do."""
        return self.span, self.polarity, self.target


class Answer(NamedTuple):
    label: str
    marks: tuple[Mark, ...] = ()
    reason: str = ""

    @property
    def key(self) -> tuple[str, frozenset[MarkKey]]:
        """What is compared: neither the order of marks nor the reason for void."""
        return self.label, keys_of(self.marks)


def keys_of(marks: Iterable[Mark]) -> frozenset[MarkKey]:
    return frozenset(mark.key for mark in marks)


def in_reading_order(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    return tuple(sorted(set(marks), key=lambda m: (m.span, m.target_span or (-1, -1), m.polarity)))


def label_from_polarities(polarities: Iterable[int]) -> str:
    found = set(polarities)
    if POSITIVE in found:
        return "mixed" if NEGATIVE in found else "positive"
    return "negative" if NEGATIVE in found else "none"
