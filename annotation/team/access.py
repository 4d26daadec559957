"""Whose password an organizer may not reset."""

from django.db.models import Q

from annotation.models import Member
from baobian.models import User


def in_other_projects(organizer: User) -> Q:
    """Includes removed members, because they may still submit answers."""
    return Q(pk__in=Member.objects.exclude(project__owner=organizer).values("user"))
