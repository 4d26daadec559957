"""The jobs that retrain a project's model, look for errors in its gold, and label a corpus."""

from collections.abc import Iterator
from itertools import islice
from tempfile import TemporaryFile
from typing import Any

from django.core.files import File
from django.db.models import F
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from analysis.learning.labellings import LABEL_JOB, remove_labellings
from analysis.learning.learners import loaded, predictor_of, stored_lexicons
from analysis.learning.retraining import LEARN_JOB
from analysis.learning.suspected_errors import (
    ERROR_SEARCH_JOB,
    start_error_search,
)
from analysis.learning.training import (
    Suggester,
    Trainer,
    learner_of,
    learning_page,
    settled_gold,
    some_texts,
)
from analysis.methods import Predictor
from analysis.methods.learned import suspected_errors
from analysis.models.learning import Doubt
from analysis.progress import ProgressReporter
from analysis.samples import Passage, passages
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import MODELS, JobKind
from baobian.models import Job
from baobian.uploads import stored
from baobian.writing import jsonl_chunks
from corpus.models import Corpus

# A weak model differs from most of the gold, and only its strongest doubts repay reading.
_DOUBTED_SHARE, _FEWEST_DOUBTS, _MOST_DOUBTS = 0.1, 10, 500

_SENTENCES_A_STEP = 500


# The job that keeps a project's model and suggestions up to date. It can always be run again.


def _learn(attempt: Attempt) -> None:
    if learner_of(attempt).is_on:
        trainer = Trainer(attempt)
        # First, so that nobody runs out of suggestions during a fit.
        Suggester(attempt, trainer.fit, trainer.predictor, 0.2).serve()
        if trainer.improve():
            Suggester(attempt, trainer.fit, trainer.predictor, 0.9).serve()
            # Only a model that has proved itself is worth an arbiter's time.
            with attempt.step(cursor=0, progress=0.9):
                start_error_search(attempt.job.owner, learner_of(attempt, locked=True))
    attempt.record(state=Job.State.DONE, progress=1)


# The job that cross-validates a project's gold.


def _doubt(attempt: Attempt) -> None:
    learner, progress = learner_of(attempt), ProgressReporter(attempt, 0, 0.98)
    project = learner.project
    golds = settled_gold(project, progress)
    found = suspected_errors(
        project.scheme,
        [gold.example for gold in golds],
        texts=some_texts(project, progress),
        lexicons=loaded(stored_lexicons(learner.lexicons)),
        dictionary=project.corpus.dictionary,
        progress=progress,
    )
    most = min(max(int(_DOUBTED_SHARE * len(golds)), _FEWEST_DOUBTS), _MOST_DOUBTS)
    with attempt.last_step():
        learner = learner_of(attempt, locked=True)
        # Whatever has been ruled on since it was doubted has had its second look.
        ruled = learner.doubts.filter(item__gold__basis="ruled").exclude(item__gold=F("gold"))
        reviewed = set(ruled.values_list("item", flat=True))
        learner.doubts.exclude(pk__in=ruled.values("pk")).delete()
        fresh = [each for each in found if golds[each.position].item not in reviewed]
        Doubt.objects.bulk_create(
            Doubt(
                learner=learner,
                item_id=golds[position].item,
                gold_id=golds[position].resolution,
                answer=project.scheme.dump(answer),
                strength=strength,
            )
            for position, answer, strength in fresh[:most]
        )


def _doubts_page(job: Job) -> str:
    return reverse("doubts", args=[job.parameters["project"]])


# The job that has a project's model label a corpus. A second attempt starts afresh.


def _label(attempt: Attempt) -> None:
    fit = learner_of(attempt).fit
    assert fit, "A learner never loses its model."
    predictor, progress, count = predictor_of(fit), ProgressReporter(attempt, 0, 0.98), 0
    corpus = Corpus.objects.get(pk=attempt.job.parameters["corpus"])
    sentences = passages(corpus, None, whole=False, progress=progress)
    with TemporaryFile() as file:
        while batch := list(islice(sentences, _SENTENCES_A_STEP)):
            progress.pulse()
            file.writelines(jsonl_chunks(_rows(predictor, fit.method, batch)))
            count += len(batch)
        file.flush()
        with stored(File(file)) as name, attempt.last_step():
            same = learner_of(attempt, locked=True).labellings.filter(corpus_id=corpus.pk)
            remove_labellings(same.exclude(job=attempt.job))
            same.update(file=name, rows=count, fit=fit)


def _rows(predictor: Predictor, method: str, batch: list[Passage]) -> Iterator[dict[str, Any]]:
    predictions = predictor.predict([each.text for each in batch])
    for sentence, (answer, confidence) in zip(batch, predictions, strict=True):
        yield {
            "id": sentence.id,
            "text": sentence.text,
            "domain": sentence.domain,
            **predictor.kind.dump(answer),
            "confidence": confidence,
            "machine_labelled": True,
            "method": method,
        }


JOBS = {
    LEARN_JOB: JobKind(
        title=_("Learning from the gold"),
        run=_learn,
        result_url=learning_page,
        retry_url=learning_page,
        queue=MODELS,
    ),
    ERROR_SEARCH_JOB: JobKind(
        title=_("Looking for errors in the gold"),
        run=_doubt,
        result_url=_doubts_page,
        retry_url=_doubts_page,
        queue=MODELS,
    ),
    LABEL_JOB: JobKind(
        title=_("Labelling a corpus by machine"),
        run=_label,
        result_url=learning_page,
        retry_url=learning_page,
        queue=MODELS,
    ),
}
