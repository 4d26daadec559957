from contextlib import suppress

import pytest

from baobian.jobs.registry import JOB_KINDS, JobKind
from baobian.jobs.runner import run_job
from baobian.jobs.services import cancel_job, start_job
from baobian.jobs.shares import AlreadyDoneError, Shares
from baobian.models import Job
from tests.factories import make_user

pytestmark = pytest.mark.django_db


class Killed(BaseException):
    pass


@pytest.fixture
def play(monkeypatch):
    """Run a job of ten shares. `meanwhile` is called as each worker computes each share."""

    def run(meanwhile):
        def work(attempt, who="helper"):
            for share in (shares := Shares(attempt)):
                meanwhile(who, share, job)
                with suppress(AlreadyDoneError), shares.step(share):
                    stored.append((share, who))

        def lead(attempt):
            Shares(attempt).offer(range(10))
            Shares(attempt).invite()
            work(attempt, "leader")
            attempt.record(state=Job.State.DONE)

        monkeypatch.setitem(JOB_KINDS, "test", JobKind("Test", lead, str, str, help=work))
        job, stored = start_job(make_user(), "test", ""), []
        run_job(job.pk)
        job.refresh_from_db()
        return job, stored

    return run


def test_a_helper_overtakes_a_slow_leader_and_nothing_is_stored_twice(play, woken):
    job, stored = play(lambda who, share, job: who == "leader" and run_job(job.pk))
    assert stored == [(share, "helper") for share in (*range(1, 10), 0)]
    assert (job.state, job.progress, woken) == ("done", 1, [job.pk, job.pk])


def test_the_share_of_a_dead_helper_comes_round_again(play):
    def meanwhile(who, share, job):
        if (who, share) == ("leader", 0):
            with suppress(Killed):
                run_job(job.pk)
        if (who, share) == ("helper", 3):
            raise Killed

    job, stored = play(meanwhile)
    assert [share for share, _ in stored] == [1, 2, 0, 4, 5, 6, 7, 8, 9, 3]
    assert job.state == "done"


def test_cancelling_stops_the_helpers_too(play):
    def meanwhile(who, share, job):
        if who == "leader":
            run_job(job.pk)
        elif share == 2:
            cancel_job(job.owner, job.pk)

    job, stored = play(meanwhile)
    assert (job.state, stored) == ("cancelled", [(1, "helper")])
