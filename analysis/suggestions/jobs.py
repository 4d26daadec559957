"""The job that pre-annotates a project's open items with a method."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from operator import itemgetter
from typing import Any

from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from analysis.method_settings.services import read_lexicons
from analysis.methods import METHODS, LabelledText, Prediction, Predictor, fit_method
from analysis.methods.parameters import read_parameters
from analysis.methods.resources import Lexicon
from analysis.methods.schemes import as_suggestion
from analysis.models import Preannotation
from analysis.progress import ProgressReporter
from analysis.samples import DEFAULT_TEXTS, item_rows, rows_of, sample
from analysis.suggestions.services import PREANNOTATE_JOB
from annotation.models import Item, Project, Suggestion
from annotation.queue.counts import item_count
from baobian.batching import batches
from baobian.db import as_json, insert_rows, refresh_statistics
from baobian.errors import InputError, gettext_noop
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import MODELS, JobKind
from baobian.jobs.shares import AlreadyDoneError, Shares
from baobian.models import Job

_MIN_SHARE_SIZE, _MAX_SHARES = 500, 400
# The largest part of the progress bar that training can take.
_FITTING = 0.6
_UNSURE = 0.5
_COLUMNS = ("text", "pk", "candidate")


class _ResplitError(Exception):
    """Sentences were split again, so items were replaced.

    The share is retried with the new ones.
    """


def _preannotate(attempt: Attempt) -> None:
    work = attempt.job.preannotation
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
    predictor, kind = _fit(work, lexicons, fitting), work.project.scheme
    Preannotation.objects.filter(pk=work.pk).update(
        not_predicted=[part.name for part in predictor.left_out]
    )
    waiting = _open_items(work.project)
    for share in (shares := Shares(attempt, fitting.reached)):
        items = rows_of(work.project, waiting.filter(position__range=share), *_COLUMNS)
        predictions = predictor.predict([text for text, _, _ in items])
        suggestions = []
        for (_text, pk, candidate), prediction in zip(items, predictions, strict=True):
            answer, confidence = _of_candidate(prediction, candidate)
            row = kind.dump(as_suggestion(kind, answer, allow_neutral=work.project.allow_neutral))
            suggestions.append((pk, work.method, as_json(row), confidence))
        with suppress(AlreadyDoneError, _ResplitError), shares.step(share):
            here = Item.objects.filter(pk__in=[pk for _, pk, _ in items]).order_by("pk")
            if len(here.select_for_update(no_key=True).values_list("pk")) < len(items):
                raise _ResplitError
            insert_rows(Suggestion, ("item_id", "method", "answer", "confidence"), suggestions)
            Preannotation.objects.filter(pk=work.pk).update(suggested=F("suggested") + len(items))


def _fit(work: Preannotation, lexicons: Sequence[Lexicon], progress: ProgressReporter) -> Predictor:
    """Texts and gold are read only if the method asks for them."""
    project = work.project

    def sampled(*columns: str, **only: Any) -> Iterator[Any]:
        rows = item_rows(project, "text", *columns, progress=progress.pulse, **only)
        yield from sample(rows, itemgetter(0), DEFAULT_TEXTS, work.seed)[0]

    def examples() -> Iterator[LabelledText]:
        if project.has_candidates:
            # A candidate's gold covers one word, so a model would learn that the rest are neutral.
            raise InputError(
                gettext_noop(
                    "This method learns from whole sentences, not candidate words. Save the "
                    "gold as a lexicon instead, and use it with the lexicon method."
                )
            )
        for text, row in sampled("gold__answer", gold__isnull=False):
            if row.get("label") not in project.hidden_labels:
                yield LabelledText(text, project.scheme.load(row))

    # Stored passes of `neural` have the removed `teach`. One that has it switched on must fail.
    values = {name: value for name, value in work.parameters.items() if name != "teach" or value}
    return fit_method(
        work.method,
        project.scheme,
        texts=(text for (text,) in sampled()),
        examples=examples(),
        labels=project.labels,
        lexicons=lexicons,
        seed=work.seed,
        parameters=read_parameters(METHODS[work.method].parameters, values),
        dictionary=project.corpus.dictionary,
        progress=progress,
        allow_neutral=project.allow_neutral,
    )


def _of_candidate(prediction: Prediction, candidate: list[int] | None) -> Prediction:
    """If no mark is on the candidate, suggest that it is not an opinion word here."""
    answer, confidence = prediction
    if not (candidate and answer.marks):
        return prediction
    marks = tuple(mark for mark in answer.marks if list(mark.span) == candidate)
    return Prediction(answer._replace(marks=marks), confidence if marks else _UNSURE)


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
