"""The job that imports a corpus, or adds to one.

New documents lie beyond the corpus's `document_count`, where nothing reads them, until the last
step raises it. If the job fails, they are cleared away before the next import takes its turn.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from baobian.db import BATCH, as_json, delete_rows, insert_rows, refresh_statistics
from baobian.errors import InputError, gettext_noop
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JobKind
from baobian.jobs.runner import run_job
from baobian.jobs.sweeper import revive_silent_jobs
from baobian.models import Job
from baobian.uploads import delete_upload, read_upload
from corpus.formats import Entry, ReadState, Source, read_entries
from corpus.formats.rows import no_rows_error
from corpus.imports.filters import CHANGED, EMPTY, REPEATED, UNREAD, Filters, read_choices
from corpus.imports.preview import sentences_of
from corpus.imports.repeats import Repeats
from corpus.imports.reports import count_listed
from corpus.imports.services import ADD_JOB, IMPORT_JOB
from corpus.models import Corpus, Document, Sentence
from corpus.models.imports import Dropped, Import

_BATCH_CHARACTERS = 200_000
_WAIT_SECONDS = 0.2

# A row of the report: reason, file, line, id and text.
_Drop = tuple[str, str, int | None, str, str]


def _import(attempt: Attempt) -> None:
    job, intake = attempt.job, _await_turn(attempt)
    corpus = intake.corpus
    source = Source(job.parameters["file_name"], read_upload(job.parameters["upload"]))
    options, filters = read_choices(job.parameters["choices"])
    reading = ReadState.of_documents(options)
    repeats = None
    if corpus.is_ready:
        repeats = Repeats(corpus, lambda: attempt.step(cursor=job.cursor, progress=0))
        # Plain row numbers belong to the first file.
        reading.id_prefix = f"i{corpus.imports.filter(pk__lte=intake.pk).count()}_"
    number = 0
    for number, batch in enumerate(_batches(read_entries(source, reading)), 1):
        # Batches that an earlier attempt stored are sifted too, for `repeats` to count them.
        kept, drops = _sift(batch, filters, repeats, may_change=intake.origin == Import.PULL)
        if number > job.cursor:
            sentences = [sentences_of(entry, corpus.split) for entry in kept]
            with attempt.step(cursor=number, progress=reading.progress(batch[-1].line)):
                _store(intake, kept, sentences)
                _report(intake, drops)
    if not (intake.document_count or (corpus.is_ready and (number or reading.is_feed))):
        raise _nothing_left(source, intake)
    if intake.document_count > BATCH or not corpus.is_ready:
        refresh_statistics(Document, Sentence)
    with attempt.last_step():
        _report(intake, [(UNREAD, name, None, "", "") for name in reading.passed_over])
        Corpus.objects.filter(pk=corpus.pk).update(
            is_ready=True,
            document_count=F("document_count") + intake.document_count,
            sentence_count=F("sentence_count") + intake.sentence_count,
        )


def _await_turn(attempt: Attempt) -> Import:
    """Attend to the earlier imports while waiting: this may be the only worker there is."""
    while intake := Import.objects.filter(job=attempt.job).first():
        earlier = Import.objects.filter(corpus=intake.corpus_id, pk__lt=intake.pk)
        open_jobs = Job.objects.filter(is_closed=False, intake__in=earlier).order_by("pk")
        if not (job := open_jobs.first()):
            # The corpus is read only now, with the count that the last import left.
            if intake := Import.objects.select_related("corpus").filter(pk=intake.pk).first():
                return intake
        elif job.state == Job.State.RUNNING:
            attempt.record()
            revive_silent_jobs()
            time.sleep(_WAIT_SECONDS)
        else:
            run_job(job.pk)
    raise InputError(gettext_noop("The corpus was deleted because its first import failed."))


def _batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch, characters = [], 0
    for entry in entries:
        batch.append(entry)
        characters += len(entry.text)
        if len(batch) == BATCH or characters > _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _sift(
    batch: list[Entry], filters: Filters, repeats: Repeats | None, *, may_change: bool
) -> tuple[list[Entry], list[_Drop]]:
    """Comments that are pulled may have been edited since, and nobody is there to be asked."""
    kept: list[Entry] = []
    drops: list[_Drop] = []
    known = repeats.reasons(batch) if repeats else [None] * len(batch)
    for entry, repeat in zip(batch, known, strict=True):
        reason = filters.reason_to_drop(entry.text) or repeat
        if reason is None:
            kept.append(entry)
        elif reason != CHANGED or may_change:
            drops.append((reason, entry.file, entry.line, entry.id, entry.text))
        else:
            message = gettext_noop(
                'The corpus has another text under the id "%(id)s". '
                "Give the new documents new ids, or choose no id column."
            )
            raise InputError(message, id=entry.id, file=entry.file, line=entry.line)
    return kept, drops


def _store(intake: Import, kept: list[Entry], sentences: list[list[tuple[str, int, int]]]) -> None:
    corpus_id, first = intake.corpus_id, intake.corpus.document_count + intake.document_count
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
    intake.document_count += len(kept)
    intake.sentence_count += sum(map(len, sentences))


def _report(intake: Import, drops: list[_Drop]) -> None:
    first = 1 + count_listed(intake)
    if listed := [drop for drop in drops if drop[0] != REPEATED]:
        insert_rows(
            Dropped,
            ("intake_id", "number", "reason", "file", "line", "key", "text"),
            ((intake.pk, number, *drop) for number, drop in enumerate(listed, first)),
        )
    intake.dropped = dict(Counter(intake.dropped) + Counter(drop[0] for drop in drops))
    intake.save(update_fields=["document_count", "sentence_count", "dropped"])


def _nothing_left(source: Source, intake: Import) -> InputError:
    if intake.dropped.keys() <= {EMPTY}:
        return no_rows_error(source)
    return InputError(
        gettext_noop("The filters remove every document. Make them less strict."), file=source.name
    )


def _close(job: Job) -> None:
    delete_upload(job.parameters["upload"])
    intake = Import.objects.select_related("corpus").filter(job=job).first()
    if not intake or job.state == Job.State.DONE:
        return
    corpus = intake.corpus
    # One that was cancelled while it waited has stored nothing, and another may be storing now.
    if job.cursor:
        unfinished = corpus.documents.filter(position__gte=corpus.document_count)
        while _clear_some(job, unfinished.order_by("position")) or _clear_some(
            job, intake.drops.all()
        ):
            pass
    Import.objects.filter(job=job).update(document_count=0, sentence_count=0, dropped={})
    Corpus.objects.filter(job=job, is_ready=False).delete()


@transaction.atomic
def _clear_some(job: Job, rows: QuerySet) -> bool:
    """Two workers may close one job. Once either has, the rows are the next import's."""
    if not Job.objects.filter(pk=job.pk, is_closed=False).update(touched_at=timezone.now()):
        return False
    keys = list(rows.values_list("pk", flat=True)[:BATCH])
    if rows.model is Document:
        delete_rows(Sentence, keys, "document_id")
    delete_rows(rows.model, keys)
    return bool(keys)


def _imports_url(job: Job) -> str:
    intake = Import.objects.filter(job=job).first()
    return reverse("corpus-imports", args=[intake.corpus_id]) if intake else reverse("corpora")


def _result_url(job: Job) -> str:
    """Whatever was left out is shown at once."""
    if job.intake.dropped:
        return reverse("corpus-import", args=[job.intake.corpus_id, job.intake.pk])
    return reverse("corpus", args=[job.intake.corpus_id])


_IMPORTING = JobKind(
    title=_("Importing a corpus"),
    run=_import,
    close=_close,
    result_url=_result_url,
    retry_url=lambda job: reverse("import-corpus"),
)


JOBS = {
    IMPORT_JOB: _IMPORTING,
    ADD_JOB: replace(_IMPORTING, title=_("Adding documents"), retry_url=_imports_url),
}
