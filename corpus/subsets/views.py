from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from baobian.http import UserRequest, confirmation, errors_as_messages, errors_in
from baobian.paging import paginate
from corpus.models import Corpus
from corpus.pages import with_corpus
from corpus.subsets import services
from corpus.subsets.forms import SubsetForm

_SUBSETS_PER_PAGE = 10


@with_corpus
def subsets_page(request: UserRequest, corpus: Corpus) -> HttpResponse:
    form = SubsetForm(request)
    if form.is_valid():
        with errors_in(form):
            job = services.draw_subset(request.user, corpus.pk, **form.cleaned_data)
            return redirect("job", job.pk)
    page = paginate(request, corpus.subsets.order_by("-pk"), _SUBSETS_PER_PAGE)
    context = {"corpus": corpus, "form": form, "page": page}
    return render(request, "corpus/subsets/subsets.html", context)


@require_POST
@with_corpus
def delete_subset(request: UserRequest, corpus: Corpus, subset_id: int) -> HttpResponse:
    subset = get_object_or_404(corpus.subsets, pk=subset_id)
    question = _("Delete the subset “%(name)s”?") % {"name": subset.name}
    consequences = [
        _("Its documents stay in the corpus."),
        _("Once documents are added or excluded, the same seed draws a different sample."),
    ]
    if asking := confirmation(request, question, consequences, _("Delete")):
        return asking
    with errors_as_messages(request):
        services.delete_subset(request.user, corpus.pk, subset_id)
    return redirect("corpus-subsets", corpus.pk)
