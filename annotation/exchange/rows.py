"""A project's rows in corpus order, read in batches so that memory use stays constant."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

import orjson
from django.db.models import F, Q, QuerySet, TextField
from django.db.models.functions import Cast

from annotation.kinds import RETRIEVAL
from annotation.models import Assignment, Occurrence, Project
from annotation.queue.counts import assignments_on
from baobian.db import BATCH
from corpus.models import Sentence

Row = dict[str, Any]
_ORDER = ("sentence", "item")
_LAST_KEY = 2**63 - 1


def sentence_rows(project: Project) -> Iterator[Row]:
    """One row for each sentence, or for each pair of a document and a topic or word."""
    for window in occurrence_windows(project):
        for base in window.order_by(*_ORDER).values_list(*_base_columns(project)):
            yield _row(project, base, "{}")


def gold_rows(project: Project, **more: str) -> Iterator[Row]:
    """One row for each settled sentence. `more` maps extra keys to their field look-ups."""
    more = {"basis": "item__gold__basis", **more}
    at = len(more)
    for window in occurrence_windows(project):
        # The join drops unsettled items. A filter on state makes SQLite choose a slow index.
        settled = window.filter(item__gold__isnull=False).order_by(*_ORDER)
        for cells in settled.values_list(
            *more.values(), raw("item__gold__answer"), *_base_columns(project)
        ):
            yield _row(project, cells[at + 1 :], cells[at], zip(more, cells, strict=False))


def judgment_rows(project: Project, *, with_suggestions: bool = False) -> Iterator[Row]:
    """One row for each counted answer on each sentence."""
    names, counted = _names(project), Q(state=Assignment.State.COUNTED, round=F("item__round"))
    columns = (
        *(raw("judgment__answer"), "member", "seat", "judgment__note"),
        *(raw("suggestion__answer"), "suggestion__method", "suggestion__confidence"),
    )
    for base, cells in _with_assignments(project, counted, "seat", columns):
        answer, member, seat, note, shown, method, confidence = cells
        row = _row(project, base, answer, {"annotator": names[member], "seat": seat})
        row["suggested"] = shown is not None
        if shown and with_suggestions:
            row["suggestion"] = dict(orjson.loads(shown), method=method, confidence=confidence)
        if note:
            row["note"] = note
        yield row


def history_rows(project: Project) -> Iterator[Row]:
    """Every answer, including revised and late ones."""
    names, answered = _names(project), Q(judgments__isnull=False)
    columns = (
        *(raw("judgments__answer"), "item__round", "member", "round", "state", "judgment"),
        *(f"judgments__{name}" for name in ("pk", "note", "seconds", "created_at")),
    )
    for base, cells in _with_assignments(project, answered, "judgments__pk", columns):
        answer, current_round, member, round_, state, voting, pk, note, seconds, at = cells
        counted = (state, voting, round_) == (Assignment.State.COUNTED, pk, current_round)
        more = (names[member], round_, counted, note, seconds, at.isoformat())
        yield _row(project, base, answer, zip(_COLUMNS["history"], more, strict=True))


def all_rows(project: Project) -> Iterator[Row]:
    """What another server needs to have the same people, gold and agreement."""
    return chain(*(EXPORTS[what](project) for what in ("sentences", "judgments", "gold")))


EXPORTS: dict[str, Callable[[Project], Iterator[Row]]] = {
    "gold": gold_rows,
    "judgments": partial(judgment_rows, with_suggestions=True),
    "history": history_rows,
    "sentences": sentence_rows,
    "everything": all_rows,
}
_JUDGMENT_COLUMNS = ("annotator", "seat", "suggested", "suggestion", "note")
_COLUMNS = {
    "gold": ("basis",),
    "judgments": _JUDGMENT_COLUMNS,
    "history": ("annotator", "round", "counted", "note", "seconds", "at"),
    "everything": ("basis", *_JUDGMENT_COLUMNS),
}


def columns_of(project: Project, what: str) -> list[str]:
    """Every key that the rows may have, for a table's header."""
    columns = ["id", "text", "domain", _subject(project)]
    if what in _COLUMNS:
        reason = "reason" if project.reasons else ""
        columns += ["label", project.scheme.marks_field or "", reason, *_COLUMNS[what]]
    return list(filter(None, columns))


