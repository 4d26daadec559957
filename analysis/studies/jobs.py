"""The job that runs a study. A second attempt starts from the beginning."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from operator import attrgetter
from tempfile import TemporaryFile
from typing import Any

from django.core.files import File
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from analysis.method_settings.families import STUDY_METHODS
from analysis.method_settings.services import read_lexicons
from analysis.methods.parameters import read_parameters
from analysis.methods.surveys import Material, Text
from analysis.models.studies import Study
from analysis.progress import ProgressReporter
from analysis.samples import Passage, passages, sample
from analysis.studies.services import STUDY_JOB, deleted_subset_error
from baobian.db import as_json
from baobian.errors import InputError, gettext_noop
from baobian.jobs.attempt import Attempt, SupersededError
from baobian.jobs.registry import MODELS, JobKind
from baobian.models import Job
from baobian.uploads import stored
from baobian.writing import jsonl_chunks
from corpus.models import Corpus

_READ, _ANALYZED = 0.05, 0.98


def _run(attempt: Attempt) -> None:
    if not (study := Study.objects.filter(job=attempt.job).first()):
        raise SupersededError
    method, corpus = STUDY_METHODS[study.method], Corpus.objects.get(pk=study.corpus_id)
    used = read_lexicons(study)
    sampled, available = _sample(study, corpus, ProgressReporter(attempt, 0, _READ))
    texts = [Text(*each[1:]) for each in sampled]
    progress = ProgressReporter(attempt, _READ, _ANALYZED)
    dataset = Material(texts, used.lexicons, corpus.dictionary, study.seed, progress)
    summary, rows = method.run(dataset, read_parameters(method.parameters, study.parameters))
    by_id = {each.id: each for each in sampled}
    varied = summary.get("varied", ()) if study.unit == Study.Unit.SENTENCE else ()
    with _stored_rows(_with_texts(rows, by_id)) as (name, columns), attempt.last_step():
        Study.objects.filter(pk=study.pk).update(
            lexicons=used.record,
            available=available,
            studied=len(sampled),
            summary=as_json(summary),
            rows=name,
            columns=columns,
            varied=[by_id[key].pk for key in varied],
        )


def _sample(study: Study, corpus: Corpus, progress: ProgressReporter) -> tuple[list[Passage], int]:
    whole = study.unit == Study.Unit.DOCUMENT
    everything = passages(corpus, study.subset_id, whole=whole, progress=progress)
    sampled, available = sample(everything, attrgetter("text"), study.size, study.seed)
    # Checked afterwards, because a subset deleted during the read would give a partial sample.
    if study.subset_id and not corpus.subsets.filter(pk=study.subset_id).exists():
        raise deleted_subset_error(study)
    if not sampled:
        raise InputError(gettext_noop("All documents are excluded, so there is nothing to study."))
    return sampled, available


def _with_texts(
    rows: Iterable[dict[str, Any]], by_id: Mapping[str, Passage]
) -> Iterator[dict[str, Any]]:
    """Add the texts, so that a download can be read without the corpus."""
    for row in rows:
        found = by_id.get(row.get("id", ""))
        yield {"id": found.id, "text": found.text, "domain": found.domain} | row if found else row


@contextmanager
def _stored_rows(rows: Iterable[dict[str, Any]]) -> Iterator[tuple[str, list[str]]]:
    """The stored file's name, and the rows' keys."""
    columns: dict[str, Any] = {}

    def noted(row: dict[str, Any]) -> dict[str, Any]:
        columns.update(row)
        return row

    with TemporaryFile() as file:
        file.writelines(jsonl_chunks(map(noted, rows)))
        file.flush()
        with stored(File(file)) as name:
            yield name, list(columns)


def _list_page(job: Job) -> str:
    return reverse("studies", args=[job.parameters["corpus"]])


def _result_page(job: Job) -> str:
    pk = Study.objects.filter(job=job).values_list("pk", flat=True).first()
    return reverse("study", args=[pk]) if pk else _list_page(job)


JOBS = {
    STUDY_JOB: JobKind(
        title=_("Studying a corpus"),
        run=_run,
        result_url=_result_page,
        retry_url=_list_page,
        queue=MODELS,
    ),
}
