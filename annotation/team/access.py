"""Whose password an organizer may not reset."""

from django.db.models import Q

from annotation.models import Member
from baobian.models import User


def in_other_projects(organizer: User) -> Q:
    """Removed members too, since they may still hand in answers."""
    return Q(pk__in=Member.objects.exclude(project__owner=organizer).values("user"))
