from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.response import Response

from analysis.api.campaigns.fields import describe_correction, id_field, open_to_read
from analysis.evaluation import Table
from analysis.services.campaigns import access, results
from baobian.api.calls import Call
from baobian.api.requests import ApiRequest, validated
from baobian.downloads import CONTENT_TYPES, download
from baobian.snapshots import snapshot

_SUFFIXES = {"csv": "csv", "markdown": "md", "latex": "tex"}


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
