"""A track as its organizer sees it: runs, baselines, judging and settings."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from analysis.campaigns import (
    access,
    baselines,
    judging,
    leaderboards,
    schemes,
    secrecy,
    tracks,
    training_data,
)
from analysis.campaigns.coverage import count_missing
from analysis.campaigns.downloads import downloads_for
from analysis.campaigns.forms import JudgingForm, NewTracksForm, TrackForm
from analysis.campaigns.next_steps import status_of
from analysis.campaigns.phases import last_test_phase
from analysis.campaigns.run_format import keys_of_a_run
from analysis.campaigns.views import render_in
from analysis.llm.forms import LimitsForm
from analysis.llm.pages import with_consent
from analysis.models.campaigns import Campaign
from analysis.models.llm import Usage
from analysis.models.tracks import Track
from analysis.scoring import optional_parts
from analysis.scoring.measures import statistic_title
from annotation.releases.card import OVERLAP_NAMES
from annotation.releases.services import start_release
from annotation.titles import field_title
from baobian.http import UserRequest, confirmation, errors_as_messages, errors_in
from baobian.paging import paginate
from baobian.stamps import stamp

_DEPTHS = (10, 20, 50, 100, 200, 500, 1000)
PAGE_SIZE = 50
_ORGANIZE_TAB = "campaign-manage"


def new_tracks(request: UserRequest, campaign_id: int) -> HttpResponse:
    campaign = access.campaign_to_organize(request.user, campaign_id)
    form = NewTracksForm(request, is_first=not campaign.tracks.exists())
    if form.is_valid():
        with errors_in(form):
            with warning_of_leaks(request, campaign.owner_id), transaction.atomic():
                for planned in form.planned():
                    tracks.add_track(request.user, campaign_id, **planned)
            return redirect(_ORGANIZE_TAB, campaign_id)
    return render_in(request, campaign, "new_tracks", form=form, current=_ORGANIZE_TAB)


@contextmanager
def warning_of_leaks(request: UserRequest, owner_id: int) -> Iterator[None]:
    """Wraps the adding of tracks."""
    training_rows = training_data.count_downloadable(owner_id)
    yield
    if (leaked := training_rows - training_data.count_downloadable(owner_id)) > 0:
        warning = _(
            "Training rows that reveal the new test texts: %(count)s. They are left out "
            "from now on, but teams may have downloaded them. To be safe, delete the track "
            "and add it with other texts."
        )
        messages.warning(request, warning % {"count": leaked})


@require_safe
def track_page(request: UserRequest, track_id: int) -> HttpResponse:
    track = access.track_to_organize(request.user, track_id)
    phases = list(track.campaign.phases.all())
    runs = track.submissions.select_related("job", "team", "phase").order_by("-pk")
    return render_in(
        request,
        track.campaign,
        "track",
        current=_ORGANIZE_TAB,
        track=track,
        status=status_of(track),
        page=paginate(request, runs, PAGE_SIZE),
        official={run.pk for phase in phases for run in leaderboards.official_runs(track, phase)},
        methods=[
            (name, _(title), list(map(field_title, baselines.not_predicted(track, name))))
            for name, title in baselines.baseline_methods(track).items()
        ],
        usage=(usage := Usage.objects.filter(track=track).first() or Usage()),
        limits=LimitsForm(initial=vars(usage)),
        keys=keys_of_a_run(track),
        without=[
            field_title(part)
            for part in optional_parts(track.kind, track.scheme)
            if part.name in track.without
        ],
        measure=track.task.measures[track.task.primary].title(_),
        unscored=schemes.missing_from_track(track, track.release.scheme) if track.release else [],
        revealed_by=secrecy.revealed_by(track),
        losses=losses_in([track]),
        phases=[phase for phase in phases[::-1] if track.training_id or not phase.is_development],
        usual_phase=last_test_phase(track.campaign),
        downloads=downloads_for(request.user, track),
        left_out=_left_out_counts(track),
        lacking=count_missing(track),
        too_deep=titles_too_deep(track, track.depth) if track.depth else "",
    )


def track_settings(request: UserRequest, track_id: int) -> HttpResponse:
    track = access.track_to_organize(request.user, track_id)
    form = TrackForm(request, track)
    if form.is_valid():
        with errors_in(form):
            tracks.change_track(request.user, track_id, **form.values())
            return redirect("track", track_id)
    return render_in(
        request, track.campaign, "track_settings", track=track, form=form, current=_ORGANIZE_TAB
    )


def judge(request: UserRequest, track_id: int) -> HttpResponse:
    track = access.track_to_organize(request.user, track_id)
    form = JudgingForm(request, track)
    if form.is_valid():
        with errors_in(form):
            judging.start_judging(
                request.user, track_id, seen=request.POST.get("seen"), **form.cleaned_data
            )
            return redirect(_ORGANIZE_TAB, track.campaign_id)
    return render_in(
        request,
        track.campaign,
        "judging",
        current=_ORGANIZE_TAB,
        track=track,
        form=form,
        status=status_of(track),
        seen=stamp(track.project_id),
        partners=tracks.partners_of(track),
        costs=list(_pool_costs(track)) if track.pool_costs else [],
    )


@require_POST
def release(request: UserRequest, track_id: int) -> HttpResponse:
    track = access.track_to_organize(request.user, track_id)
    if track.project_id:
        with errors_as_messages(request):
            start_release(request.user, track.project_id)
    return redirect(_ORGANIZE_TAB, track.campaign_id)


@require_POST
def rescore(request: UserRequest, track_id: int) -> HttpResponse:
    leaderboards.rescore(request.user, track_id)
    return redirect("track", track_id)


@require_POST
def enter_baseline(request: UserRequest, track_id: int) -> HttpResponse:
    track = access.track_to_organize(request.user, track_id)
    phases = {str(pk): pk for pk in track.campaign.phases.values_list("pk", flat=True)}
    method, phase = request.POST.get("method", ""), phases.get(request.POST.get("phase", ""))
    if not (form := LimitsForm(request.POST)).is_valid():
        for name, errors in form.errors.items():
            messages.error(request, f"{form[name].label}: {errors[0]}")
        return redirect("track", track_id)
    limits = {name: value for name, value in form.cleaned_data.items() if value}

    def start(send_to: str) -> HttpResponse:
        baselines.add_baseline(
            request.user, track_id, method=method, phase=phase, send_to=send_to, **limits
        )
        return redirect("track", track_id)

    with errors_as_messages(request):
        return with_consent(request, start)
    return redirect("track", track_id)


@require_POST
def stop_sending(request: UserRequest, track_id: int) -> HttpResponse:
    baselines.stop_sending(request.user, track_id)
    return redirect("track", track_id)


@require_POST
def delete(request: UserRequest, track_id: int) -> HttpResponse:
    track = access.track_to_organize(request.user, track_id)
    with errors_as_messages(request):
        tracks.require_removable(track)
        question = _("Delete the track “%(track)s”?") % {"track": track.title}
        lost = _(
            "Its settings, topics, baselines and their scores are deleted permanently, and "
            "teams can no longer get its texts. Its corpus and project stay."
        )
        if page := confirmation(request, question, [lost], _("Delete the track")):
            return page
        campaign = tracks.delete_track(request.user, track_id)
        messages.success(request, _("The track is deleted."))
        return redirect(_ORGANIZE_TAB, campaign.pk)
    return redirect("track", track_id)


def losses_in(listed: Iterable[Track]) -> list[tuple[Track, int, list[Campaign]]]:
    """The tracks that lose training rows to other campaigns."""
    found = ((track, *training_data.lost_to_others(track)) for track in listed)
    return [each for each in found if each[1]]


def titles_too_deep(track: Track, depth: int) -> str:
    deeper = (track.task.measures[name] for name in judging.deeper_measures(track, depth))
    return ", ".join(dict.fromkeys(statistic_title(each.statistic, _) for each in deeper))


def _left_out_counts(track: Track) -> list[tuple[object, int]]:
    if not (counts := training_data.count_left_out(track)):
        return []
    titles = OVERLAP_NAMES | {training_data.TOPIC: _("On a test topic")}
    found = [(title, counts[reason]) for reason, title in titles.items() if counts[reason]]
    return [*found, (_("Total"), counts.total())]


def _pool_costs(track: Track) -> Iterable[dict[str, object]]:
    longest = len(track.pool_costs)
    for depth in sorted(
        {min(depth, longest) for depth in (*_DEPTHS, judging.default_depth(track))}
    ):
        items = judging.cost_at(track, depth)
        yield {
            "depth": depth,
            "items": items,
            "answers": 2 * items,
            "too_deep": titles_too_deep(track, depth),
        }
