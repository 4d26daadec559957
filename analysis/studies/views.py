from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from analysis.method_settings.families import FAMILIES, STUDY_METHODS
from analysis.method_settings.services import lexicon_choices, present_settings
from analysis.studies import services
from analysis.studies.access import studies_on, study_for, summary_of
from analysis.studies.forms import InducedLexiconForm, StudyForm, StudyProjectForm
from annotation.access import projects_of
from baobian.http import UserRequest, errors_in
from baobian.jobs.services import error_of
from baobian.paging import paginate
from corpus.access import corpus_for
from corpus.models import Corpus
from corpus.pages import with_corpus

PAGE_SIZE = 20


@with_corpus
def studies(request: UserRequest, corpus: Corpus) -> HttpResponse:
    subsets = list(corpus.subsets.order_by("pk").values_list("pk", "name"))
    forms = [
        StudyForm(request, family, lexicon_choices(request.user, family.surveys.values()), subsets)
        for family in FAMILIES.values()
    ]
    for form in forms:
        if form.is_valid():
            with errors_in(form):
                study = services.start_study(request.user, corpus.pk, **form.cleaned_data)
                return redirect("job", study.job_id)
    page = paginate(request, studies_on(corpus), PAGE_SIZE)
    listed = [(each, FAMILIES[each["of"].family]) for each in present_settings(STUDY_METHODS, page)]
    context = {"corpus": corpus, "forms": forms, "page": page, "studies": listed}
    return render(request, "analysis/studies/list.html", context | {"current": "studies"})


def study_page(request: UserRequest, study_id: int) -> HttpResponse:
    """Posting saves its words as a lexicon."""
    study = study_for(request.user, study_id)
    form = InducedLexiconForm(request, study)
    if form.is_valid():
        with errors_in(form):
            filled = {name: value for name, value in form.cleaned_data.items() if value}
            lexicon = services.save_induced(request.user, study_id, **filled)
            return redirect("job", lexicon.job_id)
    context = {
        "corpus": corpus_for(request.user, study.corpus_id),
        "current": "studies",
        "study": study,
        "family": FAMILIES[study.family],
        "method_settings": present_settings(STUDY_METHODS, [study])[0],
        "summary": summary_of(study),
        "error": error_of(study.job),
        "form": form,
        "starts_projects": services.starts_projects(study),
        "follower": projects_of(request.user).filter(pk=study.project_id or 0).first(),
    }
    return render(request, "analysis/studies/study.html", context)


def new_project(request: UserRequest, study_id: int) -> HttpResponse:
    study = study_for(request.user, study_id)
    if not services.starts_projects(study):
        return redirect("study", study_id)
    form = StudyProjectForm(request, study)
    if form.is_valid():
        with errors_in(form):
            project = services.start_project(request.user, study_id, **form.cleaned_data)
            return redirect("job", project.job_id)
    return render(request, "analysis/studies/project.html", {"study": study, "form": form})


@require_POST
def delete(request: UserRequest, study_id: int) -> HttpResponse:
    study = study_for(request.user, study_id)
    services.delete_study(request.user, study_id)
    return redirect("studies", study.corpus_id)
