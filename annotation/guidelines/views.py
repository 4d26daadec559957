from difflib import unified_diff
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from annotation import access
from annotation.guidelines import guideline_html, guideline_texts
from annotation.guidelines.forms import GuidelineForm
from annotation.guidelines.markdown import to_html
from annotation.guidelines.services import MAX_CHARACTERS, save_guideline, version_to_read
from annotation.models import Project
from baobian.http import UserRequest, errors_in
from baobian.paging import paginate

_VERSIONS_PER_PAGE = 20


@require_safe
def guideline(request: UserRequest, project_id: int) -> HttpResponse:
    project, version = version_to_read(request.user, project_id, request.GET.get("version"))
    versions = project.guidelines.select_related("author").defer("texts").order_by("-version")
    organizes = access.organizes(request.user, project)
    context = {
        "project": project,
        "frame": "annotation/project_base.html" if organizes else "annotation/reader_base.html",
        "organizes": organizes,
        "role": access.role_of(request.user, project),
        "version": version,
        "html": guideline_html(project, version),
        "changes": _changes(project, version - 1, version) if version > 1 else [],
        "page": paginate(request, versions, _VERSIONS_PER_PAGE),
    }
    return render(request, "annotation/guidelines/guideline.html", context)


def edit(request: UserRequest, project_id: int) -> HttpResponse:
    access.project_to_organize(request.user, project_id)
    project, version = version_to_read(request.user, project_id, request.GET.get("version"))
    form = GuidelineForm(request, guideline_texts(project, version), project.guideline_version)
    context: dict[str, Any] = {"project": project, "form": form, "current": "guideline"}
    if form.is_valid() and "preview" not in request.POST:
        based_on = form.cleaned_data["based_on"]
        with errors_in(form):
            saved = save_guideline(request.user, project_id, texts=form.texts(), based_on=based_on)
            message = gettext("Version %(version)s of the guideline is now in use.")
            messages.success(request, message % {"version": saved.version})
            return redirect("guideline", project_id)
        project.refresh_from_db()
        if 0 < based_on < project.guideline_version:
            context["changes"] = _changes(project, based_on, project.guideline_version)
            form.catch_up(project.guideline_version)
    fields = [form[language] for language, _ in settings.LANGUAGES]
    context["panes"] = [(each, to_html((each.value() or "")[:MAX_CHARACTERS])) for each in fields]
    return render(request, "annotation/guidelines/edit.html", context)


def _changes(project: Project, old: int, new: int) -> list[tuple[str, list[tuple[str, str]]]]:
    """For each language that changed, its name and its lines as (+ or -, text)."""
    before, after, changes = guideline_texts(project, old), guideline_texts(project, new), []
    for language, name in settings.LANGUAGES:
        sides = (texts.get(language, "").splitlines() for texts in (before, after))
        diff = list(unified_diff(next(sides), next(sides), n=0))[2:]
        if lines := [(line[0], line[1:]) for line in diff if line[0] in "+-" and line[1:].strip()]:
            changes.append((name, lines))
    return changes
