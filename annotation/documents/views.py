"""The corpus pages that show gold, or make a change that also affects projects' items."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from annotation.documents import services
from annotation.documents.field_charts import field_charts
from annotation.documents.splits import can_be_resplit, correct_split
from baobian.http import UserRequest, errors_as_messages
from baobian.paging import numbered_page
from baobian.stamps import stamp
from corpus.columns import arranger
from corpus.documents.statistics import statistics_of
from corpus.duplicates.services import set_excluded
from corpus.models import Corpus
from corpus.pages import back_to_page, strict_number, with_corpus
from corpus.queries import documents_of
from corpus.text.splitting import characters

SENTENCES_PER_PAGE = 50
_MAX_CUT_LENGTH = 3000
_MAX_CHARTED = 15

_read_or_post = require_http_methods(["GET", "HEAD", "POST"])


@_read_or_post
@with_corpus
def document_page(request: UserRequest, corpus: Corpus, position: int) -> HttpResponse:
    document = get_object_or_404(documents_of(corpus), position=position)
    if request.method == "POST":
        with errors_as_messages(request):
            if "aside" in request.POST:
                set_excluded(
                    request.user, corpus.pk, [position], aside=request.POST["aside"] == "1"
                )
            else:
                edit = {name: strict_number(request.POST, name) for name in ("join", "cut")}
                correct_split(
                    request.user, corpus.pk, position, seen=request.POST.get("seen"), **edit
                )
        return back_to_page(request)
    wanted = strict_number(request.GET, "sentence") or 1
    number = request.GET.get("page") or (wanted - 1) // SENTENCES_PER_PAGE + 1
    page = numbered_page(document.sentences.order_by("number"), SENTENCES_PER_PAGE, number)
    sentences, cutting = list(page), strict_number(request.GET, "cutting")
    settled = services.settled_items(services.organized_projects(request.user, corpus), sentences)
    shown = []
    for sentence in sentences:
        text, items = document.text[sentence.start : sentence.end], settled[sentence.pk]
        marked = (item for item in items if item.project.scheme.marks_field and item.text == text)
        entry = {"sentence": sentence, "text": text, "items": items, "marked": next(marked, None)}
        if sentence.number == cutting:
            span = sentence.start, min(sentence.end, sentence.start + _MAX_CUT_LENGTH)
            entry["characters"] = characters(document.text, span)
        shown.append(entry)
    context = {
        "corpus": corpus,
        "document": document,
        "columns": list(arranger(corpus.column_names)(document.columns).items()),
        "page": page,
        "shown": shown,
        "seen": stamp(list(document.sentences.order_by("number").values_list("start", "end"))),
        "has_next": position + 1 < corpus.document_count,
        "can_resplit": can_be_resplit(corpus, document, sentences) and not any(settled.values()),
        "current": "corpus",
    }
    return render(request, "annotation/documents/document.html", context)


@_read_or_post
@with_corpus
def corpus_statistics(request: UserRequest, corpus: Corpus) -> HttpResponse:
    counted = statistics_of(request.user, corpus.pk, again=request.method == "POST")
    if request.method == "POST":
        return redirect(request.path)
    projects = services.organized_projects(request.user, corpus)
    context = {"corpus": corpus, "counted": counted, "projects": projects}
    if statistics := counted.figures:
        for key in ("domains", "media"):
            rows = [
                (name or _("Not given"), count) for name, count in statistics[key][:_MAX_CHARTED]
            ]
            rest = statistics["documents"] - sum(count for _name, count in rows)
            context[key] = [*rows, (_("All others"), rest)] if rest else rows
    return render(request, "annotation/documents/corpus_statistics.html", context)


@_read_or_post
@with_corpus
def gold_statistics(request: UserRequest, corpus: Corpus, project_id: int) -> HttpResponse:
    projects = services.organized_projects(request.user, corpus)
    if not (project := next((each for each in projects if each.pk == project_id), None)):
        raise Http404
    counted = services.gold_statistics_for(request.user, project_id, again=request.method == "POST")
    if request.method == "POST":
        return redirect(request.path)
    context = {"corpus": corpus, "counted": counted, "projects": projects, "project": project}
    if statistics := counted.figures:
        sides = {"positive": _("Positive"), "negative": _("Negative"), "neutral": _("Neutral")}
        context |= {
            "labels": [
                (project.title_of(name), count, name) for name, count in statistics["labels"]
            ],
            "fields": list(field_charts(project.scheme, statistics)),
            "series": [(title, side) for side, title in sides.items()],
            "targets": [(name, [by[side] for side in sides]) for name, by in statistics["targets"]],
            "opinions": [
                (title, [(text, count, side) for text, count in statistics["opinions"][side]])
                for side, title in sides.items()
                if statistics["opinions"][side]
            ],
        }
    context["current"] = "corpus-statistics"
    return render(request, "annotation/documents/gold_statistics.html", context)
