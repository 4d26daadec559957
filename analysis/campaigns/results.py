"""Leaderboards and the overview table, read from what the ranking job stored."""

from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils.translation import gettext

from analysis.campaigns import access
from analysis.campaigns.baselines import not_predicted
from analysis.campaigns.leaderboards import official_runs
from analysis.models.campaigns import Campaign, Correction, Phase
from analysis.models.submissions import Board, Score, Submission
from analysis.models.tracks import Track
from analysis.scoring import ScoreTable, overview
from analysis.scoring.measures import statistic_title
from baobian.errors import InputError, gettext_noop

Row = dict[str, Any]


class Leaderboard(NamedTuple):
    phase: Phase
    board: Board | None
    measure: str
    domain: str
    is_macro: bool
    domains: list[str]
    # Best first. Where the measure was tested, each has `low`, `high`, `beats` and `level_with`.
    rows: list[Row]
    is_tested: bool
    # Runs submitted after the gold was published.
    unranked: list[Row]


def shows_published(visitor: access.Visitor, campaign: Campaign, *, preview: bool) -> bool:
    """The organizer also sees the published results, unless previewing a correction."""
    if preview and not access.organizes(visitor, campaign):
        raise PermissionDenied
    return campaign.is_published and not preview


def visible_phases(visitor: access.Visitor, campaign: Campaign) -> list[Phase]:
    """The default phase is last. Phases with ranked runs are preferred to empty ones."""
    phases = [
        each
        for each in campaign.phases.all()
        if access.may_see_leaderboard(visitor, campaign, each)
    ]
    if not phases:
        raise access.unpublished_error()
    ranked = Board.objects.filter(phase__in=phases, is_published=campaign.is_published)
    filled = set(ranked.exclude(entries=[]).values_list("phase", flat=True))
    return sorted(phases, key=lambda phase: (not phase.is_development, phase.pk in filled))


def visible_phase(visitor: access.Visitor, campaign: Campaign, phase_id: int | None) -> Phase:
    for phase in reversed(visible_phases(visitor, campaign)):
        if phase_id in (None, phase.pk):
            return phase
    raise access.unpublished_error()


def leaderboard(
    visitor: access.Visitor,
    track: Track,
    *,
    phase: int | None = None,
    measure: str = "",
    domain: str = "",
    macro: bool = False,
    preview: bool = False,
) -> Leaderboard:
    shown, measure = visible_phase(visitor, track.campaign, phase), measure or track.task.primary
    if measure not in track.task.measures:
        raise InputError(gettext_noop("This track has no measure “%(name)s”."), name=measure)
    is_published = shows_published(visitor, track.campaign, preview=preview)
    board = scored_leaderboards(shown, is_published=is_published).filter(track=track).first()
    if not (board and (entries := board.entries or board.unranked)):
        return Leaderboard(shown, None, measure, "", False, [], [], False, [])
    domains = sorted(entries[0]["scores"]["domains"])
    if domain and domain not in domains:
        raise InputError(gettext_noop("The gold has no domain “%(name)s”."), name=domain)
    macro = macro and not domain and len(domains) > 1
    tested = board.comparisons.filter(measure=measure, domain=domain, is_macro=macro).first()

    def row_of(entry: Row) -> Row:
        scores = entry["scores"]
        values = scores["domains"][domain] if domain else scores["macro" if macro else "overall"]
        standing = tested.standings.get(str(entry["run"]), {}) if tested else {}
        if entry["baseline"] and (lacking := not_predicted(track, entry["baseline"])):
            standing = standing | {"not_predicted": [part.name for part in lacking]}
        return {**entry, **standing, "values": values, "value": values[measure]}

    sign = track.task.measures[measure].sign
    rows = sorted(map(row_of, board.entries), key=lambda row: -sign * row["value"])
    for row in rows:
        row["rank"] = 1 + sum(sign * (other["value"] - row["value"]) > 1e-12 for other in rows)
    unranked = list(map(row_of, board.unranked))
    return Leaderboard(shown, board, measure, domain, macro, domains, rows, bool(tested), unranked)


