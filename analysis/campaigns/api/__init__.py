"""Run an evaluation campaign, or take part in one."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.utils import timezone
from rest_framework import serializers
from rest_framework.decorators import permission_classes
from rest_framework.permissions import IsAuthenticatedOrReadOnly

from analysis.models.campaigns import Campaign, Correction
from baobian.api.endpoints import Call, View, endpoint, validated
from baobian.paging import MAX_ID

_DATE_LENGTH = len("2011-08-01")


class Moment(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        try:
            return super().enforce_timezone(value)
        except OverflowError:  # In UTC it would be before the year 1, or after 9999.
            self.fail("overflow")


class Deadline(Moment):
    """A date without a time means the end of that day."""

    def to_internal_value(self, value: Any) -> datetime:
        is_date = isinstance(value, str) and len(value) == _DATE_LENGTH
        return super().to_internal_value(f"{value}T23:59:59" if is_date else value)


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MAX_ID, **options)


def open_to_read(**calls: Call | str) -> Callable[[View], View]:
    """Anyone may GET. The view still decides what each visitor sees."""
    permit = permission_classes([IsAuthenticatedOrReadOnly])
    return lambda view: login_not_required(endpoint(**calls)(permit(view)))


def validated_in(campaign: Campaign, shape: type[serializers.Serializer], data: object) -> Any:
    """A time with no offset is in the campaign's zone."""
    with timezone.override(campaign.zone):
        return validated(shape, data)


def validated_changes(campaign: Campaign, shape: type[serializers.Serializer], data: object) -> Any:
    """Validate and return only the fields that were sent."""
    with timezone.override(campaign.zone):
        serializer = shape(data=data, partial=True)
        serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def local_time(campaign: Campaign, moment: datetime) -> str:
    return moment.astimezone(campaign.zone).isoformat(timespec="seconds")


def describe_correction(found: Correction) -> dict[str, Any]:
    return {
        "reason": found.reason,
        "tracks": found.track_ids,
        "kinds": [track["kind"] for track in found.tracks],
        "created_at": local_time(found.campaign, found.created_at),
    }


def pick(row: object, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
