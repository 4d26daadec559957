"""Adding items to a project. Each addition is a job, and a project has one at a time."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath
from typing import Any, TypedDict

import orjson
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction

from annotation.access import locked_project, require_idle
from annotation.kinds import RETRIEVAL
from annotation.models import Project
from annotation.pairs import NewTopic, Pair, check_pairs, check_topics
from annotation.pairs.files import check_size, read_pairs, read_topics, read_words
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User
from baobian.uploads import read_upload, store_upload
from corpus.formats import Source

FILL_JOB = "fill"
TOPIC_DEPTH, WORD_DEPTH, MAX_DEPTH = 100, 3, 10_000

_READERS: dict[str, tuple[str, Callable[[Source], Sequence[object]]]] = {
    "topics_file": ("topics", read_topics),
    "pairs_file": ("pairs", read_pairs),
    "words_file": ("pairs", read_words),
}


class DocumentRange(TypedDict):
    """The corpus's first `count` documents except `left_out`, ignoring later exclusions."""

    count: int
    left_out: list[int]


@transaction.atomic
def add_pairs(
    actor: User,
    project_id: int,
    pairs: Sequence[Pair] = (),
    *,
    topics: Sequence[NewTopic] = (),
    depth: int | None = None,
) -> Job:
    """Add an item for each pair that the project lacks, in the order given.

    The corpus is searched to `depth` for a word with no document, and for topics that come with
    no pairs or with a depth. A pair that names no real document fails the job and adds nothing.
    """
    project = ready_for_items(actor, project_id)
    if not project.holds_pairs:
        raise InputError(
            gettext_noop("This project's items are sentences, so pairs cannot be added.")
        )
    if not (pairs or topics):
        raise InputError(gettext_noop("There is nothing to add. Give topics, pairs or words."))
    record(
        actor,
        gettext_noop("Asked for more items. Topics: %(topics)s. Pairs or words: %(pairs)s."),
        project=project.pk,
        topics=len(topics),
        pairs=len(pairs),
    )
    return start_filling(actor, project, **store_pairs(project, pairs, topics, depth))


@transaction.atomic
def add_new_documents(actor: User, project_id: int) -> Job:
    """Add items for the corpus's new documents. Topics and words are searched again."""
    project = ready_for_items(actor, project_id)
    if not (count := new_document_count(project)):
        raise ConflictError(gettext_noop("There are no new documents for this project."))
    message = gettext_noop("Asked for the corpus's new documents: %(count)s.")
    record(actor, message, project=project.pk, count=count)
    return start_filling(actor, project)


@transaction.atomic
def add_documents(actor: User, project_id: int, scope: DocumentRange) -> Job:
    """Add the missing sentences in `scope`. A project on a subset stays within that subset."""
    project = ready_for_items(actor, project_id)
    record(actor, gettext_noop("Asked for the test sentences that it lacks."), project=project.pk)
    return start_filling(actor, project, scope=scope)


def new_document_count(project: Project) -> int:
    """A subset never grows, and neither does a fixed list of pairs."""
    searches = (project.topics.filter(depth__gt=0), project.words.all())
    if project.subset_id or (project.holds_pairs and not any(each.exists() for each in searches)):
        return 0
    return max(0, project.corpus.document_count - project.documents_seen)


def store_pairs(
    project: Project, pairs: Sequence[Pair], topics: Sequence[NewTopic], depth: int | None
) -> dict[str, Any]:
    """Validate what needs no corpus, store the rows in a file, and return the job's parameters."""
    check_topics(topics)
    check_pairs(pairs)
    if project.kind == RETRIEVAL.name:
        _check_against_topics(project, pairs, topics)
        depth = depth or (0 if pairs else TOPIC_DEPTH)
    elif topics:
        raise InputError(gettext_noop("Only a retrieval project has topics."))
    rows = orjson.dumps([list(map(tuple, pairs)), list(map(tuple, topics))])
    stored = store_upload(ContentFile(rows))
    return {"pairs": stored, "depth": WORD_DEPTH if depth is None else depth}


def stored_pairs(job: Job) -> tuple[list[Pair], list[NewTopic]]:
    if "pairs" not in job.parameters:
        return [], []
    pairs, topics = orjson.loads(read_upload(job.parameters["pairs"]))
    return [Pair(*row) for row in pairs], [NewTopic(*row) for row in topics]


def _check_against_topics(
    project: Project, pairs: Sequence[Pair], topics: Sequence[NewTopic]
) -> None:
    queries = dict(project.topics.values_list("key", "query")) if project.pk else {}
    for topic in topics:
        if queries.setdefault(topic.id, topic.query) != topic.query:
            raise InputError(
                gettext_noop("The topic %(id)s is already “%(query)s”. Give this one a new id."),
                id=topic.id,
                query=queries[topic.id],
                file=topic.file,
                line=topic.line,
            )
    if not queries:
        raise InputError(gettext_noop("A retrieval project needs topics."))
    for pair in pairs:
        if pair.subject not in queries:
            message = gettext_noop("There is no topic “%(id)s”.")
            raise InputError(message, id=pair.subject, file=pair.file, line=pair.line)
        if not pair.document:
            message = gettext_noop("The document's id is missing.")
            raise InputError(message, file=pair.file, line=pair.line)


def ready_for_items(actor: User, project_id: int) -> Project:
    project = locked_project(actor, project_id)
    require_idle(project)
    if project.state == Project.State.ARCHIVED:
        raise ConflictError(gettext_noop("The project is archived. Restore it first."))
    return project


def start_filling(actor: User, project: Project, **parameters: Any) -> Job:
    """The caller holds the project's lock."""
    project.filler = start_job(actor, FILL_JOB, project.name, project=project.pk, **parameters)
    project.save(update_fields=["filler"])
    return project.filler


def with_files_read(values: Mapping[str, Any]) -> dict[str, Any]:
    """The values of a form or API call, with uploaded lists parsed into `topics` or `pairs`."""
    read = {name: value for name, value in values.items() if name not in _READERS}
    for field, (name, reader) in _READERS.items():
        if upload := values.get(field):
            read[name] = [*read.get(name, ()), *reader(_source(upload))]
    return read


def _source(upload: File) -> Source:
    name = PurePath(upload.name or "").name
    check_size(name, upload.size)
    return Source(name, upload.read())
