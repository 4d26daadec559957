from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render

from analysis.learning.services import describe_learning
from analysis.llm.pages import with_consent
from analysis.method_settings.forms import MethodForm
from analysis.method_settings.services import (
    SUGGESTING_METHODS,
    lexicon_choices,
    present_settings,
    titles_of,
)
from analysis.methods.learned import LEARNED
from analysis.methods.neural import NEURAL
from analysis.methods.schemes import needs_examples
from analysis.suggestions import services
from annotation.access import project_to_organize
from annotation.titles import field_title
from baobian.http import UserRequest, errors_in
from baobian.paging import paginate

PAGE_SIZE = 20


def suggestions(request: UserRequest, project_id: int) -> HttpResponse:
    def start(send_to: str) -> HttpResponse:
        work = services.preannotate(request.user, project_id, send_to=send_to, **form.cleaned_data)
        return redirect("job", work.job_id)

    project = project_to_organize(request.user, project_id)
    methods = services.methods_for(project)
    if project.has_candidates:
        # These methods cannot learn from gold that covers only one word of a sentence.
        methods = {name: each for name, each in methods.items() if each not in (LEARNED, NEURAL)}
    posted = request.POST if request.method == "POST" else None
    form = MethodForm(posted, methods, lexicon_choices(request.user, methods.values()))
    if form.is_valid():
        with errors_in(form):
            return with_consent(request, start)
    passes = (
        project.preannotations.select_related("job")
        .annotate(failed=Count("job__failures"))
        .order_by("-pk")
    )
    page = paginate(request, passes, PAGE_SIZE)
    presented = [
        each | {"not_predicted": titles_of(project.scheme, each["of"].not_predicted)}
        for each in present_settings(SUGGESTING_METHODS, page)
    ]
    context = {
        "project": project,
        "form": form,
        "choices": [
            row | {"not_predicted": list(map(field_title, method.leaves_out(project.scheme)))}
            for row, method in zip(form.methods(), methods.values(), strict=True)
        ],
        "needs_examples": needs_examples(project.scheme),
        "learning": describe_learning(request.user, project_id),
        "page": page,
        "passes": presented,
    }
    return render(request, "analysis/suggestions/suggestions.html", context)
