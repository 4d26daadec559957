"""The job that imports existing labels, into a project or as a new one."""

import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from itertools import groupby

from django.core.files.base import ContentFile
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.access import living_projects
from annotation.exchange.importing import (
    LABELS_JOB,
    MAX_PEOPLE,
    ImportOptions,
    accounts_for,
    enrol,
    require_fillable,
)
from annotation.exchange.targets import documents_in, sentences_in
from annotation.formats import LabelNames, LabelRecord, ReadOptions, TransferReport, read_labels
from annotation.formats.matching import ProjectSentence, ProjectText, match
from annotation.formats.planning import SUGGESTIONS, ImportedAnswer, ImportPlanner, texts_of
from annotation.kinds import KINDS
from annotation.kinds.answers import VOID
from annotation.models import Assignment, Judgment, Member, Project, Resolution, Suggestion
from annotation.models.exchange import Transfer
from annotation.projects.services import create_project
from annotation.queue.importing import Importer
from annotation.queue.seats import THIRD
from baobian import audit
from baobian.db import refresh_statistics
from baobian.errors import InputError, UserError, gettext_noop
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JobKind
from baobian.jobs.runner import run_job
from baobian.models import Job
from baobian.snapshots import snapshot
from baobian.uploads import delete_upload, read_upload
from baobian.writing import jsonl_chunks
from corpus.formats import Source, read_rows
from corpus.imports.services import import_corpus
from corpus.models import Corpus

BATCH_SIZE = 50
_MAX_REASONS, _MAX_REASON_LENGTH = 20, 40
_UPLOAD_LIFETIME = timedelta(days=1)
Plan = dict[int, list[ImportedAnswer]]


class _Import:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.job, self.transfer = attempt, attempt.job, attempt.job.transfer
        self.choices = ImportOptions(**self.job.parameters["choices"])
        self.kind = KINDS[self.job.parameters["project_kind"]]
        self.report = TransferReport()

    def run(self) -> None:
        entries = self._read()
        labelled = [entry for entry in entries if entry.is_labelled]
        if not labelled:
            raise InputError(
                gettext_noop("No labels were found. Choose the format, or name a column “label”."),
                file=self.transfer.file_name,
            )
        if self.job.parameters["new_name"]:
            self._make_project(entries, labelled)
        with snapshot():
            project = self._project()
            passes = [partial(sentences_in, project), partial(documents_in, project)]
            matches = match(labelled, passes, has_subjects=project.holds_pairs)
        self._store(project, self._plan(project, labelled, matches, self.report))

    def _project(self) -> Project:
        """Read it again each time: it may be archived, or change its arbitration, between steps."""
        if not (project := living_projects().filter(pk=self.transfer.project_id or 0).first()):
            raise InputError(gettext_noop("The project has been deleted."))
        return require_fillable(project)

    def _source(self, role: str) -> Source:
        name, stored = self.transfer.uploads[role]
        return Source(name, read_upload(stored))

    def _read(self) -> list[LabelRecord]:
        choices, names = self.choices, LabelNames(self.kind, self.choices.mapping)
        wants_predictions = choices.use == SUGGESTIONS
        options = ReadOptions(
            self.kind, names, choices.offsets, choices.text_field, wants_predictions, self.report
        )
        try:
            entries = list(read_labels(self._source("file"), choices.format, options))
        finally:
            self._save_found(names=[[name, *rest] for name, rest in names.met.items()])
        planner = self._planner(Project(kind=self.kind.name), self.report)
        people = {planner.named_in(entry) for entry in entries} - {""}
        self._save_found(people=sorted(name.replace("\0", "") for name in people)[:MAX_PEOPLE])
        names.require_all()
        return entries

    def _save_found(self, **found: list) -> None:
        self.transfer.found |= found
        self.transfer.save(update_fields=["found"])

    def _planner(self, project: Project, report: TransferReport) -> ImportPlanner:
        choices = self.choices
        return ImportPlanner(
            *(self.kind, project.clean_answer, project.allow_neutral, choices.use, report),
            annotator=choices.annotator,
            renamed=choices.people,
        )

    def _plan(
        self,
        project: Project,
        entries: list[LabelRecord],
        matches: list[ProjectText | None],
        report: TransferReport,
    ) -> Plan:
        if not any(matches):
            raise InputError(
                gettext_noop("No row matches an item by its id or its text. Is it the right file?"),
                file=self.transfer.file_name,
            )
        return self._planner(project, report).plan(entries, matches)

    def _make_project(self, entries: list[LabelRecord], labelled: list[LabelRecord]) -> None:
        """Plan the import on the texts first, so that a bad file creates no corpus."""
        transfer, name = self.transfer, self.job.parameters["new_name"]
        texts = texts_of(self._given_texts() if "texts" in transfer.uploads else entries)
        if not texts:
            raise InputError(
                gettext_noop("The file contains no texts. Also upload the file with the texts."),
                file=transfer.file_name,
            )
        wholes = [
            ProjectText(row["id"], row["text"], [ProjectSentence(number, row["text"])])
            for number, row in enumerate(texts)
        ]
        void = (entry.row for entry in labelled if entry.row.get("label") == VOID)
        reasons = {str(row["reason"])[:_MAX_REASON_LENGTH] for row in void if row.get("reason")}
        draft = Project(kind=self.kind.name, allow_neutral=True)
        draft.added_reasons = sorted(reasons - set(draft.reasons))[:_MAX_REASONS]
        plan = self._plan(draft, labelled, match(labelled, [lambda: wholes]), TransferReport())
        accounts_for(self.job.owner, _roles(plan))
        if not (corpus := Corpus.objects.filter(pk=transfer.corpus_id or 0).first()):
            file = ContentFile(b"".join(jsonl_chunks(texts)), "texts.jsonl")
            with self.attempt.step(cursor=0, progress=0):
                corpus = import_corpus(
                    self.job.owner, file=file, name=name, split="none", encoding="utf-8"
                )
                transfer.corpus_id = corpus.pk
                transfer.save()
        _run_to_end(corpus.job)
        if not transfer.project:
            with self.attempt.step(cursor=0, progress=0):
                transfer.project = create_project(
                    self.job.owner,
                    name=name,
                    corpus=corpus.pk,
                    kind=self.kind.name,
                    annotators=[self.job.owner.username],
                    calibration=0,
                    added_reasons=draft.added_reasons,
                    allow_neutral=_has_neutral_marks(plan),
                    share_duplicates=_copies_agree(wholes, plan),
                )
                transfer.save()
        _run_to_end(transfer.project.job)

    def _given_texts(self) -> Iterator[LabelRecord]:
        for row in read_rows(self._source("texts")):
            yield LabelRecord("", row.line, row.id, row.text, {"domain": row.domain})

    def _store(self, project: Project, plan: Plan) -> None:
        job, transfer, roles = self.job, self.transfer, _roles(plan)
        accounts = accounts_for(job.owner, roles)
        report = TransferReport(transfer.report) if transfer.report else self.report
        # Rows whose items were deleted between two attempts now match nothing.
        reported = report.counts["unmatched"] + report.counts["vanished"]
        report.add("vanished", count=max(0, self.report.counts["unmatched"] - reported))
        with self.attempt.step(cursor=job.cursor, progress=job.progress):
            report.add("people", count=sum(not account.pk for account in accounts.values()))
            members = {name: enrol(project, accounts[name], roles[name]).pk for name in roles}
            if not transfer.report:
                message = gettext_noop("Imported labels from %(file)s.")
                audit.record(job.owner, message, project=project.pk, file=transfer.file_name)
            self._save_report(report)
        # The cursor is an item's id, which stays valid if the project grows between attempts.
        items = sorted(item for item in plan if item > job.cursor)
        for first in range(0, len(items), BATCH_SIZE):
            batch = items[first : first + BATCH_SIZE]
            left = len(items) - first - len(batch)
            with self.attempt.step(cursor=batch[-1], progress=1 - left / len(plan)):
                importer = Importer(
                    self._project(), job.owner, members, self.choices.replace, report
                )
                give = importer.suggest if self.choices.use == SUGGESTIONS else importer.store
                give({item: plan[item] for item in batch})
                self._save_report(report)
        with self.attempt.last_step():
            refresh_statistics(Assignment, Judgment, Resolution, Suggestion)

    def _save_report(self, report: TransferReport) -> None:
        self.transfer.report = report.to_json()
        self.transfer.save(update_fields=["report"])


