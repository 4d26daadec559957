"""Leaderboards and the overview table, and publishing or correcting them."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from analysis.campaigns import access, publishing, results, services
from analysis.campaigns.forms import CorrectionForm
from analysis.campaigns.views import render_in
from analysis.campaigns.views.tracks import titles_too_deep
from analysis.models.campaigns import Campaign, Phase, Track
from analysis.scoring.measures import statistic_title
from analysis.scoring.tables import Cell
from baobian.http import UserRequest, confirmation, errors_as_messages, errors_in
from baobian.paging import number_in
from baobian.stamps import stamp

_CHARTED = 5
_FIRST_MEASURE = 5


# The published tables, an organizer's preview of them, and a live development board.


@login_not_required
@require_safe
def overview(request: HttpRequest, campaign_id: int) -> HttpResponse:
    campaign = access.campaign_for(request.user, campaign_id)
    phase = results.visible_phase(request.user, campaign, number_in(request, "phase"))
    preview = "preview" in request.GET
    is_published = results.shows_published(request.user, campaign, preview=preview)
    boards = results.scored_boards(phase, is_published=is_published).defer("entries", "unranked")
    table = results.overview_table(phase, is_published=is_published)
    return render_in(
        request,
        campaign,
        "results",
        phase=phase,
        phases=results.visible_phases(request.user, campaign),
        is_published=is_published,
        corrections=results.corrections_for(request.user, campaign),
        leaders=[_leaders(request, board.track, phase, preview=preview) for board in boards],
        tasks=[
            (title, *_filled(table.columns, list(rows)))
            for title, rows in groupby(table.rows, lambda row: row[0])
        ],
    )


@login_not_required
@require_safe
def leaderboard(request: HttpRequest, track_id: int) -> HttpResponse:
    track, asked = access.track_for(request.user, track_id), request.GET
    with errors_as_messages(request):
        shown = results.leaderboard(
            request.user,
            track,
            phase=number_in(request, "phase"),
            measure=asked.get("measure", ""),
            domain=asked.get("domain", ""),
            macro="macro" in asked,
            preview=(preview := "preview" in asked),
        )
        if is_published := results.shows_published(request.user, track.campaign, preview=preview):
            track = track.as_published()
        return render_in(
            request,
            track.campaign,
            "leaderboard",
            current="campaign-results",
            track=track,
            shown=shown,
            is_published=is_published,
            corrections=results.corrections_for(request.user, track.campaign, track),
            **_layout(track, shown),
        )
    return redirect("leaderboard", track_id)


def _filled(heads: Sequence[str], rows: list[Sequence[Cell]]) -> tuple[list[str], list[Any]]:
    """One task's part of the overview, without the measures that only other tasks have."""
    kept = [n for n in range(_FIRST_MEASURE, len(heads)) if any(r[n] is not None for r in rows)]
    return [heads[n] for n in kept], [(r[1:3], r[4], [r[n] for n in kept]) for r in rows]


def _leaders(request: HttpRequest, track: Track, phase: Phase, *, preview: bool) -> dict[str, Any]:
    shown = results.leaderboard(request.user, track, phase=phase.pk, preview=preview)
    return {
        "track": track,
        "measure": track.task.measures[shown.measure].title(_),
        "bars": [
            (_label(row), row["value"], "neutral" if row["baseline"] else "accent")
            for row in shown.rows[:_CHARTED]
        ],
        "count": len(shown.rows),
        "board": shown.board,
    }


def _layout(track: Track, shown: results.Leaderboard) -> dict[str, Any]:
    chosen = track.task.measures[shown.measure]
    aspect, ranks = chosen.aspect, {row["run"]: row["rank"] for row in shown.rows}
    names = [aspect.measure(each) for each in aspect.statistics if each != chosen.statistic]
    rows = [*shown.rows, *shown.unranked]
    top = max((max(row["value"], row.get("high", 0)) for row in rows), default=0) or 1
    is_pooled = track.depth and not shown.phase.is_development
    return {
        "title": chosen.title(_),
        "aspects": [
            (
                each.measure(
                    chosen.statistic if chosen.statistic in each.statistics else each.statistics[-1]
                ),
                _(each.title),
                each is aspect,
            )
            for each in track.task.aspects
        ],
        "heads": [
            (name, statistic_title(track.task.measures[name].statistic, _)) for name in names
        ],
        "rows": [
            row
            | {
                "cells": [row["values"][name] for name in names],
                "level": _spans(ranks[run] for run in row.get("level_with", ())),
                "at": {
                    key: f"{100 * row.get(key, 0) / top:.2f}" for key in ("low", "value", "high")
                },
            }
            for row in rows
        ],
        "by_domain": [
            (_label(row), [(d, row["scores"]["domains"][d][shown.measure]) for d in shown.domains])
            for row in shown.rows[:_CHARTED]
        ],
        "too_deep": titles_too_deep(track, track.depth) if is_pooled else "",
        "has_suggested": any(row["was_suggested"] for row in shown.rows),
        "has_unpooled": any(row["missed_pool"] for row in shown.rows),
    }


def _label(row: dict[str, Any]) -> str:
    return f"{row['team'] or _('Baseline')} · {row['name']}{results.signs_of(row)}"


def _spans(ranks: Iterable[int]) -> str:
    """1, 2, 3 and 5 as “1–3, 5”."""
    runs = groupby(enumerate(sorted(set(ranks))), lambda each: each[1] - each[0])
    spans = ([rank for _index, rank in run] for _key, run in runs)
    return ", ".join(f"{span[0]}–{span[-1]}" if span[1:] else str(span[0]) for span in spans)


# Opening a campaign, and publishing, hiding and correcting its results.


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
        consequences = [
            *(f"⚠ {gap}" for gap in gaps),
            _(
                "The leaderboards become public, and each team gets the gold and its runs' "
                "mistakes."
            ),
            _("The gold cannot be taken back, so no run that arrives later is ever ranked."),
            _("The results then stay as they are, unless you publish a correction."),
        ]
        button = _("Publish all the same") if gaps else _("Publish the results")
        if page := confirmation(request, _("Publish the results?"), consequences, button):
            return page
        services.change_campaign(
            request.user, campaign.pk, state=Campaign.State.PUBLISHED, accept_gaps=bool(gaps)
        )
    return redirect("campaign-results", campaign.pk)


def _ask_to_hide(request: UserRequest) -> HttpResponse | None:
    consequences = [
        _("Only you will see the test results, and teams can no longer download the gold."),
        _("Teams may have the gold already, so a run that arrives now is scored but not ranked."),
        _("To correct a score, you need not hide the results."),
    ]
    return confirmation(request, _("Hide the results?"), consequences, _("Hide the results"))
