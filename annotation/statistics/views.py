"""A project's overview, agreement, people and models pages."""

from datetime import date
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotation import access
from annotation.agreement.alternative import MIN_ITEMS
from annotation.items import bulk_changes
from annotation.models import Item, Member, Project
from annotation.projects import services as projects
from annotation.statistics import services
from annotation.statistics.forms import MemberForm, PeriodForm
from annotation.statistics.services import pending_for, statistics_for
from annotation.statistics.tables import GROUP_NAMES, PEOPLE_NAMES, agreement_tables, whole_level
from annotation.titles import BASIS_NAMES, source_title
from baobian.downloads import table_download
from baobian.errors import ConflictError, gettext_noop
from baobian.http import UserRequest, errors_as_messages
from baobian.models import User
from baobian.paging import paginate
from baobian.stamps import require_unchanged, stamp

_MAX_DOMAINS = 12
_PAIRS_PER_PAGE = 30
_TONES = {
    Item.State.SETTLED: "accent",
    Item.State.DISPUTED: "negative",
    Item.State.THIRD: "warning",
    Item.State.CALIBRATION: "neutral",
    Item.State.OPEN: "void",
}


def statistics_context(request: UserRequest, project: Project, part: str) -> dict[str, Any]:
    statistics = statistics_for(request.user, project.pk, part, again=request.method == "POST")
    return {
        "project": project,
        "statistics": statistics,
        "figures_url": reverse(f"api-{part}", args=[project.pk]),
    }


def render_or_redirect(
    request: UserRequest, template: str, context: dict[str, Any]
) -> HttpResponse:
    """A POST to a statistics page only asks for a new count."""
    if request.method == "POST":
        return redirect(request.get_full_path())
    return render(request, template, context)


