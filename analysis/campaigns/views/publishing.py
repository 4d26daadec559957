"""Opening a campaign, and publishing, hiding and correcting its results."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from analysis.campaigns import access, publishing, services
from analysis.campaigns.forms import CorrectionForm
from analysis.campaigns.views import render_in
from analysis.models.campaigns import Campaign
from baobian.http import UserRequest, confirmation, errors_as_messages, errors_in
from baobian.stamps import stamp


@require_POST
def set_state(request: UserRequest, campaign_id: int) -> HttpResponse:
    campaign = access.campaign_to_organize(request.user, campaign_id)
    state = request.POST.get("state")
    with errors_as_messages(request):
        if state == Campaign.State.PUBLISHED:
            return _publish(request, campaign)
        if state in Campaign.State.values:
            if campaign.is_published and (page := _ask_to_hide(request)):
                return page
            services.change_campaign(request.user, campaign_id, state=state)
    return redirect("campaign-manage", campaign_id)


def correct(request: UserRequest, campaign_id: int) -> HttpResponse:
    campaign, form = access.campaign_to_organize(request.user, campaign_id), CorrectionForm(request)
    if form.is_valid():
        with errors_in(form):
            # The page listed the gaps, and its stamp covers the scores that they come from.
            publishing.correct(
                request.user,
                campaign_id,
                accept_gaps=True,
                seen=request.POST.get("seen"),
                **form.cleaned_data,
            )
            return redirect("campaign-results", campaign_id)
    return render_in(
        request,
        campaign,
        "correction",
        current="campaign-manage",
        form=form,
        seen=stamp(publishing.state_of(campaign)),
        changed=publishing.changed_tracks(campaign),
        gaps=publishing.gaps_in(campaign),
    )


def _publish(request: UserRequest, campaign: Campaign) -> HttpResponse:
    if not campaign.is_published:
        publishing.require_ready(campaign)
        if publishing.changed_tracks(campaign):
            return redirect("campaign-correction", campaign.pk)
        gaps = publishing.gaps_in(campaign)
        hidden = _("These results were published, and then hidden.")
        warnings = [hidden, *gaps] if campaign.was_published else gaps
        consequences = [
            *(f"⚠ {warning}" for warning in warnings),
            _(
                "The leaderboards become public, and each team gets the gold and its runs' "
                "mistakes."
            ),
            _("Teams can then download the gold, so runs that arrive later are never ranked."),
            _("The results then stay as they are, unless you publish a correction."),
        ]
        button = _("Publish anyway") if gaps else _("Publish the results")
        if page := confirmation(request, _("Publish the results?"), consequences, button):
            return page
        services.change_campaign(
            request.user, campaign.pk, state=Campaign.State.PUBLISHED, accept_gaps=bool(gaps)
        )
    return redirect("campaign-results", campaign.pk)


def _ask_to_hide(request: UserRequest) -> HttpResponse | None:
    consequences = [
        _("Only you will see the test results, and teams can no longer download the gold."),
        _("Teams may already have the gold, so a run that arrives now is scored but not ranked."),
        _("To correct a score, you need not hide the results."),
    ]
    return confirmation(request, _("Hide the results?"), consequences, _("Hide the results"))
