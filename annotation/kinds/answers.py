"""An answer is a label, values and a set of marks, whatever the scheme."""

from collections.abc import Iterable
from typing import NamedTuple

POSITIVE, NEGATIVE, NEUTRAL = 1, -1, 0
VOID = "void"
# The label of an answer whose scheme has none.
NO_LABEL = ""

Span = tuple[int, int]
# The span of a phrase that a mark does not have.
NO_SPAN: Span = (0, 0)

OptionName = str | int
Scalar = OptionName | float
# An option or a number; sorted options, for `choices`; sorted (row, option) pairs, for a grid.
Value = Scalar | tuple[OptionName, ...] | tuple[tuple[str, OptionName], ...]
# By field name, sorted. A field with no value, or an empty one, is left out.
Values = tuple[tuple[str, Value], ...]
SpansKey = tuple[Span, str | None, tuple[tuple[str, str], ...]]
MarkKey = tuple[Span, int, str | None, tuple[tuple[str, str], ...], Values]


class MarkedSpan(NamedTuple):
    """A further span of a mark, such as its holder. A string outside the text has no span."""

    name: str
    text: str
    span: Span | None


class Mark(NamedTuple):
    """An opinion word or phrase. Spans are code points, end excluded.

    A mark without a phrase has the text "" and the span NO_SPAN.
    """

    text: str
    span: Span
    polarity: int
    target: str | None = None
    target_span: Span | None = None
    # Sorted by name.
    spans: tuple[MarkedSpan, ...] = ()
    values: Values = ()

    @property
    def key(self) -> MarkKey:
        """What equal marks share: any mention of the same target or holder will do."""
        return self.span, self.polarity, self.target, self._strings, self.values

    @property
    def spans_key(self) -> SpansKey:
        """The key without the polarity and the values."""
        return self.span, self.target, self._strings

    @property
    def anchor(self) -> Span | None:
        """Where the mark is: its phrase, or else its first span."""
        if self.text:
            return self.span
        return self.target_span or next((each.span for each in self.spans if each.span), None)

    @property
    def _strings(self) -> tuple[tuple[str, str], ...]:
        return tuple((each.name, each.text) for each in self.spans) if self.spans else ()


class Answer(NamedTuple):
    label: str
    marks: tuple[Mark, ...] = ()
    reason: str = ""
    values: Values = ()

    @property
    def key(self) -> tuple[str, frozenset[MarkKey], Values]:
        """What equal answers share: neither the order of marks nor the reason for void.

        Two people may agree with numbers that are not equal: see `consensus.agree`.
        """
        return self.label, keys_of(self.marks), self.values


def keys_of(marks: Iterable[Mark]) -> frozenset[MarkKey]:
    return frozenset(mark.key for mark in marks)


def in_reading_order(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    given = tuple(marks)
    return given if len(given) < 2 else tuple(sorted(set(given), key=_reading_key))


def label_from_polarities(polarities: Iterable[int]) -> str:
    found = set(polarities)
    if POSITIVE in found:
        return "mixed" if NEGATIVE in found else "positive"
    return "negative" if NEGATIVE in found else "none"


def _reading_key(mark: Mark) -> tuple[Span, Span, int, str]:
    # The rest only breaks ties, so that equal answers are stored equal.
    is_plain = mark.text and not (mark.spans or mark.values)
    rest = (mark.target or "") if is_plain else repr(mark)
    return mark.anchor or NO_SPAN, mark.target_span or (-1, -1), mark.polarity, rest
