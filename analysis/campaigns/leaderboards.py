"""Decide which runs are official, and keep each leaderboard up to date."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from django.db import transaction
from django.db.models import Q, QuerySet

from analysis.campaigns import access
from analysis.models.campaigns import Campaign, Phase, Team
from analysis.models.submissions import Board, Score, Submission
from analysis.models.tracks import Track
from analysis.scoring import ParsedRun
from baobian.jobs.services import start_job
from baobian.models import Job, User
from baobian.uploads import delete_upload, read_upload

RANK_JOB = "rank"


def eligible_runs(track: Track, phase: Phase) -> QuerySet[Submission]:
    entered = Q(team=None) | Q(team__state=Team.State.APPROVED)
    runs = track.submissions.filter(entered, phase=phase, is_accepted=True, is_withdrawn=False)
    return runs.select_related("team").order_by("pk")


def official_runs(track: Track, phase: Phase) -> list[Submission]:
    """All baselines, and each team's selected runs, or else its latest blind runs."""
    return _chosen_or_latest(eligible_runs(track, phase).filter(is_blind=True), phase)


def unranked_runs(track: Track, phase: Phase) -> list[Submission]:
    """Each team's latest runs among those submitted after the gold was published."""
    return _chosen_or_latest(eligible_runs(track, phase).filter(is_blind=False), phase)


def _chosen_or_latest(eligible: Iterable[Submission], phase: Phase) -> list[Submission]:
    by_team = defaultdict(list)
    for run in eligible:
        by_team[run.team_id].append(run)
    official = by_team.pop(None, [])
    for runs in by_team.values():
        official += ([run for run in runs if run.is_chosen] or runs)[-phase.official_runs :]
    return sorted(official, key=lambda run: run.pk)


def official_test_runs(track: Track) -> list[Submission]:
    phases = Phase.objects.filter(campaign=track.campaign_id, is_development=False)
    return [run for phase in phases for run in official_runs(track, phase)]


def parsed(run: Submission) -> ParsedRun:
    return ParsedRun.loads(read_upload(run.parsed))


def current_leaderboards(track: Track) -> QuerySet[Board]:
    return track.boards.filter(is_published=False)


def delete_unused_scores(scores: QuerySet[Score]) -> None:
    """The caller is in a transaction."""
    for score in scores.filter(is_current=False, is_published=False):
        score.delete()
        for name in filter(None, (score.units, score.mistakes)):
            transaction.on_commit(partial(delete_upload, name))


def refresh(track: Track, phase: Phase) -> None:
    """Start a job that scores new runs and ranks again. The caller holds the campaign's lock."""
    boards = current_leaderboards(track).filter(phase=phase)
    is_wanted = track.release_for(phase) or (track.task.pooled and not phase.is_development)
    if boards.exists() or (is_wanted and eligible_runs(track, phase).exists()):
        campaign = track.campaign
        job = start_job(campaign.owner, RANK_JOB, campaign.name, track=track.pk, phase=phase.pk)
        track.boards.update_or_create(phase=phase, is_published=False, defaults={"job": job})


def refresh_track(track: Track) -> None:
    for phase in track.campaign.phases.all():
        refresh(track, phase)


def refresh_campaign(campaign: Campaign) -> None:
    for track in campaign.tracks.all():
        refresh_track(track)


@transaction.atomic
def rescore(actor: User, track_id: int) -> None:
    """Retry after a failed or cancelled job. All other scoring starts automatically."""
    access.lock_campaign(access.track_to_organize(actor, track_id).campaign_id)
    refresh_track(access.track_to_organize(actor, track_id))


def is_scored(track: Track) -> bool:
    boards = current_leaderboards(track).filter(phase__is_development=False)
    if boards.exclude(job__state=Job.State.DONE).exists():
        return False
    ready = boards.filter(release__isnull=False)
    phases = {run.phase_id for run in official_test_runs(track)}
    return phases <= set(ready.values_list("phase", flat=True))
