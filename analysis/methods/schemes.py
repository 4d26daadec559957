"""What a method can give under a scheme, and how its answer is made to fit that scheme."""

from collections.abc import Iterable, Mapping
from typing import Any

from annotation.kinds import Kind
from annotation.kinds.answers import NEUTRAL, NO_LABEL, NO_SPAN, VOID, Answer, Mark, Values
from annotation.kinds.fields import NUMBER, Field, SpanField, as_values

Part = Field | SpanField


class TextInContext(str):
    """A text with the values of the scheme's context columns. Methods that use none see a text."""

    __slots__ = ("context",)
    context: tuple[str, ...]


def in_context(kind: Kind, text: str, columns: Mapping[str, Any]) -> str:
    """The text to give a method, for a row or a document with these columns."""
    values = (columns.get(name) for name in kind.context)
    return with_context(text, tuple("" if value is None else str(value) for value in values))


def shortened(text: str, length: int) -> str:
    return with_context(text[:length], context_of(text))


def with_context(text: str, context: tuple[str, ...]) -> str:
    if not context:
        return text
    placed = TextInContext(text)
    placed.context = context
    return placed


def context_of(text: str) -> tuple[str, ...]:
    return text.context if isinstance(text, TextInContext) else ()


def added_parts(kind: Kind) -> tuple[Part, ...]:
    """The fields and further spans that annotators are asked for."""
    parts: tuple[Part, ...] = (*kind.fields, *kind.further_spans, *kind.mark_fields)
    return tuple(part for part in parts if not part.hidden)


def foreign_labels(kind: Kind) -> tuple[str, ...]:
    """The labels whose meaning only examples can teach."""
    if kind.marks_field and not kind.fixed_labels:
        return tuple(label for label in kind.labels if label != VOID)
    return tuple(label for label in kind.labels if label not in (*kind.base.labels, VOID))


def has_parts(kind: Kind) -> bool:
    """Whether an answer holds more than a model of a label, or of plain marks, can give."""
    own_labels = kind.marks_field and kind.own_labels is not None
    return bool(kind.fields or kind.spans or kind.mark_fields or own_labels)


def needs_examples(kind: Kind) -> bool:
    return bool(foreign_labels(kind)) or not (kind.marks_field or kind.has_labels)


def plain_labels(kind: Kind, labels: tuple[str, ...]) -> tuple[str, ...]:
    """Those that a model of the plain kind may give. Marks always need theirs."""
    if not kind.marks_field:
        return labels
    implied = () if kind.fixed_labels else kind.base.fixed_labels
    return tuple(label for label in kind.base.labels if label in (*labels, *implied))


def conform(kind: Kind, answer: Answer) -> Answer:
    """Without the spans that the scheme hides, and without a label if it has none."""
    if hidden := {span.name for span in kind.spans if span.hidden}:
        pairs = ((mark, _without(mark, hidden)) for mark in answer.marks)
        marks = tuple({new.key: new for old, new in pairs if new.anchor or not old.anchor}.values())
        answer = relabelled(kind, answer, marks)
    if not kind.has_labels and answer.label != VOID:
        answer = answer._replace(label=NO_LABEL)
    return answer


def relabelled(kind: Kind, answer: Answer, marks: Iterable[Mark]) -> Answer:
    """With other marks. A label that followed from the old ones follows from the new."""
    marks = tuple(marks)
    follows = kind.fixed_labels and answer.label == kind.implied_label(answer.marks)
    return answer._replace(
        label=kind.implied_label(marks) if follows else answer.label, marks=marks
    )


def with_values(kind: Kind, mark: Mark, values: Values) -> Mark:
    implied = kind.implied_polarity(values)
    return mark._replace(values=values, polarity=mark.polarity if implied is None else implied)


def as_suggestion(kind: Kind, answer: Answer, *, allow_neutral: bool) -> Answer:
    """With only the numbers and polarities that an annotator could have set in the editor."""
    if not kind.takes_neutral(allow_neutral):
        answer = relabelled(kind, answer, (m for m in answer.marks if m.polarity != NEUTRAL))
    if all(field.type != NUMBER for field in (*kind.fields, *kind.mark_fields)):
        return answer
    marks = (with_values(kind, m, _in_steps(kind.mark_fields, m.values)) for m in answer.marks)
    return relabelled(kind, answer, marks)._replace(values=_in_steps(kind.fields, answer.values))


def _in_steps(fields: Iterable[Field], values: Values) -> Values:
    given: dict[str, Any] = dict(values)
    for field in fields:
        if field.type == NUMBER and field.name in given:
            steps = round((given[field.name] - field.min) / field.step)
            given[field.name] = float(min(round(field.min + steps * field.step, 9), field.max))
    return as_values(given)


def _without(mark: Mark, hidden: set[str]) -> Mark:
    if "phrase" in hidden:
        mark = mark._replace(text="", span=NO_SPAN)
    if "target" in hidden:
        mark = mark._replace(target=None, target_span=None)
    return mark._replace(spans=tuple(each for each in mark.spans if each.name not in hidden))
