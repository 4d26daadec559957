"""Phases, deadline extensions, and the only check of whether an upload is in time."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from analysis.campaigns import access
from analysis.campaigns.leaderboards import refresh_campaign
from analysis.models.campaigns import Campaign, Extension, Phase, Team
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.models import User
from baobian.stamps import require_unchanged

MAX_PHASES, MAX_QUOTA, MAX_OFFICIAL = 10, 1000, 10
# The fields that can still be changed after the results are published.
_EDITABLE_AFTER_PUBLISHING = {"name", "official_runs", "has_live_board"}
_YEARS = range(2000, 3000)
_SECOND = timedelta(seconds=1)


def deadline_for(phase: Phase, team: Team | None) -> datetime:
    extended = phase.extensions.filter(team=team).values_list("closes_at", flat=True)
    return max(phase.closes_at, *extended) if team and extended else phase.closes_at


def last_deadline(phase: Phase) -> datetime:
    extended = phase.extensions.aggregate(last=Max("closes_at"))["last"]
    return max(phase.closes_at, extended or phase.closes_at)


def has_passed(deadline: datetime, now: datetime | None = None) -> bool:
    return (now or timezone.now()) >= deadline.replace(microsecond=0) + _SECOND


def is_open(phase: Phase, team: Team | None, now: datetime) -> bool:
    return (
        phase.campaign.state == Campaign.State.OPEN
        and phase.opens_at <= now
        and not has_passed(deadline_for(phase, team), now)
    )


def require_open(phase: Phase, team: Team, now: datetime) -> None:
    if is_open(phase, team, now):
        return
    campaign, deadline = phase.campaign, deadline_for(phase, team)
    if has_passed(deadline, now):
        message, time = gettext_noop("“%(phase)s” closed at %(time)s."), deadline
    elif campaign.is_published:
        raise ConflictError(
            gettext_noop("The results are published, so no more runs are accepted.")
        )
    else:
        message, time = gettext_noop("“%(phase)s” opens at %(time)s."), phase.opens_at
    raise ConflictError(message, phase=phase.name, time=campaign.show_time(time))


def phase_named(campaign: Campaign, phase_id: int) -> Phase:
    if phase := campaign.phases.filter(pk=phase_id).first():
        return phase
    raise InputError(gettext_noop("The campaign has no phase with the id %(id)s."), id=phase_id)


def current_phase(campaign: Campaign, team: Team, now: datetime) -> Phase:
    """The open phase, or else the nearest one, so that the error can give its dates."""
    phases = list(campaign.phases.all())
    if len(running := [phase for phase in phases if is_open(phase, team, now)]) > 1:
        raise InputError(
            gettext_noop("More than one phase is open. Choose the phase for this run.")
        )
    begun = [phase for phase in phases if phase.opens_at <= now]
    return (running or begun[-1:] or phases)[0]


def last_test_phase(campaign: Campaign) -> Phase:
    """A campaign always has at least one test phase."""
    return campaign.phases.filter(is_development=False).latest("opens_at", "pk")


@transaction.atomic
def add_phase(actor: User, campaign_id: int, **values: Any) -> Phase:
    campaign = access.locked_to_organize(actor, campaign_id)
    require_unpublished(campaign)
    if campaign.phases.count() >= MAX_PHASES:
        message = gettext_noop("A campaign can have at most %(most)s phases.")
        raise ConflictError(message, most=MAX_PHASES)
    return _save(actor, Phase(campaign=campaign, **values))


@transaction.atomic
def change_phase(actor: User, phase_id: int, **values: Any) -> Phase:
    phase = _locked(actor, phase_id)
    changed = {name for name, value in values.items() if value != getattr(phase, name)}
    if changed - _EDITABLE_AFTER_PUBLISHING:
        require_unpublished(phase.campaign)
    if "is_development" in changed:
        require_removable(phase)
    for name, value in values.items():
        setattr(phase, name, value)
    _save(actor, phase)
    if "official_runs" in changed:
        refresh_campaign(phase.campaign)
    return phase


@transaction.atomic
def close_phase(actor: User, phase_id: int) -> Phase:
    """Close the phase now, including its extensions."""
    phase = _locked(actor, phase_id)
    now = timezone.now().replace(microsecond=0) - _SECOND
    phase.extensions.filter(closes_at__gt=now).update(closes_at=now)
    phase.opens_at, phase.closes_at = min(phase.opens_at, now - _SECOND), min(phase.closes_at, now)
    return _save(actor, phase)


@transaction.atomic
def delete_phase(actor: User, phase_id: int) -> None:
    phase = _locked(actor, phase_id)
    require_removable(phase)
    phase.delete()
    message = gettext_noop("Deleted the phase “%(phase)s” of “%(name)s”.")
    record(actor, message, phase=phase.name, name=phase.campaign.name)


@transaction.atomic
def extend(
    actor: User, team_id: int, *, phase: int, closes_at: datetime | None, seen: str | None = None
) -> None:
    """With no time, remove the team's extension. `seen` is the stamp of `extensions_in`."""
    team = access.team_to_organize(actor, team_id)
    campaign = access.lock_campaign(team.campaign_id)
    require_unpublished(campaign)
    require_unchanged(seen, extensions_in(campaign))
    chosen = phase_named(campaign, phase)
    _check_years(closes_at)
    if closes_at is None:
        team.extensions.filter(phase=chosen).delete()
    elif closes_at <= chosen.closes_at:
        message = gettext_noop("An extension must end after the phase's deadline, %(time)s.")
        raise InputError(message, time=campaign.show_time(chosen.closes_at))
    else:
        Extension.objects.update_or_create(
            team=team, phase=chosen, defaults={"closes_at": closes_at}
        )
    record(
        actor,
        gettext_noop("Set the deadline of “%(phase)s” for the team “%(team)s” to %(time)s."),
        phase=chosen.name,
        team=team.name,
        time=campaign.show_time(closes_at or chosen.closes_at),
    )


