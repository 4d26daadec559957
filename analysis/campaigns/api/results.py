"""A campaign's leaderboards and its overview table."""

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.response import Response

from analysis.campaigns import access, results
from analysis.campaigns.api import describe_correction, id_field, open_to_read
from analysis.scoring import ScoreTable
from baobian.api.endpoints import ApiRequest, Call, validated
from baobian.downloads import CONTENT_TYPES, download
from baobian.snapshots import snapshot

_SUFFIXES = {"csv": "csv", "markdown": "md", "latex": "tex"}


class TableQuery(serializers.Serializer):
    phase = id_field(default=None)
    preview = serializers.BooleanField(
        default=False, help_text="For the organizer: show changes that are not published yet."
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        format = serializers.ChoiceField(list(_SUFFIXES), default="", help_text="Download a table.")
        return super().get_fields() | {"as": format}


class LeaderboardQuery(TableQuery):
    measure = serializers.CharField(default="", help_text="By default the track's main measure.")
    domain = serializers.CharField(default="", help_text="Rank by the scores in this domain.")
    macro = serializers.BooleanField(default=False, help_text="Rank by the average over domains.")


@open_to_read(GET=Call("Read or download a leaderboard", query=LeaderboardQuery))
def leaderboard(request: ApiRequest, track_id: int) -> HttpResponseBase:
    """Open to all after publication.

    Each of the `rows` has `rank`, `team`, `value` and `scores`. If the measure has significance
    tests, it also has `low`, `high`, `beats`, `level_with` and `p_values`. The reply also gives the
    `unranked` runs, the number of `unjudged` items, and the `corrections`.
    """
    track, query = (
        access.track_for(request.user, track_id),
        validated(LeaderboardQuery, request.GET),
    )
    format = query.pop("as")
    with snapshot():
        shown = results.leaderboard(request.user, track, **query)
    if format:
        return _download(
            results.leaderboard_table(track, shown),
            f"{track.name or track.kind}-leaderboard",
            format,
        )
    board, corrections = shown.board, results.corrections_for(request.user, track.campaign, track)
    return Response(
        {
            "phase": shown.phase.pk,
            "release": board and board.release and board.release.number,
            "is_current": bool(board and board.job.state == board.job.State.DONE),
            "measure": shown.measure,
            "rows": _without_values(shown.rows),
            "unranked": _without_values(shown.unranked),
            "unjudged": board and board.unjudged,
            "corrections": list(map(describe_correction, corrections)),
        }
    )


@open_to_read(GET=Call("Read or download each task's best and median", query=TableQuery))
def overview(request: ApiRequest, campaign_id: int) -> HttpResponseBase:
    """Open to all after publication. Gives `columns` and `rows`, with the best and the median of
    the teams' runs for each task and domain.
    """
    campaign = access.campaign_for(request.user, campaign_id)
    query = validated(TableQuery, request.GET)
    phase = results.visible_phase(request.user, campaign, query["phase"])
    is_published = results.shows_published(request.user, campaign, preview=query["preview"])
    table = results.overview_table(phase, is_published=is_published, tells_gaps=bool(query["as"]))
    if query["as"]:
        return _download(table, f"{campaign.name}-overview", query["as"])
    return Response(table._asdict())


def _without_values(rows: list[results.Row]) -> list[results.Row]:
    return [{name: value for name, value in row.items() if name != "values"} for row in rows]


def _download(table: ScoreTable, stem: str, format: str) -> HttpResponseBase:
    if format == "csv":
        return download([table.csv()], f"{stem}.csv", CONTENT_TYPES["csv"])
    text = table.markdown() if format == "markdown" else table.latex()
    return download([text.encode()], f"{stem}.{_SUFFIXES[format]}", CONTENT_TYPES["txt"])
