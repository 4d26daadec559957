"""Correct a document's sentence split. This is in `annotation` because items must change too."""

from django.db import transaction
from django.db.models import F
from django.shortcuts import get_object_or_404

from annotation import hooks
from annotation.kinds import RETRIEVAL
from annotation.models import Project
from annotation.queue.resplitting import NewSentence, replace_items
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.models import User
from baobian.stamps import require_unchanged
from corpus.access import lock_corpus
from corpus.documents.statistics import note_edit
from corpus.models import Corpus, Document, Sentence
from corpus.queries import documents_of
from corpus.text.splitting import Span, cut_at, join_at, sentence_id


@transaction.atomic
def correct_split(
    actor: User,
    corpus_id: int,
    position: int,
    *,
    join: int | None = None,
    cut: int | None = None,
    seen: str | None = None,
) -> None:
    """Join or cut at an offset. The document's later sentences are renumbered, and no others.

    `seen` is the stamp of the sentences' spans, as the actor saw them.
    """
    corpus = lock_corpus(actor, corpus_id)
    document = get_object_or_404(documents_of(corpus), position=position)
    hooks.notify(hooks.BEFORE_RESPLITTING, document)
    rows = list(document.sentences.order_by("number"))
    if not can_be_resplit(corpus, document, rows):
        raise InputError(
            gettext_noop(
                "This document was imported without sentence splitting, or with its own sentence "
                "ids."
            )
        )
    before = {(row.start, row.end): row.pk for row in rows}
    require_unchanged(seen, list(before))
    if join is not None and cut is None:
        spans = join_at(list(before), join)
    elif cut is not None and join is None:
        spans = cut_at(document.text, list(before), cut)
    else:
        raise InputError(gettext_noop("Give either “join” or “cut”, with an offset."))
    old_ids, projects = list(before.values()), _lock_projects(corpus, document)
    new = [
        NewSentence(row, document.text[row.start : row.end], before.get((row.start, row.end)))
        for row in _rewrite(corpus, document, rows, spans)
    ]
    for project in projects:
        replace_items(project, old_ids, new)
    for row in rows[len(spans) :]:
        row.delete()
    added = len(spans) - len(rows)
    Corpus.objects.filter(pk=corpus.pk).update(sentence_count=F("sentence_count") + added)
    note_edit(corpus)
    message = gettext_noop("Corrected the split of %(document)s in “%(corpus)s”")
    record(actor, message, document=document.key, corpus=corpus.name)


def can_be_resplit(corpus: Corpus, document: Document, rows: list[Sentence]) -> bool:
    return corpus.split != "none" and all(
        row.key == sentence_id(document.key, row.number, corpus.split) for row in rows
    )


def _lock_projects(corpus: Corpus, document: Document) -> list[Project]:
    """Lock the projects whose items are sentences. A retrieval item is a whole document."""
    projects = list(corpus.projects.select_for_update(no_key=True).order_by("pk"))
    for project in projects:
        if project.state == Project.State.PREPARING or (
            project.filler and project.filler.is_active
        ):
            raise ConflictError(
                gettext_noop("A project on this corpus is being prepared. Try again in a moment.")
            )
        if project.has_candidates and project.items.filter(sentence__document=document).exists():
            raise ConflictError(
                gettext_noop("A project's candidate words refer to this document's sentences.")
            )
    return [each for each in projects if each.kind != RETRIEVAL.name and not each.has_candidates]


def _rewrite(
    corpus: Corpus, document: Document, rows: list[Sentence], spans: list[Span]
) -> list[Sentence]:
    """Each row keeps its number and id, so the rows stay in reading order."""
    changed = []
    for row, span in zip(rows, spans, strict=False):
        if span != (row.start, row.end):
            row.start, row.end = span
            changed.append(row)
    Sentence.objects.bulk_update(changed, ["start", "end"], batch_size=200)
    if len(spans) < len(rows):
        return rows[: len(spans)]
    (start, end), number = spans[-1], len(spans)
    key = sentence_id(document.key, number, corpus.split)
    return [*rows, document.sentences.create(number=number, key=key, start=start, end=end)]
