"""Apply a project's model, or the language model, to a corpus."""

from collections.abc import Iterator
from typing import Any

import orjson
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404

from analysis.learning.learners import discard_files, is_blank, locked_learner
from analysis.llm.consent import require_consent
from analysis.llm.prompts import current_version, source_of
from analysis.method_settings.services import queue_for
from analysis.methods.learned import LEARNED
from analysis.methods.llm import LLM, Endpoint
from analysis.models.learning import Labelling, Learner
from annotation.access import locked_project, project_to_organize
from annotation.kinds.answers import NO_LABEL, Answer
from baobian.audit import record
from baobian.downloads import jsonl_download, table_download
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.services import error_of, start_job
from baobian.models import Job, User
from corpus.access import corpora_of, lock_corpus
from corpus.models import Corpus

LABEL_JOB = "machine-label"
FORMATS = ("jsonl", "csv", "xlsx")


@transaction.atomic
def label_corpus(
    actor: User, project_id: int, corpus_id: int, *, method: str = LEARNED.name, send_to: str = ""
) -> Labelling:
    """When the job finishes, its result replaces that method's previous one for that corpus."""
    project = locked_project(actor, project_id)
    learner = locked_learner(project)
    if method != LLM:
        _require_model(learner)
    if not corpora_of(actor).filter(pk=corpus_id).exists():
        raise InputError(gettext_noop("You have no corpus with the id %(id)s."), id=corpus_id)
    corpus = lock_corpus(actor, corpus_id)
    for name in project.scheme.context:
        if (
            name not in ("domain", "medium")
            and not corpus.documents.filter(columns__has_key=name).exists()
        ):
            message = gettext_noop(
                "The model needs the column “%(name)s”, which this corpus lacks."
            )
            raise InputError(message, name=name)
    source = None
    if method == LLM:
        version = current_version(project, require_consent(actor, project, send_to, corpus))
        source = source_of(Endpoint.from_environment(), version)
    same = learner.labellings.filter(corpus_id=corpus.pk, source__isnull=not source)
    if running := same.filter(job__state__in=Job.ACTIVE).first():
        return running
    same.filter(file="").delete()
    message = gettext_noop("Had the model label “%(corpus)s”.")
    record(actor, message, project=project.pk, corpus=corpus.name)
    # A job that names the corpus protects it from deletion while it runs.
    job = start_job(
        actor, LABEL_JOB, corpus.name, project=project.pk, corpus=corpus.pk, queue=queue_for(method)
    )
    return learner.labellings.create(corpus_id=corpus.pk, job=job, source=source)


def _require_model(learner: Learner) -> None:
    if not learner.fit:
        raise ConflictError(gettext_noop("The project has no model yet. Switch learning on."))
    if is_blank(learner.fit, learner.project.scheme):
        raise ConflictError(
            gettext_noop("The model needs more settled items to learn this scheme.")
        )


def labellings_of(actor: User, project_id: int) -> QuerySet[Labelling]:
    """Leaves out corpora that the organizer cannot read, which an admin may have labelled."""
    found = Labelling.objects.filter(learner=project_to_organize(actor, project_id).pk)
    if not actor.is_superuser:
        found = found.filter(corpus_id__in=Corpus.objects.filter(owner=actor).values("pk"))
    return found.select_related("job", "fit").defer("fit__taught").order_by("-pk")


def describe_labelling(labelling: Labelling) -> dict[str, Any]:
    return {
        "id": labelling.pk,
        "corpus": labelling.corpus_id,
        "job": labelling.job_id,
        "state": labelling.job.state,
        "error": error_of(labelling.job),
        "rows": labelling.rows,
        "trained_on": labelling.fit and labelling.fit.trained_on,
        "source": labelling.source,
        "failed": labelling.job.failures.count(),
    }


def download_labelling(
    actor: User, project_id: int, labelling_id: int, format: str
) -> StreamingHttpResponse:
    labelling = get_object_or_404(labellings_of(actor, project_id), pk=labelling_id)
    if not labelling.file:
        raise ConflictError(gettext_noop("The model has not finished labelling this corpus."))
    if format not in FORMATS:
        raise InputError(gettext_noop("Download it as jsonl, csv or xlsx."))
    stem, rows = f"{labelling.job.subject}-machine-labelled", _rows(labelling)
    if format == "jsonl":
        return jsonl_download(rows, stem)
    kind = labelling.learner.project.scheme
    keys = ("id", "text", "domain", *kind.context, *kind.dump(Answer(NO_LABEL)))
    columns = [*dict.fromkeys(keys), "confidence", "machine_labelled", "method"]
    columns += ["model", "prompt"] if labelling.source else []
    return table_download(columns, (list(map(row.get, columns)) for row in rows), stem, format)


def remove_labellings(labellings: QuerySet[Labelling]) -> None:
    discard_files(labellings)
    labellings.delete()


def remove_orphans() -> None:
    """Delete the results whose corpus has been deleted."""
    orphans = Labelling.objects.exclude(Exists(Corpus.objects.filter(pk=OuterRef("corpus_id"))))
    if ids := list(orphans.values_list("pk", flat=True)):
        with transaction.atomic():
            remove_labellings(Labelling.objects.filter(pk__in=ids))


def _rows(labelling: Labelling) -> Iterator[dict[str, Any]]:
    with default_storage.open(labelling.file) as file:
        yield from map(orjson.loads, file)
