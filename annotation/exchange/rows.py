"""A project's rows in corpus order, read in batches so that memory use stays constant."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

import orjson
from django.db.models import BigIntegerField, F, Q, QuerySet, TextField
from django.db.models.functions import Cast, Coalesce

from annotation.formats.layouts import HISTORY_KEYS, OWN_KEYS
from annotation.formats.planning import SOURCE_KEYS
from annotation.kinds import RETRIEVAL
from annotation.models import Assignment, Occurrence, Project
from annotation.models.projects import WHO_ANSWERS
from annotation.queue.counts import assignments_on
from baobian.db import BATCH
from corpus.columns import arranger
from corpus.models import Sentence

Row = dict[str, Any]
_ORDER = ("sentence", "item")
_RENAMED = "corpus_"
_LAST_KEY = 2**63 - 1
State, Purpose = Assignment.State, Assignment.Purpose
_COUNTED = Q(state=State.COUNTED, round=F("item__round"))
_AUDITED = Q(purpose=Purpose.MODEL, state=State.NOTED, round=F("item__round"))


def sentence_rows(project: Project, *, with_columns: bool = False) -> Iterator[Row]:
    """One row for each sentence, or for each pair of a document and a topic or word."""
    shape = _Shape(project, with_columns)
    for window in occurrence_windows(project):
        for base in window.order_by(*_ORDER).values_list(*shape.base):
            yield shape.row(base, None)


def gold_rows(project: Project, *, with_columns: bool = False, **more: Any) -> Iterator[Row]:
    """One row for each settled sentence. `more` maps extra keys to their field look-ups."""
    shape, more = _Shape(project, with_columns), {"basis": "item__gold__basis", **more}
    at, has_models = len(more), project.has_models
    columns = (*more.values(), "item__gold", raw("item__gold__answer"), *shape.base)
    for window in occurrence_windows(project):
        # The join drops unsettled items. A filter on state makes SQLite choose a slow index.
        settled = window.filter(item__gold__isnull=False).order_by(*_ORDER)
        helped = _helping_votes(settled) if has_models else {}
        for cells in settled.values_list(*columns):
            row = shape.row(cells[at + 2 :], cells[at + 1], zip(more, cells, strict=False))
            if cells[at] in helped:
                row["model_vote"] = helped[cells[at]]
            yield row


def judgment_rows(
    project: Project,
    *,
    with_suggestions: bool = False,
    with_columns: bool = False,
    to_restore: bool = False,
    **more: Any,
) -> Iterator[Row]:
    """One row for each counted answer on each sentence. `more` is as for `gold_rows`.

    `to_restore` adds the models' audit answers, and what an import needs to seat each answer.
    """
    names, wanted = _names(project), _COUNTED | _AUDITED if to_restore else _COUNTED
    shape = _Shape(project, with_columns)
    settings = {name: getattr(project, name) for name in (*WHO_ANSWERS, "arbitration")}
    if project.has_models:
        more["model_vote"] = raw("judgment__source")
    if has_settings := to_restore and not _is_usual(project):
        more["who_answers"] = Coalesce("item__former_id", "item_id", output_field=BigIntegerField())
    columns = (
        *(raw("judgment__answer"), "member", "seat", "judgment__note"),
        *(raw("suggestion__answer"), "suggestion__method", "suggestion__confidence"),
        *more.values(),
    )
    for base, cells in _with_assignments(project, shape.base, wanted, "seat", columns):
        answer, member, seat, note, shown, method, confidence = cells[:7]
        row = shape.row(base, answer, {"annotator": names[member], "seat": seat})
        row["suggested"] = shown is not None
        if shown and with_suggestions:
            row["suggestion"] = dict(orjson.loads(shown), method=method, confidence=confidence)
        if note:
            row["note"] = note
        if more:
            row.update(zip(more, cells[7:], strict=True))
            if source := row.pop("model_vote", None):
                row["model_vote"] = _model_vote(names[member], source, is_audit=not seat)
        if has_settings:
            row["who_answers"] = settings | {"share_key": row["who_answers"]}
        yield row


def history_rows(project: Project) -> Iterator[Row]:
    """Every answer, including revised and late ones."""
    names, answered = _names(project), Q(judgments__isnull=False)
    shape = _Shape(project, True, "history")
    columns = (
        *(raw("judgments__answer"), "item__round", "member", "round", "state", "judgment"),
        raw("judgments__source"),
        *(f"judgments__{name}" for name in ("pk", "note", "seconds", "created_at")),
    )
    for base, cells in _with_assignments(project, shape.base, answered, "judgments__pk", columns):
        answer, current_round, member, round_, state, voting, source, pk, note, seconds, at = cells
        counted = (state, voting, round_) == (State.COUNTED, pk, current_round)
        more = (names[member], round_, counted, note, seconds, at.isoformat())
        row = shape.row(base, answer, zip(_COLUMNS["history"], more, strict=True))
        if source:
            row["model_vote"] = _model_vote(names[member], source, is_audit=state == State.NOTED)
        yield row


def all_rows(project: Project) -> Iterator[Row]:
    """What another server needs to have the same people, gold and agreement."""
    sentences = sentence_rows(project, with_columns=True)
    judgments = judgment_rows(project, with_suggestions=True, with_columns=True, to_restore=True)
    return chain(sentences, judgments, EXPORTS["gold"](project))


# A corpus's columns may hold labels. So `sentences`, which is for handing out, has none of them.
EXPORTS: dict[str, Callable[[Project], Iterator[Row]]] = {
    "gold": partial(gold_rows, with_columns=True),
    "judgments": partial(judgment_rows, with_suggestions=True, with_columns=True),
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


def columns_of(project: Project, what: str, of_documents: Collection[str] = ()) -> list[str]:
    """Every key that the rows may have, for a table's header."""
    kind, shape = project.scheme, _Shape(project, True, what)
    columns = ["id", "text", "domain", _subject(project), *map(shape.name_for, kind.context)]
    if what in _COLUMNS:
        absent = {"label": not kind.labels, "reason": not project.reasons}
        columns += [key for key in kind.row_keys if not absent.get(key)]
        columns += [*_COLUMNS[what], "model_vote" if project.has_models else ""]
        columns.append("who_answers" if what == "everything" and not _is_usual(project) else "")
        columns += map(shape.name_for, of_documents)
    return list(dict.fromkeys(filter(None, columns)))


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
    project: Project, base_columns: Sequence[Any], wanted: Q, order: str, columns: Sequence[Any]
) -> Iterator[tuple[Sequence[Any], Sequence[Any]]]:
    """Each sentence's base columns, with these columns of each wanted assignment on its item."""
    for window in occurrence_windows(project):
        assignments = assignments_on(list(window.values_list("item", flat=True))).filter(wanted)
        by_item = defaultdict(list)
        for row in assignments.order_by("item", order).values_list("item", *columns):
            by_item[row[0]].append(row[1:])
        if by_item:
            for row in window.order_by(*_ORDER).values_list("item", *base_columns):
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


