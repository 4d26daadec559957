"""The job in which a built-in model answers the items that people will get next."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Any

from django.http import Http404
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from analysis.learning.priority import reserve_of
from analysis.learning.training import RESERVES
from analysis.llm.asking import Asker
from analysis.llm.consent import locked_usage
from analysis.llm.failures import store_failures
from analysis.llm.prompts import Asked, current_version, source_of, these_items
from analysis.method_settings.fitting import fit_on_project, of_candidate
from analysis.methods import llm
from analysis.methods.schemes import as_suggestion
from analysis.progress import ProgressReporter
from analysis.seat.scheduling import SEAT_JOB, lead_of, working_models
from annotation.editor.answering import skip, submit_answer
from annotation.editor.next_items import next_items
from annotation.models import Assignment, Item, Member
from annotation.queue.leases import end_leases
from annotation.queue.seats import lock_member
from baobian.batching import batches
from baobian.errors import InputError, UserError
from baobian.jobs.attempt import Attempt
from baobian.jobs.registry import MODELS, JobKind
from baobian.models import Job

_LEASED_AT_ONCE, _ITEMS_PER_STEP = 128, 16
# Then it lets other jobs run, and the sweep starts another.
_SECONDS = 60

Results = list[tuple[Asked, llm.Result]]


class _UnseatedError(Exception):
    """The member was removed, or the project is no longer open."""


class _Sitting:
    """A lease outlives a killed worker, so the next attempt gets the same items."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt, self._progress = attempt, ProgressReporter(attempt, 0, 1)
        self._member = self._present()
        self._project = self._member.project
        self._source: dict[str, Any] = {"method": self._member.method}
        self._guideline_version = self._project.guideline_version
        self._answer = self._with_llm() if self._member.method == llm.LLM else self._with_method()

    def run(self) -> None:
        project, deadline = self._project, time.monotonic() + _SECONDS
        wanted = RESERVES * reserve_of(project)
        while time.monotonic() < deadline and (lead := lead_of(project)) < wanted:
            self._progress(lead / wanted)
            if not (leases := next_items(self._present(), _LEASED_AT_ONCE)):
                return
            ids = {each.item_id: each.id for each in leases}
            items = these_items(project, Item.objects.filter(pk__in=ids).order_by("position"))
            for results in self._answer(takewhile(lambda _: time.monotonic() < deadline, items)):
                for batch in batches(results, _ITEMS_PER_STEP):
                    self._store(batch, ids)

    def _present(self) -> Member:
        members = working_models().select_related("project", "user")
        if not (member := members.filter(pk=self._attempt.job.parameters["member"]).first()):
            raise _UnseatedError
        return member

    def _pulse(self, _share: float = 0) -> None:
        self._progress.pulse()
        self._present()

    def _with_llm(self) -> Callable[[Iterable[Asked]], Iterator[Results]]:
        with self._attempt.fenced():
            version = current_version(self._project, locked_usage(self._project))
        asker = Asker.for_project(self._project, version, self._pulse)
        self._source = source_of(asker.endpoint, version)
        return lambda items: asker.batches((each, each.item) for each in items)

    def _with_method(self) -> Callable[[Iterable[Asked]], Iterator[Results]]:
        fitting = ProgressReporter(self._attempt, 0, 0)
        predictor = fit_on_project(self._project, self._member.method, fitting, is_seated=True)

        def answer(items: Iterable[Asked]) -> Iterator[Results]:
            asked = list(items)
            predictions = predictor.predict([each.item.text for each in asked])
            yield [
                (each, llm.Result(of_candidate(prediction, each.item.candidate).answer))
                for each, prediction in zip(asked, predictions, strict=True)
            ]

        return answer

    def _store(self, results: Results, lease_ids: dict[int, int]) -> None:
        with self._attempt.fenced():
            lock_member(self._member)
            self._present()
            # In the order in which the queue locks items.
            ordered = sorted(results, key=lambda pair: pair[0].pk)
            errors = [(each.key, self._submit(lease_ids[each.pk], got)) for each, got in ordered]
            store_failures(self._attempt.job, errors)

    def _submit(self, lease_id: int, result: llm.Result) -> UserError | None:
        """If it gave no whole answer, the item is skipped, and a person takes its seat."""
        project, user, error = self._project, self._member.user, result.error
        with suppress(Http404):  # The sentence was split again.
            if result.answer:
                kind = project.scheme
                row = kind.dump(
                    as_suggestion(kind, result.answer, allow_neutral=project.allow_neutral)
                )
                try:
                    submit_answer(
                        user,
                        lease_id,
                        row,
                        guideline_version=self._guideline_version,
                        source=self._source,
                    )
                except InputError as refusal:
                    error = refusal
            if error:
                skip(user, lease_id, str(error))
        return error


def _answer_ahead(attempt: Attempt) -> None:
    with suppress(_UnseatedError):
        _Sitting(attempt).run()
    attempt.record(state=Job.State.DONE, progress=1)


def _return_items(job: Job) -> None:
    """People would otherwise put off the items that it still holds."""
    end_leases(Assignment.objects.filter(member=job.parameters["member"]))


def _seat_page(job: Job) -> str:
    return reverse("seat", args=[job.parameters["project"]])


JOBS = {
    SEAT_JOB: JobKind(
        title=_("Answering in the model's seat"),
        run=_answer_ahead,
        close=_return_items,
        result_url=_seat_page,
        retry_url=_seat_page,
        queue=MODELS,
    ),
}
