"""Take each figure, print it, and append it to the file from which the report is drawn."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import psutil
from django.db import connection

from baobian.jobs.runner import run_job
from baobian.models import Job
from benchmarks.wide.figures import Measurement, append


class Stopwatch:
    """CPU time includes that of this connection's PostgreSQL process, if it is on this machine."""

    def __init__(self) -> None:
        self.wall = self.cpu = 0.0
        self._processes = []
        if connection.vendor == "postgresql":
            connection.ensure_connection()
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(connection.connection.info.backend_pid)
                self._processes = [process] if process.name() == "postgres" else []

    @contextmanager
    def running(self) -> Iterator[None]:
        wall, cpu = time.perf_counter(), self._cpu()
        yield
        self.wall, self.cpu = time.perf_counter() - wall, self._cpu() - cpu

    def _cpu(self) -> float:
        return time.process_time() + sum(sum(each.cpu_times()[:2]) for each in self._processes)


class Bench:
    def __init__(self, data: Path, items: int, results: Path, only: str) -> None:
        self.data, self.items, self.results, self.only = data, items, results, only

    def wants(self, name: str) -> bool:
        return bool(re.search(self.only, name))

    def record(self, figure: Measurement) -> None:
        print(figure, flush=True)
        append(self.results, self.items, figure)

    def run_jobs(self, cause: str) -> None:
        """Also those that the jobs start."""
        while job := Job.objects.filter(is_closed=False).order_by("pk").first():
            self.apart("job", f"{job.kind}: {cause}", partial(_attend, job), f"job {job.kind}")

    def apart(self, part: str, name: str, work: Callable[[], str], covers: str) -> None:
        """In a fresh process, for the peak of its memory. `work` returns what went wrong."""
        processes = get_context("forkserver")
        processes.set_forkserver_preload(["benchmarks.wide.ready"])
        (child := processes.Process(target=self._measure, args=(part, name, work, covers))).start()
        child.join()
        if child.exitcode:
            raise SystemExit(f"{name}: exit code {child.exitcode}")

    def _measure(self, part: str, name: str, work: Callable[[], str], covers: str) -> None:
        with (watch := Stopwatch()).running():
            fault = work()
        self.record(Measurement(part, name, watch.wall, watch.cpu, _peak(), covers, fault))


def _attend(job: Job) -> str:
    run_job(job.pk)
    job.refresh_from_db()
    return "" if job.state == Job.State.DONE else f"{job.state}: {job.error}"


def _peak() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024
