"""Read what a row of a run or of the gold claims.

Runs match by strings, so unlike an annotator's answer, a claim needs no span for a string that
occurs twice.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any, Final

from annotation.kinds import MAX_MARKS, Kind
from annotation.kinds.answers import NEGATIVE, POSITIVE, VOID, label_from_polarities
from annotation.kinds.cleaning import check_span, clean_label, clean_polarity
from baobian.errors import InputError, gettext_noop
from corpus.formats.cells import to_number

# Plain tuples, since a large run holds hundreds of thousands. The subject is a word, a phrase or a
# topic, and the verdict a polarity or a label. In retrieval's gold, the score is nDCG's gain.
# With a scheme, a sixth part holds the further spans and the fields' values by name, as JSON.
Claim = tuple[Any, ...]
ID: Final = 0
SUBJECT: Final = 1
VERDICT: Final = 2
TARGET: Final = 3
SCORE: Final = 4
VALUES: Final = 5
Row = Mapping[str, Any]
Reader = Callable[[Kind, str, str, Row], list[Claim]]

UNRANKED = -math.inf
OPINION_LABELS = frozenset({"positive", "negative", "mixed"})


def read_id(row: Row, field: str = "id") -> str:
    """Data frames write 7 as 7.0."""
    value = row.get(field)
    if type(value) is str and (trimmed := value.strip()):
        return trimmed
    if type(value) is int or (type(value) is float and value.is_integer()):
        return str(int(value))
    raise missing_field(field)


def read_score(raw: Any, default: float = UNRANKED) -> float:
    if raw is None or raw == "":
        return default
    try:
        if math.isfinite(score := to_number(raw) if type(raw) is str else float(raw)):
            return score
    except (TypeError, ValueError):
        pass
    raise InputError(
        gettext_noop("A score or confidence must be a number, not “%(value)s”."), value=raw
    )


def is_one_mark(kind: Kind, row: Row) -> bool:
    """Whether the row is itself a word or a triple, so that its id may come again."""
    if kind.marks_field in row:
        return False
    return kind.span_field in row or (not kind.needs_phrase and {"target", "polarity"} <= set(row))


def stated_label(kind: Kind, row: Row) -> str | None:
    label: str | None = row.get("label")
    if label in kind.labels:
        return label
    return None if label in (None, "") else clean_label(label, kind.labels)


def listed_marks(
    kind: Kind, row: Row, label_of: Callable[[Kind, Row], str | None] = stated_label
) -> list[Any]:
    marks = row.get(kind.marks_field or "")
    if marks and type(marks) is list and len(marks) <= MAX_MARKS:
        if "label" in row and label_of(kind, row) == VOID:
            raise InputError(gettext_noop("A void item cannot have marks."))
        return marks
    if is_one_mark(kind, row):
        if kind.has_targets and "target" not in row:
            raise missing_field("target")
        return [row if "polarity" in row else {**row, "polarity": row.get("label")}]
    checked = kind.raw_marks(row)
    kind.refuse_foreign_marks(row)
    if label_of(kind, row) not in (VOID, kind.implied_label(())) and marks is None:
        raise missing_field(kind.marks_field)
    return checked


def read_marks(kind: Kind, key: str, text: str, row: Row) -> list[Claim]:
    """An empty `text` is unknown, so only the row's shape is checked."""
    marks, score = listed_marks(kind, row), read_score(row.get("confidence"))
    claims: list[Claim] = []
    field, span_field, has_targets = kind.span_field, kind.span_field + "_span", kind.has_targets
    check = check_span if text else check_without_text
    target = None
    for mark in marks:
        if type(mark) is not dict:
            kind.raw_marks(row)
        if has_targets:
            target = check(text, mark.get("target"), mark.get("target_span"), "target")
        phrase = check(text, mark.get(field), mark.get(span_field), field)
        # Some corpora judge a target without a phrase, and say so with a null.
        if phrase is None and (target is None or field not in mark):
            raise InputError(gettext_noop("A mark has no “%(field)s”."), field=field)
        polarity = mark.get("polarity")
        if type(polarity) is not int or not NEGATIVE <= polarity <= POSITIVE:
            polarity = clean_polarity(polarity, allow_neutral=True)
        own = read_score(mark["confidence"], score) if "confidence" in mark else score
        claims.append((key, phrase, polarity, target, own))
    return claims


def read_label(
    kind: Kind, key: str, text: str, row: Row, marks_of: Reader = read_marks
) -> list[Claim]:
    label = stated_label(kind, row)
    if kind.has_targets and row.get("triples") is not None:
        marks = marks_of(kind, key, text, row)
        label = label or label_from_polarities(mark[VERDICT] for mark in marks)
    elif label is None:
        raise missing_field("label")
    return [(key, None, label, None, read_score(row.get("confidence")))]


def read_hit(kind: Kind, key: str, text: str, row: Row) -> list[Claim]:
    """A document found for a topic. A rank counts only where there is no score."""
    score = read_score(row.get("confidence"))
    if score == UNRANKED:
        score = -read_score(row.get("rank"), math.inf)
    return [(key, read_id(row, "topic"), stated_label(kind, row), None, score)]


def missing_field(field: str | None) -> InputError:
    return InputError(
        gettext_noop("The row has no “%(field)s”. Is this file for another track?"), field=field
    )


def check_without_text(text: str, string: Any, span: Any, field: str) -> str | None:
    """Where the text is unknown, a string needs only a span of its own length, or no span."""
    if type(string) is str and (trimmed := string.strip()):
        match span:
            case None:
                return trimmed
            case [start, end] if type(start) is type(end) is int:
                if 0 <= start == end - len(string):
                    return trimmed
    elif string is None and span is not None:
        return str(span)
    return check_span(text, string, span, field)
