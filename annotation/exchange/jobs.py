"""The job that imports existing labels, into a project or as a new one."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.access import living_projects
from annotation.exchange.forecast import forecast
from annotation.exchange.importing import (
    LABELS_JOB,
    MAX_PEOPLE,
    ImportOptions,
    accounts_for,
    can_go_on,
    enrol,
    is_preview,
    is_proposal,
    require_fillable,
    untied_numbers,
)
from annotation.exchange.listings import save_listing
from annotation.exchange.new_projects import draft_of, make_project
from annotation.exchange.proposals import proposal_of, table_of
from annotation.exchange.seating import require_models, roles_in
from annotation.exchange.targets import documents_in, items_by_text, sentences_in
from annotation.formats import LabelRecord, TransferReport
from annotation.formats.label_names import require_meanings
from annotation.formats.matching import ProjectText, match
from annotation.formats.new_texts import NewTexts, as_wholes, new_texts
from annotation.formats.planning import SUGGESTIONS, ImportPlanner
from annotation.formats.reading import (
    LabelFile,
    identified,
    labelled,
    likely_kind,
    read_file,
    report_columns,
)
from annotation.kinds import Kind
from annotation.kinds.presets import PRESETS
from annotation.models import Assignment, Judgment, Project, Resolution, Suggestion
from annotation.models.exchange import Transfer
from annotation.queue.importing import Importer, Plan
from baobian import audit
from baobian.batching import without_garbage_collection
from baobian.db import refresh_statistics
from baobian.errors import InputError, gettext_noop
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import JobKind
from baobian.models import Job, User
from baobian.snapshots import snapshot
from baobian.uploads import delete_upload, read_upload
from corpus.formats import Source, read_rows

# Each batch holds SQLite's write lock for a few tenths of a second at most.
BATCH_SIZE, _GOLD_BATCH_SIZE = 200, 1000
_READING = (
    *("format", "offsets", "pair_in_clause", "separator", "quoting", "no_header"),
    *("text_field", "id_column", "label_column"),
)
_UPLOAD_LIFETIME = timedelta(days=1)


class _Import:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.job, self.transfer = attempt, attempt.job, attempt.job.transfer
        self.choices = ImportOptions(**self.job.parameters["choices"])
        self.is_new = bool(self.job.parameters["new_name"])
        self.report, self.row_count = TransferReport(), 0

    def run(self) -> None:
        with without_garbage_collection():
            file = self._read()
            plan = self._plan_new(file) if self.is_new else self._plan_existing(file)
            del file  # A large file's records need not stay in memory while it is stored.
        if not self.choices.preview:
            self._store(self._project(), plan)

    def _plan_new(self, file: LabelFile) -> Plan:
        texts = self._new_texts(file)
        records = labelled(texts.records, self.report, "open")
        wholes = as_wholes(texts.documents, file.kind.context)
        draft = draft_of(file, records, self.job.owner)
        matches = match(records, [lambda _: wholes], context=file.kind.context)
        plan = self._plan(draft, records, matches)
        if self.choices.preview:
            self._propose(file, draft, plan)
            return {}
        self._accounts(draft, plan)
        make_project(self.attempt, draft, texts.documents, wholes, plan)
        items, by_item = items_by_text(self._project()), {}
        for number, answers in plan.items():
            if item := items.get((wholes[number].key, wholes[number].text)):
                by_item[item] = answers
            else:  # Its split was corrected between two attempts.
                for each in answers:
                    self.report.add("unmatched", each.place)
        return by_item

    def _plan_existing(self, file: LabelFile) -> Plan:
        records = labelled(file.records, self.report)
        report_columns(records, file.kind, self.report)
        with snapshot():
            project = self._project()
            passes = [partial(sentences_in, project), partial(documents_in, project)]
            matches = match(
                records, passes, has_subjects=project.holds_pairs, context=project.scheme.context
            )
        plan = self._plan(project, records, matches)
        if self.choices.preview:
            self._propose(file, project, plan)
        return plan

    def _project(self) -> Project:
        """Read it again each time: it may be archived, or change its arbitration, between steps."""
        if not (project := living_projects().filter(pk=self.transfer.project_id or 0).first()):
            raise InputError(gettext_noop("The project has been deleted."))
        return require_fillable(project)

    def _source(self, role: str, encoding: str = "") -> Source:
        name, stored = self.transfer.uploads[role]
        return Source(name, read_upload(stored), encoding)

    def _read(self) -> LabelFile:
        choices, source = self.choices, self._source("file", self.choices.encoding)
        met: dict[str, Any] = {}
        reading: dict[str, Any] = {name: getattr(choices, name) for name in _READING}
        reading |= {"wants_predictions": choices.use == SUGGESTIONS, "detected": {}}
        try:
            file = read_file(
                source,
                self._start(source, reading),
                infer=self.is_new,
                mapping=choices.mapping,
                guess_fields=choices.preview and choices.fields is None,
                context=choices.context,
                met=met,
                fields=choices.fields or (),
                ignored=choices.ignore,
                **reading,
            )
        finally:
            names = [[name, *rest] for name, rest in met.items()]
            self._save_found(names=names, table=table_of(reading["detected"]))
        self.report = file.report
        self.row_count = len(file.records)
        file = file._replace(records=identified(file.records, self.report))
        planner = self._planner(Project(kind=file.kind.name))
        people = {planner.named_in(record) for record in file.records} - {""}
        self._save_found(people=sorted(name.replace("\0", "") for name in people)[:MAX_PEOPLE])
        require_meanings(met)
        if not any(record.is_labelled for record in file.records):
            raise _no_labels_error(source, reading["detected"].get("columns", {}))
        return file

    def _start(self, source: Source, reading: dict[str, Any]) -> Kind:
        if not self.is_new:
            return self._project().scheme
        if name := self.job.parameters["project_kind"]:
            return PRESETS[name].kind
        kind = likely_kind(source, **reading)
        reading["detected"].clear()
        self._save_found(kind=kind.name)
        return kind

    def _propose(self, file: LabelFile, project: Project, plan: Plan) -> None:
        """The rows are shown even if their people are still to be named."""
        proposal = proposal_of(file, plan, is_new=self.is_new) | {"rows": self.row_count}
        self._save_found(proposal=proposal | {"report": self.report.to_json()})
        accounts = self._accounts(project, plan)
        with snapshot():
            forecast(project, plan, accounts, self.choices, self.report)
        with self.attempt.last_step():
            self._save_found(proposal=proposal | {"report": self.report.to_json()})
            save_listing(self.transfer, self.report)

    def _accounts(self, project: Project, plan: Plan) -> dict[str, User]:
        people = self.transfer.found["people"]
        if numbers := untied_numbers(self.transfer.project, people, self.choices):
            raise InputError(
                gettext_noop(
                    "The file gives annotators only as numbers: %(names)s. Give each one's user "
                    "name here, so that nobody is asked for their own items again."
                ),
                names=", ".join(numbers),
                option="people",
            )
        roles = roles_in(plan, project)
        accounts = accounts_for(self.job.owner, self.transfer.project, roles)
        require_models(project, {name: each.pk or 0 for name, each in accounts.items()}, roles)
        return accounts

    def _save_found(self, **found: Any) -> None:
        self.transfer.found |= found
        self.transfer.save(update_fields=["found"])

    def _planner(self, project: Project) -> ImportPlanner:
        choices = self.choices
        clean = partial(project.clean_answer, partial=choices.use == SUGGESTIONS)
        return ImportPlanner(
            *(project.scheme, clean, project.allow_neutral, choices.use, self.report),
            annotator=choices.annotator,
            renamed=choices.people,
            accepted=choices.ignore,
        )

    def _plan(
        self, project: Project, entries: list[LabelRecord], matches: list[ProjectText | None]
    ) -> Plan:
        if not any(matches):
            raise InputError(
                gettext_noop("No row matches an item by its id or its text. Is it the right file?"),
                file=self.transfer.file_name,
            )
        return self._planner(project).plan(entries, matches)

    def _new_texts(self, file: LabelFile) -> NewTexts:
        context = file.kind.context
        if "texts" in self.transfer.uploads:
            report_columns(file.records, file.kind, self.report)
            given = new_texts(self._given_texts(), self.report, context)
            texts = NewTexts(given.documents, file.records)
        else:
            texts = new_texts(file.records, self.report, context)
        if not texts.documents:
            raise InputError(
                gettext_noop("The file contains no texts. Also upload the file with the texts."),
                file=self.transfer.file_name,
            )
        return texts

    def _given_texts(self) -> Iterator[LabelRecord]:
        for row in read_rows(source := self._source("texts")):
            about = {"domain": row.domain, "medium": row.fields.pop("medium", "")}
            yield LabelRecord(source.name, row.line, row.id, row.text, about, row.fields)

    def _store(self, project: Project, plan: Plan) -> None:
        job, transfer, roles = self.job, self.transfer, roles_in(plan, project)
        accounts = self._accounts(project, plan)
        report = TransferReport(transfer.report, lists=True) if transfer.report else self.report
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
        size = BATCH_SIZE if roles else _GOLD_BATCH_SIZE
        for first in range(0, len(items), size):
            batch = items[first : first + size]
            left = len(items) - first - len(batch)
            with self.attempt.step(cursor=batch[-1], progress=1 - left / len(plan)):
                importer = Importer(
                    self._project(), job.owner, members, self.choices.replace, report
                )
                give = importer.suggest if self.choices.use == SUGGESTIONS else importer.store
                give({item: plan[item] for item in batch})
                self._save_report(report)
        with self.attempt.last_step():
            if len(plan) > _GOLD_BATCH_SIZE:
                refresh_statistics(Assignment, Judgment, Resolution, Suggestion)

    def _save_report(self, report: TransferReport) -> None:
        self.transfer.report = report.to_json()
        self.transfer.save(update_fields=["report"])
        save_listing(self.transfer, report)


def _no_labels_error(source: Source, columns: dict[str, str | None]) -> InputError:
    if columns and "label" not in columns.values():
        return InputError(
            gettext_noop("No labels were found. Choose their column or key among: %(columns)s."),
            columns=", ".join(columns),
            option="label_column",
            file=source.name,
        )
    return InputError(
        gettext_noop("No labels were found. Choose the format, or name a column “label”."),
        file=source.name,
    )


def _close(job: Job) -> None:
    if job.state != Job.State.FAILED and not is_proposal(job.transfer):
        _delete_uploads(job.transfer.pk)


@transaction.atomic
def _delete_uploads(transfer_id: int) -> None:
    transfer = Transfer.objects.select_for_update().get(pk=transfer_id)
    for _name, stored in transfer.uploads.values():
        delete_upload(stored)
    Transfer.objects.filter(pk=transfer_id).update(uploads={})
    if is_preview(transfer):
        transfer.pages.all().delete()


def delete_old_uploads() -> None:
    ended = (Job.State.FAILED, Job.State.DONE)
    kept = Transfer.objects.filter(job__state__in=ended).exclude(uploads={})
    for pk in kept.filter(created_at__lt=timezone.now() - _UPLOAD_LIFETIME).values_list(
        "pk", flat=True
    ):
        _delete_uploads(pk)


def _result_url(job: Job) -> str:
    if is_proposal(job.transfer):
        return reverse("import-again", args=[job.transfer.pk])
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
        asks=lambda job: is_preview(job.transfer) and can_go_on(job.transfer),
    ),
}
