"""Nobody may both compete in a campaign and annotate its test gold, in either order."""

from collections.abc import Iterable, Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from analysis.campaigns.access import lock_campaign
from analysis.models.campaigns import Campaign, Team, Teammate
from annotation.models import Assignment, Member, Project
from baobian.errors import InputError, gettext_noop
from baobian.models import User


def refuse_competitors(project: Project, people: Sequence[User]) -> None:
    """Call before people join a project. The caller is in a transaction."""
    lock_project(project.pk)
    campaigns = Campaign.objects.filter(tracks__project=project).order_by("pk").distinct()
    for campaign_id in campaigns.values_list("pk", flat=True):
        refuse_among(lock_campaign(campaign_id), [person.pk for person in people])


def refuse_as_gold(campaign: Campaign, project: Project) -> None:
    """Call before a project becomes test gold. The caller has locked it and the campaign."""
    refuse_among(campaign, [project.owner_id, *_judges(Q(project=project))])


def refuse_judges(campaign: Campaign, people: Iterable[User]) -> None:
    """Call before people join a team. The caller holds the campaign's lock."""
    projects = Project.objects.filter(tracks__campaign=campaign)
    insiders = {campaign.owner_id, *projects.values_list("owner", flat=True)}
    insiders.update(_judges(Q(project__in=projects)))
    if names := [each.username for each in people if each.is_superuser or each.pk in insiders]:
        raise InputError(
            gettext_noop(
                "People who annotate or can read the test gold cannot join a team: %(names)s."
            ),
            names=", ".join(sorted(names)),
        )


def lock_project(project_id: int) -> None:
    Project.objects.select_for_update(no_key=True).filter(pk=project_id).exists()


def _judges(where: Q) -> QuerySet[Member, int]:
    """Removed members still count if they were ever shown an item."""
    has_seen = Exists(Assignment.objects.filter(member=OuterRef("pk")))
    return Member.objects.filter(where, Q(is_active=True) | has_seen).values_list("user", flat=True)


def refuse_among(campaign: Campaign, user_ids: Sequence[int]) -> None:
    competing = Teammate.objects.filter(campaign=campaign, user__in=user_ids).exclude(
        team__state=Team.State.REJECTED
    )
    if names := sorted(competing.values_list("user__username", flat=True)):
        raise InputError(
            gettext_noop("A team's members cannot judge the test gold of “%(name)s”: %(names)s."),
            name=campaign.name,
            names=", ".join(names),
        )
