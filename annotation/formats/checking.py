"""Check a file's answer against the text that it is about, and keep what the kind can hold."""

from collections.abc import Iterator

from annotation.formats.interface import LabelRecord
from annotation.formats.label_names import OPINIONS
from annotation.formats.matching import ProjectSentence, ProjectText
from annotation.formats.offsets import Alignment
from annotation.formats.report import TransferReport
from annotation.kinds import EMOTION, WORD, Kind, Row
from annotation.kinds.answers import NEUTRAL, Span, label_from_polarities
from annotation.kinds.cleaning import clean_polarity, clean_span
from baobian.errors import InputError, gettext_noop

_Mark = tuple[Span | None, Span | None, int | None]  # Target, phrase, polarity.


class _AmbiguousPositionError(Exception):
    """A phrase is given as a string that occurs twice, or crosses from one sentence to the next."""


def fit_to_kind(
    entry: LabelRecord, whole: ProjectText, kind: Kind, allow_neutral: bool, report: TransferReport
) -> Iterator[tuple[ProjectSentence, Row]]:
    """A row for each sentence, ready for `Kind.clean`."""
    try:
        marks = _marks(entry, whole.text, needs_spans=kind.marks_field is not None)
        by_sentence = _marks_by_sentence(entry, marks, whole, report)
    except _AmbiguousPositionError:
        report.add("unplaced", entry.place)
        return
    for place, own_marks in by_sentence:
        label = entry.row.get("label") if len(by_sentence) == 1 else None
        polarities = [polarity for *_, polarity in own_marks if polarity is not None]
        kept = [
            mark for mark in own_marks if _is_supported(mark, kind, allow_neutral, entry, report)
        ]
        if not label and (kind is EMOTION or (own_marks and not polarities)):
            report.add("ignored", entry.place)
            continue
        if kind is WORD and label in OPINIONS:
            if not kept:  # As gold, it would claim that the sentence has no opinion word.
                report.add("no_words", entry.place)
                continue
            label = None
        row = {"label": label or ("usable" if kind is WORD else label_from_polarities(polarities))}
        row["reason"] = entry.row.get("reason")
        if kind.marks_field:
            row[kind.marks_field] = [
                {"target_span": target, f"{kind.span_field}_span": phrase, "polarity": polarity}
                for target, phrase, polarity in kept
            ]
        yield place, row


def _marks(entry: LabelRecord, text: str, *, needs_spans: bool) -> list[_Mark]:
    own = entry.text or text
    alignment = None if own == text else Alignment(own, text)
    marks: list[_Mark] = []

    def span_of(raw: Row, field: str) -> Span | None:
        if not (found := clean_span(own, raw, field)):
            return None
        return alignment.move(*found[1]) if alignment else found[1]

    for raw in entry.row.get("triples", ()):
        if raw.get("ignored"):
            continue
        polarity = raw.get("polarity")
        if polarity is not None:
            polarity = clean_polarity(polarity, allow_neutral=True)
        if entry.row.get("strings"):
            raw = _with_spans(raw, own) if needs_spans or "phrase_span" in raw else {}
        marks.append((span_of(raw, "target"), span_of(raw, "phrase"), polarity))
    return marks


def _with_spans(raw: Row, text: str) -> Row:
    """Any mention of a target will do, so take the nearest to its phrase."""
    phrase, target = raw.get("phrase"), raw.get("target")
    if not phrase:
        return raw if "target_span" in raw or "phrase_span" in raw else {}
    if "phrase_span" not in raw and text.find(phrase) != text.rfind(phrase):
        raise _AmbiguousPositionError
    if target and "target_span" not in raw:
        at = raw["phrase_span"][0] if "phrase_span" in raw else max(0, text.find(phrase))
        if starts := {text.rfind(target, 0, at + len(target)), text.find(target, at)} - {-1}:
            start = min(sorted(starts), key=lambda start: abs(start - at))
            return raw | {"target_span": [start, start + len(target)]}
    return raw


def _marks_by_sentence(
    entry: LabelRecord, marks: list[_Mark], whole: ProjectText, report: TransferReport
) -> list[tuple[ProjectSentence, list[_Mark]]]:
    """A document's marks go to the sentences that hold them. A document's label cannot."""
    if len(whole.places) > 1 and not marks and entry.row.get("label") not in (None, "none"):
        raise _AmbiguousPositionError
    by_sentence: list[tuple[ProjectSentence, list[_Mark]]] = [(place, []) for place in whole.places]
    for target, phrase, polarity in marks:
        anchor = phrase or target
        holding = [each for each in by_sentence if not anchor or _within(anchor, each[0])]
        if len(holding) != 1:
            raise _AmbiguousPositionError
        [(place, own_marks)] = holding
        report.add("far_targets", entry.place, bool(target and not _within(target, place)))
        own_marks.append((_within(target, place), _within(phrase, place), polarity))
    return by_sentence


def _within(span: Span | None, place: ProjectSentence) -> Span | None:
    if span and place.start <= span[0] and span[1] <= place.start + len(place.text):
        return span[0] - place.start, span[1] - place.start
    return None


def _is_supported(
    mark: _Mark, kind: Kind, allow_neutral: bool, entry: LabelRecord, report: TransferReport
) -> bool:
    target, phrase, polarity = mark
    if not kind.marks_field:
        report.add("marks", entry.place)
    elif not phrase:
        report.add("no_phrase", entry.place)
    elif polarity is None:
        raise InputError(
            gettext_noop("A mark has no polarity. Map its name to positive or negative.")
        )
    elif polarity == NEUTRAL and not allow_neutral:
        report.add("neutral", entry.place)
    else:
        report.add("marks", entry.place, bool(target and not kind.has_targets))
        return True
    return False
