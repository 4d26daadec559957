"""The real composer on one example, for a scheme that is not saved. It stores nothing."""

from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.editor.config import composer_context
from annotation.models import Project
from baobian.middleware import CONTENT_POLICY


def preview_page(
    request: HttpRequest, project: Project, text: str, columns: Mapping[str, str] | None = None
) -> HttpResponse:
    """A whole page, which this site's own pages may put in a frame."""
    context = composer_context(project)
    shown = {name: (columns or {}).get(name, "…") for name in project.scheme.context}
    context["config"]["example"] = {"text": text, "columns": shown}
    response = render(request, "annotation/editor/preview.html", context)
    framed = CONTENT_POLICY.replace("frame-ancestors 'none'", "frame-ancestors 'self'")
    response["Content-Security-Policy"] = framed
    response["X-Frame-Options"] = "SAMEORIGIN"
    return response
