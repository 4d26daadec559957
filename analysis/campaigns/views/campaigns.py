"""The list of campaigns, a campaign's public page, and the organizer's pages."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from analysis.campaigns import access, phases, publishing, secrecy, services
from analysis.campaigns.baselines import add_default_baselines
from analysis.campaigns.forms import (
    AnnouncementForm,
    CampaignSettingsForm,
    NewCampaignForm,
    PhaseForm,
)
from analysis.campaigns.next_steps import steps_of
from analysis.campaigns.views import render_in
from analysis.campaigns.views.tracks import losses_in, warning_of_leaks
from analysis.models.campaigns import Phase, Teammate
from baobian.accounts.access import require_organizer
from baobian.http import UserRequest, confirmation, errors_as_messages, errors_in
from baobian.paging import paginate

PAGE_SIZE = 20
_MAX_QUOTE_LENGTH = 300


@login_not_required
@require_safe
def campaigns(request: HttpRequest) -> HttpResponse:
    listed = access.campaigns_for(request.user).prefetch_related("tracks")
    entered = Teammate.objects.filter(user=request.user.pk or 0, is_active=True)
    context = {
        "page": paginate(request, listed, PAGE_SIZE),
        "entered": set(entered.values_list("campaign", flat=True)),
    }
    return render(request, "analysis/campaigns/list.html", context)


def new_campaign(request: UserRequest) -> HttpResponse:
    require_organizer(request.user)
    form = NewCampaignForm(request)
    if form.is_valid():
        with errors_in(form), warning_of_leaks(request, request.user.pk):
            campaign = services.set_up_campaign(request.user, form.planned(), **form.values())
            return redirect("campaign-manage", campaign.pk)
    return render(request, "analysis/campaigns/new.html", {"form": form})


@login_not_required
@require_safe
def about(request: HttpRequest, campaign_id: int) -> HttpResponse:
    campaign = access.campaign_for(request.user, campaign_id)
    return render_in(
        request,
        campaign,
        "about",
        tracks=campaign.tracks.all(),
        phases=campaign.phases.all(),
        announcements=campaign.announcements.order_by("-pk"),
        form=AnnouncementForm(request),
    )


@require_safe
def manage(request: UserRequest, campaign_id: int) -> HttpResponse:
    campaign = access.campaign_to_organize(request.user, campaign_id)
    steps = steps_of(campaign)
    return render_in(
        request,
        campaign,
        "manage",
        steps=steps,
        losses=losses_in(status.track for status in steps.tracks),
        sharing=secrecy.sharing_answers(campaign),
        changed=publishing.changed_tracks(campaign),
        can_add_track=not campaign.is_published,
        phases=[
            (phase, phases.has_passed(phases.last_deadline(phase)))
            for phase in campaign.phases.all()
        ],
        link=request.build_absolute_uri(reverse("campaign", args=[campaign_id])),
    )


def settings_page(request: UserRequest, campaign_id: int) -> HttpResponse:
    campaign = access.campaign_to_organize(request.user, campaign_id)
    form = CampaignSettingsForm(request, campaign)
    if form.is_valid():
        with errors_in(form):
            services.change_campaign(request.user, campaign_id, **form.changes())
            messages.success(request, _("The settings are saved."))
            return redirect("campaign", campaign_id)
    return render_in(request, campaign, "settings", form=form)


@require_POST
def enter_baselines(request: UserRequest, campaign_id: int) -> HttpResponse:
    add_default_baselines(request.user, campaign_id)
    messages.success(request, _("The baselines are running. Each track's page shows them."))
    return redirect("campaign-manage", campaign_id)


@require_POST
def delete(request: UserRequest, campaign_id: int) -> HttpResponse:
    campaign = access.campaign_to_organize(request.user, campaign_id)
    with errors_as_messages(request):
        services.require_no_teams(campaign)
        question = _("Delete the campaign “%(name)s”?") % {"name": campaign.name}
        lost = _("Its tracks, phases, baselines and results are deleted permanently.")
        if page := confirmation(request, question, [lost], _("Delete the campaign")):
            return page
        services.delete_campaign(request.user, campaign_id)
        return redirect("campaigns")
    return redirect("campaign-settings", campaign_id)


@require_POST
def announce(request: UserRequest, campaign_id: int) -> HttpResponse:
    access.campaign_to_organize(request.user, campaign_id)
    if (form := AnnouncementForm(request)).is_valid():
        services.announce(request.user, campaign_id, **form.cleaned_data)
    return redirect("campaign", campaign_id)


@require_POST
def delete_announcement(
    request: UserRequest, campaign_id: int, announcement_id: int
) -> HttpResponse:
    campaign = access.campaign_to_organize(request.user, campaign_id)
    text = get_object_or_404(campaign.announcements, pk=announcement_id).text
    quoted = Truncator(text).chars(_MAX_QUOTE_LENGTH)
    if page := confirmation(
        request, _("Delete this announcement permanently?"), [quoted], _("Delete")
    ):
        return page
    services.delete_announcement(request.user, campaign_id, announcement_id)
    return redirect("campaign", campaign_id)


def new_phase(request: UserRequest, campaign_id: int) -> HttpResponse:
    campaign = access.campaign_to_organize(request.user, campaign_id)
    now = timezone.now().replace(second=0, microsecond=0)
    form = PhaseForm(request, Phase(name=_("Development phase"), is_development=True, opens_at=now))
    with timezone.override(campaign.zone):
        if form.is_valid():
            with errors_in(form):
                phases.add_phase(request.user, campaign_id, **form.cleaned_data)
                return redirect("campaign-manage", campaign_id)
    return render_in(request, campaign, "phase", current="campaign-manage", form=form)


def edit_phase(request: UserRequest, phase_id: int) -> HttpResponse:
    phase = access.phase_to_organize(request.user, phase_id)
    form = PhaseForm(request, phase)
    with timezone.override(phase.campaign.zone):
        if form.is_valid():
            with errors_in(form):
                phases.change_phase(request.user, phase_id, **form.changes())
                return redirect("campaign-manage", phase.campaign_id)
    return render_in(
        request, phase.campaign, "phase", current="campaign-manage", form=form, phase=phase
    )


@require_POST
def close_phase(request: UserRequest, phase_id: int) -> HttpResponse:
    phase = access.phase_to_organize(request.user, phase_id)
    if not phases.has_passed(deadline := phases.last_deadline(phase)):
        question = _("Close “%(name)s” now?") % {"name": phase.name}
        ends = _(
            "Its deadline is %(time)s. If you close it now, teams can no longer upload runs "
            "or choose official ones."
        )
        consequences = [
            ends % {"time": phase.campaign.show_time(deadline)},
            *_lost_extensions(phase),
        ]
        if page := confirmation(request, question, consequences, _("Close now")):
            return page
        phases.close_phase(request.user, phase_id)
    return redirect("campaign-manage", phase.campaign_id)


@require_POST
def delete_phase(request: UserRequest, phase_id: int) -> HttpResponse:
    phase = access.phase_to_organize(request.user, phase_id)
    with errors_as_messages(request):
        phases.require_removable(phase)
        question = _("Delete the phase “%(name)s”?") % {"name": phase.name}
        consequences = [
            _("It has no runs. Its dates and quotas are deleted."),
            *_lost_extensions(phase),
        ]
        if page := confirmation(request, question, consequences, _("Delete")):
            return page
        phases.delete_phase(request.user, phase_id)
    return redirect("campaign-manage", phase.campaign_id)


def _lost_extensions(phase: Phase) -> list[str]:
    running = phase.extensions.filter(closes_at__gt=timezone.now()).order_by("team__name")
    names = ", ".join(running.values_list("team__name", flat=True))
    return [_("These teams lose their extensions: %(names)s.") % {"names": names}] if names else []
