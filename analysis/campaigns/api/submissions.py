"""Teams' runs: upload, receipt, choice of official runs, and mistakes."""

from collections.abc import Collection
from typing import Any

from django.http import Http404, HttpResponseBase
from rest_framework import serializers
from rest_framework.response import Response

from analysis.campaigns import access, mistakes
from analysis.campaigns import submissions as submitting
from analysis.campaigns.api import id_field, local_time, pick
from analysis.campaigns.results import official_for, score_for
from analysis.models.submissions import Submission
from baobian.api.endpoints import FILE, JOB, STARTED, ApiRequest, Call, endpoint, validated
from baobian.downloads import CONTENT_TYPES, download
from baobian.errors import ConflictError, gettext_noop
from baobian.fields import model_field
from baobian.uploads import read_upload


class NewRun(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True)
    name = model_field(
        Submission, "name", default="", allow_blank=True, help_text="By default the file's name."
    )
    phase = id_field(required=False, help_text="Required if several phases are open.")


class OfficialRuns(serializers.Serializer):
    phase = id_field()
    runs = serializers.ListField(
        child=id_field(),
        max_length=100,
        help_text="Their ids. An empty list makes your latest runs official.",
    )


class Withdrawal(serializers.Serializer):
    withdrawn = serializers.BooleanField()


@endpoint(
    GET=Call(
        "List runs", description="Gives your team's receipts. The organizer gets those of all runs."
    ),
    POST=Call(
        "Submit a run",
        NewRun,
        reply=STARTED,
        description="""Replies with the receipt, which has `received_at` and `sha256`, or with 409
        if the run is late or over quota. A job then checks the run. A refused run costs no quota.
        """,
    ),
)
def submissions(request: ApiRequest, track_id: int) -> Response:
    if request.method == "GET":
        return _list_runs(request, track_id)
    access.own_team(request.user, access.track_for(request.user, track_id).campaign)
    run = submitting.submit_run(request.user, track_id, **validated(NewRun, request.data))
    return Response(describe_run(request, run), status=201)


@endpoint(POST=Call("Choose your official runs", OfficialRuns))
def official(request: ApiRequest, track_id: int) -> Response:
    """Only official runs are pooled and ranked. Choose before the deadline, and before the results
    are published. Replies with your team's receipts.
    """
    access.own_team(request.user, access.track_for(request.user, track_id).campaign)
    submitting.choose_official(request.user, track_id, **validated(OfficialRuns, request.data))
    return _list_runs(request, track_id)


@endpoint(
    GET=Call(
        "Read a run's receipt, errors and scores",
        description="""Gives the receipt with `is_official`, `is_chosen`, `is_blind`, `errors`,
        `warnings`, `scores` and the `release` that it was scored against. The `state` is
        `checking`, `accepted`, `refused`, `failed` or `withdrawn`. A team sees test scores only
        after publication.
        """,
    ),
    PATCH=Call(
        "Withdraw a run, or restore it",
        Withdrawal,
        description="""For the organizer. A withdrawn run leaves the tables and no longer counts
        against the quota.
        """,
    ),
)
def submission(request: ApiRequest, submission_id: int) -> Response:
    run = access.submission_for(request.user, submission_id)
    if request.method == "PATCH":
        run = submitting.set_withdrawn(request.user, run.pk, **validated(Withdrawal, request.data))
    return Response(describe_run(request, run))


@endpoint(GET=Call("Download a run's file", reply=FILE))
def file(request: ApiRequest, submission_id: int) -> HttpResponseBase:
    """The file exactly as it was uploaded. Only accepted runs have one."""
    run = access.submission_for(request.user, submission_id)
    if not run.is_accepted:
        raise Http404
    return download([read_upload(run.upload)], run.file_name, "application/octet-stream")


@endpoint(
    GET=Call(
        "Download a run's mistakes",
        reply=FILE,
        description="A JSON line for each mistake. Gives 409 until a POST here has listed them.",
    ),
    POST=Call(
        "Start listing a run's mistakes",
        reply=JOB,
        description="Once the job is done, a GET here downloads the mistakes.",
    ),
)
def mistake_list(request: ApiRequest, submission_id: int) -> HttpResponseBase:
    if request.method == "POST":
        return Response({"job": mistakes.start_listing(request.user, submission_id).pk}, status=202)
    score = mistakes.score_to_explain(request.user, submission_id)
    if not score.mistakes:
        raise ConflictError(gettext_noop("The mistakes are not listed yet. POST here first."))
    name = f"{score.submission.name}-mistakes.jsonl"
    return download(mistakes.all_chunks(score), name, CONTENT_TYPES["jsonl"])


def describe_run(request: ApiRequest, run: Submission) -> dict[str, Any]:
    score = score_for(request.user, run)
    return _receipt(run, official_for(request.user, run.track, run.phase)) | {
        "errors": submitting.errors_of(run),
        "warnings": submitting.warnings_of(run),
        "scores": score and score.summary,
        "release": score and score.release.number,
    }


def _list_runs(request: ApiRequest, track_id: int) -> Response:
    track = access.track_for(request.user, track_id)
    runs = track.submissions.select_related("job").order_by("pk")
    if not access.organizes(request.user, track.campaign):
        runs = runs.filter(team=access.own_team(request.user, track.campaign))
    phases = track.campaign.phases.all()
    chosen = {pk for phase in phases for pk in official_for(request.user, track, phase)}
    return Response([_receipt(run, chosen) for run in runs])


def _receipt(run: Submission, official: Collection[int]) -> dict[str, Any]:
    return pick(run, "id", "name", "state", "file_name", "size", "sha256", "rows") | {
        **{name: getattr(run, f"{name}_id") for name in ("track", "phase", "team", "job")},
        "baseline": run.method or None,
        "received_at": local_time(run.track.campaign, run.received_at),
        "is_official": run.pk in official,
        **pick(run, "is_chosen", "is_blind"),
    }
