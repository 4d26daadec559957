"""The jobs that create a project's items, add more items, and delete a project."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.models import Item, Occurrence, Ticket
from annotation.models.projects import Project, SoughtWord, Topic
from annotation.pairs import NewTopic
from annotation.pairs.search import query_terms
from annotation.projects.deletion import DELETE_JOB, delete_project_rows
from annotation.projects.filling import FILL_JOB, stored_pairs
from annotation.projects.services import PREPARE_JOB
from annotation.queue.counts import item_count
from annotation.queue.filling import ItemMaker, add_pair_items, sentences_of
from annotation.queue.pairing import DOCUMENTS_PER_BATCH, PairPlanner, commonest_domains, items_at
from baobian.audit import record
from baobian.batching import batches
from baobian.db import BATCH, refresh_statistics
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JobKind
from baobian.models import Job
from baobian.uploads import delete_upload
from corpus.models import Document, Sentence
from corpus.queries import SentenceText, windows_between
from corpus.text.tokens import tokenizer_for

# The share of the progress bar used for reading the corpus.
_PLANNING = 0.5


def _prepare(attempt: Attempt) -> None:
    project = attempt.job.project
    _fill(attempt, project)
    if not item_count(project):
        raise InputError(
            gettext_noop("No document contains any of these topics or words.")
            if project.holds_pairs
            else gettext_noop("Every document is excluded, so there is nothing to label.")
        )
    with attempt.last_step():
        Project.objects.filter(pk=project.pk).update(state=Project.State.OPEN)


def _add(attempt: Attempt) -> None:
    project = Project.objects.get(pk=attempt.job.parameters["project"])
    _fill(attempt, project)
    with attempt.last_step():
        message = gettext_noop("Finished adding items. The project now has %(count)s.")
        record(attempt.job.owner, message, project=project.pk, count=item_count(project))


def _fill(attempt: Attempt, project: Project) -> None:
    (fill_with_pairs if project.holds_pairs else _fill_with_sentences)(attempt, project)
    refresh_statistics(Item, Occurrence, Ticket)


def _fill_with_sentences(attempt: Attempt, project: Project) -> None:
    corpus, maker = project.corpus, ItemMaker(project)
    start, count = project.documents_seen, corpus.document_count
    if scope := attempt.job.parameters.get("scope"):
        start, count = 0, scope["count"]
    left_out = set(scope["left_out"]) if scope else None
    if not maker.item_ids and (picked := attempt.job.parameters.get("picked")):
        sentences = _picked_sentences(project, picked)
        with attempt.step(cursor=0, progress=0):
            maker.add(sentences)
            Project.objects.filter(pk=project.pk).update(picked=len(maker.item_ids))
    had_items = bool(maker.item_ids)
    documents_a_step = max(1, BATCH * count // max(1, corpus.sentence_count))
    for window, stop in windows_between(
        corpus.pk, project.subset_id, start, count, documents_a_step
    ):
        sentences = list(sentences_of(_included(window, left_out)))
        if had_items and sentences:
            sentences = _missing_sentences(project, sentences)
        with attempt.step(cursor=stop, progress=(stop - start) / (count - start)):
            maker.add(sentences)
            seen = max(stop, project.documents_seen)
            Project.objects.filter(pk=project.pk).update(documents_seen=seen)


def _included(window: QuerySet[Document], left_out: set[int] | None) -> QuerySet[Document]:
    if left_out is None:
        return window.filter(is_excluded=False)
    return window.exclude(pk__in=left_out.intersection(window.values_list("pk", flat=True)))


def _picked_sentences(project: Project, ids: Sequence[int]) -> list[SentenceText]:
    """In the given order, without those that were re-split or excluded since."""
    kept = Sentence.objects.filter(
        pk__in=ids, document__corpus=project.corpus_id, document__is_excluded=False
    )
    found = {row[0]: SentenceText(*row) for row in kept.values_list("pk", "key", Sentence.TEXT)}
    return [found[pk] for pk in ids if pk in found]


def _missing_sentences(project: Project, sentences: Sequence[SentenceText]) -> list[SentenceText]:
    """Items may have been added in another way, such as by an import of answers."""
    ids = [sentence.pk for sentence in sentences]
    nearby = project.occurrences.filter(sentence__gte=min(ids), sentence__lte=max(ids))
    existing = set(nearby.values_list("sentence", flat=True))
    return [sentence for sentence in sentences if sentence.pk not in existing]


def _delete_pairs_file(job: Job) -> None:
    if "pairs" in job.parameters:
        delete_upload(job.parameters["pairs"])


def _close_preparation(job: Job) -> None:
    _delete_pairs_file(job)
    if job.state != Job.State.DONE:
        for project in Project.objects.filter(job=job, state=Project.State.PREPARING):
            delete_project_rows(project)


def _delete(attempt: Attempt) -> None:
    _finish_deletion(attempt.job)
    if Project.objects.filter(pk=attempt.job.parameters["project"]).exists():
        raise ConflictError(
            gettext_noop("The project holds work, so it was archived, not deleted.")
        )
    attempt.record(state=Job.State.DONE, progress=1)


def _finish_deletion(job: Job) -> None:
    """Also runs after a cancellation, because a half-deleted project is useless."""
    hidden = Project.objects.filter(state=Project.State.PREPARING)
    for project in hidden.filter(pk=job.parameters["project"]):
        delete_project_rows(project)


def _project_url(name: str, **look_up: object) -> str:
    """The project may have been deleted since."""
    project = Project.objects.filter(**look_up).first()
    return reverse(name, args=[project.pk]) if project else reverse("projects")


def fill_with_pairs(attempt: Attempt, project: Project) -> None:
    """A second attempt plans again, and skips the items that the first one created."""
    job = attempt.job
    pairs, new_topics = stored_pairs(job)
    if searches_again := "pairs" not in job.parameters:
        topics = list(project.topics.filter(depth__gt=0).order_by("pk"))
        words = list(project.words.order_by("pk"))
    else:
        depth = job.parameters["depth"]
        topics = _topics(project, new_topics, depth)
        words = _words(project, [pair.subject for pair in pairs if not pair.document], depth)
    planner = PairPlanner(project, lambda share: attempt.record(progress=share * _PLANNING))
    found = [
        *planner.named([pair for pair in pairs if pair.document]),
        *planner.for_topics([topic for topic in topics if topic.depth]),
        *planner.for_words(words),
    ]
    domains = commonest_domains(found) if any(not topic.domain for topic in topics) else {}
    for topic in topics:
        topic.domain = topic.domain or domains.get(topic.key, "")
    places = planner.not_yet_held(found)
    for rows in batches([*topics, *words], DOCUMENTS_PER_BATCH):
        with attempt.step(cursor=0, progress=_PLANNING):
            for row in rows:
                row.save()
    topic_ids, done = dict(project.topics.values_list("key", "pk")), 0
    for batch in batches(places, DOCUMENTS_PER_BATCH):
        items, done = items_at(batch, topic_ids), done + len(batch)
        with attempt.step(cursor=done, progress=_PLANNING + (1 - _PLANNING) * done / len(places)):
            add_pair_items(project, items)
    if searches_again or project.state == Project.State.PREPARING:
        with attempt.step(cursor=done, progress=1):
            Project.objects.filter(pk=project.pk).update(documents_seen=planner.document_count)


def _topics(project: Project, given: Sequence[NewTopic], depth: int) -> list[Topic]:
    """An existing topic is not changed, except that its search depth may increase."""
    known, topics = {topic.key: topic for topic in project.topics.all()}, []
    for new in given:
        topic = known.get(new.id) or Topic(
            project=project,
            key=new.id,
            query=new.query,
            terms=new.terms or query_terms(new.query, tokenizer_for(project.corpus.dictionary)),
            description=new.description,
            narrative=new.narrative,
            domain=new.domain,
        )
        topic.depth = max(topic.depth, depth)
        topics.append(topic)
    return topics


def _words(project: Project, given: Sequence[str], depth: int) -> list[SoughtWord]:
    known, words = {each.word: each for each in project.words.all()}, []
    for word in dict.fromkeys(given):
        sought = known.get(word) or SoughtWord(project=project, word=word, depth=0)
        sought.depth = max(sought.depth, depth)
        words.append(sought)
    return words


JOBS = {
    PREPARE_JOB: JobKind(
        title=_("Preparing a project"),
        run=_prepare,
        close=_close_preparation,
        result_url=lambda job: _project_url("project", job=job),
        retry_url=lambda job: reverse("new-project"),
    ),
    FILL_JOB: JobKind(
        title=_("Adding items"),
        run=_add,
        close=_delete_pairs_file,
        result_url=lambda job: _project_url("project", pk=job.parameters["project"]),
        retry_url=lambda job: _project_url("project-settings", pk=job.parameters["project"]),
    ),
    DELETE_JOB: JobKind(
        title=_("Deleting a project"),
        run=_delete,
        close=_finish_deletion,
        result_url=lambda job: reverse("projects"),
        retry_url=lambda job: reverse("projects"),
    ),
}
