"""Read what a scheme adds to a claim: own labels, further spans, and the values of fields."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from analysis.scoring.claims import (
    UNRANKED,
    VALUES,
    VERDICT,
    Claim,
    Row,
    check_without_text,
    listed_marks,
    missing_field,
    read_score,
    stated_label,
)
from annotation.formats.rows import typed_cell
from annotation.kinds import Kind
from annotation.kinds.answers import VOID
from annotation.kinds.cleaning import check_span, clean_polarity
from annotation.kinds.fields import CHOICE, CHOICES, GRID, NUMBER, Field, Names, as_number, is_blank
from annotation.kinds.schemes import MAX_NUMBER
from baobian.errors import InputError, UserError, gettext_noop


@dataclass(frozen=True)
class SchemeReader:
    """A value that a row lacks is left out of its claim, and scores nothing."""

    kind: Kind
    scores_marks: bool
    scores_labels: bool
    # A scheme that was guessed from the gold may lack options, so others are only wrong.
    is_open: bool = False
    # DimABSA compares strings whatever their case, and counts one that is not in the text as wrong.
    takes_any_string: bool = False

    @cached_property
    def has_items(self) -> bool:
        return self.scores_labels or bool(self.kind.fields)

    def read_marks(self, kind: Kind, key: str, text: str, row: Row) -> list[Claim]:
        claims: list[Claim] = []
        score = read_score(row.get("confidence"))
        for mark in listed_marks(kind, row, self.label):
            if type(mark) is not dict:
                kind.raw_marks(row)
            found = self._strings(text, mark)
            phrase, target = found.pop(kind.span_field, None), found.pop("target", None)
            if phrase is None and kind.needs_phrase and not (self.is_open and kind.has_targets):
                raise InputError(gettext_noop("A mark has no “%(field)s”."), field=kind.span_field)
            values = self._values(kind.mark_fields, mark)
            polarity = mark.get("polarity")
            if is_blank(polarity):
                polarity = kind.implied_polarity(tuple(values.items()))
            polarity = clean_polarity(polarity, allow_neutral=True)
            own = read_score(mark.get("confidence"), score)
            claims.append((key, phrase, polarity, target, own, found | values))
        return claims

    def read_item(self, key: str, row: Row, topic: str | None = None) -> Claim:
        """The label and the fields of a whole item. Its verdict is None if it has no label."""
        label, fields = self.label(self.kind, row), self.kind.fields
        if label is None and not (self.kind.marks_field or topic):
            if self.scores_labels:
                raise missing_field("label")
            if not any(field.name in row for field in fields):
                raise missing_field(fields[0].name)
        return key, topic, label, None, UNRANKED, self._values(fields, row)

    def label(self, kind: Kind, row: Row) -> str | None:
        given = row.get("label")
        if not kind.has_labels:
            return VOID if given == VOID else None
        try:
            return stated_label(kind, row)
        except InputError:
            if self.is_open and self.scores_labels and isinstance(given, str | int | float):
                return str(given)
            raise

    def warnings(self, marks: Sequence[Claim], items: Sequence[Claim]) -> list[UserError]:
        lacking, unknown = Counter[str](), Counter[str]()
        filled = [item for item in items if item[VERDICT] != VOID]
        if self.scores_labels:
            labels = Counter(item[VERDICT] for item in filled)
            lacking["label"] = labels.pop(None, 0)
            unknown["label"] = sum(n for name, n in labels.items() if name not in self.kind.labels)
        marked = self.kind.mark_fields if self.scores_marks else ()
        for fields, claims in ((self.kind.fields, filled), (marked, marks)):
            for field in fields:
                given = [
                    claim[VALUES][field.name] for claim in claims if field.name in claim[VALUES]
                ]
                # An optional number is scored wherever the gold has it.
                is_due = field.required or (field.type == NUMBER and not given)
                lacking[field.name] += (len(claims) - len(given)) * is_due
                unknown[field.name] += _count_unknown(field, given) if self.is_open else 0
        # A mark without one of these matches no tuple, so the main measure falls too.
        needed = [field.name for field in marked if field.required]
        wrong = {name: lacking.pop(name) for name in needed if name in lacking}
        notes = (
            (gettext_noop("Marks with no “%(field)s”: %(count)s. They count as wrong."), wrong),
            (
                gettext_noop("Answers with no “%(field)s”: %(count)s. They earn nothing for it."),
                lacking,
            ),
            (
                gettext_noop("Answers with a “%(field)s” that the gold never has: %(count)s."),
                unknown,
            ),
        )
        return [
            UserError(message, field=name, count=count)
            for message, counts in notes
            for name, count in counts.items()
            if count
        ]

    def _strings(self, text: str, mark: Row) -> dict[str, Any]:
        check, found = check_span if text else check_without_text, {}
        for part in self.kind.mark_spans:
            string, span = mark.get(part.name), mark.get(f"{part.name}_span")
            if span is None and type(string) is str and (part.outside or self.takes_any_string):
                string = string.strip()
            else:
                string = check(text, string, span, part.name)
            if string:
                found[part.name] = string
        return found

    def _values(self, fields: Iterable[Field], row: Row) -> dict[str, Any]:
        values = {}
        for field in fields:
            raw = row.get(field.name)
            # Most values are clean already, and a run holds hundreds of thousands.
            if field.type == NUMBER and type(raw) is float and field.min <= raw <= field.max:
                values[field.name] = raw
            elif not is_blank(raw):
                values[field.name] = self._value(field, raw)
        return values

    def _value(self, field: Field, raw: Any) -> Any:
        if field.type in (CHOICES, GRID):
            raw = typed_cell(".csv", raw, field)
        try:
            return field.dump(field.clean(raw))
        except InputError:
            if not self.is_open or (value := _beyond(field, raw)) is None:
                raise
            return value


def _beyond(field: Field, raw: Any) -> Any:
    """A value of the right shape outside the field's options or range, or else None."""
    if field.type == NUMBER:
        number = as_number(raw)
        return number if number is not None and abs(number) <= MAX_NUMBER else None
    if field.type != CHOICE and type(raw) is not (dict if field.type == GRID else list):
        return None
    given = _chosen(field, raw)
    if not all(isinstance(each, str | int | float | None) for each in given):
        return None
    options = Names(option.name for option in field.options)
    known = [str(each) if (name := options.find(each)) is None else name for each in given]
    if field.type != GRID:
        return known[0] if field.type == CHOICE else list(dict.fromkeys(known))
    rows = Names(row.name for row in field.rows)
    cells = zip(raw, known, strict=True)
    return {rows.find(row) or row: option for row, option in cells if not is_blank(raw[row])}


def _chosen(field: Field, value: Any) -> Collection[Any]:
    if field.type == GRID:
        return list(value.values())
    return list(value) if field.type == CHOICES else [value]


def _count_unknown(field: Field, values: Iterable[Any]) -> int:
    known = {option.name for option in field.options}
    return sum(not known.issuperset(_chosen(field, value)) for value in values) if known else 0
