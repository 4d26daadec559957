"""What an answer holds, and how its row is read and written.

A `Kind` is one of the five below, or one of them with a scheme: see `schemes.with_scheme`.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from annotation.kinds.answers import (
    NEGATIVE,
    NEUTRAL,
    NO_LABEL,
    NO_SPAN,
    POSITIVE,
    VOID,
    Answer,
    Mark,
    MarkedSpan,
    OptionName,
    Values,
    in_reading_order,
    label_from_polarities,
)
from annotation.kinds.cleaning import SpanCleaner, clean_label, clean_polarity, length_of
from annotation.kinds.fields import (
    Field,
    Option,
    SpanField,
    clean_values,
    dump_values,
    is_blank,
    load_values,
)
from baobian.errors import InputError, gettext_noop

MAX_MARKS = 200
MAX_MARKED_CHARACTERS = 20_000
MAX_SPANS = 6
# With the phrase and the target.
_MOST_SPANS = MAX_SPANS + 2
MARK_LISTS = ("words", "triples")
VOID_REASONS = ("garbled", "literary", "greeting", "advert")
_SENTENCE_LABELS = ("positive", "negative", "mixed", "none", VOID)

Row = dict[str, Any]


@dataclass(frozen=True)
class Kind:
    name: str
    labels: tuple[str, ...]
    marks_field: str | None = None
    span_field: str = ""
    has_targets: bool = False
    # The rest is the scheme. These are `labels` with their titles, if they are not the kind's.
    own_labels: tuple[Option, ...] | None = None
    fields: tuple[Field, ...] = ()
    # As the scheme names them, which may include the phrase and the target.
    spans: tuple[SpanField, ...] = ()
    mark_fields: tuple[Field, ...] = ()
    context: tuple[str, ...] = ()
    # The number of a mark that its polarity follows from.
    polarity_from: str = ""
    preset: str = ""

    @property
    def base(self) -> "Kind":
        """The kind without its scheme."""
        return KINDS[self.name]

    @cached_property
    def mark_spans(self) -> tuple[SpanField, ...]:
        """All the spans of a mark: the phrase or word, the target, then the further ones."""
        if not self.marks_field:
            return ()
        usual = [self.span_field, "target"] if self.has_targets else [self.span_field]
        named = {span.name: span for span in self.spans}
        return (*(named.get(name) or SpanField(name) for name in usual), *self.further_spans)

    @cached_property
    def further_spans(self) -> tuple[SpanField, ...]:
        return tuple(span for span in self.spans if span.name not in (self.span_field, "target"))

    @cached_property
    def needs_phrase(self) -> bool:
        return all(span.name != self.span_field for span in self.spans)

    @cached_property
    def fixed_labels(self) -> tuple[str, ...]:
        """The labels that follow from marks, and so cannot be disabled."""
        usual = tuple(label for label in self.base.labels if self.marks_field and label != VOID)
        return usual if set(usual) <= set(self.labels) else ()

    @cached_property
    def has_labels(self) -> bool:
        """If not, an answer has NO_LABEL, unless it is void."""
        return any(label != VOID for label in self.labels)

    def implied_label(self, marks: Iterable[Mark]) -> str:
        """The label that follows from the marks when nobody overrides it, or else NO_LABEL."""
        if not self.fixed_labels:
            return NO_LABEL
        if self.has_targets:
            return label_from_polarities(mark.polarity for mark in marks)
        return self.fixed_labels[0]

    def contradicts(self, label: str, marks: Collection[Mark]) -> bool:
        """An opinion with no marks is not a contradiction: it may have no words to mark."""
        return bool(marks and self.fixed_labels) and label != self.implied_label(marks)

    def takes_neutral(self, allow_neutral: bool) -> bool:
        """A polarity that follows from a number can be neutral, whatever the setting says."""
        return allow_neutral or bool(self.polarity_from)

    @cached_property
    def neutral_band(self) -> tuple[float, float]:
        """Its middle and half its width: an eighth of the range, from 4.5 to 5.5 on 1 to 9."""
        field = next(field for field in self.mark_fields if field.name == self.polarity_from)
        return (field.min + field.max) / 2, (field.max - field.min) / 16

    def implied_polarity(self, values: Values) -> int | None:
        number: Any = dict(values).get(self.polarity_from)
        if number is None:
            return None
        middle, margin = self.neutral_band
        if abs(offset := number - middle) <= margin:
            return NEUTRAL
        return POSITIVE if offset > 0 else NEGATIVE

    def clean(
        self,
        text: str,
        row: Mapping[str, Any],
        *,
        allow_neutral: bool = False,
        reasons: Collection[str] = VOID_REASONS,
        partial: bool = False,
        guess: bool = False,
    ) -> Answer:
        """Check a row against its text. Every answer and suggestion passes through here.

        A `partial` answer, such as a suggestion, may lack required values. With `guess`, a lone
        string that occurs twice takes its first place, and is not refused.
        """
        spans = SpanCleaner(text, guess=guess)
        marks = in_reading_order(
            [self._clean_mark(spans, raw, allow_neutral, partial) for raw in self.raw_marks(row)]
        )
        label = self._clean_label(row, marks)
        values = (
            clean_values(self.fields, row, partial=partial or label == VOID) if self.fields else ()
        )
        if label != VOID:
            return Answer(label, marks, values=values)
        if marks:
            raise InputError(gettext_noop("A void item cannot have marks."))
        if values:
            raise InputError(gettext_noop("A void item cannot have “%(key)s”."), key=values[0][0])
        reason = row.get("reason") or ""
        if reason and not (isinstance(reason, str) and reason in reasons):
            raise InputError(
                gettext_noop("“%(reason)s” is not a reason for void. Use one of: %(reasons)s."),
                reason=reason,
                reasons=", ".join(reasons),
            )
        return Answer(label, reason=reason)

    def raw_marks(self, row: Mapping[str, Any]) -> list[Mapping[str, Any]]:
        """The row's marks, checked only for shape."""
        if not self.marks_field or (marks := row.get(self.marks_field)) is None:
            return []
        if not isinstance(marks, list) or not all(isinstance(mark, dict) for mark in marks):
            raise InputError(
                gettext_noop("“%(field)s” must be a list of objects."), field=self.marks_field
            )
        _refuse_too_many(marks)
        return marks

    def refuse_foreign_marks(self, row: Mapping[str, Any]) -> None:
        """Dropping marks that this kind cannot hold would lose someone's work unnoticed."""
        for field in MARK_LISTS:
            if field != self.marks_field and row.get(field):
                raise InputError(
                    gettext_noop("This kind of project takes no “%(field)s”."), field=field
                )

    @cached_property
    def row_keys(self) -> tuple[str, ...]:
        """The keys of a row that belong to its answer."""
        marks = [self.marks_field] if self.marks_field else []
        return ("label", *marks, *(field.name for field in self.fields), "reason")

    @cached_property
    def mark_keys(self) -> tuple[str, ...]:
        spans = (key for span in self.mark_spans for key in (span.name, f"{span.name}_span"))
        return (*spans, "polarity", *(field.name for field in self.mark_fields))

    def unknown_keys(self, row: Mapping[str, Any]) -> list[str]:
        """The keys of a row that are no part of an answer. Its marks may have none."""
        for mark in self.raw_marks(row):
            for key in mark:
                if key not in self.mark_keys and key != "confidence":
                    raise self.unknown_key(key, self.mark_keys)
        return [key for key in row if key not in self.row_keys]

    @staticmethod
    def unknown_key(key: str, known: Iterable[str]) -> InputError:
        return InputError(
            gettext_noop("This project’s scheme has no “%(key)s”. It has: %(keys)s."),
            key=key,
            keys=", ".join(known),
        )

    def hidden_in(self, answer: Answer) -> OptionName | None:
        """The name of a hidden field, span or option that the answer uses."""
        if not self._hides_something:
            return None
        holders = [(self.fields, answer.values)]
        holders += [(self.mark_fields, mark.values) for mark in answer.marks if mark.values]
        for fields, values in holders:
            given = dict(values)
            for field in fields:
                if field.name in given and (name := field.hidden_in(given[field.name])) is not None:
                    return name
        marks = [self.dump_mark(mark) for mark in answer.marks]
        hidden = (span.name for span in self.spans if span.hidden)
        return next((name for name in hidden if any(mark[name] for mark in marks)), None)

    @cached_property
    def _hides_something(self) -> bool:
        fields = (*self.fields, *self.mark_fields)
        return any(span.hidden for span in self.spans) or any(f.hides_something for f in fields)

    def dump(self, answer: Answer) -> Row:
        """The public row, without its id and text. Answers are stored in this shape too."""
        row: Row = {"label": answer.label or None} if self.labels else {}
        if self.marks_field:
            row[self.marks_field] = [self.dump_mark(mark) for mark in answer.marks]
        if self.fields:
            row |= dump_values(self.fields, answer.values)
        if answer.reason:
            row["reason"] = answer.reason
        return row

    def dump_mark(self, mark: Mark) -> Row:
        row: Row = {}
        if self.has_targets:
            row["target"] = mark.target
            row["target_span"] = mark.target_span and list(mark.target_span)
        row[self.span_field] = mark.text or None
        row[f"{self.span_field}_span"] = list(mark.span) if mark.text else None
        for part in self.further_spans:
            found = next((each for each in mark.spans if each.name == part.name), None)
            row[part.name] = found and found.text
            row[f"{part.name}_span"] = found and found.span and list(found.span)
        row["polarity"] = mark.polarity
        return row | dump_values(self.mark_fields, mark.values) if self.mark_fields else row

    def load(self, row: Mapping[str, Any]) -> Answer:
        """The inverse of `dump`, for rows that are already clean."""
        marks = tuple(map(self._load_mark, row.get(self.marks_field or "", ())))
        values = load_values(self.fields, row) if self.fields else ()
        return Answer(row.get("label") or NO_LABEL, marks, row.get("reason") or "", values)

    def _load_mark(self, row: Mapping[str, Any]) -> Mark:
        return Mark(
            row[self.span_field] or "",
            tuple(own) if (own := row[f"{self.span_field}_span"]) else NO_SPAN,
            row["polarity"],
            row.get("target"),
            tuple(span) if (span := row.get("target_span")) else None,
            self._load_spans(row) if self.spans else (),
            load_values(self.mark_fields, row) if self.mark_fields else (),
        )

    def _load_spans(self, row: Mapping[str, Any]) -> tuple[MarkedSpan, ...]:
        names = sorted(part.name for part in self.further_spans if row.get(part.name))
        return tuple(
            MarkedSpan(name, row[name], (span := row[f"{name}_span"]) and tuple(span))
            for name in names
        )

    def _clean_label(self, row: Mapping[str, Any], marks: Iterable[Mark]) -> str:
        if row.get("label") not in (None, ""):
            return clean_label(row["label"], self.labels)
        if self.marks_field and row.get(self.marks_field) is not None:
            if self.fixed_labels or not self.has_labels:
                return self.implied_label(marks)
        elif not self.has_labels and any(field.name in row for field in self.fields):
            return NO_LABEL
        if self.has_labels:
            raise InputError(gettext_noop("The answer has no label."))
        needed = self.marks_field or self.fields[0].name
        raise InputError(gettext_noop("“%(field)s” needs a value."), field=needed)

    def _clean_mark(
        self, spans: SpanCleaner, raw: Mapping[str, Any], allow_neutral: bool, partial: bool
    ) -> Mark:
        found = spans.clean(raw, self.mark_spans)
        values = clean_values(self.mark_fields, raw, partial=partial) if self.mark_fields else ()
        # Where the phrase is optional, a mark may be wholly implicit, as in ACOS and COAE2013.
        if self.needs_phrase and self.span_field not in found:
            raise InputError(gettext_noop("A mark has no “%(field)s”."), field=self.span_field)
        phrase, span = found.pop(self.span_field, ("", None))
        target, target_span = found.pop("target", (None, None))
        further = tuple(MarkedSpan(name, *found[name]) for name in sorted(found)) if found else ()
        polarity = self._clean_polarity(raw.get("polarity"), values, allow_neutral)
        return Mark(phrase, span or NO_SPAN, polarity, target, target_span, further, values)

    def _clean_polarity(self, raw: object, values: Values, allow_neutral: bool) -> int:
        if not self.polarity_from:
            return clean_polarity(raw, allow_neutral=allow_neutral)
        implied = self.implied_polarity(values)
        if implied is None:
            return clean_polarity(raw, allow_neutral=True)
        if not is_blank(raw) and clean_polarity(raw, allow_neutral=True) != implied:
            raise InputError(
                gettext_noop("The polarity follows from “%(field)s”, and is %(polarity)s here."),
                field=self.polarity_from,
                polarity=implied,
            )
        return implied


