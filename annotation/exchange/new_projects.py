"""The corpus and the project that a file of labels starts."""

import time
from collections import defaultdict

from django.core.files.base import ContentFile

from annotation.exchange.seating import settings_for
from annotation.formats import LabelRecord
from annotation.formats.matching import ProjectText
from annotation.formats.reading import (
    LabelFile,
)
from annotation.kinds import Row
from annotation.kinds.answers import VOID
from annotation.kinds.schemes import scheme_of
from annotation.models import Project
from annotation.projects.services import create_project
from annotation.queue.importing import Plan
from baobian.errors import InputError, UserError, gettext_noop
from baobian.jobs.attempt import Attempt
from baobian.jobs.runner import run_job
from baobian.models import Job, User
from baobian.writing import jsonl_chunks
from corpus.imports.services import import_corpus
from corpus.models import Corpus

_MAX_REASONS, _MAX_REASON_LENGTH = 20, 40


def draft_of(file: LabelFile, records: list[LabelRecord], owner: User) -> Project:
    """Unsaved. The import is planned on it first, so that a bad file creates no corpus."""
    kind = file.kind
    draft = Project(
        kind=kind.name, scheme_json=scheme_of(kind), allow_neutral=file.allow_neutral, owner=owner
    )
    void = (record.row for record in records if record.row.get("label") == VOID)
    reasons = {str(row["reason"])[:_MAX_REASON_LENGTH] for row in void if row.get("reason")}
    draft.added_reasons = sorted(reasons - set(draft.reasons))[:_MAX_REASONS]
    return draft


def make_project(
    attempt: Attempt, draft: Project, texts: list[Row], wholes: list[ProjectText], plan: Plan
) -> None:
    """Each step is skipped if an earlier attempt did it."""
    job = attempt.job
    transfer, name = job.transfer, job.parameters["new_name"]
    if not (corpus := Corpus.objects.filter(pk=transfer.corpus_id or 0).first()):
        file = ContentFile(b"".join(jsonl_chunks(texts)), "texts.jsonl")
        with attempt.step(cursor=0, progress=0):
            corpus = import_corpus(
                job.owner,
                file=file,
                name=name,
                split="none",
                encoding="utf-8",
                exact_names=True,
            )
            transfer.corpus_id = corpus.pk
            transfer.save()
    _run_to_end(corpus.job)
    if not transfer.project:
        with attempt.step(cursor=0, progress=0):
            transfer.project = create_project(
                job.owner,
                name=name,
                corpus=corpus.pk,
                kind=draft.kind,
                scheme=draft.scheme_json,
                annotators=[job.owner.username],
                calibration=0,
                added_reasons=draft.added_reasons,
                allow_neutral=draft.allow_neutral,
                share_duplicates=_copies_agree(wholes, plan),
            )
            # The file's people join later, so it would seem to have too few.
            settings = settings_for(plan, job.parameters["choices"].get("answers"))
            Project.objects.filter(pk=transfer.project.pk).update(**settings)
            transfer.save()
    _run_to_end(transfer.project.job)


def _copies_agree(wholes: list[ProjectText], plan: Plan) -> bool:
    """Identical texts can share an item only if the file has the same answers for each."""
    copies = defaultdict(list)
    for number, whole in enumerate(wholes):
        copies[whole.text, whole.context].append(number)
    return all(
        len({frozenset((each.person, each.answer) for each in plan.get(n, ())) for n in same}) == 1
        for same in copies.values()
        if len(same) > 1
    )


def _run_to_end(job: Job) -> None:
    """Run the job here, since this may be the only worker, or wait for the worker that has it."""
    while True:
        run_job(job.pk)
        job.refresh_from_db()
        if not job.is_active:
            break
        time.sleep(0.2)
    if job.error:
        raise UserError.from_json(job.error)
    if job.state != Job.State.DONE:
        raise InputError(gettext_noop("A step of this import was cancelled."))
