from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_safe

from annotation import access
from annotation.editor.views import page_context
from annotation.rulings.services import dispute_for
from annotation.titles import FIELD_NAMES
from baobian.http import UserRequest


@require_safe
def rulings(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_rule(request.user, project_id)
    context = page_context(request, project)
    config = context["config"]
    config["hasScheme"] = bool(project.scheme_json)
    config["polarityField"] = _polarity_field(context["polarities"], config["polarities"])
    if chosen := request.GET.get("item"):
        if not (chosen.isdecimal() and len(chosen) < 19):
            raise Http404
        config["item"] = dispute_for(request.user, project, int(chosen)).item.pk
        back = request.GET.get("next", "")
        if url_has_allowed_host_and_scheme(back, allowed_hosts=None):
            config["next"] = back
    return render(request, "annotation/rulings/rulings.html", context)


def _polarity_field(polarities: list[dict[str, Any]], allowed: list[int]) -> dict[str, Any]:
    """A mark's polarity is disputed as any of its fields is."""
    options = [
        each | {"name": each["value"], "hidden": each["value"] not in allowed}
        for each in polarities
    ]
    title = FIELD_NAMES["polarity"]
    return {"name": "polarity", "type": "choice", "title": title, "options": options}
