"""Leaderboards and the overview table: published, previewed, or live in a development phase."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from analysis.campaigns import access, results
from analysis.campaigns.baselines import not_predicted
from analysis.campaigns.views import render_in
from analysis.campaigns.views.tracks import titles_too_deep
from analysis.models.campaigns import Phase
from analysis.models.tracks import Track
from analysis.scoring.measures import statistic_title
from analysis.scoring.tables import Cell
from annotation.releases.process import model_titles
from annotation.titles import field_title
from baobian.http import errors_as_messages
from baobian.paging import number_in

_RUNS_IN_CHART = 5
_FIRST_MEASURE_COLUMN = 5


@login_not_required
@require_safe
def overview(request: HttpRequest, campaign_id: int) -> HttpResponse:
    campaign = access.campaign_for(request.user, campaign_id)
    phase = results.visible_phase(request.user, campaign, number_in(request, "phase"))
    preview = "preview" in request.GET
    is_published = results.shows_published(request.user, campaign, preview=preview)
    leaderboards = results.scored_leaderboards(phase, is_published=is_published).defer(
        "entries", "unranked"
    )
    table = results.overview_table(phase, is_published=is_published)
    return render_in(
        request,
        campaign,
        "results",
        phase=phase,
        phases=results.visible_phases(request.user, campaign),
        is_published=is_published,
        corrections=results.corrections_for(request.user, campaign),
        leaders=[_top_runs(request, board.track, phase, preview=preview) for board in leaderboards],
        tasks=[
            (title, *_task_table(table.columns, list(rows)))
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
            **_leaderboard_context(track, shown),
        )
    return redirect("leaderboard", track_id)


def _task_table(heads: Sequence[str], rows: list[Sequence[Cell]]) -> tuple[list[str], list[Any]]:
    """One task's part of the overview, without the measures that only other tasks have."""
    kept = [
        n for n in range(_FIRST_MEASURE_COLUMN, len(heads)) if any(r[n] is not None for r in rows)
    ]
    return [heads[n] for n in kept], [(r[1:3], r[4], [r[n] for n in kept]) for r in rows]


def _top_runs(request: HttpRequest, track: Track, phase: Phase, *, preview: bool) -> dict[str, Any]:
    shown = results.leaderboard(request.user, track, phase=phase.pk, preview=preview)
    return {
        "track": track,
        "measure": track.task.measures[shown.measure].title(_),
        "bars": [
            (_run_label(row), row["value"], "neutral" if row["baseline"] else "accent")
            for row in shown.rows[:_RUNS_IN_CHART]
        ],
        "most": max([1, *(row["value"] for row in shown.rows[:_RUNS_IN_CHART])]),
        "count": len(shown.rows),
        "board": shown.board,
    }


def _leaderboard_context(track: Track, shown: results.Leaderboard) -> dict[str, Any]:
    chosen = track.task.measures[shown.measure]
    criterion, ranks = chosen.criterion, {row["run"]: row["rank"] for row in shown.rows}
    names = [criterion.measure(each) for each in criterion.statistics if each != chosen.statistic]
    rows = [*shown.rows, *shown.unranked]
    top = max((max(row["value"], row.get("high", 0), 0) for row in rows), default=0) or 1
    is_pooled = track.depth and not shown.phase.is_development
    release = shown.board and shown.board.release
    return {
        "title": chosen.title(_),
        "criteria": [
            (
                each.measure(
                    chosen.statistic if chosen.statistic in each.statistics else each.statistics[-1]
                ),
                _(each.title),
                each is criterion,
            )
            for each in track.task.criteria
        ],
        "heads": [
            (name, statistic_title(track.task.measures[name].statistic, _)) for name in names
        ],
        "rows": [
            row
            | {
                "lacking": list(map(field_title, not_predicted(track, row["baseline"])))
                if row.get("not_predicted")
                else [],
                "cells": [row["values"][name] for name in names],
                "level": _rank_ranges(ranks[run] for run in row.get("level_with", ())),
                "at": {
                    key: f"{100 * max(row.get(key, 0), 0) / top:.2f}"
                    for key in ("low", "value", "high")
                },
            }
            for row in rows
        ],
        "by_domain": [
            (
                _run_label(row),
                [(d, row["scores"]["domains"][d][shown.measure]) for d in shown.domains],
            )
            for row in shown.rows[:_RUNS_IN_CHART]
        ],
        "too_deep": titles_too_deep(track, track.depth) if is_pooled else "",
        "has_suggested": any(row["was_suggested"] for row in shown.rows),
        "helping_models": model_titles(release.summary) if release else [],
        "has_unpooled": any(row["missed_pool"] for row in shown.rows),
    }


def _run_label(row: dict[str, Any]) -> str:
    return f"{row['team'] or _('Baseline')} · {row['name']}{results.footnotes_of(row)}"


def _rank_ranges(ranks: Iterable[int]) -> str:
    """1, 2, 3 and 5 as “1–3, 5”."""
    runs = groupby(enumerate(sorted(set(ranks))), lambda each: each[1] - each[0])
    spans = ([rank for _index, rank in run] for _key, run in runs)
    return ", ".join(f"{span[0]}–{span[-1]}" if span[1:] else str(span[0]) for span in spans)
