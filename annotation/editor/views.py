"""The editor, whose scripts call the public API, and the organizer's page of questions."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from annotation import access
from annotation.editor import questions as services
from annotation.editor.presentation import edition_of
from annotation.guidelines import guideline_html
from annotation.items.blindness import HiddenItems
from annotation.kinds import RETRIEVAL, Kind
from annotation.kinds.answers import NEGATIVE, NEUTRAL, POSITIVE, VOID, Mark
from annotation.kinds.modifiers import MODIFIERS
from annotation.models import Project
from baobian.api.endpoints import identity_of
from baobian.http import UserRequest, errors_as_messages
from baobian.paging import paginate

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

_PAGE_SIZE = 20


@require_safe
def editor(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.member_for(request.user, project_id).project
    return render(request, "annotation/editor/editor.html", page_context(request, project))


def page_context(request: UserRequest, project: Project) -> dict[str, Any]:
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
        # A new data folder at the same address reuses ids, but must not reuse browsers' drafts.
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
    """The label of an item with no opinion, which is submitted with a single key."""
    if kind.marks_field:
        return kind.implied_label([])
    return "irrelevant" if kind is RETRIEVAL else "none"


def _label_buttons(project: Project) -> list[dict[str, Any]]:
    """When a label is hidden, the others keep the keys that annotators are used to."""
    empty = _empty_label(project.scheme)
    labels = [label for label in project.scheme.labels if label not in (empty, VOID)]
    keys = {label: str(number) for number, label in enumerate(labels, start=1)} | {empty: "Space"}
    return [
        # If this is the only button, its label's name would not say what the key is for.
        {"name": label, "title": project.title_of(label), "key": key, "unmarked": not labels}
        for label, key in keys.items()
        if label in project.labels
    ]


@require_safe
def questions(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    page = paginate(request, services.list_questions(request.user, project_id), _PAGE_SIZE)
    blindfold = HiddenItems(request.user, project)
    context = {
        "project": project,
        "page": page,
        "questions": [
            (each, None if blindfold.covers(each.assignment.item) else each.assignment.judgment)
            for each in page
        ],
        "longest": services.MAX_TEXT_LENGTH,
    }
    return render(request, "annotation/editor/questions.html", context)


@require_POST
def reply(request: UserRequest, question_id: int) -> HttpResponse:
    question = services.question_to_answer(request.user, question_id)
    with errors_as_messages(request):
        # A form sends two characters for each line end that its length limit counted as one.
        text = request.POST.get("text", "").replace("\r\n", "\n")
        services.reply(request.user, question_id, text)
        messages.success(request, gettext("The reply is sent."))
    return redirect("questions", question.project_id)
