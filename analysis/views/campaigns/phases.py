from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from analysis.forms.campaigns.calendar import PhaseForm
from analysis.models.campaigns import Phase
from analysis.services.campaigns import access, phases
from analysis.views.campaigns.frame import render_in
from baobian.http import UserRequest, confirmation, errors_as_messages, errors_in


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
        ends = _("It takes runs until %(time)s. From now on, teams can neither upload nor choose.")
        consequences = [ends % {"time": phase.campaign.show_time(deadline)}, *_extended(phase)]
        if page := confirmation(request, question, consequences, _("Close now")):
            return page
        phases.close_phase(request.user, phase_id)
    return redirect("campaign-manage", phase.campaign_id)


@require_POST
def delete_phase(request: UserRequest, phase_id: int) -> HttpResponse:
    phase = access.phase_to_organize(request.user, phase_id)
    with errors_as_messages(request):
        phases.require_dispensable(phase)
        question = _("Delete the phase “%(name)s”?") % {"name": phase.name}
        consequences = [_("It has no runs. Its dates and quotas are deleted."), *_extended(phase)]
        if page := confirmation(request, question, consequences, _("Delete")):
            return page
        phases.delete_phase(request.user, phase_id)
    return redirect("campaign-manage", phase.campaign_id)


def _extended(phase: Phase) -> list[str]:
    running = phase.extensions.filter(closes_at__gt=timezone.now()).order_by("team__name")
    names = ", ".join(running.values_list("team__name", flat=True))
    return [_("These teams lose their extensions: %(names)s.") % {"names": names}] if names else []
