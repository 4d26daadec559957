from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from baobian.http import UserRequest, confirmation, errors_as_messages
from baobian.models import Job
from baobian.stamps import stamp
from corpus import queries
from corpus.duplicates import services
from corpus.duplicates.differences import compare
from corpus.models import Corpus
from corpus.models.curation import DuplicateScan
from corpus.pages import back_to_page, number_in, on_corpus

_THRESHOLDS = (50, 60, 70, 80, 90, 100)
_GROUPS_A_PAGE = 10
_COPIES_A_GROUP = 3
_ROWS_A_PAGE = 25


@require_http_methods(["GET", "HEAD", "POST"])
@on_corpus
def duplicates_page(request: UserRequest, corpus: Corpus) -> HttpResponse:
    if request.method == "POST":
        with errors_as_messages(request):
            if (percent := number_in(request.POST, "percent")) is not None:
                return redirect(
                    "job", services.start_scan(request.user, corpus.pk, percent / 100).pk
                )
            _change(request, corpus)
        return back_to_page(request)
    scan = services.finished_scan(corpus)
    context = {
        "corpus": corpus,
        "scan": scan,
        "running": corpus.scans.filter(job__state__in=Job.ACTIVE).first(),
        "thresholds": _THRESHOLDS,
        "percent": round(100 * (scan.threshold if scan else services.USUAL_THRESHOLD)),
    }
    return render(request, "corpus/duplicates/duplicates.html", context | _findings(request, scan))


@require_http_methods(["GET", "HEAD", "POST"])
@on_corpus
def aside_page(request: UserRequest, corpus: Corpus) -> HttpResponse:
    if request.method == "POST":
        if "all_back" in request.POST and (page := _ask_before_all_back(request, corpus)):
            return page
        with errors_as_messages(request):
            _change(request, corpus)
        return back_to_page(request)
    pages = Paginator(queries.documents_aside(corpus), _ROWS_A_PAGE)
    context = {"corpus": corpus, "page": pages.get_page(request.GET.get("page"))}
    return render(request, "corpus/duplicates/aside.html", context)


def _ask_before_all_back(request: UserRequest, corpus: Corpus) -> HttpResponse | None:
    count = queries.documents_aside(corpus).count()
    consequences = [
        _("Documents to bring back: %(count)s.") % {"count": count},
        _("No record is kept of which ones were set aside."),
    ]
    return confirmation(request, _("Bring all documents back?"), consequences, _("Bring all back"))


def _findings(request: UserRequest, scan: DuplicateScan | None) -> dict[str, object]:
    """A page of groups with their first copies, or a page of one group's copies."""
    if not scan:
        return {}
    group, number = number_in(request.GET, "group"), request.GET.get("page")
    if group and (first := scan.copies.filter(group=group, number=1).first()):
        page = Paginator(range(1, first.group_size + 1), _ROWS_A_PAGE).get_page(number)
        copies = scan.copies.filter(group=group, number__in=list(page))
    else:
        page = Paginator(range(1, scan.group_count + 1), _GROUPS_A_PAGE).get_page(number)
        group, copies = None, scan.copies.filter(group__in=list(page), number__lte=_COPIES_A_GROUP)
    seen = {
        each: stamp(services.aside_in_group(scan, each)) for each in ([group] if group else page)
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


def _change(request: UserRequest, corpus: Corpus) -> None:
    actor, posted = request.user, request.POST
    scan_id = number_in(posted, "scan") or 0
    if (group := number_in(posted, "in_group")) is not None:
        services.require_group_unchanged(corpus, scan_id, group, posted.get("seen"))
    for name, aside in (("aside", True), ("back", False)):
        if (position := number_in(posted, name)) is not None:
            services.set_aside(actor, corpus.pk, [position], aside=aside)
            return
    if "all_back" in posted:
        count = services.bring_all_back(actor, corpus.pk)
        messages.success(request, _("Documents brought back: %(count)s.") % {"count": count})
    elif posted.keys() & {"group", "identical", "all"}:
        count = services.set_copies_aside(
            actor,
            corpus.pk,
            scan_id,
            group=number_in(posted, "group"),
            identical="identical" in posted,
        )
        messages.success(request, _("Documents set aside: %(count)s.") % {"count": count})
    else:
        raise BadRequest
