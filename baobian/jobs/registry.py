"""The apps, which this package never imports, register their jobs and periodic sweeps here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from baobian.models import Job

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from baobian.jobs.attempt import Attempt

# Separate workers serve these, so that an import never waits behind a model, nor a model
# that fits in seconds behind one that takes minutes, or behind hours of calls.
QUEUES = QUICK, MODELS, NEURAL, LLM = "quick", "models", "neural", "llm"


@dataclass(frozen=True)
class JobKind:
    """`run` resumes from the job's cursor. `close` cleans up after any ending, maybe twice."""

    title: "StrOrPromise"
    run: Callable[["Attempt"], None]
    result_url: Callable[[Job], str]
    retry_url: Callable[[Job], str]
    close: Callable[[Job], None] = lambda job: None
    # Whether a failure is a question, which the page at `retry_url` puts with its error.
    asks: Callable[[Job], bool] = lambda job: False
    queue: str = QUICK
    # Works through the shares that `run` has offered, in a worker that would be idle.
    help: Callable[["Attempt"], None] | None = None


JOB_KINDS: dict[str, JobKind] = {}
SWEEPS: list[Callable[[], object]] = []


def queue_of(job: Job) -> str:
    """A job's `queue` parameter overrides its kind's."""
    return str(job.parameters.get("queue") or JOB_KINDS[job.kind].queue)
