from collections.abc import Collection
from typing import Any

from django.contrib import messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from annotation import access
from annotation.exchange import exporting, importing
from annotation.exchange.forms import NewProjectForm, PreviewForm, ProjectLabelsForm
from annotation.exchange.proposals import shown_proposal
from annotation.exchange.rows import EXPORTS
from annotation.formats import Format, TransferReport, formats_for
from annotation.formats.losses import at_stake
from annotation.kinds import Kind
from annotation.models.exchange import ReportPage, Transfer
from baobian.accounts.access import require_organizer
from baobian.http import UserRequest, errors_in
from baobian.jobs.services import error_of
from corpus.access import corpus_for

_RECENT = 8
_ROLES = {"text": _("Text"), "id": _("Id"), "label": _("Label"), "annotator": _("Annotator")}
_EXPORTS = {
    "gold": (_("Gold"), _("One answer for each settled sentence.")),
    "judgments": (_("Judgments"), _("Each answer that counts, with who gave it.")),
    "history": (_("Full history"), _("Every answer, revised and late ones too.")),
    "documents": (_("Documents"), _("Whole texts, with their imported columns.")),
    "sentences": (_("Sentences"), _("The texts alone, with their ids.")),
    "everything": (
        _("Whole project"),
        _("Sentences, answers and gold in one file, for importing on another server."),
    ),
}
_OTHER_OFFSETS = {
    "doccano": ("codepoints", _("In code points")),
    "uie": ("utf16", _("In UTF-16 units")),
}


def exchange(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    form = ProjectLabelsForm(request)
    if form.is_valid():
        with errors_in(form):
            started = importing.import_labels(
                request.user, project_id, preview=True, **form.cleaned_data
            )
            return redirect("job", started.job_id)
    context = _tabs(request, EXPORTS)
    suitable = formats_for(context["what"], project.scheme, candidates=project.has_candidates)
    formats = _listed(suitable, project.scheme, context["what"])
    recent = _recent(project.transfers.all())
    context |= {"project": project, "form": form, "formats": formats}
    shown = request.GET.get("imported")
    context["imported"] = next((each for each in recent if str(each["id"]) == shown), None)
    return render(request, "annotation/exchange/project.html", context | {"recent": recent})


@require_safe
def corpus_export(request: UserRequest, corpus_id: int) -> HttpResponse:
    corpus = corpus_for(request.user, corpus_id)
    subsets = list(corpus.subsets.order_by("pk"))
    context = _tabs(request, exporting.CORPUS_EXPORTS)
    context |= {
        "corpus": corpus,
        "subsets": subsets,
        "subset": next((s for s in subsets if str(s.pk) == request.GET.get("subset")), None),
        "recent": _recent(Transfer.objects.filter(corpus_id=corpus.pk, job=None)),
    }
    context["formats"] = _listed(formats_for(context["what"], None), None, context["what"])
    return render(request, "annotation/exchange/corpus.html", context)


def new_from_labels(request: UserRequest) -> HttpResponse:
    require_organizer(request.user)
    form = NewProjectForm(request)
    if form.is_valid():
        with errors_in(form):
            started = importing.start_from_labels(request.user, preview=True, **form.cleaned_data)
            return redirect("job", started.job_id)
    return render(request, "annotation/exchange/new.html", {"form": form})


def import_again(request: UserRequest, transfer_id: int) -> HttpResponse:
    """The preview of an import, or its error. Only a preview without a fault can be confirmed."""
    transfer = exporting.transfer_for(request.user, transfer_id)
    job = transfer.job
    if not (job and importing.can_go_on(transfer)):
        return _from_stale_page(request, transfer)
    form, is_ready = PreviewForm(request, transfer, job.parameters), importing.is_proposal(transfer)
    if form.is_valid():
        with errors_in(form):
            is_confirmed = is_ready and "preview" not in request.POST
            choices = form.choices | {"preview": form.reads_differently or not is_confirmed}
            started = importing.try_again(request.user, transfer_id, **choices)
            if is_confirmed and choices["preview"]:
                messages.info(request, _("You changed how the file is read. Check it again."))
            return redirect("job", started.job_id)
    context = {"form": form, "transfer": transfer, "error": error_of(job), "is_ready": is_ready}
    columns = (transfer.found.get("table") or {}).get("columns", ())
    context |= {
        "columns": [(each["name"], _ROLES.get(each["role"])) for each in columns],
        "cells": list(zip(*(each["cells"] for each in columns), strict=True)),
    }
    if proposal := transfer.found.get("proposal"):
        listed = {"id": transfer.pk, "is_listed": is_ready}
        context["proposal"] = shown_proposal(proposal, transfer.project) | listed
    return render(request, "annotation/exchange/again.html", context)


def _from_stale_page(request: UserRequest, transfer: Transfer) -> HttpResponse:
    if (latest := importing.latest_after(request.user, transfer)) != transfer:
        if request.method == "POST":
            messages.info(request, gettext(importing.ALREADY_CONTINUED))
        return redirect("job", latest.job_id)
    messages.warning(request, _("The file is no longer kept. Upload it again."))
    if transfer.project_id:
        return redirect("exchange", transfer.project_id)
    return redirect("new-from-labels")


def _tabs(request: UserRequest, names: Collection[str]) -> dict[str, Any]:
    what = request.GET.get("what", "")
    what = what if what in names else next(iter(names))
    tabs = [(name, _EXPORTS[name][0]) for name in names]
    return {"what": what, "tabs": tabs, "about": _EXPORTS[what][1]}


def _listed(formats: list[Format], scheme: Kind | None, what: str) -> list[dict[str, Any]]:
    kind = None if what == "sentences" else scheme
    return [
        {
            "name": each.name,
            "title": gettext(each.title),
            "cannot_hold": each.cannot_store(at_stake(what, kind), gettext),
            "advice": scheme and (advice := each.advice(scheme)) and gettext(advice),
            "other": _OTHER_OFFSETS.get(each.name) if kind and kind.marks_field else None,
            "lacks": ", ".join(exporting.lacked_titles(each, kind)) if kind else "",
        }
        for each in formats
    ]


def _recent(transfers: QuerySet[Transfer]) -> list[dict[str, Any]]:
    """A preview or a failure that was gone on from is shown by what followed it."""
    transfers = transfers.exclude(found__has_key="next").select_related("job").defer("found")
    has_pages = Exists(ReportPage.objects.filter(transfer=OuterRef("pk")))
    newest = transfers.annotate(is_listed=has_pages).order_by("-pk")[:_RECENT]
    return [
        {"id": each.pk, "transfer": each, **TransferReport(each.report).describe(gettext)}
        | {"is_listed": each.is_listed, "is_proposal": importing.is_proposal(each)}
        for each in newest
    ]
