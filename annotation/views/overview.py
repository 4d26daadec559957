from datetime import date
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from annotation import access
from annotation.models import Item, Project
from annotation.names import BASIS_NAMES
from annotation.services.figures import waiting_for
from annotation.services.rework import requeue_skipped
from annotation.views.counting import figures_context, show
from baobian.http import UserRequest, errors_as_messages

_MOST_DOMAINS = 12
_TONES = {
    Item.State.SETTLED: "accent",
    Item.State.DISPUTED: "negative",
    Item.State.THIRD: "warning",
    Item.State.CALIBRATION: "neutral",
    Item.State.OPEN: "void",
}


@require_http_methods(["GET", "HEAD", "POST"])
def project_page(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    if project.state == Project.State.PREPARING:
        return redirect("job", project.job_id)
    context = figures_context(request, project, "progress")
    context["waiting"] = waiting_for(request.user, project_id)
    context["role"] = access.role_of(request.user, project)
    if context["figures"]["as_of"]:
        context |= _charts(project, context["figures"])
    return show(request, "annotation/project.html", context)


@require_POST
def requeue(request: UserRequest, project_id: int) -> HttpResponse:
    access.project_to_organize(request.user, project_id)
    item = request.POST.get("item", "")
    chosen = [int(item)] if item.isdecimal() and len(item) < 20 else []
    with errors_as_messages(request):
        return redirect("job", requeue_skipped(request.user, project_id, chosen).pk)
    return redirect("project", project_id)


def _charts(project: Project, figures: dict[str, Any]) -> dict[str, Any]:
    counts, finish = figures["states"], figures["expected_finish"]
    usual = (Item.State.OPEN, Item.State.DISPUTED, Item.State.SETTLED)
    return {
        "states": [(s, s.label, counts[s]) for s in Item.State if counts[s] or s in usual],
        "state_series": [(state.label, tone) for state, tone in _TONES.items()],
        "domains": _domains(figures["domains"]),
        "bases": [
            (name, n) for basis, name in BASIS_NAMES.items() if (n := figures["bases"][basis])
        ],
        "labels": [
            (project.title_of(label), count, label)
            for label in project.scheme.labels
            if (count := figures["labels"][label]) or label in project.labels
        ],
        "days": [(day["date"][5:], day["answers"]) for day in figures["days"]],
        "has_days": any(day["answers"] for day in figures["days"]),
        "finish": finish and date.fromisoformat(finish),
    }


def _domains(domains: list[dict[str, Any]]) -> list[tuple[str, list[int]]]:
    if not any(each["domain"] for each in domains):
        return []
    rows = [
        (each["domain"] or _("No domain"), [each["states"][state] for state in _TONES])
        for each in domains[:_MOST_DOMAINS]
    ]
    if rest := domains[_MOST_DOMAINS:]:
        sums = [sum(each["states"][state] for each in rest) for state in _TONES]
        rows.append((_("Other domains"), sums))
    return rows
