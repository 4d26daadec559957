"""The jobs that give a project its items, add more, and clear a deleted one away."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.jobs.pairing import fill_with_pairs
from annotation.models import Item, Occurrence, Project, Ticket
from annotation.progress import item_count
from annotation.queue.filling import ItemMaker, sentences_of
from annotation.services.deletion import DELETE_JOB, clear_away
from annotation.services.filling import FILL_JOB
from annotation.services.projects import PREPARE_JOB
from baobian.audit import record
from baobian.db import BATCH, refresh_statistics
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JOB_KINDS, JobKind
from baobian.models import Job
from baobian.uploads import delete_upload
from corpus.models import Document, Sentence
from corpus.queries import SentenceText, windows_between


def _prepare(attempt: Attempt) -> None:
    project = attempt.job.project
    _fill(attempt, project)
    if not item_count(project):
        raise InputError(
            gettext_noop("No document holds any of these topics or words.")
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
        sentences = list(sentences_of(_wanted(window, left_out)))
        if had_items and sentences:
            sentences = _not_yet_held(project, sentences)
        with attempt.step(cursor=stop, progress=(stop - start) / (count - start)):
            maker.add(sentences)
            seen = max(stop, project.documents_seen)
            Project.objects.filter(pk=project.pk).update(documents_seen=seen)


def _wanted(window: QuerySet[Document], left_out: set[int] | None) -> QuerySet[Document]:
    if left_out is None:
        return window.filter(is_excluded=False)
    return window.exclude(pk__in=left_out.intersection(window.values_list("pk", flat=True)))


def _picked_sentences(project: Project, ids: Sequence[int]) -> list[SentenceText]:
    """In the order given, less any that have since been split anew or set aside."""
    kept = Sentence.objects.filter(
        pk__in=ids, document__corpus=project.corpus_id, document__is_excluded=False
    )
    found = {row[0]: SentenceText(*row) for row in kept.values_list("pk", "key", Sentence.TEXT)}
    return [found[pk] for pk in ids if pk in found]


def _not_yet_held(project: Project, sentences: Sequence[SentenceText]) -> list[SentenceText]:
    """Items may have come by another way, such as an import of answers."""
    ids = [sentence.pk for sentence in sentences]
    nearby = project.occurrences.filter(sentence__gte=min(ids), sentence__lte=max(ids))
    held = set(nearby.values_list("sentence", flat=True))
    return [sentence for sentence in sentences if sentence.pk not in held]


def _drop_pairs(job: Job) -> None:
    if "pairs" in job.parameters:
        delete_upload(job.parameters["pairs"])


def _close_preparation(job: Job) -> None:
    _drop_pairs(job)
    if job.state != Job.State.DONE:
        for project in Project.objects.filter(job=job, state=Project.State.PREPARING):
            clear_away(project)


def _delete(attempt: Attempt) -> None:
    _finish_deletion(attempt.job)
    if Project.objects.filter(pk=attempt.job.parameters["project"]).exists():
        raise ConflictError(
            gettext_noop("The project holds work, so it was archived, not deleted.")
        )
    attempt.record(state=Job.State.DONE, progress=1)


def _finish_deletion(job: Job) -> None:
    """Also after a cancellation: half a project is of no use."""
    hidden = Project.objects.filter(state=Project.State.PREPARING)
    for project in hidden.filter(pk=job.parameters["project"]):
        clear_away(project)


def _page(name: str, **look_up: object) -> str:
    """The project may have been deleted since."""
    project = Project.objects.filter(**look_up).first()
    return reverse(name, args=[project.pk]) if project else reverse("projects")


JOB_KINDS[PREPARE_JOB] = JobKind(
    title=_("Preparing a project"),
    run=_prepare,
    close=_close_preparation,
    result_url=lambda job: _page("project", job=job),
    retry_url=lambda job: reverse("new-project"),
)
JOB_KINDS[FILL_JOB] = JobKind(
    title=_("Adding items"),
    run=_add,
    close=_drop_pairs,
    result_url=lambda job: _page("project", pk=job.parameters["project"]),
    retry_url=lambda job: _page("project-settings", pk=job.parameters["project"]),
)
JOB_KINDS[DELETE_JOB] = JobKind(
    title=_("Deleting a project"),
    run=_delete,
    close=_finish_deletion,
    result_url=lambda job: reverse("projects"),
    retry_url=lambda job: reverse("projects"),
)
