"""The campaigns' jobs. Scoring and ranking are in `ranking_job`."""

import hashlib
from collections.abc import Sequence

from django.core.files.base import ContentFile
from django.db import transaction
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from analysis.campaigns import judging, mistakes, ranking_job
from analysis.campaigns.access import lock_campaign
from analysis.campaigns.baselines import BASELINE_JOB, baseline_run
from analysis.campaigns.datasets import Dataset, dataset_for
from analysis.campaigns.leaderboards import RANK_JOB, official_test_runs, parsed, refresh
from analysis.campaigns.llm_baseline import LlmBaseline
from analysis.campaigns.submissions import CHECK_JOB
from analysis.methods.llm import LLM
from analysis.models.submissions import Submission
from analysis.models.tracks import Track
from analysis.progress import ProgressReporter
from analysis.scoring import check_run, list_mistakes
from baobian.errors import ConflictError, UserError, gettext_noop
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import MODELS, JobKind
from baobian.models import Job
from baobian.uploads import delete_upload, read_upload, stored
from corpus.formats import Source


def _check_upload(attempt: Attempt) -> None:
    run = attempt.job.submission
    _check(attempt, _dataset(run), Source(run.file_name, read_upload(run.upload)))


def _run_baseline(attempt: Attempt) -> None:
    run = attempt.job.submission
    dataset = _dataset(run)
    progress, name, notes = ProgressReporter(attempt, 0, 1), run.name, []
    if run.method == LLM:
        baseline = LlmBaseline(dataset, progress)
        data, name, notes = baseline.run().data, baseline.name, baseline.warnings
    else:
        data = baseline_run(dataset, run.method, progress).data
    with stored(ContentFile(data)) as upload:
        receipt = {"upload": upload, "size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
        _check(attempt, dataset, Source(run.file_name, data), notes, name=name, **receipt)


def _dataset(run: Submission) -> Dataset:
    return dataset_for(run.track, is_development=run.phase.is_development)


def _check(
    attempt: Attempt,
    dataset: Dataset,
    source: Source,
    notes: Sequence[UserError] = (),
    **receipt: object,
) -> None:
    run = attempt.job.submission
    row = Submission.objects.filter(pk=run.pk)
    checked = check_run(dataset.task, source, dataset.collection())
    if not checked.run:
        with attempt.step(cursor=0, progress=1):
            row.update(errors=[error.to_json() for error in checked.errors])
        raise checked.errors[0]
    warnings = [warning.to_json() for warning in (*checked.warnings, *notes)]
    with stored(ContentFile(checked.run.dumps())) as parsed, attempt.last_step():
        lock_campaign(run.track.campaign_id)
        row.update(
            is_accepted=True, parsed=parsed, rows=checked.run.rows, warnings=warnings, **receipt
        )
        refresh(Track.objects.get(pk=run.track_id), run.phase)


def _discard_unaccepted(job: Job) -> None:
    runs = Submission.objects.filter(job=job, is_accepted=False).exclude(upload="")
    for upload in runs.values_list("upload", flat=True):
        delete_upload(upload)
    runs.update(upload="")


def _run_page(job: Job) -> str:
    run = Submission.objects.filter(job=job).first()
    return reverse("submission", args=[run.pk]) if run else reverse("campaigns")


def _list_mistakes(attempt: Attempt) -> None:
    run = Submission.objects.get(pk=attempt.job.parameters["run"])
    is_published = attempt.job.parameters.get("is_published", False)
    track = run.track.as_published() if is_published else run.track
    scores = (
        run.scores.filter(is_published=True) if is_published else run.scores.filter(is_current=True)
    )
    unlisted = scores.filter(mistakes="")
    for score in unlisted.all():
        dataset = dataset_for(track, is_development=run.phase.is_development)
        if dataset.stamp != score.stamp and not is_published:
            # Another campaign's test texts change the development rows, and start no scoring here.
            with transaction.atomic():
                lock_campaign(track.campaign_id)
                refresh(track, run.phase)
            raise ConflictError(
                gettext_noop("The run is being scored again. Try again when scoring has finished.")
            )
        found = list_mistakes(parsed(run), dataset.gold(), **track.options)
        data, counts = mistakes.pack(found)
        with stored(ContentFile(data)) as name, attempt.step(cursor=0, progress=1):
            if not unlisted.filter(pk=score.pk).update(mistakes=name, mistake_counts=counts):
                delete_upload(name)
    attempt.record(state=Job.State.DONE, progress=1)


def _pool(attempt: Attempt) -> None:
    job = attempt.job
    track = Track.objects.get(pk=job.parameters["track"])
    runs = official_test_runs(track)
    pairs = judging.new_pairs(track, runs, job.parameters["depth"])
    with attempt.last_step(), translation.override(job.parameters["language"]):
        judging.add_pool(job, track, runs, pairs)


def _track_page(job: Job) -> str:
    return reverse("track", args=[job.parameters["track"]])


JOBS = {
    CHECK_JOB: JobKind(
        title=_("Checking a run"),
        run=_check_upload,
        close=_discard_unaccepted,
        result_url=_run_page,
        retry_url=_run_page,
    ),
    BASELINE_JOB: JobKind(
        title=_("Running a baseline"),
        run=_run_baseline,
        result_url=_run_page,
        retry_url=_track_page,
        queue=MODELS,
    ),
    RANK_JOB: JobKind(
        title=_("Scoring a track's runs"),
        run=ranking_job.rank,
        help=ranking_job.help_to_rank,
        result_url=_track_page,
        retry_url=_track_page,
    ),
    mistakes.MISTAKES_JOB: JobKind(
        title=_("Listing a run's mistakes"),
        run=_list_mistakes,
        result_url=lambda job: reverse("mistakes", args=[job.parameters["run"]]),
        retry_url=lambda job: reverse("submission", args=[job.parameters["run"]]),
    ),
    judging.POOL_JOB: JobKind(
        title=_("Pooling runs"), run=_pool, result_url=_track_page, retry_url=_track_page
    ),
}
