"""Tracks: their settings, files, judging and baselines."""

from typing import Any

from django.http import HttpResponseBase
from django.utils import timezone
from rest_framework import serializers
from rest_framework.response import Response

from analysis.campaigns import access, baselines, judging, leaderboards, phases, training_data
from analysis.campaigns import tracks as services
from analysis.campaigns.api import id_field, local_time, pick, validated_changes
from analysis.campaigns.api.submissions import describe_run
from analysis.campaigns.downloads import download_for, downloads_for
from analysis.campaigns.next_steps import status_of
from analysis.campaigns.submissions import runs_left
from analysis.llm.api import Consent, Limits
from analysis.models.tracks import Track
from analysis.scoring import TRACKS
from annotation.kinds import MAX_SPANS
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import MAX_FIELDS, scheme_of
from annotation.models import Project
from annotation.pairs import MAX_TOPICS, NewTopic
from annotation.projects.api import TopicRow
from annotation.projects.filling import MAX_DEPTH, with_files_read
from annotation.releases.splits import TEST
from baobian.api.endpoints import FILE, JOB, ApiRequest, Call, endpoint, validated
from baobian.downloads import CONTENT_TYPES, download
from baobian.fields import model_field
from baobian.snapshots import stream_from_snapshot

_MAX_RELEASE = 2**31 - 1


class Topics(serializers.Serializer):
    topics = serializers.ListField(
        child=TopicRow(), max_length=MAX_TOPICS, required=False, help_text="For retrieval."
    )
    topics_file = serializers.FileField(
        required=False, help_text="Instead of `topics`: a TREC topic file, or a table of topics."
    )


class Training(serializers.Serializer):
    project = id_field()
    release = serializers.IntegerField(min_value=1, max_value=_MAX_RELEASE)


class TrackSettings(Topics):
    name = model_field(
        Track, "name", required=False, help_text="Needed for a second track of one kind."
    )
    project = id_field(
        allow_null=True,
        required=False,
        help_text="The project that makes the test gold. The track takes its scheme.",
    )
    release = serializers.IntegerField(
        min_value=1,
        max_value=_MAX_RELEASE,
        allow_null=True,
        required=False,
        help_text="The number of the release to score against, or null for the latest.",
    )
    split = serializers.ChoiceField(
        [TEST],
        allow_null=True,
        required=False,
        help_text="Test on that release's test split, and hand out its train and dev splits.",
    )
    without = serializers.ListField(
        child=serializers.CharField(),
        max_length=2 * MAX_FIELDS + MAX_SPANS,
        required=False,
        help_text="For a subtask: the names of the fields and spans that are not scored.",
    )


class NewTrack(TrackSettings):
    kind = serializers.ChoiceField(
        list(TRACKS), required=False, help_text="By default that of the project or the preset."
    )
    corpus = id_field(required=False, help_text="By default the project's.")
    subset = id_field(allow_null=True, required=False)
    preset = serializers.ChoiceField(
        list(PRESETS), required=False, help_text="Without a project: as for `POST projects/`."
    )
    scheme = serializers.JSONField(required=False, help_text="The same.")


class TrackChange(TrackSettings):
    training = serializers.DictField(
        allow_null=True, help_text="The training data, as `{project, release}`."
    )
    keep_implicit = serializers.BooleanField(help_text="Count triples with an implicit target.")
    keep_neutral = serializers.BooleanField(help_text="Count neutral marks.")


class Depth(serializers.Serializer):
    depth = serializers.IntegerField(
        min_value=1,
        max_value=MAX_DEPTH,
        required=False,
        help_text="How many of each run's top answers are pooled for each topic (100 by "
        "default) or, for words, each domain (500).",
    )


class Judging(Depth):
    annotators = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Two or more usernames."
    )
    arbiters = serializers.ListField(child=serializers.CharField(), required=False)
    calibration = model_field(Project, "calibration", required=False)


class Baseline(Consent, Limits):
    method = serializers.CharField(default="", help_text="One of the track's `baselines`.")
    phase = id_field(required=False)


@endpoint(POST=Call("Add a track", NewTrack))
def tracks(request: ApiRequest, campaign_id: int) -> Response:
    """Give a `kind` and a `corpus`, or a `project`. A retrieval track needs `topics` or
    `topics_file`. The test texts are fixed from now on. Replies with the track.
    """
    access.campaign_to_organize(request.user, campaign_id)
    values = _with_topics(validated(NewTrack, request.data))
    added = services.add_track(request.user, campaign_id, **values)
    return Response(_describe_for_organizer(added), status=201)


@endpoint(
    GET=Call(
        "Read a track",
        description="""Gives its `name`, the `scheme` that runs follow, its main `measure`, and the
        names of the `files` that you can download. A team also gets
        `phases`, each with `is_open`, its own `deadline` and `runs_left`.

        The organizer gets the settings, the methods for `baselines` with what is `not_predicted`
        by each, any running `job`, and the
        `stage`: `unjudged`, `working`, `late`, `judging`, `settled`, `failed`, `partial` (scored
        with only `judged` of the `items`) or `scored`. While `is_calibrating` is true, judging
        waits for the organizer.
        """,
    ),
    PATCH=Call(
        "Change a track",
        TrackChange,
        description="""Send only the fields to change. `split` and `without` are refused once the
        track has runs. Replies with the track.
        """,
    ),
    DELETE=Call(
        "Delete a track",
        description="""Also deletes its topics and baselines. Its corpus and project stay. Refused
        once teams have submitted runs or its results were published.
        """,
    ),
)
def track(request: ApiRequest, track_id: int) -> Response:
    if request.method == "DELETE":
        services.delete_track(request.user, track_id)
        return Response(status=204)
    if request.method == "PATCH":
        campaign = access.track_to_organize(request.user, track_id).campaign
        values = _with_topics(validated_changes(campaign, TrackChange, request.data))
        if values.get("training") is not None:
            values["training"] = tuple(validated(Training, values["training"]).values())
        services.change_track(request.user, track_id, **values)
    found = access.track_for(request.user, track_id)
    files = {"files": list(downloads_for(request.user, found))}
    if access.organizes(request.user, found.campaign):
        return Response(_describe_for_organizer(found) | files)
    return Response(_describe_for_team(request, found) | files)


