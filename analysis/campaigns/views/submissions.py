"""A track as a team sees it, and one run's receipt, scores and mistakes."""

import re
from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from analysis.campaigns import access, mistakes, phases, results, submissions
from analysis.campaigns.datasets import dataset_for
from analysis.campaigns.downloads import downloads_for
from analysis.campaigns.forms import RunUploadForm
from analysis.campaigns.run_format import keys_of_a_run
from analysis.campaigns.views import render_in
from analysis.models.campaigns import Phase, Team
from analysis.models.submissions import Score
from analysis.models.tracks import Track
from analysis.scoring import MISTAKES
from analysis.scoring.lines import LAYOUTS, TREC_RUN
from analysis.scoring.measures import statistic_title
from analysis.scoring.tables import parts_of
from annotation.kinds.fields import NUMBER, Field
from annotation.models import Project
from annotation.titles import field_title, option_title
from baobian.http import UserRequest, errors_as_messages, errors_in
from baobian.paging import paginate
from baobian.stamps import stamp

_MAX_LISTED = 200


def entry(request: UserRequest, track_id: int) -> HttpResponse:
    track = access.track_for(request.user, track_id)
    campaign, form = track.campaign, RunUploadForm(request)
    access.own_team(request.user, campaign)
    if form.is_valid():
        with errors_in(form):
            phase = _posted_ids(request, "phase")
            run = submissions.submit_run(
                request.user, track_id, phase=next(phase, None), **form.cleaned_data
            )
            return redirect("submission", run.pk)
    with errors_as_messages(request):
        team = access.approved_team(request.user, campaign)
        parts = [
            _phase_section(request, track, phase, team)
            for phase in campaign.phases.reverse()
            if track.training_id or not phase.is_development
        ]
        return render_in(
            request,
            campaign,
            "entry",
            current="campaign-team",
            track=track,
            form=form,
            parts=parts,
            open_parts=[part for part in parts if part["is_open"]],
            downloads=downloads_for(request.user, track),
            layouts=_run_layouts(track),
            keys=keys_of_a_run(track),
            measure=track.task.measures[track.task.primary].title(_),
        )
    return redirect("campaign-team", campaign.pk)


@require_POST
def choose(request: UserRequest, track_id: int) -> HttpResponse:
    phase, runs = next(_posted_ids(request, "phase"), 0), list(_posted_ids(request, "runs"))
    with errors_as_messages(request):
        submissions.choose_official(
            request.user, track_id, phase=phase, runs=runs, seen=request.POST.get("seen")
        )
        messages.success(
            request,
            _("The runs that you chose are official. A later upload does not replace them.")
            if runs
            else _("Your latest runs are official, including those that you upload later."),
        )
    return redirect("track-entry", track_id)


@require_safe
def submission(request: UserRequest, submission_id: int) -> HttpResponse:
    run = access.submission_for(request.user, submission_id)
    track, campaign = run.track, run.track.campaign
    score = results.score_for(request.user, run)
    return render_in(
        request,
        campaign,
        "submission",
        current=_tab(request, track),
        run=run,
        track=track,
        is_official=run.pk in results.official_for(request.user, track, run.phase),
        has_choice=run.team and submissions.chosen_runs(track, run.phase, run.team),
        errors=submissions.errors_of(run),
        warnings=submissions.warnings_of(run),
        score=score,
        main=score and _main_score(track, score),
        tables=list(_score_tables(track, score)) if score else [],
        shows_gold=access.may_see_gold(request.user, campaign),
        has_scoring_failed=submissions.has_scoring_failed(track, run.phase),
    )


@require_POST
def withdraw(request: UserRequest, submission_id: int) -> HttpResponse:
    submissions.set_withdrawn(request.user, submission_id, withdrawn="restore" not in request.POST)
    return redirect("submission", submission_id)


def mistake_list(request: UserRequest, submission_id: int) -> HttpResponse:
    with errors_as_messages(request):
        score = mistakes.score_to_explain(request.user, submission_id)
        if score.mistakes:
            return _mistake_page(request, score)
        if request.method == "POST":
            return redirect("job", mistakes.start_listing(request.user, submission_id).pk)
    return redirect("submission", submission_id)


