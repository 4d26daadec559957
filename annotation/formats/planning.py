"""Decide which answers each item gets from a file. Nothing is stored here."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite
from typing import Any, NamedTuple

from annotation.formats.checking import Fitter
from annotation.formats.interface import LabelRecord
from annotation.formats.matching import ProjectText
from annotation.formats.report import TransferReport
from annotation.kinds import Kind, Row
from annotation.kinds.answers import Answer
from baobian.errors import InputError, gettext_noop, located
from corpus.formats.limits import nul_error

GOLD, JUDGMENTS, SUGGESTIONS, STATED = USES = ("gold", "judgments", "suggestions", "stated")
# What doccano calls the file of a shared project.
_NOT_A_PERSON = ("", "all")
SOURCE_KEYS, _MAX_SOURCE_LENGTH = ("method", "model", "prompt"), 200


class Suggested(NamedTuple):
    answer: Answer
    method: str
    confidence: float


class ImportedAnswer(NamedTuple):
    """A checked answer. `person` is empty for gold and suggestions."""

    place: str
    # The row's own id.
    key: str
    text: str
    answer: Answer
    person: str
    is_preferred: bool
    basis: str
    seat: int | None
    note: str
    seconds: float | None
    confidence: float
    seen: Suggested | None
    # Set if the answer is a model's, or if a model's vote helped to make this gold.
    source: Mapping[str, str] | None = None
    # What the project that it was exported from had for `WHO_ANSWERS`, and its item's `share_key`.
    who_answers: Mapping[str, Any] | None = None

    @property
    def is_model(self) -> bool:
        return bool(self.person) and self.source is not None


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
    # The codes of the losses that the user accepts.
    accepted: Collection[str] = ()

    def named_in(self, entry: LabelRecord) -> str:
        """The file's own name for whoever gave this answer, if it is to be someone's."""
        stated = str(entry.row.get("annotator") or "").strip()
        if entry.row.get("model_vote"):
            stated = stated.replace(":", "-")  # Only a project's own method has such a name.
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
        is_partial, withheld = self.use == SUGGESTIONS, set()
        fitter = Fitter(self.kind, self.allow_neutral, self.report, is_partial, self.accepted)
        for entry, whole in zip(entries, matches, strict=True):
            is_models = entry.row.get("model_vote") and entry.row.get("annotator")
            if not whole or (is_models and self.use == GOLD):
                self.report.add("model_answers" if whole else "unmatched", entry.place)
                continue
            with located(file=entry.file, line=entry.line):
                person = self._person(entry)
                for place, row in fitter.fit(entry, whole):
                    if row is None:
                        withheld.add((place.item, person))
                    else:
                        imported = self._imported_answer(entry, place.text, row, person)
                        by_person[place.item, person].append(imported)
        plan: dict[int, list[ImportedAnswer]] = defaultdict(list)
        for (item, person), given in by_person.items():
            answers = [each for each in given if each.is_preferred] or given
            is_single = len(answers) == 1 or len({each.answer.key for each in answers}) == 1
            if is_single and (item, person) not in withheld:
                plan[item].append(answers[0])
                if len(given) > 1:
                    self._report_others(answers[0], given)
            else:
                for each in given:
                    self.report.add("contradicted", each.place)
        self._report_lost_votes(plan)
        if self.report.fault and not by_person:
            raise self.report.fault
        return plan

    def _report_lost_votes(self, plan: Mapping[int, list[ImportedAnswer]]) -> None:
        """Gold keeps its model only if that model's answer comes with it."""
        for answers in () if self.use == SUGGESTIONS else plan.values():
            helped = [each for each in answers if each.source is not None]
            if len(helped) == 1 and not helped[0].person:
                self.report.add("model_votes", helped[0].place)

    def _report_others(self, taken: ImportedAnswer, given: list[ImportedAnswer]) -> None:
        keys = {taken.key}
        for each in (each for each in given if each is not taken):
            if each.answer.key != taken.answer.key:
                self.report.add("outranked", each.place)
            elif each.key in keys or not each.key:
                self.report.add("duplicate", each.place)
            else:
                self.report.add("shared")
            keys.add(each.key)

    def _imported_answer(
        self, entry: LabelRecord, text: str, row: Row, person: str
    ) -> ImportedAnswer:
        more, seen = entry.row, None
        if person and isinstance(shown := more.get("suggestion"), dict):
            answer = self.kind.clean(text, shown, allow_neutral=True, partial=True)
            method = _text(shown.get("method"))[:40] or "imported"
            seen = Suggested(answer, method, _confidence(shown.get("confidence")))
        self.report.add(
            "suggested", entry.place, bool(person and more.get("suggested") and not seen)
        )
        answer = self.clean(text, row)
        listed = row.get(self.kind.marks_field or "", ())
        self.report.add("repeated", entry.place, len(listed) - len(answer.marks))
        self.report.add("notes", entry.place, bool(more.get("note") and not person))
        return ImportedAnswer(
            place=entry.place,
            key=entry.id,
            text=text,
            answer=answer,
            person=person,
            is_preferred=bool(more.get("preferred")),
            basis=_text(more.get("basis")) if self.use == STATED else "",
            seat=int(more["seat"]) if more.get("seat") in range(1, 10) else None,
            note=_text(more.get("note")),
            seconds=_number(more.get("seconds")),
            confidence=_confidence(more.get("confidence")),
            seen=seen,
            source=_source(more.get("model_vote")),
            who_answers=given if isinstance(given := more.get("who_answers"), dict) else None,
        )


def _source(given: object) -> dict[str, str] | None:
    """`true` marks a model of which nothing more is known."""
    if not isinstance(given, dict):
        return {} if given else None
    named = {key: str(given[key]) for key in SOURCE_KEYS if given.get(key) not in (None, "")}
    return {key: _text(value)[:_MAX_SOURCE_LENGTH] for key, value in named.items()}


def _text(value: object) -> str:
    return value.replace("\0", "") if isinstance(value, str) else ""


def _number(value: object) -> float | None:
    return value if isinstance(value, int | float) and isfinite(value) and value >= 0 else None


def _confidence(value: object) -> float:
    """A missing confidence becomes 0.5."""
    number = _number(value)
    return 0.5 if number is None else min(number, 1)
