"""Submit runs within the deadline and the quota, and choose the official ones."""

import hashlib
from collections.abc import Collection, Iterable
from datetime import datetime, time
from pathlib import PurePath
from typing import Any, NamedTuple

from django.core.files import File
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext

from analysis.campaigns import access, phases
from analysis.campaigns.leaderboards import current_leaderboards, eligible_runs, refresh
from analysis.models.campaigns import Phase, Team
from analysis.models.submissions import Submission
from analysis.models.tracks import Track
from analysis.scoring import check_run_size
from baobian.audit import record
from baobian.errors import ConflictError, InputError, UserError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User
from baobian.stamps import require_unchanged
from baobian.uploads import stored

CHECK_JOB = "check-run"
MAX_NAME_LENGTH = 100


class RunsLeft(NamedTuple):
    today: int
    in_all: int


def runs_left(track: Track, phase: Phase, team: Team, now: datetime) -> RunsLeft:
    """A run counts towards the quota while it is being checked, and once it is accepted."""
    held = Q(is_accepted=True) | Q(job__state__in=Job.ACTIVE)
    runs = track.submissions.filter(held, phase=phase, team=team, is_withdrawn=False)
    if has_scoring_failed(track, phase):
        runs = runs.exclude(is_accepted=True, scores=None)
    zone = track.campaign.zone
    midnight = datetime.combine(now.astimezone(zone), time.min, zone)
    times = list(runs.values_list("received_at", flat=True))
    in_all = max(0, phase.total_quota - len(times))
    today = phase.daily_quota - sum(each >= midnight for each in times)
    return RunsLeft(max(0, min(today, in_all)), in_all)


def has_scoring_failed(track: Track, phase: Phase) -> bool:
    """Always false in a test phase: its runs need no score, and teams do not see its scoring."""
    stopped = (Job.State.FAILED, Job.State.CANCELLED)
    boards = current_leaderboards(track).filter(phase=phase, job__state__in=stopped)
    return phase.is_development and boards.exists()


def submit_run(
    actor: User, track_id: int, *, file: File, name: str = "", phase: int | None = None
) -> Submission:
    """The deadline applies to the time of upload, however long the check waits."""
    now, path = timezone.now(), PurePath(file.name or "run")
    _checked_submission(actor, track_id, phase, now)
    check_run_size(path.name, file.size)
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    with stored(file) as upload, transaction.atomic():
        access.lock_campaign(access.track_for(actor, track_id).campaign_id)
        run = _checked_submission(actor, track_id, phase, now)
        run.name, run.file_name = (name or path.stem)[:MAX_NAME_LENGTH], path.name[-255:]
        run.upload, run.size, run.sha256 = upload, file.size, digest.hexdigest()
        run.job = start_job(actor, CHECK_JOB, run.name, track=track_id)
        run.save()
    return run


def chosen_runs(track: Track, phase: Phase, team: Team) -> list[int]:
    runs = eligible_runs(track, phase).filter(team=team, is_chosen=True)
    return list(runs.values_list("pk", flat=True))


@transaction.atomic
def choose_official(
    actor: User, track_id: int, *, phase: int, runs: Collection[int], seen: str | None = None
) -> None:
    """If `runs` is empty, the latest are official. `seen` is the stamp of `chosen_runs`."""
    track = access.track_for(actor, track_id)
    campaign = access.lock_campaign(track.campaign_id)
    team, chosen = access.approved_team(actor, campaign), phases.phase_named(campaign, phase)
    phases.require_open(chosen, team, timezone.now())
    if campaign.was_published:
        message = gettext_noop(
            "The scores have been published, so the official runs cannot be changed."
        )
        raise ConflictError(message)
    require_unchanged(seen, chosen_runs(track, chosen, team))
    own = eligible_runs(track, chosen).filter(team=team)
    if unknown := set(runs) - set(own.values_list("pk", flat=True)):
        message = gettext_noop("Your team has no accepted run %(id)s in this track and phase.")
        raise InputError(message, id=min(unknown))
    if len(set(runs)) > chosen.official_runs:
        raise InputError(gettext_noop("Choose %(most)s runs at most."), most=chosen.official_runs)
    own.update(is_chosen=Q(pk__in=runs) if runs else False)
    refresh(track, chosen)


@transaction.atomic
def set_withdrawn(actor: User, submission_id: int, *, withdrawn: bool) -> Submission:
    """A withdrawn run is kept, but is not ranked and does not count towards the quota."""
    run = access.submission_for(actor, submission_id)
    access.locked_to_organize(actor, run.track.campaign_id)
    run.refresh_from_db()
    if run.is_withdrawn == withdrawn:
        return run
    run.is_withdrawn = withdrawn
    run.save(update_fields=["is_withdrawn"])
    refresh(run.track, run.phase)
    message = (
        gettext_noop("Withdrew run %(id)s from “%(name)s”.")
        if withdrawn
        else gettext_noop("Restored run %(id)s in “%(name)s”.")
    )
    record(actor, message, id=run.pk, name=run.track.campaign.name)
    return run


def errors_of(run: Submission) -> list[str]:
    """Translated errors. If the check itself failed, there is only the job's error."""
    return _rendered(run.errors or ([run.job.error] if run.job.error else []))


def warnings_of(run: Submission) -> list[str]:
    return _rendered(run.warnings)


def _rendered(notes: Iterable[dict[str, Any]]) -> list[str]:
    return [UserError.from_json(note).render(gettext) for note in notes]


def require_dataset(track: Track, phase: Phase) -> None:
    if phase.is_development and not track.training_id:
        raise ConflictError(gettext_noop("This track has no development data."))


def _checked_submission(
    actor: User, track_id: int, phase_id: int | None, now: datetime
) -> Submission:
    track = access.track_for(actor, track_id)
    campaign = track.campaign
    team = access.approved_team(actor, campaign)
    phase = (
        phases.phase_named(campaign, phase_id)
        if phase_id
        else phases.current_phase(campaign, team, now)
    )
    phases.require_open(phase, team, now)
    require_dataset(track, phase)
    left = runs_left(track, phase, team, now)
    if not left.in_all:
        message = gettext_noop(
            "Your team has used its quota of %(most)s runs for this track and phase."
        )
        raise ConflictError(message, most=phase.total_quota)
    if not left.today:
        raise ConflictError(
            gettext_noop(
                "Your team has used today's quota of %(most)s runs. The quota resets at midnight, "
                "%(zone)s."
            ),
            most=phase.daily_quota,
            zone=campaign.time_zone,
        )
    run = Submission(track=track, phase=phase, team=team, sender=actor, received_at=now)
    run.is_blind = not campaign.was_published
    return run