@require_http_methods(["GET", "HEAD", "POST"])
def project_page(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    if project.state == Project.State.PREPARING:
        return redirect("job", project.job_id)
    context = statistics_context(request, project, "progress")
    context["pending"] = pending_for(request.user, project_id)
    context["role"] = access.role_of(request.user, project)
    if context["statistics"]["as_of"]:
        context |= _charts(project, context["statistics"])
    return render_or_redirect(request, "annotation/statistics/overview.html", context)


@require_POST
def requeue(request: UserRequest, project_id: int) -> HttpResponse:
    access.project_to_organize(request.user, project_id)
    item = request.POST.get("item", "")
    chosen = [int(item)] if item.isdecimal() and len(item) < 20 else []
    with errors_as_messages(request):
        return redirect("job", bulk_changes.requeue_skipped(request.user, project_id, chosen).pk)
    return redirect("project", project_id)


def _charts(project: Project, statistics: dict[str, Any]) -> dict[str, Any]:
    counts, finish = statistics["states"], statistics["expected_finish"]
    usual = (Item.State.OPEN, Item.State.DISPUTED, Item.State.SETTLED)
    return {
        "states": [(s, s.label, counts[s]) for s in Item.State if counts[s] or s in usual],
        "state_series": [(state.label, tone) for state, tone in _TONES.items()],
        "domains": _domains(statistics["domains"]),
        "bases": [
            (name, n) for basis, name in BASIS_NAMES.items() if (n := statistics["bases"][basis])
        ],
        "labels": [
            (project.title_of(label), count, label)
            for label in project.scheme.labels
            if (count := statistics["labels"].get(label, 0)) or label in project.labels
        ],
        "days": [(day["date"][5:], day["answers"]) for day in statistics["days"]],
        "has_days": any(day["answers"] for day in statistics["days"]),
        "finish": finish and date.fromisoformat(finish),
    }


def _domains(domains: list[dict[str, Any]]) -> list[tuple[str, list[int]]]:
    if not any(each["domain"] for each in domains):
        return []
    rows = [
        (each["domain"] or gettext("No domain"), [each["states"][state] for state in _TONES])
        for each in domains[:_MAX_DOMAINS]
    ]
    if rest := domains[_MAX_DOMAINS:]:
        sums = [sum(each["states"][state] for each in rest) for state in _TONES]
        rows.append((gettext("Other domains"), sums))
    return rows


@require_http_methods(["GET", "HEAD", "POST"])
def agreement_page(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    context = statistics_context(request, project, "agreement")
    if (statistics := context["statistics"])["as_of"]:
        chosen = request.GET["of"] if request.GET.get("of") in GROUP_NAMES else "all"
        page = paginate(request, statistics[chosen]["pairs"], _PAIRS_PER_PAGE)
        context |= agreement_tables(project, statistics[chosen], page) | {
            "chosen": chosen,
            "groups": [(name, title, statistics[name]) for name, title in GROUP_NAMES.items()],
            "group": statistics[chosen],
            "page": page,
        }
    return render_or_redirect(request, "annotation/statistics/agreement.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def people_page(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    context = statistics_context(request, project, "people")
    counted = {person["username"]: person for person in context["statistics"].get("people", ())}
    members = project.members.select_related("user").order_by(
        "-is_active", "role", "user__username"
    )
    joined = project.members.filter(is_active=True).values("user")
    others = User.objects.filter(is_active=True).exclude(pk__in=joined).order_by("username")
    context |= {
        "members": [
            (each, counted.get(each.user.username), stamp(*_membership(each))) for each in members
        ],
        "accounts": others.values_list("username", "real_name"),
        "member_form": MemberForm(request),
        "period_form": PeriodForm(),
    }
    return render_or_redirect(request, "annotation/statistics/people.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def models_page(request: UserRequest, project_id: int) -> HttpResponse:
    """One model at a time: the one that `of` names, or else the first."""
    project = access.project_to_organize(request.user, project_id)
    context = statistics_context(request, project, "models")
    models = {each["username"]: each for each in context["statistics"].get("models", ())}
    model = models.get(request.GET.get("of")) or next(iter(models.values()), None)
    context |= {"models": models.values(), "model": model, "min_items": MIN_ITEMS}
    if model:
        context["marks"] = model["agreement"]["marks"].get(whole_level(project.scheme))
        context["sources"] = [(source_title(s["source"]), s["answers"]) for s in model["sources"]]
        context["tests"] = [(title, model["test"][name]) for name, title in PEOPLE_NAMES.items()]
    return render_or_redirect(request, "annotation/statistics/models.html", context)


@require_POST
def change_members(request: UserRequest, project_id: int) -> HttpResponse:
    """A member's own row sends `seen`. Without it, someone is being added."""
    project = access.project_to_organize(request.user, project_id)
    form, seen = MemberForm(request), request.POST.get("seen")
    with errors_as_messages(request):
        if form.is_valid():
            name = form.cleaned_data["username"]
            member = project.members.filter(user__username=name).first()
            if member and member.is_active and seen is None:
                message = gettext_noop("%(name)s is already in the project, as: %(role)s.")
                raise ConflictError(message, name=name, role=member.get_role_display())
            require_unchanged(seen, *_membership(member) if member else ())
            projects.add_member(request.user, project_id, **form.cleaned_data)
        elif "remove" in request.POST and "username" in form.cleaned_data:
            projects.remove_member(request.user, project_id, form.cleaned_data["username"])
        else:
            messages.error(request, gettext("Give a user name and a role."))
    return redirect("project-people", project_id)


@require_http_methods(["GET", "HEAD", "POST"])
def withdraw(request: UserRequest, project_id: int, username: str) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    member = get_object_or_404(project.members.select_related("user"), user__username=username)
    if request.method == "POST":
        with errors_as_messages(request):
            bulk_changes.require_not_archived(project)
            # Remove them first, or the count would change with each new answer.
            if "remove" in request.POST and member.is_active:
                projects.remove_member(request.user, project_id, username)
                removed = gettext("Removed %(name)s from the project.")
                messages.success(request, removed % {"name": member.user.title})
            seen = request.POST.get("seen")
            return redirect(
                "job", bulk_changes.withdraw_answers(request.user, project_id, username, seen).pk
            )
        return redirect(request.path)
    count = bulk_changes.active_answers(member).count()
    context = {
        "project": project,
        "member": member,
        "count": count,
        "seen": stamp(count),
        "current": "project-people",
    }
    return render(request, "annotation/statistics/withdraw.html", context)


@require_safe
def work_done(request: UserRequest, project_id: int) -> HttpResponseBase:
    project = access.project_to_organize(request.user, project_id)
    form = PeriodForm(request.GET)
    with errors_as_messages(request):
        if form.is_valid():
            rows = services.work_done(request.user, project_id, **form.cleaned_data)
            period = "".join(f"-{day}" for day in form.cleaned_data.values() if day)
            stem = f"{project.name}-{gettext('Work done')}{period}"
            columns = list(services.WORK_COLUMNS.values())
            return table_download(columns, rows, stem, request.GET.get("as", "xlsx"))
        messages.error(request, gettext("Write dates as year-month-day."))
    return redirect("project-people", project_id)


def _membership(member: Member) -> tuple[str, bool]:
    return member.role, member.is_active
