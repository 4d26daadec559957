from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from analysis.lexicons import access, forms, services, words
from analysis.models.learning import Learner
from analysis.models.lexicons import StoredLexicon
from annotation.access import projects_of
from annotation.kinds import WORD
from annotation.models import Project
from baobian.http import UserRequest, confirmation, errors_as_messages, errors_in
from baobian.paging import paginate

LEXICONS_PAGE_SIZE, WORDS_PAGE_SIZE = 30, 50


def lexicons(request: UserRequest) -> HttpResponse:
    user = request.user
    listed = access.listed_lexicons(user).select_related("job", "owner").order_by("-pk")
    form = forms.LexiconUploadForm(request)
    if form.is_valid():
        with errors_in(form):
            return redirect("job", services.upload_lexicon(user, **form.cleaned_data).job_id)
    page = paginate(request, listed, LEXICONS_PAGE_SIZE)
    projects = (
        projects_of(user)
        .filter(kind=WORD.name)
        .exclude(state=Project.State.PREPARING)
        .order_by("-pk")
    )
    context = {
        "form": form,
        "page": page,
        "lexicons": [_lexicon_context(each) for each in (*page, None)],
        "word_projects": projects if user.is_superuser else projects.filter(owner=user),
    }
    return render(request, "analysis/lexicons/list.html", context)


def lexicon_page(request: UserRequest, lexicon_id: int | None = None) -> HttpResponse:
    """Posting adds a word, or corrects or removes the one that ?edit= names."""
    lexicon = access.lexicon_or_builtin(request.user, lexicon_id)
    search = forms.WordSearchForm(request.GET)
    search.is_valid()
    filters = {name: search.cleaned_data.get(name, "") for name in search.fields}
    word = filters.pop("edit")
    edited = words.row_of(lexicon, word) if lexicon and word else None
    form = forms.WordForm(request)
    form.initial = {**edited} if edited else {"word": filters["q"]}
    if lexicon and _save_or_remove_word(request, lexicon, form, edited):
        query = request.GET.copy()
        query.pop("edit", None)
        return redirect(f"{request.path}?{query.urlencode()}".removesuffix("?"))
    page = words.find_words(lexicon, **filters, page=request.GET.get("page"), limit=WORDS_PAGE_SIZE)
    context = {
        **_lexicon_context(lexicon),
        **filters,
        "form": form,
        "name_form": lexicon and _name_form(request, lexicon),
        "edited": edited,
        "page": page,
        "words": [
            (row, forms.EMOTION_NAMES.get(row["emotion"]), _narrowest_classes(row)) for row in page
        ],
    }
    return render(request, "analysis/lexicons/lexicon.html", context)


@require_POST
def copy(request: UserRequest, lexicon_id: int | None = None) -> HttpResponse:
    return redirect("job", services.copy_lexicon(request.user, lexicon_id).job_id)


@require_POST
def rename(request: UserRequest, lexicon_id: int) -> HttpResponse:
    form = _name_form(request, access.lexicon_for(request.user, lexicon_id))
    if form.is_valid():
        services.rename_lexicon(request.user, lexicon_id, **form.cleaned_data)
    for error in form["name"].errors:
        messages.error(request, str(error))
    return redirect("lexicon", lexicon_id)


@require_POST
def delete(request: UserRequest, lexicon_id: int) -> HttpResponse:
    lexicon = access.lexicon_for(request.user, lexicon_id)
    question = gettext("Delete the lexicon “%(name)s”?") % {"name": lexicon.name}
    consequences = [
        gettext("Its words cannot be restored. Results that used it are kept."),
        *_models_using(request, lexicon),
    ]
    if page := confirmation(request, question, consequences, gettext("Delete the lexicon")):
        return page
    job = services.delete_lexicon(request.user, lexicon_id)
    messages.success(request, gettext("Deleted the lexicon “%(name)s”.") % {"name": job.subject})
    return redirect("lexicons")


@require_POST
def from_gold(request: UserRequest, project_id: int) -> HttpResponse:
    with errors_as_messages(request):
        return redirect("job", services.save_gold(request.user, project_id).job_id)
    return redirect("lexicons")


def _models_using(request: UserRequest, lexicon: StoredLexicon) -> list[str]:
    chosen = Learner.objects.values_list("project", "lexicons")
    using = [project for project, lexicons in chosen if lexicon.pk in lexicons]
    names = projects_of(request.user).filter(pk__in=using).order_by("pk").values_list("name")
    named = gettext("The model of “%(name)s” uses it, and must be trained again without it.")
    lines = [named % {"name": name} for (name,) in names]
    if len(lines) < len(using):
        lines.append(gettext("The model of another organizer's project uses it."))
    return lines


def _save_or_remove_word(
    request: UserRequest, lexicon: StoredLexicon, form: forms.WordForm, edited: words.Row | None
) -> bool:
    if "shown" in request.POST and not edited:
        messages.error(request, gettext("That word was removed after you opened the page."))
        return True
    if "remove" in request.POST:
        if edited:
            services.remove_word(request.user, lexicon.pk, edited["word"])
            messages.success(request, gettext("Removed “%(word)s”.") % edited)
        return True
    if form.is_valid():
        cells = form.cleaned_data
        if not edited:
            # The word may exist already. Empty fields must not clear its stored values.
            cells = {name: cell for name, cell in cells.items() if form.data.get(name)}
        with errors_in(form):
            replaces = edited["word"] if edited else ""
            row = services.save_word(request.user, lexicon.pk, **cells, replaces=replaces)
            messages.success(request, gettext("Saved “%(word)s”.") % row)
            return True
    return False


def _name_form(request: UserRequest, lexicon: StoredLexicon) -> forms.LexiconNameForm:
    form = forms.LexiconNameForm(request)
    form.initial = {"name": lexicon.name}
    return form


def _lexicon_context(lexicon: StoredLexicon | None) -> dict[str, Any]:
    counts = words.describe_lexicon(lexicon)["counts"]
    sorts = [(sort, name, counts[sort]) for sort, name in forms.SORT_NAMES.items() if counts[sort]]
    return {"lexicon": lexicon, "counts": counts, "sorts": sorts}


def _narrowest_classes(row: words.Row) -> list[str]:
    return [sense.rpartition("/")[2] for sense in (row["senses"] or "").split()]
