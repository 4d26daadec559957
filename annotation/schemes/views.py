from django.http import HttpResponse, JsonResponse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from annotation import access
from annotation.editor.preview import preview_page
from annotation.kinds.schemes import scheme_of, with_scheme
from annotation.models import Project
from annotation.schemes.examples import EXAMPLES
from annotation.schemes.forms import PreviewForm
from baobian.accounts.access import require_organizer
from baobian.errors import InputError
from baobian.http import UserRequest
from baobian.models import User
from corpus.access import corpora_of
from corpus.models import Sentence
from corpus.queries import columns_of

_MAX_TEXT_LENGTH = 120


@require_POST
def preview(request: UserRequest) -> HttpResponse:
    """Replies with the editor's `html`, or with the `detail` of what is wrong with the scheme."""
    require_organizer(request.user)
    form = PreviewForm(request.POST)
    if not form.is_valid():
        return JsonResponse({"detail": next(iter(form.errors.values()))[0]})
    given = form.cleaned_data
    try:
        kind = with_scheme(given["kind"], given["scheme"])
    except InputError as error:
        return JsonResponse({"detail": error.render(gettext), "where": error.values.get("where")})
    draft = Project(
        kind=kind.name, scheme_json=scheme_of(kind), allow_neutral=given["allow_neutral"]
    )
    saved = access.projects_of(request.user).filter(pk=given["project"] or 0).first()
    if saved and access.organizes(request.user, saved):
        draft.titles, draft.added_reasons = saved.titles, saved.added_reasons
        draft.hidden_labels = saved.hidden_labels
    page = preview_page(request, draft, *_sample(request.user, given["corpus"], draft))
    return JsonResponse({"html": page.content.decode()})


def _sample(actor: User, corpus_id: int | None, draft: Project) -> tuple[str, dict[str, str]]:
    """The corpus's first sentence and its columns, or else the preset's example."""
    kind, corpora = draft.scheme, corpora_of(actor).filter(pk=corpus_id or 0).values("pk")
    first = Sentence.objects.filter(document__corpus__in=corpora, document__position=0)
    for pk, text in first.order_by("number").values_list("pk", Sentence.TEXT)[:1]:
        return text[:_MAX_TEXT_LENGTH], columns_of([pk], kind.context).get(pk, {})
    example = EXAMPLES.get(kind.preset, EXAMPLES[kind.name])
    return example.text, example.columns or {}