def _helping_votes(settled: QuerySet[Occurrence]) -> dict[int, Row]:
    """By the id of the gold that each helped to make."""
    items = list(settled.filter(item__gold__model__isnull=False).values_list("item", flat=True))
    votes = assignments_on(items).filter(_COUNTED, purpose=Purpose.MODEL)
    found = votes.values_list("item__gold", "member__user__username", raw("judgment__source"))
    return {gold: _model_vote(name, source) for gold, name, source in found}


def _model_vote(name: str, source: str, *, is_audit: bool = False) -> Row:
    given = orjson.loads(source)
    vote = {"name": name} | {key: str(given[key]) for key in SOURCE_KEYS if key in given}
    return vote | {"audit": True} if is_audit else vote


def _is_usual(project: Project) -> bool:
    """Two people and a third, which an import assumes."""
    return project.answers == 2 and not project.has_models


def _names(project: Project) -> dict[int, str]:
    return dict(project.members.values_list("pk", "user__username"))


def _subject(project: Project) -> str:
    """The key that distinguishes rows with the same text."""
    if project.kind == RETRIEVAL.name:
        return "topic"
    return "candidate" if project.has_candidates else ""


class _Shape:
    """Makes rows. Each has its item's context, and with `with_columns` all of its document's."""

    def __init__(self, project: Project, with_columns: bool, what: str = "") -> None:
        self.kind, self.subject, self.with_columns = project.scheme, _subject(project), with_columns
        fields = {field.name for field in self.kind.fields}
        self.taken = {
            *OWN_KEYS,
            *fields,
            self.subject,
            *(HISTORY_KEYS if what == "history" else ()),
        }
        # An answer from before the scheme gained a field lacks its key.
        self.may_lack_keys = bool(fields or self.kind.mark_fields or self.kind.further_spans)
        is_whole = project.kind == RETRIEVAL.name
        # A retrieval item is a whole document, and uses the document's id.
        key = "sentence__document__key" if is_whole else "sentence__key"
        self.base: list[Any] = [key, "item__text", "sentence__document__domain"]
        if self.subject:
            self.base.append("item__topic__key" if is_whole else "item__candidate")
        self.has_columns = with_columns or bool(self.kind.context)
        self.arrange = arranger(project.corpus.column_names if with_columns else ())
        if self.has_columns:
            self.base += ["sentence__document__medium", raw("sentence__document__columns")]

    def name_for(self, column: str) -> str:
        """The same in every row, and never the same for two columns."""
        if column in ("domain", "medium"):
            return column
        stem = column
        while stem.startswith(_RENAMED) and stem not in self.taken:
            stem = stem.removeprefix(_RENAMED)
        return _RENAMED + column if stem in self.taken else column

    def row(self, base: Any, answer: str | None, more: Any = ()) -> Row:
        """`more` is a mapping or pairs."""
        given = orjson.loads(answer) if answer else {}
        if answer and self.may_lack_keys:
            given = self.kind.dump(self.kind.load(given))
        row = {"id": base[0], "text": base[1], **given}
        row.update(more)
        if base[2]:
            row["domain"] = base[2]
        if self.subject:
            row[self.subject] = base[3]
        if self.has_columns and (base[-2] or base[-1] != "{}"):
            columns = ({"medium": base[-2]} if base[-2] else {}) | orjson.loads(base[-1])
            for name in self.arrange(columns) if self.with_columns else self.kind.context:
                if name in columns:
                    row[self.name_for(name)] = columns[name]
        return row
