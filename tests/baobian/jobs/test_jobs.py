import re
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.utils import translation

from annotation.models import Item, Occurrence, Ticket
from annotation.projects.services import create_project
from baobian.celery import job_task
from baobian.jobs.attempt import Attempt
from baobian.jobs.runner import run_job
from baobian.jobs.services import cancel_job, error_of
from baobian.jobs.sweeper import MAX_ATTEMPTS, sweep
from baobian.models import Job
from corpus.imports.services import import_corpus
from corpus.models import Corpus, Document
from tests.factories import make_user

pytestmark = pytest.mark.django_db
LINES = 7


class Killed(BaseException):
    """Nothing in the worker catches it, just as nothing catches `kill -9`."""


def die():
    raise Killed


@pytest.fixture
def corpus(monkeypatch):
    monkeypatch.setattr("corpus.imports.jobs.BATCH", 2)
    monkeypatch.setattr("annotation.projects.jobs.BATCH", 2)
    file = ContentFile("\n".join(f"第{n}句" for n in range(LINES)).encode(), "a.txt")
    return import_corpus(make_user(is_organizer=True), file=file)


@pytest.fixture
def before_third_step(monkeypatch):
    """Have something happen once, between two of a job's batches."""

    def arrange(event):
        step, steps = Attempt.step, []

        def counting(self, **fields):
            steps.append(fields)
            if len(steps) == 3:
                event()
            return step(self, **fields)

        monkeypatch.setattr(Attempt, "step", counting)

    return arrange


def state_of(job):
    job.refresh_from_db()
    return job.state


def test_a_repeated_message_changes_nothing(corpus):
    for _ in range(3):
        run_job(corpus.job_id)
    assert (state_of(corpus.job), corpus.job.attempt) == ("done", 1)
    assert Document.objects.count() == LINES


def test_a_job_whose_worker_died_resumes_from_its_last_batch(
    corpus, before_third_step, clock, woken
):
    before_third_step(die)
    with pytest.raises(Killed):
        run_job(corpus.job_id)
    sweep()
    assert (state_of(corpus.job), Document.objects.count(), woken) == ("running", 4, [])
    clock(minutes=1)
    sweep()
    run_job(*woken)
    assert state_of(corpus.job) == "done"
    assert list(Document.objects.order_by("pk").values_list("position", flat=True)) == [
        *range(LINES)
    ]


def test_preparing_a_project_resumes_too(corpus, before_third_step, clock):
    run_job(corpus.job_id)
    names = [make_user().username]
    project = create_project(
        corpus.owner, name="项目", corpus=corpus.pk, kind="word", annotators=names, calibration=0
    )
    before_third_step(die)
    with pytest.raises(Killed):
        run_job(project.job_id)
    clock(minutes=1)
    sweep()
    run_job(project.job_id)
    assert Item.objects.count() == Ticket.objects.count() == Occurrence.objects.count() == LINES


def test_a_worker_that_was_given_up_on_cannot_write_when_it_wakes(corpus, before_third_step, clock):
    def hand_over():
        clock(minutes=1)
        sweep()
        run_job(corpus.job_id)

    before_third_step(hand_over)
    run_job(corpus.job_id)
    assert (state_of(corpus.job), corpus.job.attempt) == ("done", 2)
    assert Document.objects.count() == LINES


def test_cancelling_half_way_leaves_no_corpus(corpus, before_third_step):
    before_third_step(lambda: cancel_job(corpus.owner, corpus.job_id))
    run_job(corpus.job_id)
    assert state_of(corpus.job) == "cancelled"
    assert not Corpus.objects.exists()
    assert not Document.objects.exists()


def test_cancelling_a_finished_job_changes_nothing(corpus):
    run_job(corpus.job_id)
    assert cancel_job(corpus.owner, corpus.job_id).state == "done"


def test_a_crash_fails_the_job_clearly_and_leaves_no_corpus(corpus, before_third_step):
    before_third_step(lambda: 1 / 0)
    run_job(corpus.job_id)
    assert state_of(corpus.job) == "failed"
    assert "internal error" in error_of(corpus.job)
    assert not Corpus.objects.exists()


def test_a_job_that_keeps_killing_its_worker_fails(corpus, clock, woken):
    Job.objects.update(state="running", attempt=MAX_ATTEMPTS)
    clock(minutes=1)
    sweep()
    run_job(*woken)
    assert state_of(corpus.job) == "failed"
    assert not Corpus.objects.exists()


def test_a_job_outlives_a_broker_that_is_down(
    monkeypatch, django_capture_on_commit_callbacks, clock, woken
):
    with monkeypatch.context() as broken, django_capture_on_commit_callbacks(execute=True):
        broken.setattr(job_task, "apply_async", lambda *_, **__: 1 / 0)
        corpus = import_corpus(make_user(is_organizer=True), file=ContentFile(b"ok", "a.txt"))
    clock(minutes=1)
    sweep()
    assert woken == [corpus.job_id]


def test_an_error_that_was_stored_in_older_words_is_still_read_in_chinese():
    old = {"message": "A lexicon holds %(most)s words at most.", "most": "5"}
    job = Job.objects.create(kind="import", owner=make_user(), state="failed", error=old)
    import_module("baobian.migrations.0004_reword_job_errors").reword(apps, None)
    job.refresh_from_db()
    with translation.override("zh-hans"):
        assert re.fullmatch(r"[^a-z]*5[^a-z]*", error_of(job))
