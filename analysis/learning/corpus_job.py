"""The job that labels a corpus. A second attempt starts from the beginning."""

from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import Any

from django.core.files import File

from analysis.learning.labellings import remove_labellings
from analysis.learning.learners import predictor_of
from analysis.learning.training import learner_of
from analysis.llm.asking import Asker
from analysis.llm.failures import store_failures
from analysis.llm.prompts import source_of, stored_version
from analysis.methods import in_context, llm
from analysis.models.learning import Labelling
from analysis.progress import ProgressReporter
from analysis.samples import Passage, passages
from annotation.kinds import Kind, Row
from annotation.kinds.answers import Answer
from baobian.batching import batches
from baobian.jobs.attempt import Attempt
from baobian.uploads import stored
from baobian.writing import jsonl_chunks
from corpus.models import Corpus
from corpus.queries import columns_of

_BATCH_SIZE = 500
# The start of each sentence's row, and its text as a method takes it.
Sentences = Iterable[tuple[Row, str]]


def run_labelling(attempt: Attempt) -> None:
    learner, progress = learner_of(attempt), ProgressReporter(attempt, 0, 0.98)
    labelling = learner.labellings.get(job=attempt.job)
    corpus = Corpus.objects.get(pk=labelling.corpus_id)
    found = passages(corpus, None, whole=False, progress=progress)
    sentences = _in_context(learner.project.scheme, found)
    label = _asked if labelling.source else _predicted
    with TemporaryFile() as file:
        labelling.rows = 0
        for rows in label(attempt, labelling, sentences, progress):
            progress.pulse()
            file.writelines(jsonl_chunks(rows))
            labelling.rows += len(rows)
        file.flush()
        with stored(File(file)) as labelling.file, attempt.last_step():
            same = learner_of(attempt, locked=True).labellings.filter(
                corpus_id=corpus.pk, source__isnull=not labelling.source
            )
            remove_labellings(same.exclude(job=attempt.job))
            labelling.save(update_fields=["file", "rows", "fit", "source"])


def _in_context(kind: Kind, sentences: Iterable[Passage]) -> Sentences:
    for batch in batches(sentences, _BATCH_SIZE):
        found = columns_of([each.pk for each in batch], kind.context)
        for pk, key, text, domain in batch:
            columns = found.get(pk, {})
            yield (
                {"id": key, "text": text, "domain": domain, **columns},
                in_context(kind, text, columns),
            )


def _predicted(
    _attempt: Attempt, labelling: Labelling, sentences: Sentences, _progress: ProgressReporter
) -> Iterator[list[Row]]:
    fit = labelling.fit = labelling.learner.fit
    assert fit, "A learner never loses its model."
    predictor = predictor_of(fit, kind := labelling.learner.project.scheme)
    for batch in batches(sentences, _BATCH_SIZE):
        predictions = predictor.predict([text for _, text in batch])
        yield [
            _row(kind, start, *prediction, {"method": fit.method})
            for (start, _), prediction in zip(batch, predictions, strict=True)
        ]


def _asked(
    attempt: Attempt, labelling: Labelling, sentences: Sentences, progress: ProgressReporter
) -> Iterator[list[Row]]:
    """A reply has no probability, so a row has no confidence."""
    assert labelling.source
    project = labelling.learner.project
    version = stored_version(project, int(labelling.source["prompt"]))
    asker = Asker.for_project(project, version, progress.pulse, labelling.corpus_id)
    source = labelling.source = source_of(asker.endpoint, version)
    with attempt.fenced():
        attempt.job.failures.all().delete()
    for batch in asker.batches((start, llm.Item(text)) for start, text in sentences):
        with attempt.fenced():
            store_failures(attempt.job, ((start["id"], each.error) for start, each in batch))
        yield [
            _row(project.scheme, s, each.answer, None, source) for s, each in batch if each.answer
        ]


def _row(
    kind: Kind, start: Row, answer: Answer, confidence: float | None, source: dict[str, Any]
) -> Row:
    facts = {"confidence": confidence, "machine_labelled": True}
    return {**start, **kind.dump(answer), **facts, **source}
