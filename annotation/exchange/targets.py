"""A project's sentences and documents, against which imported rows are matched."""

from collections import defaultdict
from collections.abc import Iterator

from annotation.exchange.rows import occurrence_windows
from annotation.formats.matching import ProjectSentence, ProjectText, subject_of
from annotation.kinds import RETRIEVAL
from annotation.models import Project
from corpus.models import Sentence
from corpus.queries import document_windows


def sentences_in(project: Project) -> Iterator[ProjectText]:
    key = "sentence__document__key" if project.kind == RETRIEVAL.name else "sentence__key"
    columns = ("item", key, "item__text", "item__topic__key", "item__candidate")
    for window in occurrence_windows(project):
        for item, name, text, topic, candidate in window.order_by("sentence").values_list(*columns):
            subject = subject_of({"topic": topic, "candidate": candidate})
            yield ProjectText(name, text, [ProjectSentence(item, text)], subject)


def documents_in(project: Project) -> Iterator[ProjectText]:
    if project.holds_pairs or project.corpus.split == "none":
        return
    for window in document_windows(project.corpus):
        documents = {pk: (key, text) for pk, key, text in window.values_list("pk", "key", "text")}
        sentences = Sentence.objects.filter(document__in=documents).order_by("document", "number")
        spans = {pk: rest for pk, *rest in sentences.values_list("pk", "document", "start", "end")}
        occurrences = project.occurrences.filter(
            sentence__gte=min(spans, default=0), sentence__lte=max(spans, default=0)
        )
        items, places = dict(occurrences.values_list("sentence", "item")), defaultdict(list)
        for sentence, (document, start, end) in spans.items():
            if sentence in items:
                text = documents[document][1][start:end]
                places[document].append(ProjectSentence(items[sentence], text, start))
        for document, found in places.items():
            yield ProjectText(*documents[document], found)
