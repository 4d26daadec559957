"""The jobs that retrain a project's model, look for errors in its gold, and label a corpus."""

from django.db.models import F
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from analysis.learning.corpus_job import run_labelling
from analysis.learning.labellings import LABEL_JOB
from analysis.learning.learners import load_lexicons, stored_lexicons
from analysis.learning.retraining import LEARN_JOB
from analysis.learning.suspected_errors import ERROR_SEARCH_JOB, start_error_search
from analysis.learning.training import (
    GoldExample,
    Suggester,
    Trainer,
    learner_of,
    learning_page,
    settled_gold,
    some_texts,
)
from analysis.methods.learned import suspected_errors
from analysis.models.learning import Doubt
from analysis.progress import ProgressReporter
from annotation.kinds.answers import Answer
from annotation.models import Project
from baobian.errors import InputError
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import MODELS, JobKind
from baobian.models import Job

# A weak model disagrees with most of the gold, so only its strongest disagreements are listed.
_LISTED_SHARE, _MIN_ERRORS, _MAX_ERRORS = 0.1, 10, 500


def _retrain(attempt: Attempt) -> None:
    """Update the model and its suggestions. It is always safe to run again."""
    if learner_of(attempt).is_on:
        trainer = Trainer(attempt)
        # Suggest first, so that annotators do not run out of suggestions during training.
        Suggester(attempt, trainer.fit, trainer.predictor, 0.2).serve()
        if trainer.improve():
            Suggester(attempt, trainer.fit, trainer.predictor, 0.9).serve()
            # Search for errors only with a model that has improved, to save the arbiters' time.
            with attempt.step(cursor=0, progress=0.9):
                start_error_search(attempt.job.owner, learner_of(attempt, locked=True))
    attempt.record(state=Job.State.DONE, progress=1)


def _find_errors(attempt: Attempt) -> None:
    learner, progress = learner_of(attempt), ProgressReporter(attempt, 0, 0.98)
    project = learner.project
    golds = settled_gold(project, progress)
    found = suspected_errors(
        project.scheme,
        [gold.example for gold in golds],
        texts=some_texts(project, progress),
        lexicons=load_lexicons(stored_lexicons(learner.lexicons)),
        dictionary=project.corpus.dictionary,
        progress=progress,
        allow_neutral=project.allow_neutral,
    )
    found = [each for each in found if _can_be_gold(project, golds[each.position], each.answer)]
    most = min(max(int(_LISTED_SHARE * len(golds)), _MIN_ERRORS), _MAX_ERRORS)
    with attempt.last_step():
        learner = learner_of(attempt, locked=True)
        # An item that was ruled on after it was listed has already been reviewed.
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


def _can_be_gold(project: Project, gold: GoldExample, answer: Answer) -> bool:
    """An arbiter may adopt it with one click, so it must be complete, and use nothing hidden."""
    try:
        project.clean_answer(gold.example.text, project.scheme.dump(answer))
    except InputError:
        return False
    return True


def _errors_page(job: Job) -> str:
    return reverse("suspected-errors", args=[job.parameters["project"]])


JOBS = {
    LEARN_JOB: JobKind(
        title=_("Learning from the gold"),
        run=_retrain,
        result_url=learning_page,
        retry_url=learning_page,
        queue=MODELS,
    ),
    ERROR_SEARCH_JOB: JobKind(
        title=_("Looking for errors in the gold"),
        run=_find_errors,
        result_url=_errors_page,
        retry_url=_errors_page,
        queue=MODELS,
    ),
    LABEL_JOB: JobKind(
        title=_("Labelling a corpus by machine"),
        run=run_labelling,
        result_url=learning_page,
        retry_url=learning_page,
        queue=MODELS,
    ),
}
