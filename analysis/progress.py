import time

from baobian.jobs.attempt import Attempt

SECONDS_BETWEEN_REPORTS = 0.3


class ProgressReporter:
    """A method's `Progress`, mapped to part of a job's bar. It raises if the job is cancelled."""

    def __init__(self, attempt: Attempt, start: float, end: float) -> None:
        self._attempt, self._start, self._end = attempt, start, end
        self._due = 0.0
        self.reached = start

    def __call__(self, share: float) -> None:
        self.reached = self._start + float(share) * (self._end - self._start)
        self.pulse()

    def pulse(self, _share: float = 0) -> None:
        """A `Progress` for secondary work, which reports without advancing the bar."""
        if time.monotonic() >= self._due:
            self._attempt.record(progress=self.reached)
            self._due = time.monotonic() + SECONDS_BETWEEN_REPORTS