def refuse_oversized(row: Mapping[str, Any], text: str | None = None) -> None:
    """Each mark stores its text, so a short row of wide spans would fill the memory.

    This needs neither the kind nor the text, so it can come before any lock. A short `text`
    saves the counting.
    """
    characters = 0
    for field in MARK_LISTS:
        if isinstance(marks := row.get(field), list):
            _refuse_too_many(marks)
            if text is not None and len(text) * len(marks) * _MOST_SPANS <= MAX_MARKED_CHARACTERS:
                continue
            shaped = (mark for mark in marks if isinstance(mark, dict))
            for mark in shaped:
                parts = {str(key).removesuffix("_span") for key in mark}
                characters += sum(length_of(mark, part) for part in parts)
    if characters > MAX_MARKED_CHARACTERS:
        raise InputError(
            gettext_noop("The marks of an answer cover %(most)s characters at most, added up."),
            most=MAX_MARKED_CHARACTERS,
        )


def _refuse_too_many(marks: list[Any]) -> None:
    if len(marks) > MAX_MARKS:
        raise InputError(gettext_noop("An answer holds %(most)s marks at most."), most=MAX_MARKS)


WORD = Kind("word", ("usable", VOID), marks_field="words", span_field="word")
SENTENCE = Kind("sentence", _SENTENCE_LABELS)
TRIPLE = Kind(
    "triple", _SENTENCE_LABELS, marks_field="triples", span_field="phrase", has_targets=True
)
RETRIEVAL = Kind("retrieval", ("irrelevant", "positive", "negative", "mixed", "none"))
EMOTION = Kind(
    "emotion", ("happiness", "like", "anger", "sadness", "fear", "disgust", "surprise", "none")
)
KINDS = {kind.name: kind for kind in (WORD, SENTENCE, TRIPLE, RETRIEVAL, EMOTION)}
