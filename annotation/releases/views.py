from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from annotation.access import project_to_organize
from annotation.releases import card, reading, services
from annotation.releases.forms import ReleaseForm
from baobian.http import UserRequest, errors_in


def releases(request: UserRequest, project_id: int) -> HttpResponse:
    project = project_to_organize(request.user, project_id)
    form = ReleaseForm(request)
    form.initial = {**services.default_split(project), "language": get_language()}
    if form.is_valid():
        with errors_in(form):
            job = services.start_release(request.user, project_id, **form.cleaned_data)
            return redirect("job", job.pk)
    context = {
        "project": project,
        "form": form,
        "job": services.release_jobs(project).first(),
        "releases": project.releases.order_by("-number"),
    }
    return render(request, "annotation/releases/list.html", context)


@require_safe
def release_page(request: UserRequest, project_id: int, number: int) -> HttpResponse:
    release = services.release_for(request.user, project_id, number)
    context = {
        "project": release.project,
        "current": "releases",
        "release": release,
        "sections": card.sections_of(release),
        "formats": reading.formats_of(release),
        "splits": card.splits_of(release.summary).items(),
    }
    return render(request, "annotation/releases/release.html", context)
