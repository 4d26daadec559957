"""Runs and their results: upload, receipt, official choice, mistakes and leaderboards."""

from collections.abc import Collection
from typing import Any

from django.http import Http404, HttpResponseBase
from rest_framework import serializers
from rest_framework.response import Response

from analysis.campaigns import access, mistakes, results
from analysis.campaigns import submissions as submitting
from analysis.campaigns.api import describe_correction, id_field, local, open_to_read, pick
from analysis.campaigns.results import official_for, score_for
from analysis.models.campaigns import Submission
from analysis.scoring import Table
from baobian.api.endpoints import FILE, JOB, STARTED, ApiRequest, Call, endpoint, validated
from baobian.downloads import CONTENT_TYPES, download
from baobian.errors import ConflictError, gettext_noop
from baobian.snapshots import snapshot
from baobian.uploads import read_upload

_SUFFIXES = {"csv": "csv", "markdown": "md", "latex": "tex"}


# Runs: upload, receipt, official choice and mistakes.


class NewRun(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True)
    name = serializers.CharField(max_length=submitting.LONGEST_NAME, default="", allow_blank=True)
    phase = id_field(required=False)


class Choice(serializers.Serializer):
    phase = id_field()
    runs = serializers.ListField(child=id_field(), max_length=100)


class Withdrawal(serializers.Serializer):
    withdrawn = serializers.BooleanField()


@endpoint(GET="List runs", POST=Call("Hand in a run", NewRun, reply=STARTED))
def submissions(request: ApiRequest, track_id: int) -> Response:
    if request.method == "GET":
        return _listing(request, track_id)
    access.own_team(request.user, access.track_for(request.user, track_id).campaign)
    run = submitting.submit_run(request.user, track_id, **validated(NewRun, request.data))
    return Response(describe_run(request, run), status=201)


@endpoint(POST=Call("Choose your official runs", Choice))
def official(request: ApiRequest, track_id: int) -> Response:
    access.own_team(request.user, access.track_for(request.user, track_id).campaign)
    submitting.choose_official(request.user, track_id, **validated(Choice, request.data))
    return _listing(request, track_id)


@endpoint(
    GET="Read a run's receipt, errors and scores",
    PATCH=Call("Withdraw a run, or restore it", Withdrawal),
)
def submission(request: ApiRequest, submission_id: int) -> Response:
    run = access.submission_for(request.user, submission_id)
    if request.method == "PATCH":
        run = submitting.set_withdrawn(request.user, run.pk, **validated(Withdrawal, request.data))
    return Response(describe_run(request, run))


@endpoint(GET=Call("Download a run as it came", reply=FILE))
def file(request: ApiRequest, submission_id: int) -> HttpResponseBase:
    run = access.submission_for(request.user, submission_id)
    if not run.is_accepted:
        raise Http404
    return download([read_upload(run.upload)], run.file_name, "application/octet-stream")


@endpoint(
    GET=Call("Download a run's mistakes", reply=FILE),
    POST=Call("Have a run's mistakes listed", reply=JOB),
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


def _listing(request: ApiRequest, track_id: int) -> Response:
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
        "received_at": local(run.track.campaign, run.received_at),
        "is_official": run.pk in official,
        **pick(run, "is_chosen", "is_blind"),
    }


class TableQuery(serializers.Serializer):
    phase = id_field(default=None)
    preview = serializers.BooleanField(default=False)

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {"as": serializers.ChoiceField(list(_SUFFIXES), default="")}


class BoardQuery(TableQuery):
    measure = serializers.CharField(default="")
    domain = serializers.CharField(default="")
    macro = serializers.BooleanField(default=False)


@open_to_read(GET=Call("Read or download a leaderboard", query=BoardQuery))
def leaderboard(request: ApiRequest, track_id: int) -> HttpResponseBase:
    track, query = access.track_for(request.user, track_id), validated(BoardQuery, request.GET)
    wanted = query.pop("as")
    with snapshot():
        shown = results.leaderboard(request.user, track, **query)
    if wanted:
        return _download(
            results.leaderboard_table(track, shown), f"{track.kind}-leaderboard", wanted
        )
    board, corrections = shown.board, results.corrections_for(request.user, track.campaign, track)
    return Response(
        {
            "phase": shown.phase.pk,
            "release": board and board.release and board.release.number,
            "is_current": bool(board and board.job.state == board.job.State.DONE),
            "measure": shown.measure,
            "rows": _plain(shown.rows),
            "unranked": _plain(shown.unranked),
            "unjudged": board and board.unjudged,
            "corrections": list(map(describe_correction, corrections)),
        }
    )


@open_to_read(GET=Call("Read or download each task's best and median", query=TableQuery))
def overview(request: ApiRequest, campaign_id: int) -> HttpResponseBase:
    campaign = access.campaign_for(request.user, campaign_id)
    query = validated(TableQuery, request.GET)
    phase = results.visible_phase(request.user, campaign, query["phase"])
    is_published = results.shows_published(request.user, campaign, preview=query["preview"])
    table = results.overview_table(phase, is_published=is_published, tells_gaps=bool(query["as"]))
    if query["as"]:
        return _download(table, f"{campaign.name}-overview", query["as"])
    return Response(table._asdict())


def _plain(rows: list[results.Row]) -> list[results.Row]:
    return [{name: value for name, value in row.items() if name != "values"} for row in rows]


def _download(table: Table, stem: str, format: str) -> HttpResponseBase:
    if format == "csv":
        return download([table.csv()], f"{stem}.csv", CONTENT_TYPES["csv"])
    text = table.markdown() if format == "markdown" else table.latex()
    return download([text.encode()], f"{stem}.{_SUFFIXES[format]}", CONTENT_TYPES["txt"])
