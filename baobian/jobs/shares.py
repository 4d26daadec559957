"""A large job divided into shares, which idle workers help with.

The job's row lists the unfinished shares. Taking one only moves it to the end of the list, so if a
helper dies, another worker takes its share later. The first worker to finish a share stores it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from baobian.jobs.attempt import Attempt, HelperAttempt
from baobian.jobs.services import wake_worker
from baobian.models import Job

_MIN_SHARES_TO_INVITE = 4


class AlreadyDoneError(Exception):
    """Another worker finished this share first."""


class Shares:
    """A share is named by any JSON value. They fill the progress bar from `start` to `end`."""

    def __init__(self, attempt: Attempt, start: float = 0, end: float = 1) -> None:
        self._attempt, self._start, self._end = attempt, start, end
        self._should_invite = isinstance(attempt, HelperAttempt)
        self._row = Job.objects.filter(pk=attempt.job.pk)

    def offer(self, shares: Sequence[Any]) -> None:
        self._attempt.record(shares=list(shares), cursor=0)

    def invite(self) -> None:
        if len(self._row.values_list("shares", flat=True).get() or ()) >= _MIN_SHARES_TO_INVITE:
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
        # Each helper that finishes a share invites one more, until no worker is idle.
        if self._should_invite:
            self._should_invite = False
            self.invite()
