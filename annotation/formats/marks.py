"""Marks and labels as most formats hold them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.label_names import IGNORE, NO_MARKS
from annotation.formats.offsets import SpanError
from annotation.kinds import Row
from annotation.kinds.answers import label_from_polarities
from baobian.errors import InputError, gettext_noop


def triples_of(row: Row) -> list[Row]:
    """An opinion word is a phrase without a target."""
    if words := row.get("words"):
        return [as_triple(word) for word in words]
    return row.get("triples") or []


def as_triple(word: Row) -> Row:
    values = {key: value for key, value in word.items() if key not in ("word", "word_span")}
    return values | {
        "target": None,
        "target_span": None,
        "phrase": word.get("word"),
        "phrase_span": word.get("word_span"),
        "polarity": word.get("polarity"),
    }


def count_lost(row: Row, writing: Writing, *fields: str) -> None:
    for field in fields:
        if row.get(field):
            writing.tally.add(f"{field}s", row["id"])


def triples_only(
    rows: Iterable[Row], writing: Writing, *, implicit: bool
) -> Iterator[tuple[Row, list[Row]]]:
    """For formats without sentence labels, where a sentence without triples means no opinion."""
    for row in rows:
        triples = kept = triples_of(row)
        count_lost(row, writing, "note")
        if not implicit:
            kept = [triple for triple in triples if triple["target"]]
            writing.tally.add("implicit", row["id"], len(triples) - len(kept))
        label = row.get("label")
        if not kept and (triples or label not in ("none", None)):
            writing.tally.add("labels", row["id"])
            continue
        if label and label != label_from_polarities(triple["polarity"] for triple in kept):
            writing.tally.add("sentence_labels", row["id"])
        yield row, kept


@contextmanager
def spans_of(entry: LabelRecord, options: ReadOptions) -> Iterator[None]:
    """A wrong span ends the reading of this row's marks, and the row has lost its answer."""
    try:
        yield
    except SpanError as error:
        entry.fail("spans", error, options.report)


def with_labels(
    entry: LabelRecord, labels: Sequence[object], options: ReadOptions, usual: str | None = None
) -> LabelRecord:
    """Add the one label that these names mean. Ignoring them all leaves the text unlabelled."""
    meanings = {options.names.label(name, usual) for name in labels}
    if len(found := meanings - {IGNORE, None}) > 1:
        message = gettext_noop(
            "This row has several labels: %(labels)s. Map all but one to ignore."
        )
        error = InputError(message, labels=", ".join(map(str, labels)))
        entry.fail("several", error, options.report)
    elif found:
        entry.row["label"] = found.pop()
    elif meanings and not entry.is_labelled:
        options.report.add("ignored", entry.place)
    return entry


def with_no_marks(entry: LabelRecord, options: ReadOptions) -> LabelRecord:
    if entry.is_labelled or options.names.label(NO_MARKS) in (IGNORE, None):
        return entry
    if options.kind.has_labels:
        return with_labels(entry, [NO_MARKS], options)
    entry.row["triples"] = []
    return entry
