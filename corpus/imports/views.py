from django.core.paginator import Paginator
from django.db.models.functions import Left
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from baobian.accounts.access import require_organizer
from baobian.downloads import table_download
from baobian.http import UserRequest, errors_in
from baobian.jobs.services import error_of
from corpus import access
from corpus.formats import MAX_FILE_BYTES
from corpus.formats.limits import size_error
from corpus.imports import services
from corpus.imports.forms import DROP_REASONS, AddForm, ImportForm
from corpus.imports.reports import count_listed, dropped_rows

_A_PAGE = 50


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
            form.offer_findings(found)
            documents = [
                document | {"dropped": DROP_REASONS.get(document["dropped"])}
                for document in found["documents"]
            ]
            context = {**found, "documents": documents, "dropped": _named(found["dropped"])}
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
            intake = services.add_documents(request.user, corpus_id, **form.given())
            return redirect("job", intake.job_id)
    page = Paginator(services.imports_of(corpus), _A_PAGE).get_page(request.GET.get("page"))
    rows = [(intake, sum(intake.dropped.values())) for intake in page]
    context = {"corpus": corpus, "page": page, "imports": rows, **_form_context(form)}
    return render(request, "corpus/imports/imports.html", context)


@require_safe
def report(request: UserRequest, corpus_id: int, import_id: int) -> HttpResponse:
    intake = services.import_for(request.user, corpus_id, import_id)
    numbers = range(1, count_listed(intake) + 1)
    page = Paginator(numbers, _A_PAGE).get_page(request.GET.get("page"))
    drops = intake.drops.filter(number__in=list(page)).order_by("number")
    shown = drops.values("reason", "file", "line", "key", start=Left("text", 200))
    context = {
        "corpus": intake.corpus,
        "current": "corpus-imports",
        "intake": intake,
        "error": error_of(intake.job),
        "dropped": _named(intake.dropped),
        "page": page,
        "drops": [{**drop, "reason": DROP_REASONS[drop["reason"]]} for drop in shown],
    }
    return render(request, "corpus/imports/report.html", context)


@require_safe
def download_dropped(request: UserRequest, corpus_id: int, import_id: int) -> HttpResponseBase:
    intake = services.import_for(request.user, corpus_id, import_id)
    names = {reason: str(name) for reason, name in DROP_REASONS.items()}
    rows = ([names[reason], *cells] for reason, *cells in dropped_rows(intake))
    columns = (_("Reason"), _("File"), _("Line"), "id", "text")
    return table_download(columns, rows, f"{intake.corpus.name}-dropped", "csv")


def _named(counts: dict[str, int]) -> list[tuple[object, int]]:
    return [(name, counts[reason]) for reason, name in DROP_REASONS.items() if reason in counts]


def _form_context(form: AddForm) -> dict[str, object]:
    return {"form": form, "most_bytes": MAX_FILE_BYTES, "too_large": size_error(None).render(_)}
