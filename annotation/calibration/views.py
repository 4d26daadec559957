from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from annotation import access
from annotation.calibration import services
from annotation.guidelines.services import add_example
from annotation.items.bulk_changes import require_not_archived
from annotation.models import Project
from baobian.http import UserRequest, confirmation, errors_as_messages
from baobian.paging import paginate
from corpus.queries import columns_of

_CASES_PER_PAGE = 50


@require_safe
def meeting(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    cases = services.calibration_cases(project)
    answered = [case for case in cases if case.answers or case.item.gold]
    page = paginate(request, answered, _CASES_PER_PAGE)
    context = {
        "project": project,
        "size": len(cases),
        "page": page,
        "columns": columns_of((each.item.sentence_id for each in page), project.scheme.context),
        "attendance": services.calibration_progress(project),
        "unanimous": sum(case.is_unanimous for case in cases),
        "disputed": sum(bool(case.disagreement) for case in cases),
        "unruled": sum(bool(case.disagreement) and not case.item.gold for case in cases),
    }
    return render(request, "annotation/calibration/meeting.html", context)


@require_POST
def decide(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    suffix, seen = f"?page={_number(request, 'page')}", request.POST.get("seen")
    with errors_as_messages(request):
        if "adopt" in request.POST:
            item = services.adopt(request.user, project_id, _number(request, "adopt"), seen)
            suffix += f"#item-{item.pk}"
        elif "example" in request.POST:
            item_id, comment = _number(request, "example"), request.POST.get("comment", "")
            add_example(request.user, project_id, item_id, comment.replace("\0", ""), seen)
            suffix += f"&added={item_id}#item-{item_id}"
        elif "open" in request.POST:
            return _open(request, project)
    return redirect(reverse("calibration", args=[project_id]) + suffix)


def _open(request: UserRequest, project: Project) -> HttpResponse:
    if not project.is_calibrating:
        messages.info(request, _("Calibration had already ended."))
        return redirect("project", project.pk)
    require_not_archived(project)
    question = _("End calibration and open the project?")
    if page := confirmation(
        request, question, _consequences_of_opening(project), _("Open the project")
    ):
        return page
    if services.end_calibration(request.user, project.pk).state == Project.State.OPEN:
        messages.success(request, _("The project is open. Everyone can continue labelling."))
    else:
        paused = _("Calibration has ended, but nobody gets work until you resume the project.")
        messages.warning(request, paused)
    return redirect("project", project.pk)


def _consequences_of_opening(project: Project) -> list[str]:
    cases = services.calibration_cases(project)
    unruled = [case for case in cases if not case.item.gold]
    unanimous = sum(case.is_unanimous for case in unruled)
    differing = sum(bool(case.disagreement) for case in unruled)
    counts = {
        _("Items that you ruled on, which keep their gold: %(count)s."): len(cases) - len(unruled),
        _("Unanimous items, which become gold: %(count)s."): unanimous,
        _("Items with disagreement and no ruling, which are labelled again: %(count)s."): differing,
        _("Items with fewer than two answers, which join the queue: %(count)s."): (
            len(unruled) - unanimous - differing
        ),
        _("People who have not finished, and will calibrate on their own: %(count)s."): sum(
            done < len(cases) for _member, done in services.calibration_progress(project)
        ),
    }
    lines = [line % {"count": count} for line, count in counts.items() if count]
    if project.state == Project.State.PAUSED:
        lines.append(_("Nobody is given work while the project is paused."))
    return [*lines, _("Calibration cannot be started again.")]


@require_safe
def lessons(request: UserRequest, project_id: int) -> HttpResponse:
    member = access.member_for(request.user, project_id)
    found = services.calibration_results(member)
    context = {
        "project": member.project,
        "lessons": found,
        "columns": columns_of(
            (each.item.sentence_id for each in found), member.project.scheme.context
        ),
        "agreeing": sum(lesson.agrees for lesson in found),
    }
    return render(request, "annotation/calibration/lessons.html", context)


def _number(request: UserRequest, name: str) -> int:
    try:
        return int(request.POST.get(name, "1"))
    except ValueError:
        raise Http404 from None
