"""Exports, each read from one snapshot. A report of what was left out is stored at the end."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import orjson
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext

from annotation import access
from annotation.exchange.rows import EXPORTS, Row, columns_of, raw
from annotation.formats import Format, TransferReport, Writing, formats_for, write_rows
from annotation.kinds import Kind
from annotation.models import Item
from annotation.models.exchange import Transfer
from annotation.titles import field_title
from baobian.accounts.access import require_organizer
from baobian.downloads import CONTENT_TYPES
from baobian.errors import InputError, gettext_noop
from baobian.models import User
from baobian.snapshots import stream_from_snapshot
from corpus.access import ready_corpus_for
from corpus.columns import arranger
from corpus.models import Corpus, Document, Sentence, Subset
from corpus.queries import document_windows

CORPUS_EXPORTS = ("documents", "sentences")
_UNSETTLED = [state for state in Item.State if state != Item.State.SETTLED]
_DOCUMENT_COLUMNS = ("id", "text", "domain", "medium")
_SENTENCE_COLUMNS = (*_DOCUMENT_COLUMNS, "document", "number", "start", "end")
_MAX_COLUMNS = 200


class Export(NamedTuple):
    transfer: Transfer
    content_type: str
    chunks: Iterator[bytes]


def export_project(
    actor: User, project_id: int, *, what: str, format: str, offsets: str = ""
) -> Export:
    project = access.project_to_organize(actor, project_id)
    chosen = _find_format(
        format, formats_for(what, project.scheme, candidates=project.has_candidates)
    )
    writing = Writing(
        kind=None if what == "sentences" else project.scheme,
        offsets=offsets,
        numbered=project.corpus.split != "none",
    )

    def read() -> Iterator[Row]:
        current = access.project_to_organize(actor, project_id)  # It may have been deleted.
        if writing.kind:
            writing.kind = current.scheme
        writing.scheme, writing.reasons = current.scheme, current.reasons
        writing.allow_neutral = current.scheme.takes_neutral(current.allow_neutral)
        has_header = chosen.suffix in ("csv", "xlsx") and what != "sentences"
        more = _column_names(current.corpus) if has_header else ()
        writing.columns = columns_of(current, what, more)
        if what == "gold":
            writing.tally.add("unsettled", count=current.items.filter(state__in=_UNSETTLED).count())
        return EXPORTS[what](current)

    transfer = Transfer(actor=actor, project=project)
    return _start(transfer, f"{project.name}-{what}", chosen, read, writing)


def export_corpus(
    actor: User, corpus_id: int, *, what: str, format: str, subset: int | None = None
) -> Export:
    corpus = ready_corpus_for(actor, corpus_id)
    part = get_object_or_404(corpus.subsets, pk=subset) if subset else None
    chosen, writing = _find_format(format, formats_for(what, None)), Writing()

    def read() -> Iterator[Row]:
        current = ready_corpus_for(actor, corpus_id)
        if part:
            get_object_or_404(current.subsets, pk=part.pk)
        if what == "sentences":
            writing.columns = _SENTENCE_COLUMNS
            return _sentence_rows(current, part, writing.tally)
        if chosen.suffix in ("csv", "xlsx"):
            more = _column_names(current)
            writing.columns = list(dict.fromkeys((*_DOCUMENT_COLUMNS, *more)))
        return _document_rows(current, part, writing.tally)

    stem = "-".join(str(name) for name in (corpus, part, what) if name)
    return _start(Transfer(actor=actor, corpus_id=corpus.pk), stem, chosen, read, writing)


def transfer_for(actor: User, transfer_id: int) -> Transfer:
    require_organizer(actor)
    mine = Q(actor=actor, project=None) | Q(project__owner=actor)
    return get_object_or_404(Transfer, Q() if actor.is_superuser else mine, pk=transfer_id)


def lacked_titles(format: Format, kind: Kind) -> list[str]:
    """The parts of this scheme that the format cannot store, in the reader's language."""
    titles = {
        (group, each.name): field_title(each)
        for group in ("fields", "spans", "mark_fields")
        for each in getattr(kind, group)
    }
    wording = {
        "labels": gettext("The project's own labels"),
        "context": gettext("The column “%(name)s”"),
        "no_phrase": gettext("Marks without a phrase"),
        "outside": gettext("%(name)s outside the text"),
    }
    return [
        wording.get(group, "%(name)s")
        % {"name": titles.get(("spans" if group == "outside" else group, name), name)}
        for group, name, _ in format.lacks(kind)
    ]


def _find_format(name: str, available: list[Format]) -> Format:
    for each in available:
        if each.name == name:
            return each
    raise InputError(
        gettext_noop("This cannot be exported as %(format)s. Use one of: %(formats)s."),
        format=name,
        formats=", ".join(each.name for each in available),
    )


def _start(
    transfer: Transfer,
    stem: str,
    format: Format,
    read: Callable[[], Iterator[Row]],
    writing: Writing,
) -> Export:
    """`read` is called inside the snapshot, so its counts match its rows."""

    def written() -> Iterator[bytes]:
        yield from write_rows(format.name, read(), writing)

    def chunks() -> Iterator[bytes]:
        yield from made
        transfer.report = writing.tally.to_json()
        Transfer.objects.filter(pk=transfer.pk).update(report=transfer.report)

    made = stream_from_snapshot(written())
    named = "" if format.name == format.suffix else f"-{format.name}"
    transfer.file_name = f"{stem[:220]}{named}.{format.suffix}"
    transfer.save()
    return Export(transfer, CONTENT_TYPES[format.suffix], chunks())


def _windows(
    corpus: Corpus, subset: Subset | None, report: TransferReport
) -> Iterator[QuerySet[Document]]:
    """A subset never changes, so it keeps documents that were excluded later."""
    for window in document_windows(corpus, subset.pk if subset else None):
        if subset:
            yield window
        else:
            report.add("excluded", count=window.filter(is_excluded=True).count())
            yield window.filter(is_excluded=False)


def _document_rows(corpus: Corpus, subset: Subset | None, report: TransferReport) -> Iterator[Row]:
    arrange = arranger(corpus.column_names)
    for window in _windows(corpus, subset, report):
        for *own, more in window.values_list("key", "text", "domain", "medium", raw("columns")):
            row = _without_empty(_DOCUMENT_COLUMNS, own)
            yield row | arrange(orjson.loads(more)) | row


def _column_names(corpus: Corpus) -> list[str]:
    if len(corpus.column_names) > _MAX_COLUMNS:
        raise InputError(
            gettext_noop("These documents have over %(most)s columns. Export them as JSONL."),
            most=_MAX_COLUMNS,
        )
    return list(corpus.column_names)


def _sentence_rows(corpus: Corpus, subset: Subset | None, report: TransferReport) -> Iterator[Row]:
    for window in _windows(corpus, subset, report):
        found = window.values_list("pk", "text", "domain", "medium", "key")
        documents = {pk: rest for pk, *rest in found}
        sentences = Sentence.objects.filter(document__in=documents).order_by("document", "number")
        for document, key, *place in sentences.values_list(
            "document", "key", "number", "start", "end"
        ):
            text, *about = documents[document]
            yield _without_empty(
                _SENTENCE_COLUMNS, [key, text[place[1] : place[2]], *about, *place]
            )


def _without_empty(columns: tuple[str, ...], values: list[Any]) -> Row:
    return {name: value for name, value in zip(columns, values, strict=True) if value != ""}
