from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from annotation import access
from annotation.forms.projects import PairsForm
from annotation.forms.settings import SettingsForm
from annotation.models import Project
from annotation.progress import item_count
from annotation.services import deletion, filling
from annotation.services.settings import change_settings
from baobian.http import UserRequest, errors_as_messages, errors_in
from baobian.stamps import stamp

_STATES = (Project.State.OPEN, Project.State.PAUSED, Project.State.ARCHIVED)
_MOST_SHOWN = 200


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
    return render(request, "annotation/settings.html", context)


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
        "page": Paginator(project.topics.order_by("pk"), 50).get_page(request.GET.get("page")),
        "unfound": unfound[:_MOST_SHOWN],
        "unfound_count": unfound.count(),
    }
    return render(request, "annotation/pairs.html", context)


def delete(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    if request.method == "POST":
        with errors_as_messages(request):
            if deletion.delete_project(request.user, project_id, seen=request.POST.get("seen")):
                messages.success(request, gettext("The project is deleted."))
            else:
                messages.success(request, gettext("The project is archived, with all its work."))
            return redirect("projects")
    is_kept = deletion.is_depended_on(project)
    context = {
        "project": project,
        "current": "project-settings",
        "is_kept": is_kept,
        "seen": stamp(is_kept),
    }
    return render(request, "annotation/delete_project.html", context)
