"""The job that imports a corpus, or adds to one.

New documents are stored beyond the corpus's `document_count`, where nothing reads them until the
last step increases it. If the job fails, they are deleted before the next import starts.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _

from baobian.db import BATCH, as_json, delete_rows, insert_rows, refresh_statistics
from baobian.errors import InputError, gettext_noop
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JobKind
from baobian.jobs.runner import run_job
from baobian.jobs.sweeper import requeue_silent_jobs
from baobian.models import Job
from baobian.uploads import delete_upload, read_upload
from corpus.columns import merge_names
from corpus.formats import DocumentRecord, ReadState, Source, read_documents
from corpus.formats.options import LeftOut
from corpus.formats.rows import no_rows_error
from corpus.imports.filters import (
    CHANGED,
    NOT_CHINESE,
    REPEATED,
    SHORT,
    UNREAD,
    ImportFilters,
    changed_error,
    read_choices,
)
from corpus.imports.preview import id_prefix, sentences_of
from corpus.imports.repeats import Repeats
from corpus.imports.reports import count_listed
from corpus.imports.services import ADD_JOB, IMPORT_JOB
from corpus.models import Corpus, Document, Sentence
from corpus.models.imports import Dropped, Import

_BATCH_CHARACTERS = 200_000
_WAIT_SECONDS = 0.2


def _import(attempt: Attempt) -> None:
    job, import_ = attempt.job, _wait_for_earlier_imports(attempt)
    if import_.is_unchanged:
        with attempt.last_step():
            return
    corpus, parameters = import_.corpus, job.parameters
    data = read_upload(parameters["upload"])
    source = Source(parameters["file_name"], data, parameters.get("encoding", ""))
    options, filters = read_choices(parameters["choices"])
    reading = ReadState.of_documents(options)
    reading.translate = partial(_translate, parameters.get("language"))
    repeats = None
    if corpus.is_ready:
        repeats = Repeats(corpus)
        repeats.index(lambda: attempt.step(cursor=job.cursor, progress=0))
        reading.id_prefix = id_prefix(corpus.imports.filter(pk__lte=import_.pk).count())
    number = reported = 0
    for number, batch in enumerate(_batches(read_documents(source, reading)), 1):
        # Batches stored by an earlier attempt are filtered too, so that `repeats` counts them.
        kept, drops = _filter_batch(
            batch, filters, repeats, may_change=import_.origin == Import.PULL
        )
        _name_columns(corpus.column_names, kept)
        if unread := reading.left_out[reported:]:
            drops = sorted(drops + unread, key=lambda drop: (drop.file, drop.line or 0))
            reported += len(unread)
        if number > job.cursor:
            sentences = [sentences_of(entry, corpus.split) for entry in kept]
            with attempt.step(cursor=number, progress=reading.progress(batch[-1].line)):
                _store(import_, kept, sentences)
                _report(import_, drops)
    if not (import_.document_count or (corpus.is_ready and (number or reading.is_feed))):
        raise _no_documents_error(source, import_)
    if import_.document_count > BATCH or not corpus.is_ready:
        refresh_statistics(Document, Sentence)
    passed_over = [LeftOut(UNREAD, name, None, "", "") for name in reading.passed_over]
    with attempt.last_step():
        _report(import_, reading.left_out[reported:] + passed_over)
        Corpus.objects.filter(pk=corpus.pk).update(
            is_ready=True,
            column_names=corpus.column_names,
            document_count=F("document_count") + import_.document_count,
            sentence_count=F("sentence_count") + import_.sentence_count,
        )


def _translate(language: str | None, message: str) -> str:
    """The report stores a bad file's cause as text, in the language of whoever sent the file."""
    with translation.override(language):
        return translation.gettext(message)


def _wait_for_earlier_imports(attempt: Attempt) -> Import:
    """Run the earlier imports here while waiting, because this may be the only worker."""
    while import_ := Import.objects.filter(job=attempt.job).first():
        earlier = Import.objects.filter(corpus=import_.corpus_id, pk__lt=import_.pk)
        open_jobs = Job.objects.filter(is_closed=False, intake__in=earlier).order_by("pk")
        if not (job := open_jobs.first()):
            # The corpus is read only now, with the count that the last import left.
            if import_ := Import.objects.select_related("corpus").filter(pk=import_.pk).first():
                return import_
        elif job.state == Job.State.RUNNING:
            attempt.record()
            requeue_silent_jobs()
            time.sleep(_WAIT_SECONDS)
        else:
            run_job(job.pk)
    raise InputError(gettext_noop("The corpus was deleted because its first import failed."))