def _mistake_page(request: UserRequest, score: Score) -> HttpResponse:
    track, counts = access.as_seen_by(request.user, score.submission.track), score.mistake_counts
    kinds = [(name, _(title), counts[name]) for name, title in MISTAKES.items() if name in counts]
    asked = request.GET.get("kind", "")
    kind = asked if asked in counts else next((name for name, *_rest in kinds), "")
    page = paginate(request, range(counts.get(kind, 0)), mistakes.PAGE_SIZE)
    rows = mistakes.page_of(score, kind, page.number) if kind else []
    if track.task.has_topics:
        dataset = dataset_for(track, is_development=score.submission.phase.is_development)
        queries = {topic["id"]: topic["query"] for topic in dataset.topics()}
        rows = [row | {"query": queries.get(row["topic"], "")} for row in rows]
    for row in rows:
        given, wanted = (row[side] and _shown(track, row[side]) for side in ("given", "wanted"))
        row |= {"given": given, "wanted": wanted}
        if given and wanted:
            row["differing"] = set(given["values"]) ^ set(wanted["values"])
    return render_in(
        request,
        track.campaign,
        "mistakes",
        current=_tab(request, track),
        run=score.submission,
        score=score,
        track=track,
        kinds=kinds,
        kind=kind,
        page=page,
        rows=rows,
    )


def _shown(track: Track, answer: dict[str, Any]) -> dict[str, Any]:
    """One side of a mistake: a mark, or an item's label and values."""
    kind, is_mark = track.scored_scheme, "polarity" in answer and track.task.has_marks
    spans = kind.further_spans if is_mark else ()
    values = [(field_title(span), answer[span.name]) for span in spans if answer.get(span.name)]
    for field in kind.mark_fields if is_mark else kind.fields:
        if field.name in answer:
            values += _shown_value(field, answer[field.name])
    label = answer.get("label") if not is_mark else None
    project = Project(kind=track.kind, scheme_json=track.scheme_json)
    return {
        "mark": is_mark and answer | {"text": answer[kind.span_field]},
        "label": label,
        "title": label and project.title_of(label),
        "values": values,
    }


def _shown_value(field: Field, value: Any) -> list[tuple[str, str]]:
    """A value or a grid's row may be missing, or be an option that only the gold has."""
    titles = {each.name: option_title(field, each) for each in (*field.rows, *field.options)}

    def text(each: Any) -> str:
        if field.type == NUMBER and each is not None:
            return f"{each:.4g}"
        return "–" if each is None else titles.get(each, str(each))

    if isinstance(value, dict):
        return [(text(row), text(each)) for row, each in value.items()]
    chosen = value if isinstance(value, list) else [value]
    return [(field_title(field), " / ".join(map(text, chosen or [None])))]


def _run_layouts(track: Track) -> dict[str, str]:
    """These have no place for what a scheme adds."""
    if (task := track.task).scheme:
        return {}
    coae = {_("COAE-style lines"): LAYOUTS[task.task]} if task.task else {}
    return coae | ({"TREC": TREC_RUN} if task.has_topics else {})


def _tab(request: UserRequest, track: Track) -> str:
    return "campaign-manage" if access.organizes(request.user, track.campaign) else "campaign-team"


def _phase_section(request: UserRequest, track: Track, phase: Phase, team: Team) -> dict[str, Any]:
    now, own = timezone.now(), track.submissions.filter(phase=phase, team=team)
    shows_scores = access.may_see_own_scores(request.user, track.campaign, phase)
    scores = results.scores_for(request.user, track.campaign, phase).filter(submission__in=own)
    values = {each.submission_id: each.summary["overall"][track.task.primary] for each in scores}
    official = results.official_for(request.user, track, phase)
    return {
        "phase": phase,
        "is_open": (is_open := phases.is_open(phase, team, now)),
        "can_choose": is_open and not track.campaign.was_published,
        "seen": stamp(submissions.chosen_runs(track, phase, team)),
        "is_ahead": now < phase.opens_at,
        "deadline": phases.deadline_for(phase, team),
        "left": submissions.runs_left(track, phase, team, now),
        "measure": shows_scores and track.task.measures[track.task.primary].title(_),
        "runs": [
            (run, run.pk in official, values.get(run.pk))
            for run in own.select_related("job").order_by("-pk")[:_MAX_LISTED]
        ],
    }


def _main_score(track: Track, score: Score) -> tuple[str, float]:
    task = track.task
    return task.measures[task.primary].title(_), score.summary["overall"][task.primary]


def _score_tables(track: Track, score: Score) -> Iterator[dict[str, Any]]:
    parts = parts_of(score.summary, _)
    main = track.task.measures[track.task.primary].criterion
    for criterion in sorted(track.task.criteria, key=lambda each: each is not main):
        names = [criterion.measure(statistic) for statistic in criterion.statistics]
        yield {
            "title": _(criterion.title),
            "heads": [statistic_title(statistic, _) for statistic in criterion.statistics],
            "rows": [(title, [values[name] for name in names]) for title, values in parts],
        }


def _posted_ids(request: UserRequest, name: str) -> Iterator[int]:
    return (
        int(value) for value in request.POST.getlist(name) if re.fullmatch("[0-9]{1,18}", value)
    )