def footnotes_of(row: Row) -> str:
    signs = {"†": row["was_suggested"], "‡": row["missed_pool"], "§": "rank" not in row}
    return "".join(sign for sign, is_due in signs.items() if is_due)


def corrections_for(
    visitor: access.Visitor, campaign: Campaign, track: Track | None = None
) -> list[Correction]:
    """Corrections are hidden with the results, because their reasons may reveal scores."""
    found = campaign.corrections.all() if access.may_see_gold(visitor, campaign) else ()
    return [each for each in found if not track or track.pk in each.track_ids]


def leaderboard_table(track: Track, shown: Leaderboard) -> ScoreTable:
    chosen = track.task.measures[shown.measure]
    others = [each for each in chosen.criterion.statistics if each != chosen.statistic]
    part = shown.domain or (gettext("Macro average") if shown.is_macro else gettext("Overall"))
    ends = {
        # xgettext: no-python-format
        "low": gettext("95% interval, from"),
        # xgettext: no-python-format
        "high": gettext("95% interval, to"),
    }
    ends = ends if shown.is_tested else {}
    title = _with_gap(f"{part} · {chosen.title(gettext)}", shown.board)
    heads = [gettext("Rank"), gettext("Team"), gettext("Run"), title]
    rows = [
        [
            row.get("rank"),
            row["team"] or gettext("Baseline"),
            row["name"] + footnotes_of(row),
            *(row.get(key) for key in ("value", *ends)),
            *(row["values"][chosen.criterion.measure(each)] for each in others),
        ]
        for row in (*shown.rows, *shown.unranked)
    ]
    return ScoreTable(
        [*heads, *ends.values(), *(statistic_title(s, gettext) for s in others)], rows
    )


def scored_leaderboards(phase: Phase, *, is_published: bool) -> QuerySet[Board]:
    boards = phase.boards.filter(release__isnull=False, is_published=is_published)
    return boards.select_related("track", "release", "job").order_by("track")


def overview_table(phase: Phase, *, is_published: bool, tells_gaps: bool = False) -> ScoreTable:
    """Covers only the teams' official runs, because baselines would change the median."""
    tasks = (
        (
            _with_gap(str(board.track.title), board if tells_gaps else None),
            board.track.task,
            [e["scores"] for e in board.entries if e["team"]],
        )
        for board in scored_leaderboards(phase, is_published=is_published)
    )
    return overview(tasks, gettext)


def _with_gap(title: str, board: Board | None) -> str:
    """Put the warning in the title, because a downloaded table is read without the page."""
    if not (board and board.unjudged):
        return title
    counts = {"judged": board.judged, "all": board.judged + board.unjudged}
    return " · ".join([title, gettext("Scored on %(judged)s of %(all)s items") % counts])


def official_for(visitor: access.Visitor, track: Track, phase: Phase) -> set[int]:
    """The ids of the official runs. After publication, teams see the published set."""
    boards = scored_leaderboards(phase, is_published=True).filter(track=track)
    if access.reads_published(visitor, track.campaign) and (board := boards.first()):
        return {entry["run"] for entry in board.entries}
    return {run.pk for run in official_runs(track, phase)}


def scores_for(visitor: access.Visitor, campaign: Campaign, phase: Phase) -> QuerySet[Score]:
    """Empty while scores are hidden. The caller filters by the runs that the visitor may see."""
    if not access.may_see_own_scores(visitor, campaign, phase):
        return Score.objects.none()
    if access.reads_published(visitor, campaign):
        return Score.objects.filter(is_published=True)
    return Score.objects.filter(is_current=True)


def score_for(visitor: access.Visitor, run: Submission) -> Score | None:
    scores = scores_for(visitor, run.track.campaign, run.phase)
    return scores.filter(submission=run).select_related("release").first()
