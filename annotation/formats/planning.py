"""Decide which answers each item gets from a file. Nothing is stored here."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite
from typing import NamedTuple

from annotation.formats.checking import fit_to_kind
from annotation.formats.interface import LabelRecord
from annotation.formats.matching import ProjectText
from annotation.formats.offsets import without_spaces
from annotation.formats.report import TransferReport
from annotation.kinds import Kind, Row
from annotation.kinds.answers import Answer
from baobian.errors import InputError, gettext_noop, located
from corpus.formats.limits import nul_error

GOLD, JUDGMENTS, SUGGESTIONS, STATED = USES = ("gold", "judgments", "suggestions", "stated")
# What doccano calls the file of a shared project.
_NOT_A_PERSON = ("", "all")


class Suggested(NamedTuple):
    answer: Answer
    method: str
    confidence: float


class ImportedAnswer(NamedTuple):
    """A checked answer. `person` is empty for gold and suggestions."""

    place: str
    answer: Answer
    person: str
    is_preferred: bool
    basis: str
    seat: int | None
    note: str
    seconds: float | None
    confidence: float
    seen: Suggested | None


@dataclass
class ImportPlanner:
    kind: Kind
    clean: Callable[[str, Row], Answer]
    allow_neutral: bool
    use: str
    report: TransferReport
    # Whose answers they are where the file does not say, and new names for those that it does.
    annotator: str = ""
    renamed: Mapping[str, str] = field(default_factory=dict)

    def named_in(self, entry: LabelRecord) -> str:
        """The file's own name for whoever gave this answer, if it is to be someone's."""
        stated = str(entry.row.get("annotator") or "").strip()
        if self.use != JUDGMENTS:
            return stated if self.use == STATED else ""
        owner = entry.row.get("file_owner", "")
        return stated or self.annotator or ("" if owner in _NOT_A_PERSON else owner)

    def _person(self, entry: LabelRecord) -> str:
        if not (name := self.named_in(entry)) and self.use == JUDGMENTS:
            raise InputError(
                gettext_noop("The file does not say whose answer this is. Name the annotator.")
            )
        if "\0" in name:
            raise nul_error(entry.line)
        return self.renamed.get(name) or name

    def plan(
        self, entries: Sequence[LabelRecord], matches: Sequence[ProjectText | None]
    ) -> dict[int, list[ImportedAnswer]]:
        """By item, with one answer at most from each person."""
        by_person: dict[tuple[int, str], list[ImportedAnswer]] = defaultdict(list)
        for entry, whole in zip(entries, matches, strict=True):
            if not whole:
                self.report.add("unmatched", entry.place)
                continue
            with located(file=entry.file, line=entry.line):
                person = self._person(entry)
                for place, row in fit_to_kind(
                    entry, whole, self.kind, self.allow_neutral, self.report
                ):
                    by_person[place.item, person].append(
                        self._imported_answer(entry, place.text, row, person)
                    )
        plan: dict[int, list[ImportedAnswer]] = defaultdict(list)
        for (item, _), answers in by_person.items():
            answers = [each for each in answers if each.is_preferred] or answers
            if len({each.answer.key for each in answers}) == 1:
                plan[item].append(answers[0])
            else:
                for each in answers:
                    self.report.add("contradicted", each.place)
        return plan

    def _imported_answer(
        self, entry: LabelRecord, text: str, row: Row, person: str
    ) -> ImportedAnswer:
        more, seen = entry.row, None
        if person and isinstance(shown := more.get("suggestion"), dict):
            answer = self.kind.clean(text, shown, allow_neutral=True)
            method = _text(shown.get("method"))[:40] or "imported"
            seen = Suggested(answer, method, _confidence(shown.get("confidence")))
        self.report.add(
            "suggested", entry.place, bool(person and more.get("suggested") and not seen)
        )
        return ImportedAnswer(
            place=entry.place,
            answer=self.clean(text, row),
            person=person,
            is_preferred=bool(more.get("preferred")),
            basis=_text(more.get("basis")) if self.use == STATED else "",
            seat=int(more["seat"]) if more.get("seat") in (1, 2, 3) else None,
            note=_text(more.get("note")),
            seconds=_number(more.get("seconds")),
            confidence=_confidence(more.get("confidence")),
            seen=seen,
        )


def texts_of(entries: Iterable[LabelRecord]) -> list[Row]:
    """The documents of a new corpus. One keeps its id unless another text has taken it."""
    named: dict[str, Row] = {}
    unnamed: dict[str, Row] = {}
    rows = []
    for entry in entries:
        if not (text := without_spaces(entry.text)):
            continue
        row = {"id": entry.id.strip(), "text": entry.text}
        row |= {key: entry.row[key] for key in ("domain", "medium") if entry.row.get(key)}
        first = named.setdefault(row["id"], row) if row["id"] else None
        if not first or without_spaces(first["text"]) != text:
            first = unnamed.setdefault(text, row)
        if first is row:
            rows.append(row)
    for number, row in enumerate(rows, 1):
        if named.get(row["id"]) is not row:
            row["id"] = str(number)
            while row["id"] in named:
                row["id"] += "_"
    return rows


def _text(value: object) -> str:
    return value.replace("\0", "") if isinstance(value, str) else ""


def _number(value: object) -> float | None:
    return value if isinstance(value, int | float) and isfinite(value) and value >= 0 else None


def _confidence(value: object) -> float:
    """A missing confidence becomes 0.5."""
    number = _number(value)
    return 0.5 if number is None else min(number, 1)
