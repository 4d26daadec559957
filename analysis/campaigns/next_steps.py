"""What an organizer should do next."""

from typing import NamedTuple

from django.db.models import Q

from analysis.campaigns import judging, phases
from analysis.campaigns.leaderboards import current_leaderboards, is_scored, official_test_runs
from analysis.models.campaigns import Campaign, Phase, Team
from analysis.models.submissions import Submission
from analysis.models.tracks import Track
from annotation.models import Item, Project
from annotation.releases.services import release_jobs
from baobian.models import Job

_UNSETTLED = [state for state in Item.State.values if state != Item.State.SETTLED]


class TrackStatus(NamedTuple):
    track: Track
    # unjudged, working, late, judging, settled, failed, partial or scored.
    stage: str
    runs: int
    job: Job | None
    # How many test items there are, and how many had gold when the runs were scored.
    items: int
    judged: int
    is_calibrating: bool


class Steps(NamedTuple):
    tracks: list[TrackStatus]
    waiting_teams: int
    approved_teams: int
    open_phases: list[Phase]
    has_baselines: bool
    # The first unfinished step: tracks, public, teams, runs, gold, publish or finished.
    now: str


def status_of(track: Track) -> TrackStatus:
    project = track.project
    boards = list(
        current_leaderboards(track).select_related("job", "phase").defer("entries", "unranked")
    )
    ranking = [board.job for board in boards]
    counts = ((each.unjudged, each.judged) for each in boards if not each.phase.is_development)
    unjudged, judged = max(counts, default=_counts_without_runs(track))
    making = [project.job, project.filler, *release_jobs(project)] if project else []
    if job := next((j for j in (track.pool_job, *making, *ranking) if j and j.is_active), None):
        stage = "working"
    elif job := next((j for j in ranking if j.state != Job.State.DONE), None):
        stage = "failed"
    else:
        stage = _stage(track, project, unjudged) if project else "unjudged"
    runs, is_calibrating = len(official_test_runs(track)), bool(project and project.is_calibrating)
    return TrackStatus(track, stage, runs, job, judged + unjudged, judged, is_calibrating)


def steps_of(campaign: Campaign) -> Steps:
    tracks = [status_of(track) for track in campaign.tracks.all()]
    states = list(campaign.teams.values_list("state", flat=True))
    waiting, approved = states.count(Team.State.PENDING), states.count(Team.State.APPROVED)
    tests = campaign.phases.filter(is_development=False)
    still_open = [phase for phase in tests if not phases.has_passed(phases.last_deadline(phase))]
    baselines = Submission.objects.filter(track__campaign=campaign, team=None, is_withdrawn=False)
    done = {
        "tracks": tracks,
        "public": campaign.state != Campaign.State.DRAFT,
        "teams": (approved and not waiting) or not still_open,
        "runs": not still_open,
        "gold": campaign.is_published or all(e.stage == "scored" or not e.runs for e in tracks),
        "publish": campaign.is_published,
    }
    return Steps(
        tracks,
        waiting,
        approved,
        still_open,
        baselines.filter(Q(is_accepted=True) | Q(job__state__in=Job.ACTIVE)).exists(),
        next((name for name, is_done in done.items() if not is_done), "finished"),
    )


def _counts_without_runs(track: Track) -> tuple[int, int]:
    """Unjudged and judged items of the whole release. Only scoring counts them per track."""
    summary = track.release.summary if track.release else {}
    return sum(summary.get("unresolved", {}).values()), summary.get("rows", 0)


def _stage(track: Track, project: Project, unjudged: int) -> str:
    if judging.unpooled_runs(track):
        return "late"
    is_settled = not project.items.filter(state__in=_UNSETTLED).exists()
    release = track.release
    if not release or not is_scored(track):
        return "settled" if is_settled else "judging"
    # Items that were open at the release, or pooled after it, are missing from the scores.
    is_behind = project.filler and project.filler.created_at > release.created_at
    if track.follows_releases and (is_behind or (is_settled and release.summary["unresolved"])):
        return "settled" if is_settled else "judging"
    return "partial" if unjudged else "scored"
