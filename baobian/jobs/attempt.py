from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from django.utils import timezone

from baobian.db import WriteThrottle
from baobian.models import Job


class SupersededError(Exception):
    """The job was cancelled, or given to another worker because this one sent no heartbeat."""


class Attempt:
    """One worker's claim on a job. It can write only while the claim is still the current one."""

    def __init__(self, job: Job) -> None:
        self.job, self._throttle = job, WriteThrottle()

    def record(self, **fields: Any) -> None:
        claimed = Job.objects.filter(
            pk=self.job.pk, state=Job.State.RUNNING, attempt=self.job.attempt
        )
        if not claimed.update(touched_at=timezone.now(), **fields):
            raise SupersededError

    def step(self, *, cursor: int, progress: float) -> AbstractContextManager[None]:
        """Commit a batch together with the cursor after it. Compute before entering."""
        return self.fenced(cursor=cursor, progress=progress)

    def last_step(self) -> AbstractContextManager[None]:
        """Commit the result and mark the job as done, in one transaction."""
        return self.fenced(state=Job.State.DONE, progress=1)

    @contextmanager
    def fenced(self, **fields: Any) -> Iterator[None]:
        with self._throttle.take():
            # Updating first locks the row, so a cancellation comes wholly before or after.
            self.record(**fields)
            yield


class HelperAttempt(Attempt):
    """Another worker's part in the current attempt. It leaves the progress bar to the shares."""

    def record(self, **fields: Any) -> None:
        super().record()