def _batches(entries: Iterable[DocumentRecord]) -> Iterator[list[DocumentRecord]]:
    batch, characters = [], 0
    for entry in entries:
        batch.append(entry)
        characters += len(entry.text)
        if len(batch) == BATCH or characters > _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _filter_batch(
    batch: list[DocumentRecord],
    filters: ImportFilters,
    repeats: Repeats | None,
    *,
    may_change: bool,
) -> tuple[list[DocumentRecord], list[LeftOut]]:
    """Pulled comments may have been edited since, and there is no user to ask (`may_change`)."""
    kept: list[DocumentRecord] = []
    drops: list[LeftOut] = []
    known = repeats.reasons(batch) if repeats else [None] * len(batch)
    for entry, repeat in zip(batch, known, strict=True):
        reason = filters.reason_to_drop(entry.text) or repeat
        if reason is None:
            kept.append(entry)
        elif reason != CHANGED or may_change:
            drops.append(LeftOut(reason, entry.file, entry.line, entry.id, entry.text))
        else:
            raise changed_error(entry)
    return kept, drops


def _name_columns(names: list[str], kept: list[DocumentRecord]) -> None:
    for domain, medium, others in dict.fromkeys(
        (row.domain and "domain", row.medium and "medium", tuple(row.fields)) for row in kept
    ):
        merge_names(names, filter(None, (domain, medium, *others)))


def _store(
    import_: Import, kept: list[DocumentRecord], sentences: list[list[tuple[str, int, int]]]
) -> None:
    corpus_id, first = import_.corpus_id, import_.corpus.document_count + import_.document_count
    insert_rows(
        Document,
        ("corpus_id", "position", "key", "text", "domain", "medium", "columns"),
        (
            (corpus_id, position, row.id, row.text, row.domain, row.medium, as_json(row.fields))
            for position, row in enumerate(kept, first)
        ),
    )
    added = Document.objects.filter(corpus=corpus_id, position__gte=first).order_by("position")
    documents = list(added.values_list("pk", flat=True))
    insert_rows(
        Sentence,
        ("document_id", "number", "key", "start", "end"),
        (
            (document, number, *sentence)
            for document, own in zip(documents, sentences, strict=True)
            for number, sentence in enumerate(own, 1)
        ),
    )
    import_.document_count += len(kept)
    import_.sentence_count += sum(map(len, sentences))


def _report(import_: Import, drops: list[LeftOut]) -> None:
    # A scheduled pull meets the same documents every time, so listing them would fill the disk.
    unlisted = REPEATED if import_.origin == Import.PULL else None
    if listed := [drop for drop in drops if drop.reason != unlisted]:
        first = 1 + count_listed(import_)
        insert_rows(
            Dropped,
            ("intake_id", "number", "reason", "file", "line", "key", "text"),
            ((import_.pk, number, *drop) for number, drop in enumerate(listed, first)),
        )
    import_.dropped = dict(Counter(import_.dropped) + Counter(drop.reason for drop in drops))
    import_.save(update_fields=["document_count", "sentence_count", "dropped"])


def _no_documents_error(source: Source, import_: Import) -> InputError:
    if import_.dropped.keys().isdisjoint((SHORT, NOT_CHINESE)):
        return no_rows_error(source)
    return InputError(
        gettext_noop("The filters remove every document. Make them less strict."), file=source.name
    )


def _close(job: Job) -> None:
    if upload := job.parameters.get("upload"):
        delete_upload(upload)
    import_ = Import.objects.select_related("corpus").filter(job=job).first()
    if not import_ or job.state == Job.State.DONE:
        return
    corpus = import_.corpus
    # An import cancelled while waiting has stored nothing, and another may be storing rows now.
    if job.cursor:
        unfinished = corpus.documents.filter(position__gte=corpus.document_count)
        while _delete_batch(job, unfinished.order_by("position")) or _delete_batch(
            job, import_.drops.all()
        ):
            pass
    Import.objects.filter(job=job).update(document_count=0, sentence_count=0, dropped={})
    Corpus.objects.filter(job=job, is_ready=False).delete()


@transaction.atomic
def _delete_batch(job: Job, rows: QuerySet) -> bool:
    """Two workers may close one job. After either has, the rows belong to the next import."""
    if not Job.objects.filter(pk=job.pk, is_closed=False).update(touched_at=timezone.now()):
        return False
    keys = list(rows.values_list("pk", flat=True)[:BATCH])
    if rows.model is Document:
        delete_rows(Sentence, keys, "document_id")
    delete_rows(rows.model, keys)
    return bool(keys)


def _add_again_url(job: Job) -> str:
    if import_ := Import.objects.filter(job=job).first():
        return f"{reverse('corpus-imports', args=[import_.corpus_id])}?after={job.pk}"
    return reverse("corpora")


def _result_url(job: Job) -> str:
    """Go to the report if anything was left out."""
    if job.intake.dropped:
        return reverse("corpus-import", args=[job.intake.corpus_id, job.intake.pk])
    return reverse("corpus", args=[job.intake.corpus_id])


_IMPORTING = JobKind(
    title=_("Importing a corpus"),
    run=_import,
    close=_close,
    result_url=_result_url,
    retry_url=lambda job: f"{reverse('import-corpus')}?after={job.pk}",
)


JOBS = {
    IMPORT_JOB: _IMPORTING,
    ADD_JOB: replace(_IMPORTING, title=_("Adding documents"), retry_url=_add_again_url),
}
