"""The editor, whose scripts call the public API, and the organizer's page of questions."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from annotation import access
from annotation.editor import questions as services
from annotation.editor.config import composer_context
from annotation.editor.presentation import edition_of
from annotation.guidelines import guideline_html
from annotation.items.blindness import HiddenItems
from annotation.models import Project
from baobian.api.endpoints import identity_of
from baobian.http import UserRequest, errors_as_messages
from baobian.paging import paginate
from corpus.queries import columns_of

_SKIP_REASONS = [_("I am not sure"), _("It needs more context"), _("I do not know the subject")]

_PAGE_SIZE = 20


@require_safe
def editor(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.member_for(request.user, project_id).project
    return render(request, "annotation/editor/editor.html", page_context(request, project))


def page_context(request: UserRequest, project: Project) -> dict[str, Any]:
    context = composer_context(project)
    context["config"] |= {
        "api": "/api/v1/",
        "csrfCookie": settings.CSRF_COOKIE_NAME,
        "project": project.pk,
        "owner": identity_of(request.user),
        # A new data folder at the same address reuses ids, but must not reuse browsers' drafts.
        "scope": f"{request.user.pk}:{project.pk}:{request.user.date_joined.timestamp():.0f}",
        "guidelineVersion": project.guideline_version,
        "edition": edition_of(project),
    }
    return context | {
        "project": project,
        "login_url": f"{reverse('login')}?{urlencode({'next': request.get_full_path()})}",
        "guideline": guideline_html(project),
        "organizes": access.organizes(request.user, project),
        "skip_reasons": _SKIP_REASONS,
    }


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
        "columns": columns_of(
            (each.assignment.item.sentence_id for each in page), project.scheme.context
        ),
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