def extensions_in(campaign: Campaign) -> list[str]:
    """The extensions as the organizer's page shows them, and the time zone of its form."""
    extensions = Extension.objects.filter(phase__campaign=campaign).order_by("pk")
    shown = (f"{e.team_id} {e.phase_id} {campaign.show_time(e.closes_at)}" for e in extensions)
    return [campaign.time_zone, *shown]


def require_unpublished(campaign: Campaign) -> None:
    if campaign.is_published:
        raise ConflictError(
            gettext_noop(
                "The results are published, so no more runs are accepted. Hide the results first."
            )
        )


def _locked(actor: User, phase_id: int) -> Phase:
    access.lock_campaign(access.phase_to_organize(actor, phase_id).campaign_id)
    return access.phase_to_organize(actor, phase_id)


def require_removable(phase: Phase) -> None:
    if phase.submissions.exists():
        raise ConflictError(
            gettext_noop("This phase has runs, so it cannot be deleted or change its type.")
        )
    if not phase.campaign.phases.filter(is_development=False).exclude(pk=phase.pk).exists():
        raise ConflictError(
            gettext_noop("A campaign needs a test phase, and this is its only one.")
        )


def _check_years(*moments: datetime | None) -> None:
    """Times near the limits of `datetime` cannot be converted to other time zones."""
    if any(moment and moment.year not in _YEARS for moment in moments):
        raise InputError(gettext_noop("Give a time in the years 2000 to 2999."))


def _save(actor: User, phase: Phase) -> Phase:
    _check_years(phase.opens_at, phase.closes_at)
    if phase.closes_at <= phase.opens_at:
        raise InputError(gettext_noop("The deadline must be after the opening time."))
    phase.save()
    record(
        actor,
        gettext_noop("Set the phase “%(phase)s” of “%(name)s” to close at %(time)s."),
        phase=phase.name,
        name=phase.campaign.name,
        time=phase.campaign.show_time(phase.closes_at),
    )
    return phase
