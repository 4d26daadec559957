from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from baobian.http import UserRequest, confirmation, errors_as_messages
from baobian.models import Job
from baobian.paging import paginate
from baobian.stamps import stamp
from corpus import queries
from corpus.duplicates import services
from corpus.duplicates.differences import compare
from corpus.models import Corpus
from corpus.models.duplicates import DuplicateScan
from corpus.pages import back_to_page, strict_number, with_corpus

_THRESHOLDS = (50, 60, 70, 80, 90, 100)
_GROUPS_PER_PAGE = 10
_COPIES_PER_GROUP = 3
_ROWS_PER_PAGE = 25


@require_http_methods(["GET", "HEAD", "POST"])
@with_corpus
def duplicates_page(request: UserRequest, corpus: Corpus) -> HttpResponse:
    if request.method == "POST":
        with errors_as_messages(request):
            if (percent := strict_number(request.POST, "percent")) is not None:
                return redirect(
                    "job", services.start_scan(request.user, corpus.pk, percent / 100).pk
                )
            _exclude_or_restore(request, corpus)
        return back_to_page(request)
    scan = services.finished_scan(corpus)
    context = {
        "corpus": corpus,
        "scan": scan,
        "running": corpus.scans.filter(job__state__in=Job.ACTIVE).first(),
        "thresholds": _THRESHOLDS,
        "percent": round(100 * (scan.threshold if scan else services.DEFAULT_THRESHOLD)),
    }
    return render(
        request, "corpus/duplicates/duplicates.html", context | _groups_context(request, scan)
    )


@require_http_methods(["GET", "HEAD", "POST"])
@with_corpus
def excluded_page(request: UserRequest, corpus: Corpus) -> HttpResponse:
    if request.method == "POST":
        if "all_back" in request.POST and (question := _confirm_restoring_all(request, corpus)):
            return question
        with errors_as_messages(request):
            _exclude_or_restore(request, corpus)
        return back_to_page(request)
    page = paginate(request, queries.excluded_documents(corpus), _ROWS_PER_PAGE)
    context = {"corpus": corpus, "page": page}
    return render(request, "corpus/duplicates/aside.html", context)


def _confirm_restoring_all(request: UserRequest, corpus: Corpus) -> HttpResponse | None:
    count = queries.excluded_documents(corpus).count()
    consequences = [
        _("Documents to restore: %(count)s.") % {"count": count},
        _("No record is kept of which ones were excluded."),
    ]
    return confirmation(request, _("Restore all documents?"), consequences, _("Restore all"))


def _groups_context(request: UserRequest, scan: DuplicateScan | None) -> dict[str, object]:
    """A page of groups with their first copies, or a page of one group's copies."""
    if not scan:
        return {}
    group = strict_number(request.GET, "group")
    if group and (first := scan.copies.filter(group=group, number=1).first()):
        page = paginate(request, range(1, first.group_size + 1), _ROWS_PER_PAGE)
        copies = scan.copies.filter(group=group, number__in=page.rows)
    else:
        page = paginate(request, range(1, scan.group_count + 1), _GROUPS_PER_PAGE)
        group, copies = None, scan.copies.filter(group__in=page.rows, number__lte=_COPIES_PER_GROUP)
    seen = {
        each: stamp(services.excluded_in_group(scan, each)) for each in ([group] if group else page)
    }
    pairs = [
        {
            "copy": copy,
            "comparison": compare(copy.original.text, copy.document.text),
            "seen": seen[copy.group],
        }
        for copy in copies.select_related("original", "document").order_by("group", "number")
    ]
    return {"page": page, "pairs": pairs, "one_group": group}


def _exclude_or_restore(request: UserRequest, corpus: Corpus) -> None:
    actor, posted = request.user, request.POST
    scan_id = strict_number(posted, "scan") or 0
    if (group := strict_number(posted, "in_group")) is not None:
        services.require_group_unchanged(corpus, scan_id, group, posted.get("seen"))
    for name, aside in (("aside", True), ("back", False)):
        if (position := strict_number(posted, name)) is not None:
            services.set_excluded(actor, corpus.pk, [position], aside=aside)
            return
    if "all_back" in posted:
        count = services.restore_all(actor, corpus.pk)
        messages.success(request, _("Documents restored: %(count)s.") % {"count": count})
    elif posted.keys() & {"group", "identical", "all"}:
        count = services.exclude_copies(
            actor,
            corpus.pk,
            scan_id,
            group=strict_number(posted, "group"),
            identical="identical" in posted,
        )
        messages.success(request, _("Documents excluded: %(count)s.") % {"count": count})
    else:
        raise BadRequest