@endpoint(GET=Call("Download one of a track's files", reply=FILE))
def file(request: ApiRequest, track_id: int, name: str) -> HttpResponseBase:
    """A track's `files` lists the names that are available to you now.

    - `training`: labelled rows, none of which is a test text. Available once the team is approved.
    - `dev`: with a test split, the labelled dev rows, once no development phase remains.
    - `corpus`: `{id, text, document, domain}` and any context columns for each test text, once
      the test phase opens.
    - `topics`: `{id, query, domain, description, narrative}`, for retrieval, at the same time.
    - `sample`: a short, valid run with made-up answers, at the same time.
    - `gold`: a zip for `baobian score`, once the results are published.
    - `dev-corpus`, `dev-topics`, `dev-sample`, `dev-gold`: the same for a development phase.
    - `left-out`: for the organizer, the rows left out of the training and development data.
    """
    found = access.track_for(request.user, track_id)
    _, chunks, suffix = download_for(request.user, found, name)
    file_name = f"{found.name or found.kind}-{name}.{suffix}"
    return download(stream_from_snapshot(chunks()), file_name, CONTENT_TYPES[suffix])


@endpoint(
    GET=Call(
        "See what judging would cost",
        query=Depth,
        description="""Gives the track's `project`. For a pooled track it also gives the number of
        `items` and the `deeper_measures` at this `depth`, the `costs` at each depth, and the
        `unpooled_runs`.
        """,
    ),
    POST=Call(
        "Start judging, or pool again",
        Judging,
        reply=JOB,
        description="""Starting needs two or more `annotators`. Pooling again takes only `depth`,
        and adds only the new items.
        """,
    ),
)
def judge(request: ApiRequest, track_id: int) -> Response:
    found = access.track_to_organize(request.user, track_id)
    if request.method == "POST":
        job = judging.start_judging(request.user, track_id, **validated(Judging, request.data))
        return Response({"job": job.pk}, status=202)
    if not found.task.pooled:
        return Response({"project": found.project_id})
    depth = validated(Depth, request.query_params).get("depth") or judging.default_depth(found)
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


@endpoint(POST=Call("Add a baseline", Baseline))
def enter_baseline(request: ApiRequest, track_id: int) -> Response:
    """Runs a built-in method with its default parameters. Replies with the run."""
    access.track_to_organize(request.user, track_id)
    run = baselines.add_baseline(request.user, track_id, **validated(Baseline, request.data))
    return Response(describe_run(request, run), status=201)


@endpoint(DELETE="Withdraw the consent to send a track's texts to the language model")
def consent(request: ApiRequest, track_id: int) -> Response:
    """Stops a baseline that is sending. Finished runs stay."""
    baselines.stop_sending(request.user, track_id)
    return Response(status=204)


@endpoint(POST="Score a track again")
def rescore(request: ApiRequest, track_id: int) -> Response:
    """Starts scoring again after it has failed. Replies with the track."""
    leaderboards.rescore(request.user, track_id)
    return Response(
        _describe_for_organizer(access.track_to_organize(request.user, track_id)), status=202
    )


def _with_topics(values: dict[str, Any]) -> dict[str, Any]:
    rows = (validated(TopicRow, row) for row in values.get("topics", ()))
    return with_files_read(values | {"topics": [NewTopic(**row) for row in rows]})


def _describe(found: Track) -> dict[str, Any]:
    scored = {"scheme": scheme_of(found.scored_scheme), "measure": found.task.primary}
    return pick(found, "id", "kind", "name") | scored


def _describe_for_team(request: ApiRequest, found: Track) -> dict[str, Any]:
    campaign, now = found.campaign, timezone.now()
    team = access.approved_team(request.user, campaign)
    return _describe(found) | {
        "phases": [
            {
                "id": phase.pk,
                "is_open": phases.is_open(phase, team, now),
                "deadline": local_time(campaign, phases.deadline_for(phase, team)),
                "runs_left": runs_left(found, phase, team, now)._asdict(),
            }
            for phase in campaign.phases.all()
        ]
    }


def _describe_for_organizer(found: Track) -> dict[str, Any]:
    status, training = status_of(found), found.training
    methods = baselines.baseline_methods(found)
    return _describe(found) | {
        **pick(found, "split", "without", "follows_releases", "depth", *found.options),
        **{name: getattr(found, f"{name}_id") for name in ("corpus", "subset", "project")},
        "release": found.release and found.release.number,
        "training": training and {"project": training.project_id, "release": training.number},
        "left_out": training_data.count_left_out(found),
        **pick(status, "stage", "items", "judged", "is_calibrating"),
        "job": status.job and status.job.pk,
        "baselines": list(methods),
        "not_predicted": {
            method: [part.name for part in baselines.not_predicted(found, method)]
            for method in methods
        },
    }
