"""A corpus's pages: its documents, search, dictionary and settings."""

from collections import defaultdict

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from baobian.http import UserRequest, confirmation, errors_as_messages, errors_in
from baobian.paging import paginate
from corpus.documents import deletion, services
from corpus.documents.forms import CorpusForm, DictionaryForm, SearchForm
from corpus.documents.search import MAX_COUNTED, search
from corpus.documents.statistics import known_strata
from corpus.imports.forms import SPLIT_NAMES
from corpus.models import Corpus, Sentence
from corpus.pages import with_corpus

_DOCUMENTS_PER_PAGE = 20
_SENTENCES_PER_DOCUMENT = 10
_HITS_PER_DOCUMENT = 5


@require_safe
@with_corpus
def corpus_page(request: UserRequest, corpus: Corpus) -> HttpResponse:
    # Paging by position costs the same on the last page as on the first.
    page = paginate(request, range(corpus.document_count), _DOCUMENTS_PER_PAGE)
    documents = list(corpus.documents.filter(position__in=page.rows).order_by("position"))
    sentences = Sentence.objects.filter(document__in=documents)
    counts, spans = dict(sentences.values_list("document").annotate(Count("pk"))), defaultdict(list)
    for sentence in sentences.filter(number__lte=_SENTENCES_PER_DOCUMENT).order_by("number"):
        spans[sentence.document_id].append(slice(sentence.start, sentence.end))
    shown = [
        {
            "document": document,
            "texts": [document.text[span] for span in spans[document.pk]],
            "more": counts.get(document.pk, 0) - len(spans[document.pk]),
        }
        for document in documents
    ]
    split = SPLIT_NAMES.get(corpus.split, corpus.split)
    context = {"corpus": corpus, "split": split, "page": page, "shown": shown}
    return render(request, "corpus/documents/detail.html", context)


@require_safe
@with_corpus
def search_page(request: UserRequest, corpus: Corpus) -> HttpResponse:
    form, results = SearchForm(request.GET), None
    if form.is_valid() and (asked := form.cleaned_data)["q"]:
        with errors_in(form):
            results = search(
                corpus,
                asked["q"],
                domain=asked["domain"],
                medium=asked["medium"],
                start=asked["start"] or 0,
                hits_each=_HITS_PER_DOCUMENT,
            )
    context = {"corpus": corpus, "form": form, "results": results, "most": MAX_COUNTED}
    return render(request, "corpus/documents/search.html", context | known_strata(corpus))


@with_corpus
def dictionary_page(request: UserRequest, corpus: Corpus) -> HttpResponse:
    form = DictionaryForm(request)
    form.initial = {"words": corpus.dictionary}
    if form.is_valid():
        with errors_in(form):
            words, unusable = services.set_dictionary(request.user, corpus.pk, **form.cleaned_data)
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
    return render(request, "corpus/documents/dictionary.html", {"corpus": corpus, "form": form})


@with_corpus
def settings_page(request: UserRequest, corpus: Corpus) -> HttpResponse:
    form = CorpusForm(request)
    form.initial = {"name": corpus.name, "credit": corpus.credit}
    if form.is_valid():
        services.change_corpus(request.user, corpus.pk, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("corpus-settings", corpus.pk)
    context = {"corpus": corpus, "form": form, "is_built_on": deletion.is_in_use(corpus)}
    return render(request, "corpus/documents/settings.html", context)


@require_POST
@with_corpus
def archive(request: UserRequest, corpus: Corpus) -> HttpResponse:
    services.change_corpus(request.user, corpus.pk, archived="restore" not in request.POST)
    return redirect("corpus-settings", corpus.pk)


@require_POST
@with_corpus
def delete(request: UserRequest, corpus: Corpus) -> HttpResponse:
    with errors_as_messages(request):
        deletion.require_unused(corpus)
        question = _("Delete the corpus “%(name)s”?") % {"name": corpus.name}
        counts = {"documents": corpus.document_count, "subsets": corpus.subsets.count()}
        consequences = [
            _("Documents: %(documents)s. Subsets: %(subsets)s.") % counts,
            _("They are deleted permanently, with the corpus's dictionary and studies."),
        ]
        if page := confirmation(request, question, consequences, _("Delete the corpus")):
            return page
        return redirect("job", deletion.delete_corpus(request.user, corpus.pk).pk)
    return redirect("corpus-settings", corpus.pk)
