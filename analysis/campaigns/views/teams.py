"""Registering and joining, a team's own page, and the organizer's list of teams."""

from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from analysis.campaigns import access, phases, teams
from analysis.campaigns.forms import ExtensionForm, TeamForm
from analysis.campaigns.views import render_in
from analysis.models.campaigns import Campaign, Team, Teammate
from baobian.accounts.forms import SignUpForm
from baobian.accounts.views import log_in
from baobian.forms import Form
from baobian.http import UserRequest, confirmation, errors_as_messages, errors_in
from baobian.models import User
from baobian.stamps import stamp


@login_not_required
@never_cache
def register(request: HttpRequest, campaign_id: int) -> HttpResponse:
    campaign = access.campaign_for(request.user, campaign_id)
    if access.team_of(request.user, campaign):
        return redirect("campaign-team", campaign_id)
    with errors_as_messages(request):
        teams.campaign_to_enter(request.user, campaign_id)
        form = TeamForm(request)
        return _register_or_join(
            request,
            campaign,
            form,
            lambda person: teams.register_team(person, campaign_id, **form.cleaned_data),
        )
    return redirect("campaign", campaign_id)


@login_not_required
@never_cache
def join(request: HttpRequest, key: str) -> HttpResponse:
    team = teams.team_to_join(key)
    return _register_or_join(
        request, team.campaign, Form(request), lambda person: teams.join_team(person, key), team
    )


def _register_or_join(
    request: HttpRequest,
    campaign: Campaign,
    form: Form,
    admit: Callable[[User], Team],
    joined: Team | None = None,
) -> HttpResponse:
    person = request.user if isinstance(request.user, User) else None
    account = None if person else SignUpForm(request)
    if form.is_valid() and (not account or account.is_valid()):
        with errors_in(form):
            given = account.cleaned_data if account else {}
            person = person or teams.new_account(
                request, given["username"], given["password"], given["real_name"]
            )
            admit(person)
            if account:
                log_in(request, person)
            return redirect("campaign-team", campaign.pk)
    return render_in(request, campaign, "enter", form=form, account=account, joined=joined)


@require_safe
@never_cache
def own_team(request: UserRequest, campaign_id: int) -> HttpResponse:
    campaign = access.campaign_for(request.user, campaign_id)
    team = access.own_team(request.user, campaign)
    accepted = team.submissions.filter(is_accepted=True, is_withdrawn=False)
    counts = list(accepted.values_list("track", flat=True))
    return render_in(
        request,
        campaign,
        "team",
        seen=stamp(campaign.terms),
        members=team.members.filter(is_active=True).select_related("user").order_by("pk"),
        link=request.build_absolute_uri(reverse("join-team", args=[team.key])),
        tracks=[(track, counts.count(track.pk)) for track in campaign.tracks.all()],
    )


@require_POST
def accept_terms(request: UserRequest, team_id: int) -> HttpResponse:
    team = access.team_for(request.user, team_id)
    with errors_as_messages(request):
        teams.accept_terms(request.user, team_id, seen=request.POST.get("seen"))
    return redirect("campaign-team", team.campaign_id)


@require_POST
def remove_teammate(request: UserRequest, team_id: int, username: str) -> HttpResponse:
    team = access.team_for(request.user, team_id)
    campaign, is_last = team.campaign, teams.is_last_member(team, username)
    if is_last and (page := _confirm_removing_last_member(request, team, username)):
        return page
    teams.remove_teammate(request.user, team_id, username, seen=stamp(is_last))
    if access.organizes(request.user, campaign):
        return redirect("campaign-teams", campaign.pk)
    return redirect(
        "campaign" if username == request.user.username else "campaign-team", campaign.pk
    )


def _confirm_removing_last_member(
    request: UserRequest, team: Team, username: str
) -> HttpResponse | None:
    names = {"person": username, "team": team.name}
    question = _("Remove %(person)s, the last member of “%(team)s”?") % names
    if not team.submissions.exists():
        lost = _("The team is deleted permanently, with its approval and any extension.")
        return confirmation(request, question, [lost], _("Delete the team"))
    lost = _(
        "The team's runs stay and still count, but nobody can upload for it or read its scores. "
        "Only the organizer can give out a new link to join it."
    )
    return confirmation(request, question, [lost], _("Remove"))


def team_list(request: UserRequest, campaign_id: int) -> HttpResponse:
    campaign = access.campaign_to_organize(request.user, campaign_id)
    with timezone.override(campaign.zone):
        form = ExtensionForm(request, campaign)
        if form.is_valid():
            with errors_in(form):
                team, seen = form.cleaned_data.pop("team"), request.POST.get("seen")
                phases.extend(request.user, team, seen=seen, **form.cleaned_data)
                messages.success(request, _("The deadline is saved."))
                return redirect("campaign-teams", campaign_id)
    members = Teammate.objects.filter(is_active=True).select_related("user").order_by("pk")
    listed = list(
        campaign.teams.order_by("pk").prefetch_related(
            Prefetch("members", members), "extensions__phase"
        )
    )
    rows = [(team, f"{team.pk}:{stamp(team.state)}") for team in listed]
    return render_in(
        request,
        campaign,
        "teams",
        teams=rows,
        pending=[named for team, named in rows if team.state == Team.State.PENDING],
        form=form,
        seen=stamp(phases.extensions_in(campaign)),
    )


@require_POST
def decide(request: UserRequest, campaign_id: int) -> HttpResponse:
    """The form names each team and its state, so that “all” means what the organizer saw."""
    campaign = access.campaign_to_organize(request.user, campaign_id)
    for field, approved in (("approve", True), ("decline", False)):
        named = dict(each.partition(":")[::2] for each in request.POST.get(field, "").split())
        for pk in campaign.teams.values_list("pk", flat=True):
            if str(pk) in named:
                with errors_as_messages(request):
                    teams.decide_on_team(
                        request.user, pk, approved=approved, seen=named[str(pk)] or None
                    )
    return redirect("campaign-teams", campaign_id)
