from collections.abc import Mapping
from itertools import groupby
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from analysis.models import Run
from analysis.runs import services
from analysis.runs.forms import RunForm
from analysis.scoring import TrackType, track_type
from analysis.scoring.measures import statistic_title
from analysis.scoring.tables import criteria_in_tables, parts_of, statistics_of
from annotation.access import project_to_organize
from annotation.titles import KIND_NAMES
from baobian.http import UserRequest, errors_in


def runs(request: UserRequest, project_id: int) -> HttpResponse:
    project = project_to_organize(request.user, project_id)
    form = RunForm(request, project)
    if form.is_valid():
        with errors_in(form):
            run = services.submit_run(request.user, project_id, **form.cleaned_data)
            return redirect("job", run.job_id)
    listed = list(project.runs.select_related("job").order_by("-track", "-pk"))
    tables = [
        _track_table(track_type(name, project.scheme), list(group))
        for name, group in groupby(listed, lambda r: r.track)
    ]
    return render(
        request, "analysis/runs/list.html", {"project": project, "form": form, "tracks": tables}
    )


@require_safe
def run_page(request: UserRequest, run_id: int) -> HttpResponse:
    run = services.run_for(request.user, run_id)
    track = track_type(run.track, run.project.scheme)
    if not (run.scores or run.errors):
        return redirect("runs", run.project_id)
    parts = parts_of(run.scores, gettext) if run.scores else []
    context = {
        "project": run.project,
        "current": "runs",
        "run": run,
        "track": KIND_NAMES[run.track],
        "main": track.measures[track.primary].title(gettext),
        "main_value": run.scores and run.scores["overall"].get(track.primary),
        "errors": services.errors_of(run),
        "warnings": services.warnings_of(run),
        "parts": [(title, _score_tables(track, values)) for title, values in parts],
    }
    return render(request, "analysis/runs/run.html", context)


def _track_table(track: TrackType, listed: list[Run]) -> dict[str, Any]:
    """A run that was scored before the scheme changed may lack some measures."""
    criterion = track.measures[track.primary].criterion
    names = track.key_measures or [criterion.measure(name) for name in track.headlines]
    measures = [track.measures[name] for name in names]
    return {
        "title": KIND_NAMES[track.name],
        "criterion": gettext(criterion.title),
        "heads": [
            m.title(gettext) if track.key_measures else statistic_title(m.statistic, gettext)
            for m in measures
        ],
        "runs": [
            {
                "run": run,
                "values": run.scores and [run.scores["overall"].get(name) for name in names],
                "errors": services.errors_of(run)[:1],
            }
            for run in listed
        ],
    }


def _score_tables(track: TrackType, values: Mapping[str, float]) -> list[dict[str, Any]]:
    tables = []
    for criteria in criteria_in_tables(track):
        names = statistics_of(criteria)
        rows = [
            (gettext(criterion.title), [values.get(criterion.measure(name)) for name in names])
            for criterion in criteria
        ]
        tables.append({"heads": [statistic_title(name, gettext) for name in names], "rows": rows})
    return tables
