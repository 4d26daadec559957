from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from analysis.llm import services, trials
from analysis.llm.failures import describe_failure, list_failures
from analysis.llm.forms import LlmForm, TrialForm
from analysis.llm.pages import with_consent
from annotation.access import project_to_organize
from baobian.http import UserRequest, errors_as_messages, errors_in
from baobian.paging import number_in, paginate
from corpus.access import corpora_of

PAGE_SIZE = 20
FAILURES_PER_PAGE = 100


def llm(request: UserRequest, project_id: int) -> HttpResponse:
    project = project_to_organize(request.user, project_id)
    state = services.describe_llm(request.user, project_id)
    posted = request.POST if request.method == "POST" else None
    form = LlmForm(posted, initial=state | state["prompt"])
    if form.is_valid():
        with errors_in(form):
            changes = {name: form.cleaned_data[name] for name in form.changed_data}
            services.change_settings(request.user, project_id, **changes)
            messages.success(request, _("Saved."))
            return redirect("llm", project_id)
    tried = trials.trials_of(request.user, project_id)
    newest = tried.filter(job__state="done").first()
    context = {
        "project": project,
        "llm": state,
        "form": form,
        "page": paginate(request, tried, PAGE_SIZE),
        "gold": newest and newest.summary.get("gold"),
        "failed": list_failures(request.user, project_id)
        .values("key")
        .distinct()
        .order_by()
        .count(),
        "corpora": corpora_of(request.user).filter(is_ready=True).values_list("pk", "name"),
    }
    return render(request, "analysis/llm/llm.html", context)


@require_POST
def consent(request: UserRequest, project_id: int) -> HttpResponse:
    def agree(send_to: str) -> HttpResponse:
        services.agree(request.user, project_id, send_to)
        return redirect("llm", project_id)

    with errors_as_messages(request):
        if not request.POST.get("withdraw"):
            return with_consent(request, agree)
        services.withdraw(request.user, project_id)
    return redirect("llm", project_id)


@require_POST
def start_trial(request: UserRequest, project_id: int) -> HttpResponse:
    def start(send_to: str) -> HttpResponse:
        trial = trials.start_trial(request.user, project_id, send_to=send_to, **form.cleaned_data)
        return redirect("trial", project_id, trial.pk)

    project_to_organize(request.user, project_id)
    if (form := TrialForm(request.POST)).is_valid():
        with errors_as_messages(request):
            return with_consent(request, start)
    return redirect("llm", project_id)


@require_safe
def trial(request: UserRequest, project_id: int, trial_id: int) -> HttpResponse:
    found = get_object_or_404(trials.trials_of(request.user, project_id), pk=trial_id)
    usage = found.prompt.usage
    context = {
        "project": usage.project,
        "current": "llm",
        "trial": found,
        "facts": trials.describe_trial(found),
        "rows": trials.describe_rows(found),
        "tokens_left": max(usage.token_budget - usage.tokens_spent, 0),
    }
    return render(request, "analysis/llm/trial.html", context)


@require_safe
def failures(request: UserRequest, project_id: int) -> HttpResponse:
    found = list_failures(request.user, project_id, number_in(request, "job"))
    page = paginate(request, found, FAILURES_PER_PAGE)
    context = {
        "project": project_to_organize(request.user, project_id),
        "current": "llm",
        "page": page,
        "failures": [describe_failure(each) | {"at": each.job.created_at} for each in page],
    }
    return render(request, "analysis/llm/failures.html", context)
