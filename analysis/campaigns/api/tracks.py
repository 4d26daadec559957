"""Tracks: their settings, files, judging and baselines."""

from typing import Any

from django.http import HttpResponseBase
from django.utils import timezone
from rest_framework import serializers
from rest_framework.response import Response

from analysis.campaigns import access, baselines, judging, leaderboards, phases, training_data
from analysis.campaigns import tracks as services
from analysis.campaigns.api import changes, id_field, local, pick
from analysis.campaigns.api.submissions import describe_run
from analysis.campaigns.downloads import handout_for, handouts_for
from analysis.campaigns.next_steps import status_of
from analysis.campaigns.submissions import runs_left
from analysis.models.campaigns import Track
from analysis.scoring import TRACKS
from annotation.pairs import MOST_TOPICS, NewTopic
from annotation.projects.api import TopicRow
from annotation.projects.filling import DEEPEST, with_files_read
from annotation.projects.settings import MOST_CALIBRATION
from baobian.api.endpoints import FILE, JOB, ApiRequest, Call, endpoint, validated
from baobian.downloads import CONTENT_TYPES, download
from baobian.snapshots import of_one_moment

_LARGEST_NUMBER = 2**31 - 1


class Topics(serializers.Serializer):
    topics = serializers.ListField(child=TopicRow(), max_length=MOST_TOPICS, required=False)
    topics_file = serializers.FileField(required=False)


class NewTrack(Topics):
    kind = serializers.ChoiceField(list(TRACKS))
    corpus = id_field()
    subset = id_field(allow_null=True, required=False)


class Training(serializers.Serializer):
    project = id_field()
    release = serializers.IntegerField(min_value=1, max_value=_LARGEST_NUMBER)


class TrackChange(Topics):
    project = id_field(allow_null=True)
    release = serializers.IntegerField(min_value=1, max_value=_LARGEST_NUMBER, allow_null=True)
    training = serializers.DictField(allow_null=True)
    keep_implicit = serializers.BooleanField()
    keep_neutral = serializers.BooleanField()


class Depth(serializers.Serializer):
    depth = serializers.IntegerField(min_value=1, max_value=DEEPEST, required=False)


class Judging(Depth):
    annotators = serializers.ListField(child=serializers.CharField(), required=False)
    arbiters = serializers.ListField(child=serializers.CharField(), required=False)
    calibration = serializers.IntegerField(min_value=0, max_value=MOST_CALIBRATION, required=False)


class Baseline(serializers.Serializer):
    method = serializers.CharField(default="")
    phase = id_field(required=False)


@endpoint(POST=Call("Add a track", NewTrack))
def tracks(request: ApiRequest, campaign_id: int) -> Response:
    access.campaign_to_organize(request.user, campaign_id)
    values = _with_topics(validated(NewTrack, request.data))
    added = services.add_track(request.user, campaign_id, **values)
    return Response(_for_organizer(added), status=201)


@endpoint(GET="Read a track", PATCH=Call("Change a track", TrackChange), DELETE="Delete a track")
def track(request: ApiRequest, track_id: int) -> Response:
    if request.method == "DELETE":
        services.delete_track(request.user, track_id)
        return Response(status=204)
    if request.method == "PATCH":
        campaign = access.track_to_organize(request.user, track_id).campaign
        values = _with_topics(changes(campaign, TrackChange, request.data))
        if values.get("training") is not None:
            values["training"] = tuple(validated(Training, values["training"]).values())
        services.change_track(request.user, track_id, **values)
    found = access.track_for(request.user, track_id)
    files = {"files": list(handouts_for(request.user, found))}
    if access.organizes(request.user, found.campaign):
        return Response(_for_organizer(found) | files)
    return Response(_for_team(request, found) | files)


@endpoint(GET=Call("Download one of a track's files", reply=FILE))
def file(request: ApiRequest, track_id: int, name: str) -> HttpResponseBase:
    found = access.track_for(request.user, track_id)
    _, chunks, suffix = handout_for(request.user, found, name)
    return download(of_one_moment(chunks()), f"{found.kind}-{name}.{suffix}", CONTENT_TYPES[suffix])


@endpoint(
    GET=Call("See what judging would cost", query=Depth),
    POST=Call("Start judging, or pool again", Judging, reply=JOB),
)
def judge(request: ApiRequest, track_id: int) -> Response:
    found = access.track_to_organize(request.user, track_id)
    if request.method == "POST":
        job = judging.start_judging(request.user, track_id, **validated(Judging, request.data))
        return Response({"job": job.pk}, status=202)
    if not found.task.pooled:
        return Response({"project": found.project_id})
    depth = validated(Depth, request.query_params).get("depth") or judging.usual_depth(found)
    return Response(
        {
            "project": found.project_id,
            "depth": depth,
            "items": judging.cost_at(found, depth),
            "deeper_measures": judging.deeper_measures(found, depth),
            "unpooled_runs": [run.pk for run in judging.unpooled_runs(found)],
            "costs": found.pool_costs,
        }
    )


@endpoint(POST=Call("Enter a baseline", Baseline))
def enter_baseline(request: ApiRequest, track_id: int) -> Response:
    access.track_to_organize(request.user, track_id)
    run = baselines.enter_baseline(request.user, track_id, **validated(Baseline, request.data))
    return Response(describe_run(request, run), status=201)


@endpoint(POST="Score a track again")
def rescore(request: ApiRequest, track_id: int) -> Response:
    leaderboards.rescore(request.user, track_id)
    return Response(_for_organizer(access.track_to_organize(request.user, track_id)), status=202)


def _with_topics(values: dict[str, Any]) -> dict[str, Any]:
    rows = (validated(TopicRow, row) for row in values.get("topics", ()))
    return with_files_read(values | {"topics": [NewTopic(**row) for row in rows]})


def _for_team(request: ApiRequest, found: Track) -> dict[str, Any]:
    campaign, now = found.campaign, timezone.now()
    team = access.admitted_team(request.user, campaign)
    return pick(found, "id", "kind") | {
        "phases": [
            {
                "id": phase.pk,
                "is_open": phases.is_open(phase, team, now),
                "deadline": local(campaign, phases.deadline_for(phase, team)),
                "runs_left": runs_left(found, phase, team, now)._asdict(),
            }
            for phase in campaign.phases.all()
        ]
    }


def _for_organizer(found: Track) -> dict[str, Any]:
    status, training = status_of(found), found.training
    return pick(found, "id", "kind", "follows_releases", "depth", *found.options) | {
        **{name: getattr(found, f"{name}_id") for name in ("corpus", "subset", "project")},
        "release": found.release and found.release.number,
        "training": training and {"project": training.project_id, "release": training.number},
        "left_out": training_data.count_left_out(found),
        **pick(status, "stage", "items", "judged", "is_calibrating"),
        "job": status.job and status.job.pk,
        "baselines": list(baselines.baseline_methods(found)),
    }
