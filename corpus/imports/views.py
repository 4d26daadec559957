from django.db.models.functions import Left
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from baobian.accounts.access import require_organizer
from baobian.downloads import table_download
from baobian.http import UserRequest, errors_in
from baobian.jobs.services import error_of
from baobian.paging import paginate
from corpus import access
from corpus.formats import MAX_FILE_BYTES
from corpus.formats.limits import size_error
from corpus.imports import services
from corpus.imports.forms import DROP_REASONS, AddForm, ImportForm
from corpus.imports.reports import count_listed, dropped_rows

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
    return render(request, "corpus/imports/import.html", _form_context(form))


@require_POST
def preview(request: UserRequest) -> HttpResponse:
    """The part of the import forms that depends on the file."""
    require_organizer(request.user)
    form, context = ImportForm(request), {}
    if form.is_valid():
        given = {key: value for key, value in form.given().items() if key not in ("name", "credit")}
        with errors_in(form):
            found, error = services.preview(request.user, **given)
            form.show_detected(found)
            documents = [
                document | {"dropped": DROP_REASONS.get(document["dropped"])}
                for document in found["documents"]
            ]
            context = {
                **found,
                "documents": documents,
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
    shown = drops.values("reason", "file", "line", "key", start=Left("text", 200))
    context = {
        "corpus": imported.corpus,
        "current": "corpus-imports",
        "intake": imported,
        "error": error_of(imported.job),
        "dropped": _counts_by_reason(imported.dropped),
        "page": page,
        "drops": [{**drop, "reason": DROP_REASONS[drop["reason"]]} for drop in shown],
    }
    return render(request, "corpus/imports/report.html", context)


@require_safe
def download_dropped(request: UserRequest, corpus_id: int, import_id: int) -> HttpResponseBase:
    imported = services.import_for(request.user, corpus_id, import_id)
    names = {reason: str(name) for reason, name in DROP_REASONS.items()}
    rows = ([names[reason], *cells] for reason, *cells in dropped_rows(imported))
    columns = (_("Reason"), _("File"), _("Line"), "id", "text")
    return table_download(columns, rows, f"{imported.corpus.name}-dropped", "csv")


def _counts_by_reason(counts: dict[str, int]) -> list[tuple[object, int]]:
    return [(name, counts[reason]) for reason, name in DROP_REASONS.items() if reason in counts]


def _form_context(form: AddForm) -> dict[str, object]:
    return {"form": form, "most_bytes": MAX_FILE_BYTES, "too_large": size_error(None).render(_)}
