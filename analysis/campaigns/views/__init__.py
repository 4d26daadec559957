from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from analysis.campaigns import access
from analysis.models.campaigns import Campaign


def render_in(
    request: HttpRequest, campaign: Campaign, name: str, /, **context: Any
) -> HttpResponse:
    """A page under the campaign's tabs, with its times in the campaign's zone."""
    visitor = request.user
    frame = {
        "campaign": campaign,
        "organizes": access.organizes(visitor, campaign),
        "team": access.team_of(visitor, campaign),
        "has_results": any(
            access.may_see_leaderboard(visitor, campaign, phase) for phase in campaign.phases.all()
        ),
    }
    with timezone.override(campaign.zone):
        return render(request, f"analysis/campaigns/{name}.html", frame | context)
