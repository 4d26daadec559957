"""The list of projects, and the pages that make, change and delete one."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST, require_safe

from annotation import access, hooks
from annotation.items.disputes import count_disputes
from annotation.models import Item, Project
from annotation.projects import deletion, filling, services
from annotation.projects.dependents import is_depended_on
from annotation.projects.forms import PairsForm, ProjectForm, SettingsForm
from annotation.projects.log import read_log
from annotation.projects.settings import change_settings
from annotation.queue.counts import item_count
from baobian.accounts.access import require_organizer
from baobian.http import UserRequest, errors_as_messages, errors_in
from baobian.models import User
from baobian.paging import number_in, paginate
from baobian.stamps import stamp
from corpus.access import corpora_of

_PROJECTS_PER_PAGE = 10
_TOPICS_PER_PAGE = 50
_MAX_WORDS_SHOWN = 200
LOG_PAGE_SIZE = 100
# Past this size, counting would make the page slower as the work goes on, so a sample is used.
MAX_COUNTED, SAMPLE_SIZE = 100_000, 997

_STATES = (Project.State.OPEN, Project.State.PAUSED, Project.State.ARCHIVED)


@require_safe
def projects(request: UserRequest) -> HttpResponse:
    user = request.user
    roles = dict(user.memberships.filter(is_active=True).values_list("project", "role"))
    visible = access.projects_of(user).select_related("corpus").order_by("-pk")
    archived = visible.filter(state=Project.State.ARCHIVED)
    archived = archived if user.is_superuser else archived.filter(owner=user)
    shows_archived = "archived" in request.GET
    listed = archived if shows_archived else visible.exclude(state=Project.State.ARCHIVED)
    page = paginate(request, listed, _PROJECTS_PER_PAGE)
    context = {
        "page": page,
        "cards": [_card(user, project, roles.get(project.pk)) for project in page],
        "shows_archived": shows_archived,
        "archived_count": archived.count(),
    }
    if user.organizes and not page:
        context |= {
            "has_corpus": corpora_of(user).exists(),
            "has_people": User.objects.filter(is_active=True).exclude(pk=user.pk).exists(),
        }
    return render(request, "annotation/projects/list.html", context)


def new_project(request: UserRequest) -> HttpResponse:
    require_organizer(request.user)
    form = ProjectForm(request)
    if form.is_valid():
        with errors_in(form):
            return redirect("job", services.create_project(request.user, **form.values()).job_id)
    return render(request, "annotation/projects/new.html", {"form": form})


def _card(user: User, project: Project, role: str | None) -> dict[str, Any]:
    organizes, total = access.organizes(user, project), item_count(project)
    rules = access.can_rule_now(user, project, role)
    return {
        "project": project,
        "role": role,
        "organizes": organizes,
        "total": total,
        "disputes": count_disputes(user, project) if rules else 0,
        "buttons": [button(user, project) for button in hooks.PROJECT_CARD_BUTTONS if rules],
        **_settled(project, total),
    }


def _settled(project: Project, total: int) -> dict[str, int]:
    if total <= MAX_COUNTED:
        return {"settled": project.items.filter(state=Item.State.SETTLED).count()}
    positions = [1 + (total - 1) * step // (SAMPLE_SIZE - 1) for step in range(SAMPLE_SIZE)]
    # A filter on the state would make SQLite read the whole index that contains it.
    golds = project.items.filter(position__in=positions).values_list("gold", flat=True)
    share = sum(map(bool, golds)) / SAMPLE_SIZE
    return {"settled": round(share * total), "percent": int(100 * share)}


def settings_page(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    if project.state == Project.State.PREPARING:
        return redirect("job", project.job_id)
    form = SettingsForm(request, project)
    if form.is_valid():
        with errors_in(form):
            change_settings(request.user, project_id, **form.values())
            messages.success(request, gettext("The settings are saved."))
            return redirect("project-settings", project_id)
    context = {
        "project": project,
        "form": form,
        "seen": stamp(project.state),
        "total": item_count(project),
        "new_documents": filling.new_document_count(project),
        "has_unfound": any(
            sought.filter(is_unfound=True).exists() for sought in (project.topics, project.words)
        ),
    }
    return render(request, "annotation/projects/settings.html", context)


@require_POST
def set_state(request: UserRequest, project_id: int) -> HttpResponse:
    access.project_to_organize(request.user, project_id)
    if (state := request.POST.get("state")) in _STATES:
        with errors_as_messages(request):
            change_settings(request.user, project_id, state=state, seen=request.POST.get("seen"))
    return redirect("project-settings", project_id)


@require_POST
def add_documents(request: UserRequest, project_id: int) -> HttpResponse:
    with errors_as_messages(request):
        return redirect("job", filling.add_new_documents(request.user, project_id).pk)
    return redirect("project-settings", project_id)


def pairs_page(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    if not project.holds_pairs:
        return redirect("project-settings", project_id)
    form = PairsForm(request)
    if form.is_valid():
        with errors_in(form):
            job = filling.add_pairs(request.user, project_id, **form.values_for(project.kind))
            return redirect("job", job.pk)
    unfound = project.words.filter(is_unfound=True).order_by("pk")
    context = {
        "project": project,
        "form": form,
        "current": "project-settings",
        "page": paginate(request, project.topics.order_by("pk"), _TOPICS_PER_PAGE),
        "unfound": unfound[:_MAX_WORDS_SHOWN],
        "unfound_count": unfound.count(),
    }
    return render(request, "annotation/projects/pairs.html", context)


def delete(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    if request.method == "POST":
        with errors_as_messages(request):
            if deletion.delete_project(request.user, project_id, seen=request.POST.get("seen")):
                messages.success(request, gettext("The project is deleted."))
            else:
                messages.success(request, gettext("The project is archived, with all its work."))
            return redirect("projects")
    is_kept = is_depended_on(project)
    context = {
        "project": project,
        "current": "project-settings",
        "is_kept": is_kept,
        "seen": stamp(is_kept),
    }
    return render(request, "annotation/projects/delete.html", context)


@require_safe
def log(request: UserRequest, project_id: int | None = None) -> HttpResponse:
    after, before = number_in(request, "after"), number_in(request, "before")
    found = read_log(request.user, project_id, LOG_PAGE_SIZE, after=after, before=before)
    if project_id is None:
        return render(request, "annotation/projects/site_log.html", {"page": found})
    project = access.project_to_organize(request.user, project_id)
    return render(
        request, "annotation/projects/project_log.html", {"page": found, "project": project}
    )