def _roles(plan: Plan) -> dict[str, str]:
    """A person who gave only third answers was an arbiter."""
    seats = defaultdict(set)
    for answers in plan.values():
        for imported in answers:
            seats[imported.person].add(imported.seat)
    return {
        person: Member.Role.ARBITER if held == {THIRD} else Member.Role.ANNOTATOR
        for person, held in seats.items()
        if person
    }


def _has_neutral_marks(plan: Plan) -> bool:
    answers = (imported.answer for each in plan.values() for imported in each)
    return any(not mark.polarity for answer in answers for mark in answer.marks)


def _copies_agree(wholes: list[ProjectText], plan: Plan) -> bool:
    """Identical texts can share an item only if the file has the same answers for each."""
    ordered = sorted(range(len(wholes)), key=lambda number: wholes[number].text)
    return all(
        len({frozenset((s.person, s.answer.key) for s in plan.get(n, ())) for n in copies}) == 1
        for _text, copies in groupby(ordered, lambda number: wholes[number].text)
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


def _close(job: Job) -> None:
    if job.state != Job.State.FAILED:
        _delete_uploads(job.transfer.pk)


@transaction.atomic
def _delete_uploads(transfer_id: int) -> None:
    transfer = Transfer.objects.select_for_update().get(pk=transfer_id)
    for _name, stored in transfer.uploads.values():
        delete_upload(stored)
    Transfer.objects.filter(pk=transfer_id).update(uploads={})


def delete_old_uploads() -> None:
    failed = Transfer.objects.filter(job__state=Job.State.FAILED).exclude(uploads={})
    for pk in failed.filter(created_at__lt=timezone.now() - _UPLOAD_LIFETIME).values_list(
        "pk", flat=True
    ):
        _delete_uploads(pk)


def _result_url(job: Job) -> str:
    if project_id := job.transfer.project_id:
        return reverse("exchange", args=[project_id], query={"imported": job.transfer.pk})
    return reverse("new-from-labels")


JOBS = {
    LABELS_JOB: JobKind(
        title=_("Importing labels"),
        run=lambda attempt: _Import(attempt).run(),
        close=_close,
        result_url=_result_url,
        retry_url=lambda job: reverse("import-again", args=[job.transfer.pk]),
    ),
}
