"""Check a file's answer against its text and the scheme. Only a whole answer is passed on."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from annotation.formats.interface import LOST, LabelRecord
from annotation.formats.label_names import OPINIONS
from annotation.formats.matching import ProjectSentence, ProjectText
from annotation.formats.offsets import Alignment
from annotation.formats.report import TransferReport
from annotation.kinds import TRIPLE, WORD, Kind, Row
from annotation.kinds.answers import NEUTRAL, VOID, Span, label_from_polarities
from annotation.kinds.cleaning import SpanCleaner, clean_polarity
from annotation.kinds.fields import Field, SpanField, is_blank
from baobian.errors import InputError, gettext_noop

# The report's code, and the key or value that it is about.
_Losses = list[tuple[str, str]]
_NOT_ANSWERS = ("polarity", "confidence", "ignored")
# What is left of such a row cannot be trusted, even as a suggestion.
_FAULTS = ("spans", "several")


class _Mark(NamedTuple):
    raw: Row
    # By name, counted in the project's text. A string that stands elsewhere has no span.
    spans: dict[str, tuple[str, Span | None]]
    polarity: int | None

    @property
    def anchor(self) -> Span | None:
        own = self.spans.get("phrase", ("", None))[1]
        return own or next((span for _, span in self.spans.values() if span), None)


@dataclass
class Fitter:
    kind: Kind
    allow_neutral: bool
    report: TransferReport
    # A suggestion may lack values, and keeps whatever of it can be held.
    partial: bool = False
    # The codes of the losses that the user accepts.
    accepted: Collection[str] = ()

    def fit(
        self, entry: LabelRecord, whole: ProjectText
    ) -> Iterator[tuple[ProjectSentence, Row | None]]:
        """For each sentence a row for `Kind.clean`, or None if it lost part of its answer."""
        shared: _Losses = []
        if entry.row.get("strings"):
            entry = _without_strays(entry, entry.text or whole.text, shared)
        found = self._marks(entry, whole)
        shared[:0] = entry.row.get(LOST, ())
        # Nothing is left to check, and a missing label would only be the result of the loss.
        is_bare = shared and not (found or entry.row.get("label") or entry.fields)
        if any(code in _FAULTS for code, _ in shared) or (is_bare and not self._accepts(shared)):
            self._note(shared, entry)
            self.report.add("withheld", entry.place)
            yield from ((place, None) for place in whole.places)
            return
        given, label = entry.fields, entry.row.get("label")
        values = {}
        if given or self.kind.fields:
            shared += _unknown(given, [field.name for field in self.kind.fields])
            values = self._values(self.kind.fields, entry.row, shared, label == VOID)
        by_sentence = _by_sentence(found, whole)
        if len(whole.places) > 1:
            # A document's label goes to its sentences only through its marks.
            has_marks = bool(entry.row.get("triples"))
            can_divide = self._follows if has_marks else label in (None, "none", "usable")
            if not can_divide or any(values.values()):
                by_sentence = []
            label = None if has_marks else label
        if not by_sentence:
            self.report.add("unplaced", entry.place)
            if len(whole.places) == 1:
                yield whole.places[0], None
        is_whole = self._note(shared, entry)
        for place, marks in by_sentence:
            losses: _Losses = []
            row = self._row(entry, place, marks, label, losses)
            if not (self._note(losses, entry) and is_whole):
                self.report.add("withheld", entry.place)
                row = None
            yield place, None if row is None else row | values

    @cached_property
    def _follows(self) -> bool:
        """Whether a row with marks needs no label."""
        kind = self.kind
        if kind.marks_field:
            return bool(kind.fixed_labels) or not kind.has_labels
        return set(TRIPLE.fixed_labels) <= set(kind.labels)

    @cached_property
    def _spans(self) -> dict[str, SpanField]:
        """By the names that files use, which call a word a phrase."""
        held = (span for span in self.kind.mark_spans if not span.hidden)
        return {"phrase" if span.name == "word" else span.name: span for span in held}

    @cached_property
    def _mark_keys(self) -> frozenset[str]:
        spans = (key for name in self._spans for key in (name, f"{name}_span"))
        return frozenset((*spans, *_NOT_ANSWERS, *(each.name for each in self.kind.mark_fields)))

    @cached_property
    def _placed(self) -> list[SpanField]:
        """Any string but a phrase may prove to stand outside the text."""
        names = dict.fromkeys(("phrase", "target", *self._spans))
        return [SpanField(name, outside=name != "phrase") for name in names]

    def _note(self, losses: _Losses, entry: LabelRecord) -> bool:
        """Whether what is left may be used."""
        for code, what in losses:
            self.report.add(code, entry.place, what=what)
        return self._accepts(losses)

    def _accepts(self, losses: _Losses) -> bool:
        accepted = self.accepted
        return self.partial or all(
            (code in accepted or what in accepted) and code != "incomplete" for code, what in losses
        )

    def _marks(self, entry: LabelRecord, whole: ProjectText) -> list[_Mark]:
        if not (given := entry.row.get("triples")):
            return []
        own = entry.text or whole.text
        alignment = None if own == whole.text else Alignment(own, whole.text)
        cleaner, marks = SpanCleaner(own, guess=True), []
        needs_spans = self.kind.marks_field or len(whole.places) > 1
        for raw in given:
            if raw.get("ignored"):
                self.report.add("ignored_marks", entry.place)
                continue
            try:
                spans = cleaner.clean(self._stated(raw), self._placed) if needs_spans else {}
            except InputError as error:
                entry.fail("spans", error, self.report)
                continue
            for name, (string, span) in spans.items():
                if isinstance(stated := raw.get(name), str) and stated != string:
                    self.report.add("edge_spaces", entry.place)
                if alignment and span:
                    spans[name] = string, alignment.move(*span)
            polarity = raw.get("polarity")
            polarity = None if is_blank(polarity) else clean_polarity(polarity, allow_neutral=True)
            marks.append(_Mark(raw, spans, polarity))
        return marks

    def _stated(self, raw: Row) -> Row:
        """A null span means "elsewhere" only where the scheme allows that."""
        idle = [
            key
            for part in self._placed
            if raw.get(part.name)
            and raw.get(key := f"{part.name}_span", ()) is None
            and not (part.name in self._spans and self._spans[part.name].outside)
        ]
        return {key: value for key, value in raw.items() if key not in idle} if idle else raw

    def _row(
        self,
        entry: LabelRecord,
        place: ProjectSentence,
        marks: list[_Mark],
        label: str | None,
        losses: _Losses,
    ) -> Row | None:
        kind = self.kind
        row: Row = {"label": label, "reason": entry.row.get("reason")}
        if not kind.marks_field:
            losses += [("marks", "")] * len(marks)
            polarities = [mark.polarity for mark in marks if mark.polarity is not None]
            if not label and self._follows and "triples" in entry.row and (polarities or not marks):
                row["label"] = label_from_polarities(polarities)
        else:
            kept = [new for mark in marks if (new := self._mark(entry, mark, place, losses))]
            row[kind.marks_field] = kept
            if not label and len(kept) < len(marks) and kind.has_targets and kind.fixed_labels:
                # Without the marks that were left out, it might seem to have no opinion.
                stated = (mark.polarity for mark in marks if mark.polarity is not None)
                row["label"] = label_from_polarities(stated)
            if kind.name == WORD.name and label in OPINIONS and label not in kind.labels:
                if not kept:  # As gold, it would claim that the sentence has no opinion word.
                    self.report.add("no_words", entry.place)
                    return None
                if label != label_from_polarities(mark["polarity"] or NEUTRAL for mark in kept):
                    losses.append(("sentence_labels", ""))
                row["label"] = None
            # Fields alone do not say that the text has no marks.
            if self._follows and (label or self.partial or "triples" in entry.row):
                return row
            if not (label or kind.has_labels):
                self.report.add("incomplete", entry.place, what=kind.marks_field)
                return None
        if not row["label"] and (kind.has_labels or not entry.fields):
            self.report.add("ignored" if marks else "incomplete", entry.place, what="label")
            return None
        return row

    def _mark(
        self, entry: LabelRecord, mark: _Mark, place: ProjectSentence, losses: _Losses
    ) -> Row | None:
        kind, raw = self.kind, mark.raw
        if kind.needs_phrase and "phrase" not in mark.spans:
            losses.append(("no_phrase", ""))
            return None
        if not raw.keys() <= self._mark_keys:
            unknown = _unknown(raw, self._mark_keys)
            if not kind.has_targets and ("keys", "target") in unknown:
                unknown[unknown.index(("keys", "target"))] = "marks", "target"
            losses += unknown
        row = self._values(kind.mark_fields, raw, losses) if kind.mark_fields else {}
        for name, (string, span) in mark.spans.items():
            if not (part := self._spans.get(name)):
                continue
            if (moved := _within(span, place)) or part.outside:
                row[part.name], row[f"{part.name}_span"] = None if moved else string, moved
            else:
                losses.append(("far_targets", string))
        return row if self._add_polarity(row, mark.polarity, losses) else None

    def _add_polarity(self, row: Row, polarity: int | None, losses: _Losses) -> bool:
        """False if the mark cannot be kept."""
        kind, row["polarity"] = self.kind, polarity
        if (number := row.get(kind.polarity_from)) is not None:
            if polarity not in (
                None,
                kind.implied_polarity(((kind.polarity_from, float(number)),)),
            ):
                losses.append(("values", f"polarity: {polarity}"))
            row["polarity"] = None
        elif polarity is None:
            if kind.polarity_from:
                losses.append(("incomplete", "polarity"))
                return False
            raise InputError(
                gettext_noop("A mark has no polarity. Map its name to positive or negative.")
            )
        elif polarity == NEUTRAL and not self.allow_neutral:
            losses.append(("neutral", ""))
            return False
        return True

    def _values(
        self, fields: Iterable[Field], raw: Row, losses: _Losses, is_void: bool = False
    ) -> Row:
        """The values that the fields can hold, as the file gives them."""
        held: Row = {}
        for field in fields:
            name, given = field.name, raw.get(field.name)
            try:
                value = field.clean(given)
                fits = value is None or not (is_void or field.hidden_in(value) is not None)
            except InputError:
                fits = False
            held[name] = given if fits else None
            if not fits:
                losses.append(("values", f"{name}: {given}"))
            is_needed = field.is_needed and not (self.partial or is_void)
            if is_needed and is_blank(held[name]) and (fits or "values" in self.accepted):
                losses.append(("incomplete", name))
        return held


def _without_strays(entry: LabelRecord, text: str, losses: _Losses) -> LabelRecord:
    """Sets that give only strings have mistyped phrases, and each costs only its row."""
    kept = []
    for mark in entry.row.get("triples", ()):
        if (mark.get("phrase") or "").strip() in text:
            kept.append(mark)
        else:
            losses.append(("not_in_text", mark["phrase"]))
    return entry._replace(row=entry.row | {"triples": kept}) if "triples" in entry.row else entry


def _unknown(row: Row, known: Collection[str]) -> _Losses:
    """An empty value loses nothing."""
    keys = (key for key, value in row.items() if not (is_blank(value) or value in ([], {})))
    names = (key.removesuffix("_span") for key in keys if key not in known)
    return [("keys", name) for name in dict.fromkeys(names)]


def _by_sentence(
    marks: list[_Mark], whole: ProjectText
) -> list[tuple[ProjectSentence, list[_Mark]]]:
    """A document's marks go to the sentences that hold them. Empty if one is in no sentence."""
    by_sentence: list[tuple[ProjectSentence, list[_Mark]]] = [(place, []) for place in whole.places]
    for mark in marks:
        anchor = mark.anchor
        holding = [own for place, own in by_sentence if not anchor or _within(anchor, place)]
        if len(holding) != 1:
            return []
        holding[0].append(mark)
    return by_sentence


def _within(span: Span | None, place: ProjectSentence) -> Span | None:
    if span and place.start <= span[0] and span[1] <= place.start + len(place.text):
        return span[0] - place.start, span[1] - place.start
    return None
