"""The editor and the ruling page. Both are shells: their scripts call the public API."""

from typing import Any

from django.conf import settings
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.http import require_safe

from annotation import access
from annotation.answers import NEGATIVE, NEUTRAL, POSITIVE, VOID, Mark
from annotation.guidelines import guideline_html
from annotation.kinds import RETRIEVAL, Kind
from annotation.models import Project
from annotation.modifiers import MODIFIERS
from annotation.presenting import edition_of
from annotation.services.rulings import dispute_for
from baobian.api.authentication import identity_of
from baobian.http import UserRequest

_POLARITIES = [
    {
        "value": POSITIVE,
        "tone": "positive",
        "sign": "+",
        "title": pgettext_lazy("mark", "Positive"),
    },
    {
        "value": NEGATIVE,
        "tone": "negative",
        "sign": "−",
        "title": pgettext_lazy("mark", "Negative"),
    },
    {"value": NEUTRAL, "tone": "neutral", "sign": "○", "title": pgettext_lazy("mark", "Neutral")},
]
_SKIP_REASONS = [_("I am not sure"), _("It needs more context"), _("I do not know the subject")]


@require_safe
def editor(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.member_for(request.user, project_id).project
    return render(request, "annotation/editor.html", _context(request, project))


@require_safe
def rulings(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_rule(request.user, project_id)
    context = _context(request, project)
    if chosen := request.GET.get("item"):
        if not (chosen.isdecimal() and len(chosen) < 19):
            raise Http404
        context["config"]["item"] = dispute_for(request.user, project, int(chosen)).item.pk
        back = request.GET.get("next", "")
        if url_has_allowed_host_and_scheme(back, allowed_hosts=None):
            context["config"]["next"] = back
    return render(request, "annotation/rulings.html", context)


def _context(request: UserRequest, project: Project) -> dict[str, Any]:
    return {
        "project": project,
        "config": _config(request, project),
        "login_url": f"{reverse('login')}?{urlencode({'next': request.get_full_path()})}",
        "label_buttons": _label_buttons(project),
        "void_title": project.title_of(VOID) if VOID in project.labels else None,
        "guideline": guideline_html(project),
        "organizes": access.organizes(request.user, project),
        "polarities": _POLARITIES,
        "skip_reasons": _SKIP_REASONS,
    }


def _config(request: UserRequest, project: Project) -> dict[str, Any]:
    """All that the scripts know about the kind of project."""
    kind = project.scheme
    return {
        "api": "/api/v1/",
        "csrfCookie": settings.CSRF_COOKIE_NAME,
        "project": project.pk,
        "owner": identity_of(request.user),
        # Ids start again in a new data folder at the same address; what browsers kept must not.
        "scope": f"{request.user.pk}:{project.pk}:{request.user.date_joined.timestamp():.0f}",
        "marksField": kind.marks_field,
        "spanField": kind.span_field,
        "hasTargets": kind.has_targets,
        "hasTopics": kind is RETRIEVAL,
        "polarities": [POSITIVE, NEGATIVE, *([NEUTRAL] if project.allow_neutral else [])],
        "impliedLabels": _implied_labels(kind) if kind.marks_field else None,
        "emptyLabel": _empty_label(kind),
        "offered": project.labels,
        "labels": [{"name": name, "title": project.title_of(name)} for name in kind.labels],
        "reasons": [{"name": name, "title": project.title_of(name)} for name in project.reasons],
        "modifiers": MODIFIERS if kind.marks_field and not kind.has_targets else None,
        "guidelineVersion": project.guideline_version,
        "edition": edition_of(project),
    }


def _implied_labels(kind: Kind) -> dict[str, str]:
    """The kind's rule as a table, by the polarities present, so that no script repeats it."""
    cases = {"": [], "+": [POSITIVE], "-": [NEGATIVE], "+-": [POSITIVE, NEGATIVE]}
    return {
        signs: kind.implied_label(Mark("", (0, 0), polarity) for polarity in polarities)
        for signs, polarities in cases.items()
    }


def _empty_label(kind: Kind) -> str:
    """The label of an item with nothing to say, which takes a single key."""
    if kind.marks_field:
        return kind.implied_label([])
    return "irrelevant" if kind is RETRIEVAL else "none"


def _label_buttons(project: Project) -> list[dict[str, Any]]:
    """Hiding a label leaves the others their keys, which fingers have learned."""
    empty = _empty_label(project.scheme)
    labels = [label for label in project.scheme.labels if label not in (empty, VOID)]
    keys = {label: str(number) for number, label in enumerate(labels, start=1)} | {empty: "Space"}
    return [
        # "Unmarked" is the only label, whose name would not tell people what the key is for.
        {"name": label, "title": project.title_of(label), "key": key, "unmarked": not labels}
        for label, key in keys.items()
        if label in project.labels
    ]
