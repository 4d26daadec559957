"""The job that pre-annotates a project's open items with a method."""

from collections.abc import Sequence
from contextlib import suppress

from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from analysis.learning.priority import lock_open_items
from analysis.learning.suggesting import store_suggestions
from analysis.llm.asking import Asker
from analysis.llm.failures import store_failures
from analysis.llm.prompts import items_to_suggest, stored_version
from analysis.method_settings.fitting import fit_on_project, of_candidate
from analysis.method_settings.services import read_lexicons
from analysis.methods import Prediction, llm
from analysis.methods.resources import Lexicon
from analysis.methods.schemes import as_suggestion
from analysis.models import Preannotation
from analysis.progress import ProgressReporter
from analysis.samples import rows_of
from analysis.suggestions.services import PREANNOTATE_JOB
from annotation.kinds.answers import Answer
from annotation.models import Item, Project, Suggestion
from annotation.queue.counts import item_count
from baobian.batching import batches
from baobian.db import as_json, insert_rows, refresh_statistics
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import MODELS, JobKind
from baobian.jobs.shares import AlreadyDoneError, Shares
from baobian.models import Job

_MIN_SHARE_SIZE, _MAX_SHARES = 500, 400
# The largest part of the progress bar that training can take.
_FITTING = 0.6
_COLUMNS = ("text", "pk", "candidate")


class _ResplitError(Exception):
    """Sentences were split again, so items were replaced.

    The share is retried with the new ones.
    """


def _preannotate(attempt: Attempt) -> None:
    if (work := attempt.job.preannotation).method == llm.LLM:
        _ask_the_llm(attempt)
        return
    used = read_lexicons(work)
    # Restart if a lexicon changed after an earlier attempt, so the record is true of every item.
    if attempt.job.shares is None or used.record != work.lexicons:
        ranges = _ranges_of_positions(work.project)
        with attempt.step(cursor=0, progress=0):
            Preannotation.objects.filter(pk=work.pk).update(lexicons=used.record, suggested=0)
            Shares(attempt).offer(ranges)
    Shares(attempt).invite()
    _suggest(attempt, used.lexicons)
    with attempt.last_step():
        refresh_statistics(Suggestion)


def _help(attempt: Attempt) -> None:
    work = attempt.job.preannotation
    if (used := read_lexicons(work)).record == work.lexicons:
        _suggest(attempt, used.lexicons)


def _open_items(project: Project) -> QuerySet[Item]:
    return project.items.filter(state=Item.State.OPEN).order_by("position")


def _ranges_of_positions(project: Project) -> list[list[int]]:
    positions = _open_items(project).values_list("position", flat=True).iterator()
    size = max(_MIN_SHARE_SIZE, item_count(project) // _MAX_SHARES)
    return [[run[0], run[-1]] for run in batches(positions, size)]


def _suggest(attempt: Attempt, lexicons: Sequence[Lexicon]) -> None:
    """Each worker trains its own model, from the same seed."""
    work, fitting = attempt.job.preannotation, ProgressReporter(attempt, 0, _FITTING)
    # Stored passes of `neural` have the removed `teach`. One that has it switched on must fail.
    values = {name: value for name, value in work.parameters.items() if name != "teach" or value}
    predictor = fit_on_project(
        work.project, work.method, fitting, parameters=values, lexicons=lexicons, seed=work.seed
    )
    Preannotation.objects.filter(pk=work.pk).update(
        not_predicted=[part.name for part in predictor.left_out]
    )
    waiting = _open_items(work.project)
    for share in (shares := Shares(attempt, fitting.reached)):
        items = rows_of(work.project, waiting.filter(position__range=share), *_COLUMNS)
        predictions = predictor.predict([text for text, _, _ in items])
        suggestions = []
        for (_text, pk, candidate), prediction in zip(items, predictions, strict=True):
            answer, confidence = of_candidate(prediction, candidate)
            row = work.project.scheme.dump(_as_shown(work.project, answer))
            suggestions.append((pk, work.method, as_json(row), confidence))
        with suppress(AlreadyDoneError, _ResplitError), shares.step(share):
            here = Item.objects.filter(pk__in=[pk for _, pk, _ in items]).order_by("pk")
            if len(here.select_for_update(no_key=True).values_list("pk")) < len(items):
                raise _ResplitError
            insert_rows(Suggestion, ("item_id", "method", "answer", "confidence"), suggestions)
            Preannotation.objects.filter(pk=work.pk).update(suggested=F("suggested") + len(items))


def _ask_the_llm(attempt: Attempt) -> None:
    """A second attempt goes through the items again, with the replies that are stored."""
    work, progress = attempt.job.preannotation, ProgressReporter(attempt, 0, 1)
    project, row = work.project, Preannotation.objects.filter(pk=work.pk)
    asker = Asker.for_project(
        project, stored_version(project, work.parameters["prompt"]), progress.pulse
    )
    with attempt.step(cursor=0, progress=0):
        row.update(suggested=0, parameters=work.parameters | {"model": asker.endpoint.model})
        attempt.job.failures.all().delete()
    total, done = _open_items(project).count() * (1 - project.unaided_share), 0
    wanted = items_to_suggest(project, progress.pulse)
    for batch in asker.batches((each, each.item) for each in wanted):
        by_item = {
            each.pk: Prediction(_as_shown(project, result.answer), llm.CONFIDENCE)
            for each, result in batch
            if result.answer
        }
        progress(min((done := done + len(batch)) / max(total, 1), 1))
        with attempt.step(cursor=done, progress=progress.reached):
            store_suggestions(project, llm.LLM, by_item)
            row.update(suggested=F("suggested") + len(lock_open_items(by_item)))
            store_failures(attempt.job, ((each.key, result.error) for each, result in batch))
    with attempt.last_step():
        refresh_statistics(Suggestion)


def _as_shown(project: Project, answer: Answer) -> Answer:
    return as_suggestion(project.scheme, answer, allow_neutral=project.allow_neutral)


def _suggestions_page(job: Job) -> str:
    return reverse("suggestions", args=[job.parameters["project"]])


JOBS = {
    PREANNOTATE_JOB: JobKind(
        title=_("Making suggestions"),
        run=_preannotate,
        help=_help,
        result_url=_suggestions_page,
        retry_url=_suggestions_page,
        queue=MODELS,
    ),
}
