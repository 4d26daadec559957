from itertools import takewhile
from operator import itemgetter
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from analysis.learning import services, suspected_errors
from analysis.learning.forms import LabellingForm, LearningForm
from analysis.learning.labellings import label_corpus, labellings_of
from analysis.learning.learners import can_learn, stored_lexicons
from analysis.learning.retraining import LEAST_NEW_GOLD, gold_count
from analysis.llm.pages import with_consent
from analysis.method_settings.services import lexicon_choices, titles_of
from analysis.methods.learned import LEARNED
from analysis.methods.schemes import needs_examples
from annotation import access
from annotation.models import Project
from annotation.statistics.views import render_or_redirect, statistics_context
from baobian.http import UserRequest, errors_as_messages, errors_in
from baobian.jobs.services import error_of
from baobian.paging import paginate
from corpus.access import corpora_of
from corpus.queries import columns_of

PAGE_SIZE = 25


def learning(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    context = statistics_context(request, project, "assistance") | _context(request, project)
    return render_or_redirect(request, "analysis/learning/learning.html", context)


@require_POST
def switch(request: UserRequest, project_id: int) -> HttpResponse:
    with errors_as_messages(request):
        services.change_learning(request.user, project_id, on=request.POST.get("on") == "1")
    return redirect("learning", project_id)


@require_POST
def settings(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_organize(request.user, project_id)
    state = services.describe_learning(request.user, project_id)
    form = _settings_form(request, state, data=request.POST)
    if form.is_valid():
        with errors_in(form):
            services.change_learning(request.user, project_id, **form.changes())
            messages.success(request, _("Saved."))
            return redirect("learning", project_id)
    context = _context(request, project) | {"project": project, "form": form, "current": "learning"}
    return render(request, "analysis/learning/learning.html", context)


@require_POST
def train(request: UserRequest, project_id: int) -> HttpResponse:
    with errors_as_messages(request):
        job = services.train_now(request.user, project_id)
        if (count := gold_count(access.project_for(request.user, project_id))) < LEAST_NEW_GOLD:
            few = _("Training needs about %(least)s settled items. This project has %(count)s.")
            messages.warning(request, few % {"least": LEAST_NEW_GOLD, "count": count})
        elif job.owner_id == request.user.pk:
            return redirect("job", job.pk)
    return redirect("learning", project_id)


@require_POST
def label(request: UserRequest, project_id: int) -> HttpResponse:
    def start(send_to: str) -> HttpResponse:
        corpus, method = form.cleaned_data["corpus"], form.cleaned_data["method"] or LEARNED.name
        job = label_corpus(request.user, project_id, corpus, method=method, send_to=send_to).job
        is_own = job.owner_id == request.user.pk
        return redirect("job", job.pk) if is_own else redirect("learning", project_id)

    access.project_to_organize(request.user, project_id)
    if (form := LabellingForm(request.POST)).is_valid():
        with errors_as_messages(request):
            return with_consent(request, start)
    else:
        messages.error(request, _("Choose a corpus."))
    return redirect("learning", project_id)


def errors(request: UserRequest, project_id: int) -> HttpResponse:
    project = access.project_to_rule(request.user, project_id)
    if request.method == "POST":
        with errors_as_messages(request):
            started = suspected_errors.look_for_errors(request.user, project_id)
            if started.owner_id == request.user.pk:
                return redirect("job", started.pk)
        return redirect("suspected-errors", project_id)
    found = suspected_errors.list_errors(request.user, project_id)
    page = paginate(request, found, PAGE_SIZE)
    job = suspected_errors.last_search(project)
    organizes = access.organizes(request.user, project)
    context = {
        "project": project,
        "base": "annotation/project_base.html" if organizes else "annotation/reader_base.html",
        "current": "learning",
        "may_search": organizes and can_learn(project),
        "job": job,
        "error": job and error_of(job),
        "page": page,
        "columns": columns_of((each.item.sentence_id for each in page), project.scheme.context),
    }
    return render(request, "analysis/learning/suspected_errors.html", context)


@require_POST
def settle_error(request: UserRequest, project_id: int, doubt_id: int) -> HttpResponse:
    keeps_gold = request.POST.get("for") != "model"
    with errors_as_messages(request):
        suspected_errors.settle_error(request.user, project_id, doubt_id, keeps_gold=keeps_gold)
    query = urlencode({"page": request.POST.get("page", 1)})
    return redirect(f"{reverse('suspected-errors', args=[project_id])}?{query}")


def _settings_form(request: UserRequest, state: dict[str, Any], **options: Any) -> LearningForm:
    """The lexicons in use can be chosen too, whoever owns them."""
    in_use = {each.pk: each.name for each in stored_lexicons(state["lexicons"])}
    choices = in_use | dict(lexicon_choices(request.user, [LEARNED]))
    return LearningForm(list(choices.items()), initial=state, **options)


def _context(request: UserRequest, project: Project) -> dict[str, Any]:
    state = services.describe_learning(request.user, project.pk)
    return {
        "learning": state,
        "form": _settings_form(request, state),
        "needs_examples": needs_examples(project.scheme),
        "not_predicted": titles_of(project.scheme, state["not_predicted"]),
        "score": _latest_score(state["curve"]),
        "curve": _curve(state["curve"]),
        "suspected": suspected_errors.list_errors(request.user, project.pk).count(),
        "corpora": corpora_of(request.user).filter(is_ready=True).values_list("pk", "name"),
        "labellings": labellings_of(request.user, project.pk),
    }


def _latest_score(fits: list[dict[str, Any]]) -> float | None:
    """Every training scores the model in use, either as the new model or as the previous one."""
    last = fits[-1] if fits else {}
    return last.get("score" if last.get("is_adopted") else "rival_score")


def _curve(fits: list[dict[str, Any]]) -> list[tuple[str, list[tuple[int, float]]]]:
    """The scores since training last started over. The first point is the lexicon method's."""
    if not (scored := list(takewhile(itemgetter("held_out"), reversed(fits)))[::-1]):
        return []
    start = (0, scored[0]["rival_score"])
    lines = {"score": _("New model"), "rival_score": _("Previous model")}
    return [
        (title, [start, *((fit["trained_on"], fit[name]) for fit in scored)])
        for name, title in lines.items()
    ]
