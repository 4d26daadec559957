"""The kinds of project: their labels, their marks, and how their rows are read and written."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from annotation.kinds.answers import VOID, Answer, Mark, in_reading_order, label_from_polarities
from annotation.kinds.cleaning import clean_label, clean_polarity, clean_span, length_of
from baobian.errors import InputError, gettext_noop

MAX_MARKS = 200
MAX_MARKED_CHARACTERS = 20_000
MARK_LISTS = ("words", "triples")
VOID_REASONS = ("garbled", "literary", "greeting", "advert")
_MARK_PARTS = ("word", "target", "phrase")
_SENTENCE_LABELS = ("positive", "negative", "mixed", "none", VOID)

Row = dict[str, Any]


@dataclass(frozen=True)
class Kind:
    name: str
    labels: tuple[str, ...]
    marks_field: str | None = None
    span_field: str = ""
    has_targets: bool = False

    @property
    def fixed_labels(self) -> tuple[str, ...]:
        """The labels that follow from marks, and so cannot be disabled."""
        return tuple(label for label in self.labels if self.marks_field and label != VOID)

    def implied_label(self, marks: Iterable[Mark]) -> str:
        """The label that follows from the marks when nobody overrides it."""
        if self.has_targets:
            return label_from_polarities(mark.polarity for mark in marks)
        return self.labels[0]

    def contradicts(self, label: str, marks: Collection[Mark]) -> bool:
        """An opinion with no marks is not a contradiction: it may have no words to mark."""
        return bool(marks) and label != self.implied_label(marks)

    def clean(
        self,
        text: str,
        row: Mapping[str, Any],
        *,
        allow_neutral: bool = False,
        reasons: Collection[str] = VOID_REASONS,
    ) -> Answer:
        """Check a row against its text. Every answer and suggestion passes through here."""
        marks = in_reading_order(
            self._clean_mark(text, raw, allow_neutral) for raw in self.raw_marks(row)
        )
        if row.get("label") not in (None, ""):
            label = clean_label(row["label"], self.labels)
        elif self.marks_field and row.get(self.marks_field) is not None:
            label = self.implied_label(marks)
        else:
            raise InputError(gettext_noop("The answer has no label."))
        if label != VOID:
            return Answer(label, marks)
        if marks:
            raise InputError(gettext_noop("A void item cannot have marks."))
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

    def dump(self, answer: Answer) -> Row:
        """The public row, without its id and text. Answers are stored in this shape too."""
        row: Row = {"label": answer.label}
        if self.marks_field:
            row[self.marks_field] = [self.dump_mark(mark) for mark in answer.marks]
        if answer.reason:
            row["reason"] = answer.reason
        return row

    def dump_mark(self, mark: Mark) -> Row:
        row: Row = {}
        if self.has_targets:
            row["target"] = mark.target
            row["target_span"] = mark.target_span and list(mark.target_span)
        row[self.span_field] = mark.text
        row[f"{self.span_field}_span"] = list(mark.span)
        row["polarity"] = mark.polarity
        return row

    def load(self, row: Mapping[str, Any]) -> Answer:
        """The inverse of `dump`, for rows that are already clean."""
        marks = (
            Mark(
                mark[self.span_field],
                tuple(mark[f"{self.span_field}_span"]),
                mark["polarity"],
                mark.get("target"),
                tuple(span) if (span := mark.get("target_span")) else None,
            )
            for mark in row.get(self.marks_field or "", ())
        )
        return Answer(row["label"], tuple(marks), row.get("reason", ""))

    def _clean_mark(self, text: str, raw: Mapping[str, Any], allow_neutral: bool) -> Mark:
        if not (opinion := clean_span(text, raw, self.span_field)):
            raise InputError(gettext_noop("A mark has no “%(field)s”."), field=self.span_field)
        polarity = clean_polarity(raw.get("polarity"), allow_neutral=allow_neutral)
        target = clean_span(text, raw, "target") if self.has_targets else None
        return Mark(*opinion, polarity, *(target or (None, None)))


def refuse_oversized(row: Mapping[str, Any]) -> None:
    """Each mark stores its text, so a short row of wide spans would fill the memory.

    This needs neither the kind nor the text, so it can come before any lock.
    """
    characters = 0
    for field in MARK_LISTS:
        if isinstance(marks := row.get(field), list):
            _refuse_too_many(marks)
            shaped = (mark for mark in marks if isinstance(mark, dict))
            characters += sum(length_of(mark, part) for mark in shaped for part in _MARK_PARTS)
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
