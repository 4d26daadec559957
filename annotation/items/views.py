from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from annotation import access
from annotation.items import bulk_changes, confirmed, services
from annotation.items.filters import FILTER_NAMES, REPEATED_FILTERS, Filters
from annotation.items.history import summaries
from annotation.items.menus import filter_menus
from annotation.models import Project
from annotation.queue.checks import checks_left
from baobian.http import UserRequest, errors_as_messages
from baobian.paging import number_in

PAGE_SIZE = 50
# Counting reads the whole project, so filtered items are counted only up to this project size.
_COUNTED_UP_TO = 100_000


@require_safe
def items(request: UserRequest, project_id: int) -> HttpResponse:
    project, given = access.project_to_organize(request.user, project_id), _filters_in(request)
    context = {"project": project, "given": given, "query": urlencode(given, doseq=True)}
    filters = Filters()
    with errors_as_messages(request):
        search = services.search_items(request.user, project_id, given)
        filters = search.filters
        after, before = number_in(request, "after") or 0, number_in(request, "before")
        page = search.page(PAGE_SIZE, after=after, before=before)
        count = None if given else search.size
        if not (page.earlier or page.later):
            count = len(page.rows)
        elif given and search.size <= _COUNTED_UP_TO:
            count = search.everything().count()
        context |= {
            "filters": filters,
            "rows": summaries(page.rows, search.blindfold, filters.person),
            "page": page,
            "count": count,
        }
    context["menus"] = list(filter_menus(project, given, filters))
    return render(request, "annotation/items/list.html", context)


@require_safe
def item(request: UserRequest, item_id: int) -> HttpResponse:
    project, history = services.item_history(request.user, item_id)
    context = {
        "project": project,
        "item": history,
        "current": "items",
        "can_requeue": services.items_to_change(
            request.user, project.pk, "requeue", items=[item_id]
        ).items.exists(),
    }
    return render(request, "annotation/items/history.html", context)


@require_http_methods(["GET", "POST"])
def change(request: UserRequest, project_id: int, change: str) -> HttpResponse:
    """Asks for confirmation, with the count. The URL names one `item`, or else has filters."""
    project, given = access.project_to_organize(request.user, project_id), _filters_in(request)
    back, chosen = f"{reverse('items', args=[project_id])}?{urlencode(given, doseq=True)}", None
    with errors_as_messages(request):
        if "item" in request.GET:
            chosen = [number_in(request, "item") or 0]
        found = services.items_to_change(
            request.user, project_id, change, filters=given, items=chosen
        )
        back = reverse("item", args=chosen) if chosen else back
        seen = request.POST.get("seen")
        if request.method == "GET" or not seen:
            context = {"change": change, "is_everything": not (given or chosen), "back": back}
            return _confirmation_page(request, project, found, context)
        item_ids, others = confirmed.confirmed_items(found.items, seen)
        if others:
            left_alone = _("Items left out because they changed before you confirmed: %(count)s.")
            messages.warning(request, left_alone % {"count": others})
        if change in ("reopen", "requeue"):
            start = (
                bulk_changes.reopen_items if change == "reopen" else bulk_changes.requeue_skipped
            )
            return redirect("job", start(request.user, project_id, item_ids).pk)
        count = bulk_changes.set_checks(request.user, project_id, item_ids, change == "check")
        messages.success(request, _("Items changed: %(count)s.") % {"count": count})
    return redirect(back)


def _confirmation_page(
    request: UserRequest, project: Project, found: services.Selection, context: dict[str, Any]
) -> HttpResponse:
    seen, count = confirmed.sign_items(found.items)
    context |= {"project": project, "current": "items", "seen": seen, "examples": found.examples}
    context |= {"count": count, "shown": f"{count:,}"}
    if context["change"] == "check" and count:
        left = checks_left(project, found.items)
        context |= {"left": list(left.items()), "reaches_nobody": not any(left.values())}
    return render(request, "annotation/items/confirm.html", context)


def _filters_in(request: UserRequest) -> dict[str, Any]:
    given: dict[str, Any] = {name: request.GET.get(name, "").strip() for name in FILTER_NAMES}
    given |= {name: list(filter(None, request.GET.getlist(name))) for name in REPEATED_FILTERS}
    return {name: value for name, value in given.items() if value}
