from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Left
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from baobian.accounts.access import require_organizer
from baobian.downloads import table_download
from baobian.http import UserRequest, errors_in
from baobian.jobs.services import error_of, jobs_of
from baobian.models import Job
from baobian.paging import paginate
from corpus import access
from corpus.formats import MAX_FILE_BYTES
from corpus.formats.limits import size_error
from corpus.imports import services
from corpus.imports.forms import DROP_REASONS, AddForm, ImportForm, PreviewForm
from corpus.imports.reports import DROP_COLUMNS, count_listed, dropped_rows

_PAGE_SIZE = 50


@require_safe
def corpora(request: UserRequest) -> HttpResponse:
    context = {
        "corpora": access.corpora_of(request.user).select_related("owner"),
        "archived": access.archived_corpora_of(request.user).select_related("owner"),
    }
    return render(request, "corpus/documents/list.html", context)


def import_corpus(request: UserRequest) -> HttpResponse:
    require_organizer(request.user)
    form = ImportForm(request)
    if form.is_valid():
        with errors_in(form):
            return redirect("job", services.import_corpus(request.user, **form.given()).job_id)
    _recall(request, form, jobs_of(request.user).filter(kind=services.IMPORT_JOB))
    return render(request, "corpus/imports/import.html", _form_context(form))


@require_POST
def preview(request: UserRequest) -> HttpResponse:
    """The part of the import forms that depends on the file."""
    require_organizer(request.user)
    form, context = PreviewForm(request), {}
    if form.is_valid():
        given = {key: value for key, value in form.given().items() if key not in ("name", "credit")}
        with errors_in(form):
            found, error = services.preview(request.user, **given)
            form.show_detected(found, has_failed=bool(error))
            documents = [
                document | {"dropped": DROP_REASONS.get(document["dropped"])}
                for document in found["documents"]
            ]
            context = {
                **found,
                "documents": documents,
                "is_addition": "corpus" in given,
                "left_out": _with_reasons(found["left_out"]),
                "dropped": _counts_by_reason(found["dropped"]),
            }
            if error:
                raise error
    return render(request, "corpus/imports/preview.html", {"form": form, **context})


def imports(request: UserRequest, corpus_id: int) -> HttpResponse:
    corpus = access.corpus_for(request.user, corpus_id)
    if not corpus.is_ready:
        return redirect("job", corpus.job_id)
    form = AddForm(request)
    if form.is_valid():
        with errors_in(form):
            imported = services.add_documents(request.user, corpus_id, **form.given())
            return redirect("job", imported.job_id)
    _recall(request, form, Job.objects.filter(intake__corpus=corpus))
    page = paginate(request, services.imports_of(corpus), _PAGE_SIZE)
    rows = [(imported, sum(imported.dropped.values())) for imported in page]
    context = {"corpus": corpus, "page": page, "imports": rows, **_form_context(form)}
    return render(request, "corpus/imports/imports.html", context)


@require_safe
def report(request: UserRequest, corpus_id: int, import_id: int) -> HttpResponse:
    imported = services.import_for(request.user, corpus_id, import_id)
    numbers = range(1, count_listed(imported) + 1)
    page = paginate(request, numbers, _PAGE_SIZE)
    drops = imported.drops.filter(number__in=page.rows).order_by("number")
    cells = drops.values_list("reason", "file", "line", "key", Left("text", 200))
    shown = (dict(zip(DROP_COLUMNS, row, strict=True)) for row in cells)
    context = {
        "corpus": imported.corpus,
        "current": "corpus-imports",
        "intake": imported,
        "error": error_of(imported.job),
        "dropped": _counts_by_reason(imported.dropped),
        "page": page,
        "drops": _with_reasons(shown),
        "has_unlisted": sum(imported.dropped.values()) > len(numbers),
    }
    return render(request, "corpus/imports/report.html", context)


@require_safe
def download_dropped(request: UserRequest, corpus_id: int, import_id: int) -> HttpResponseBase:
    imported = services.import_for(request.user, corpus_id, import_id)
    names = {reason: str(name) for reason, name in DROP_REASONS.items()}
    rows = ([names[reason], *cells] for reason, *cells in dropped_rows(imported))
    columns = (_("Reason"), _("File"), _("Line"), "id", "text")
    return table_download(columns, rows, f"{imported.corpus.name}-dropped", "csv")


def _recall(request: UserRequest, form: AddForm, jobs: QuerySet[Job]) -> None:
    """After "Try again", the address names the job that failed."""
    after = request.GET.get("after", "")
    if not form.is_bound and after.isdecimal() and len(after) < 19:
        stopped = jobs.filter(pk=int(after), state__in=(Job.State.FAILED, Job.State.CANCELLED))
        if job := stopped.first():
            form.repeat(job)


def _with_reasons(drops: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    return [{**drop, "reason": DROP_REASONS[drop["reason"]]} for drop in drops]


def _counts_by_reason(counts: dict[str, int]) -> list[tuple[object, int]]:
    return [(name, counts[reason]) for reason, name in DROP_REASONS.items() if reason in counts]


def _form_context(form: AddForm) -> dict[str, object]:
    return {"form": form, "most_bytes": MAX_FILE_BYTES, "too_large": size_error(None).render(_)}