def raw(field: str) -> Cast:
    """As text, for orjson to read: Django's own decoding would take half the export's time."""
    return Cast(field, TextField())


def occurrence_windows(project: Project) -> Iterator[QuerySet[Occurrence]]:
    """In corpus order, if each window is sorted by sentence."""
    occurrences = Occurrence.objects.filter(project=project)
    late = _out_of_order_sentences(occurrences)
    usual, done = occurrences.exclude(sentence__in=list(chain(*late.values()))), 0
    sentences = Sentence.objects.filter(document__corpus=project.corpus_id)
    for document in sorted(late):
        following = sentences.filter(document__gt=document).earliest("document", "number")
        yield from _windows(usual, done, following.pk - 1)
        yield occurrences.filter(sentence__in=late[document])
        done = following.pk - 1
    yield from _windows(usual, done, _LAST_KEY)


def _with_assignments(
    project: Project, wanted: Q, order: str, columns: Sequence[Any]
) -> Iterator[tuple[Sequence[Any], Sequence[Any]]]:
    """Each sentence's base columns, with these columns of each wanted assignment on its item."""
    for window in occurrence_windows(project):
        assignments = assignments_on(list(window.values_list("item", flat=True))).filter(wanted)
        by_item = defaultdict(list)
        for row in assignments.order_by("item", order).values_list("item", *columns):
            by_item[row[0]].append(row[1:])
        if by_item:
            for row in window.order_by(*_ORDER).values_list("item", *_base_columns(project)):
                base = row[1:]
                for cells in by_item.get(row[0], ()):
                    yield base, cells


def _out_of_order_sentences(occurrences: QuerySet[Occurrence]) -> dict[int, list[int]]:
    """By document. Keys are in corpus order, except for sentences added by correcting a split."""
    rows = occurrences.order_by("sentence").values_list("sentence__document", "sentence")
    late, furthest = defaultdict(list), 0
    for document, sentence in rows.iterator(BATCH):
        if document < furthest:
            late[document].append(sentence)
        else:
            furthest = document
    return late


def _windows(rows: QuerySet[Occurrence], done: int, last: int) -> Iterator[QuerySet[Occurrence]]:
    while done < last:
        rest = rows.filter(sentence__gt=done)
        keys = rest.filter(sentence__lte=last).order_by("sentence").values_list("sentence")
        [(done,)] = keys[BATCH : BATCH + 1] or [(last,)]
        yield rest.filter(sentence__lte=done)


def _names(project: Project) -> dict[int, str]:
    return dict(project.members.values_list("pk", "user__username"))


def _subject(project: Project) -> str:
    """The key that distinguishes rows with the same text."""
    if project.kind == RETRIEVAL.name:
        return "topic"
    return "candidate" if project.has_candidates else ""


def _base_columns(project: Project) -> tuple[str, ...]:
    """A retrieval item is a whole document, and uses the document's id."""
    rest = ("item__text", "sentence__document__domain")
    if project.kind == RETRIEVAL.name:
        return "sentence__document__key", *rest, "item__topic__key"
    return "sentence__key", *rest, *(["item__candidate"] if project.has_candidates else [])


def _row(project: Project, base: Any, answer: str, more: Any = ()) -> Row:
    """`more` is a mapping or pairs."""
    row = {"id": base[0], "text": base[1], **orjson.loads(answer)}
    row.update(more)
    if base[2]:
        row["domain"] = base[2]
    if len(base) > 3:
        row[_subject(project)] = base[3]
    return row
