from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from baobian.http import UserRequest, confirmation, errors_as_messages, errors_in
from corpus.forms.curation import CorpusForm, DictionaryForm
from corpus.models import Corpus
from corpus.services import deleting, upkeep
from corpus.views.frame import on_corpus


@on_corpus
def dictionary_page(request: UserRequest, corpus: Corpus) -> HttpResponse:
    form = DictionaryForm(request)
    form.initial = {"words": corpus.dictionary}
    if form.is_valid():
        with errors_in(form):
            words, unusable = upkeep.set_dictionary(request.user, corpus.pk, **form.cleaned_data)
            messages.success(request, _("Words saved: %(count)s.") % {"count": len(words)})
            if unusable:
                left_out = {
                    "count": len(unusable),
                    "lines": Truncator(" | ".join(unusable)).chars(200),
                }
                warning = _(
                    "Lines left out, as jieba cannot cut them as one word (%(count)s): %(lines)s"
                )
                messages.warning(request, warning % left_out)
            return redirect("corpus-dictionary", corpus.pk)
    return render(request, "corpus/dictionary.html", {"corpus": corpus, "form": form})


@on_corpus
def settings_page(request: UserRequest, corpus: Corpus) -> HttpResponse:
    form = CorpusForm(request)
    form.initial = {"name": corpus.name, "credit": corpus.credit}
    if form.is_valid():
        upkeep.change_corpus(request.user, corpus.pk, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("corpus-settings", corpus.pk)
    context = {"corpus": corpus, "form": form, "is_built_on": deleting.is_built_on(corpus)}
    return render(request, "corpus/settings.html", context)


@require_POST
@on_corpus
def archive(request: UserRequest, corpus: Corpus) -> HttpResponse:
    upkeep.change_corpus(request.user, corpus.pk, archived="restore" not in request.POST)
    return redirect("corpus-settings", corpus.pk)


@require_POST
@on_corpus
def delete(request: UserRequest, corpus: Corpus) -> HttpResponse:
    with errors_as_messages(request):
        deleting.refuse_if_built_on(corpus)
        question = _("Delete the corpus “%(name)s”?") % {"name": corpus.name}
        counts = {"documents": corpus.document_count, "subsets": corpus.subsets.count()}
        consequences = [
            _("Documents: %(documents)s. Subsets: %(subsets)s.") % counts,
            _("They go for good, with the corpus's dictionary and studies."),
        ]
        if page := confirmation(request, question, consequences, _("Delete the corpus")):
            return page
        return redirect("job", deleting.delete_corpus(request.user, corpus.pk).pk)
    return redirect("corpus-settings", corpus.pk)
