from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from analysis.llm.pages import with_consent
from analysis.method_settings.services import SUGGESTING_METHODS
from analysis.seat import services
from annotation.access import project_to_organize
from annotation.projects.services import remove_member
from baobian.http import UserRequest, errors_as_messages


def seat(request: UserRequest, project_id: int) -> HttpResponse:
    def start(send_to: str) -> HttpResponse:
        services.seat_method(request.user, project_id, request.POST.get("method", ""), send_to)
        return redirect("seat", project_id)

    project = project_to_organize(request.user, project_id)
    seated = services.describe_seated(request.user, project_id)
    if request.method == "POST":
        with errors_as_messages(request):
            if not (leaving := request.POST.get("remove")):
                return with_consent(request, start)
            if leaving in (each["username"] for each in seated):
                remove_member(request.user, project_id, leaving)
        return redirect("seat", project_id)
    titles = {name: gettext(method.title) for name, method in SUGGESTING_METHODS.items()}
    context = {
        "project": project,
        "seated": [each | {"title": titles.get(each["method"])} for each in seated],
        "methods": [(name, titles[name]) for name in services.methods_for(project)],
    }
    return render(request, "analysis/seat/seat.html", context)
