"""A large job in shares, which idle workers help with.

The job's row lists the shares that are not done. Taking one only moves it to the end of the list,
so nobody waits for a helper that has died: in the end its share comes round again. Whoever first
strikes a share off stores its result.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from baobian.jobs.attempt import Attempt, HelperAttempt
from baobian.jobs.services import wake_worker
from baobian.models import Job

_FEWEST_WORTH_HELP = 4


class AlreadyDoneError(Exception):
    """Another worker was quicker with this share."""


class Shares:
    """A share is named by any JSON value. They fill the progress bar from `start` to `end`."""

    def __init__(self, attempt: Attempt, start: float = 0, end: float = 1) -> None:
        self._attempt, self._start, self._end = attempt, start, end
        self._owes_invitation = isinstance(attempt, HelperAttempt)
        self._row = Job.objects.filter(pk=attempt.job.pk)

    def offer(self, shares: Sequence[Any]) -> None:
        self._attempt.record(shares=list(shares), cursor=0)

    def invite(self) -> None:
        if len(self._row.values_list("shares", flat=True).get() or ()) >= _FEWEST_WORTH_HELP:
            wake_worker(self._attempt.job)

    def __iter__(self) -> Iterator[Any]:
        while True:
            with self._attempt.fenced():
                if not (waiting := self._row.values_list("shares", flat=True).get()):
                    return
                self._row.update(shares=[*waiting[1:], waiting[0]])
            yield waiting[0]

    @contextmanager
    def step(self, share: Any) -> Iterator[None]:
        """Commit a share's result. Compute before entering."""
        with self._attempt.fenced():
            waiting, done = self._row.values_list("shares", "cursor").get()
            if not waiting or share not in waiting:
                raise AlreadyDoneError
            progress = self._start + (self._end - self._start) * (done + 1) / (done + len(waiting))
            waiting.remove(share)
            self._row.update(shares=waiting, cursor=done + 1, progress=progress)
            yield
        # Each helper that proves able invites the next, so as many come as are idle.
        if self._owes_invitation:
            self._owes_invitation = False
            self.invite()
