"""Take out of each row what a format declares that it lacks, and count it."""

from collections.abc import Iterable, Iterator

from annotation.formats.holding import Part
from annotation.formats.interface import Writing
from annotation.formats.label_names import OPINIONS
from annotation.kinds import KINDS, Row

_USUAL_LABELS = {name: {*kind.labels, None} for name, kind in KINDS.items()}


def without(lacked: list[Part], rows: Iterable[Row], writing: Writing) -> Iterator[Row]:
    assert writing.kind
    usual, field = _USUAL_LABELS[writing.kind.name], writing.kind.marks_field or ""
    for whole in rows:
        row, marks = dict(whole), [dict(mark) for mark in whole.get(field) or ()]
        for group, name, _ in lacked:
            if group == "no_phrase":
                kept = [mark for mark in marks if mark["phrase"]]
                writing.tally.add("no_phrase", row["id"], len(marks) - len(kept))
                marks = kept
                continue
            if group == "labels":
                name, holders = "label", [] if row.get("label") in usual else [row]
            elif group == "outside":
                holders = [mark for mark in marks if not mark.get(f"{name}_span")]
            else:
                holders = [row] if group in ("fields", "context") else marks
            count = sum(_take(holder, name) for holder in holders)
            writing.tally.add("parts", row["id"], count, what=name)
        if whole.get(field):
            row[field] = marks
            if not marks and row.get("label") not in OPINIONS:
                writing.tally.add("emptied", row["id"])
                continue
        yield row


def _take(holder: Row, name: str) -> bool:
    value, holder[name] = holder.get(name), None
    if f"{name}_span" in holder:
        holder[f"{name}_span"] = None
    return value not in (None, "", [], {})
