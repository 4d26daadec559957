"""Create, change, publish and delete campaigns, and post their announcements."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, time, timedelta
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.text import normalize_newlines
from django.utils.translation import gettext

from analysis.campaigns import access, phases, publishing, tracks
from analysis.models.campaigns import Announcement, Campaign
from baobian.accounts.access import require_organizer
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.models import User

MAX_TEXT_LENGTH = 50_000
DEFAULT_DAYS = 30


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def default_terms() -> str:
    return gettext(
        "The data may be used for research and teaching only. Do not pass it on, and do not "
        "label the test texts by hand. Your team's name and scores will be published."
    )


@transaction.atomic
def create_campaign(actor: User, *, deadline: datetime | None = None, **values: Any) -> Campaign:
    """Create a draft, with a test phase that is open from today."""
    require_organizer(actor)
    campaign = Campaign(owner=actor, **{"terms": default_terms()} | values)
    check_zone(campaign)
    campaign.save()
    record(actor, gettext_noop("Created the campaign “%(name)s”."), name=campaign.name)
    today = timezone.localdate(timezone=campaign.zone)
    usual = datetime.combine(today + timedelta(days=DEFAULT_DAYS), time(23, 59, 59), campaign.zone)
    phases.add_phase(
        actor,
        campaign.pk,
        name=gettext("Test phase"),
        opens_at=datetime.combine(today, time.min, campaign.zone),
        closes_at=deadline or usual,
    )
    return campaign


@transaction.atomic
def set_up_campaign(actor: User, planned: Iterable[Mapping[str, Any]], **values: Any) -> Campaign:
    """Create a campaign and its tracks. Each of `planned` has the arguments of `add_track`."""
    campaign = create_campaign(actor, **values)
    for each in planned:
        tracks.add_track(actor, campaign.pk, **each)
    return campaign


@transaction.atomic
def change_campaign(
    actor: User,
    campaign_id: int,
    *,
    state: str | None = None,
    accept_gaps: bool = False,
    **values: Any,
) -> Campaign:
    """A new time zone changes only how deadlines are displayed."""
    campaign = access.locked_to_organize(actor, campaign_id)
    # Browsers change line endings, which must not make every team accept the terms again.
    if normalize_newlines(values.get("terms", "")) == normalize_newlines(campaign.terms):
        values.pop("terms", None)
    if changed := {name: new for name, new in values.items() if new != getattr(campaign, name)}:
        for name, new in changed.items():
            setattr(campaign, name, new)
        check_zone(campaign)
        record(actor, gettext_noop("Changed the campaign “%(name)s”."), name=campaign.name)
    if state == Campaign.State.PUBLISHED and not campaign.is_published:
        _check_open(campaign)
        publishing.publish(actor, campaign, accept_gaps=accept_gaps)
    elif state and state != campaign.state:
        check, message = _STATE_CHANGES[state]
        check(campaign)
        campaign.state = state
        record(actor, message, name=campaign.name)
    campaign.save()
    return campaign


@transaction.atomic
def delete_campaign(actor: User, campaign_id: int) -> None:
    campaign = access.locked_to_organize(actor, campaign_id)
    require_no_teams(campaign)
    for track in campaign.tracks.all():
        tracks.discard(track)
    campaign.delete()
    record(actor, gettext_noop("Deleted the campaign “%(name)s”."), name=campaign.name)


@transaction.atomic
def announce(actor: User, campaign_id: int, text: str) -> Announcement:
    campaign = access.campaign_to_organize(actor, campaign_id)
    record(actor, gettext_noop("Posted an announcement in “%(name)s”."), name=campaign.name)
    return campaign.announcements.create(text=text)


@transaction.atomic
def delete_announcement(actor: User, campaign_id: int, announcement_id: int) -> None:
    campaign = access.campaign_to_organize(actor, campaign_id)
    get_object_or_404(campaign.announcements, pk=announcement_id).delete()
    record(actor, gettext_noop("Deleted an announcement in “%(name)s”."), name=campaign.name)


def check_zone(campaign: Campaign) -> None:
    if campaign.time_zone not in time_zones():
        message = gettext_noop("“%(zone)s” is not a time zone. Use a name such as Asia/Shanghai.")
        raise InputError(message, zone=campaign.time_zone)


def require_no_teams(campaign: Campaign) -> None:
    if campaign.teams.exists():
        raise ConflictError(
            gettext_noop(
                "Teams have registered, so the campaign cannot be deleted or made a draft again."
            )
        )


def _check_open(campaign: Campaign) -> None:
    if not campaign.tracks.exists():
        raise ConflictError(gettext_noop("Add a track first."))


_STATE_CHANGES: dict[str, tuple[Callable[[Campaign], None], str]] = {
    Campaign.State.DRAFT: (require_no_teams, gettext_noop("Made “%(name)s” a draft again.")),
    Campaign.State.OPEN: (_check_open, gettext_noop("Made “%(name)s” public, without results.")),
}
