"""A deletion either refuses, archives, or leaves nothing: never work out of reach."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest
from django.db import connection, transaction
from django.http import Http404
from django.utils import timezone

from analysis.suggestions.services import preannotate
from annotation import access
from annotation.editor.answering import submit_answer
from annotation.editor.next_items import next_items
from annotation.exchange import importing
from annotation.exchange.importing import import_labels
from annotation.items.verification import find_faults
from annotation.models import Assignment, Item, Judgment, Project, Resolution
from annotation.projects import deletion
from annotation.projects.deletion import delete_project
from annotation.projects.services import create_project, remove_member
from annotation.projects.settings import change_settings
from baobian.errors import ConflictError, InputError
from baobian.jobs.registry import JOB_KINDS
from baobian.jobs.runner import run_job
from baobian.jobs.services import error_of, start_job
from baobian.jobs.sweeper import requeue_silent_jobs
from baobian.models import Action, Job
from baobian.stamps import stamp
from corpus.documents import jobs as documents
from corpus.documents.deletion import delete_corpus
from corpus.models import Corpus, Document
from tests.factories import (
    answer,
    api,
    export,
    jsonl,
    make_corpus,
    make_project,
    make_user,
    run_jobs,
    send,
    take,
)
from tests.races.test_queue_races import project_of

pytestmark = pytest.mark.django_db
threads = pytest.mark.django_db(transaction=True)


def settle():
    for _ in range(3):
        run_jobs()
    assert not Job.objects.filter(is_closed=False).exists()


def assert_gone(team):
    settle()
    assert not Project.objects.exists()
    assert not Job.objects.filter(state="failed").exists()
    delete_corpus(team.organizer, team.project.corpus_id)
    settle()
    assert not Corpus.objects.exists()


def start_import(team, rows, use="gold"):
    return import_labels(team.organizer, team.project.pk, file=jsonl(rows), use=use)


@contextmanager
def meanwhile(call):
    """The block is one transaction. `call` starts at its end, and meets its locks."""

    def run():
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        started = threading.Event()
        later = pool.submit(lambda: started.wait() and run())
        try:
            with transaction.atomic():
                yield later
                started.set()
                time.sleep(0.25)
        finally:
            started.set()


def test_a_project_is_not_deleted_while_labels_wait_to_be_imported():
    team = project_of(2)
    start_import(team, [{"id": "D1", "label": "none"}])
    reply = api(team.organizer).delete(f"/api/v1/projects/{team.project.pk}/")
    assert (reply.status_code, "Labels are being imported" in reply.json()["detail"]) == (409, True)
    settle()
    assert delete_project(team.organizer, team.project.pk) is None
    assert [row["id"] for row in export(team)] == ["D1"]


def test_an_import_that_is_uploaded_during_the_deletion_is_refused(monkeypatch):
    team = project_of(2)
    monkeypatch.setattr(
        importing, "check_source", lambda *_: delete_project(team.organizer, team.project.pk)
    )
    with pytest.raises(Http404):
        start_import(team, [{"id": "D1", "label": "none"}])
    assert_gone(team)


def test_an_import_stops_when_its_project_is_archived():
    team = project_of(2)
    job = start_import(team, [{"id": "D1", "label": "none"}]).job
    change_settings(team.organizer, team.project.pk, state="archived")
    settle()
    job.refresh_from_db()
    assert "open or paused" in error_of(job)
    assert not Resolution.objects.exists()


@pytest.mark.parametrize("calibration", [0, 2])
def test_someone_who_asked_just_before_the_deletion_is_given_nothing(calibration):
    team = project_of(3, calibration=calibration)
    member = access.member_for(team.annotators[0], team.project.pk)
    assert delete_project(team.organizer, team.project.pk)
    assert next_items(member) == []
    assert_gone(team)


def test_someone_who_asked_just_before_their_removal_is_given_nothing():
    team = project_of(3)
    member = access.member_for(team.annotators[0], team.project.pk)
    remove_member(team.organizer, team.project.pk, member.user.username)
    assert next_items(member) == []


@threads
def test_a_deletion_waits_for_a_first_lease_and_takes_it_back():
    team = project_of(3)
    with meanwhile(partial(delete_project, team.organizer, team.project.pk)) as deleting:
        held = take(team.annotators[0], team.project)
    assert deleting.result()
    assert send(team.annotators[0], held, "none").status_code == 404
    assert_gone(team)


@threads
def test_a_deletion_waits_for_an_answer_and_archives():
    team = project_of(3)
    held = take(team.annotators[0], team.project)
    with meanwhile(partial(delete_project, team.organizer, team.project.pk)) as deleting:
        submit_answer(team.annotators[0], held["id"], {"label": "none"})
    assert deleting.result() is None
    assert len(export(team, "judgments")) == 1


@threads
@pytest.mark.parametrize("action", ["answer", "skip", "question", "ruling", "next", "delete"])
def test_what_waited_for_a_deletion_finds_nothing(action):
    team = project_of(3)
    user, project = team.annotators[0], f"/api/v1/projects/{team.project.pk}"
    held = take(user, team.project)
    ruling = f"/api/v1/items/{Item.objects.last().pk}/ruling/"
    call = {
        "answer": partial(send, user, held, "none"),
        "skip": partial(send, user, held, {"reason": "看不懂"}, "skip"),
        "question": partial(send, user, held, {"text": "这算吗"}, "question"),
        "ruling": partial(api(team.organizer).post, ruling, {"label": "none", "stamp": "1-0-0"}),
        "next": partial(api(team.annotators[1]).post, f"{project}/next/"),
        "delete": partial(api(team.organizer).delete, f"{project}/"),
    }[action]
    with meanwhile(call) as late:
        assert delete_project(team.organizer, team.project.pk)
    assert late.result().status_code == 404
    assert not Assignment.objects.exists()
    assert_gone(team)


def test_a_page_that_offered_to_delete_does_not_archive_unseen():
    team = project_of(2)
    answer(team.annotators[0], team.project, "none")
    with pytest.raises(ConflictError):
        delete_project(team.organizer, team.project.pk, seen=stamp(False))
    assert Project.objects.get().state == "open"


def test_the_other_jobs_of_a_deleted_project_are_cancelled(caplog):
    team = project_of(3)
    work = preannotate(team.organizer, team.project.pk)
    run_job(delete_project(team.organizer, team.project.pk).pk)
    assert Job.objects.get(pk=work.job_id).state == "cancelled"
    assert_gone(team)
    assert not caplog.records


@pytest.mark.parametrize("kind", ["preannotate", "fill", "release"])
def test_a_job_that_started_too_late_says_that_its_project_is_gone(kind):
    team = project_of(1)
    run_job(delete_project(team.organizer, team.project.pk).pk)
    job = start_job(team.organizer, kind, "项目", project=team.project.pk, stem="x", language="en")
    settle()
    job.refresh_from_db()
    assert "deleted in the meantime" in error_of(job)


def test_clearing_up_that_keeps_failing_is_tried_ever_more_rarely(monkeypatch, clock, woken):
    job = start_job(make_user(), "fill", "项目")
    hour_ago = timezone.now() - timedelta(hours=1)
    Job.objects.update(state="cancelled", created_at=hour_ago)
    monkeypatch.setitem(JOB_KINDS, "fill", replace(JOB_KINDS["fill"], close=lambda job: 1 / 0))
    with pytest.raises(ZeroDivisionError):
        run_job(job.pk)
    for expected in ([], [job.pk]):
        clock(minutes=35)
        requeue_silent_jobs()
        assert woken == expected


def worked_on(work):
    texts = ["好", "差", "一般", "好", "不错", "不错", "还行"]
    team = make_project(texts, kind="sentence")
    if work == "gold":
        start_import(team, [{"id": "D5", "label": "positive"}])
    else:
        start_import(team, [{"id": "D5", "label": "positive", "annotator": "jia"}], "judgments")
        take(team.annotators[0], team.project)
    settle()
    return team


@pytest.mark.parametrize("work", ["gold", "answers"])
@pytest.mark.parametrize("reached", ["nothing", "leases", "occurrences", "items"])
def test_a_project_that_was_stranded_with_work_comes_back_whole(work, reached):
    team = worked_on(work)
    project, before = team.project, export(team, "everything")
    stages = {
        "nothing": [],
        "leases": [Assignment.objects.filter(judgment=None)],
        "occurrences": [project.tickets.all(), project.occurrences.all()],
        "items": [project.items.filter(position__lte=2)],
    }
    for name, cleared in stages.items():
        for rows in cleared:
            rows._raw_delete("default")
        if name == reached:
            break
    Project.objects.update(state="preparing")
    job = start_job(team.organizer, deletion.DELETE_JOB, "项目", project=project.pk)
    Job.objects.filter(pk=job.pk).update(state="failed", attempt=1)

    settle()
    assert Project.objects.get().state == "archived"
    assert export(team, "everything") == before
    assert sorted(project.items.values_list("position", flat=True)) == [1, 2, 3, 4, 5]
    assert list(find_faults()) == []
    assert Action.objects.filter(message__contains="archived, not deleted").count() == 1
    JOB_KINDS[job.kind].close(job)
    change_settings(team.organizer, project.pk, state="open")
    for user in team.annotators:
        while held := take(user, project):
            send(user, held, "positive")
    assert len(export(team)) == 7


def test_an_import_that_was_waiting_at_the_upgrade_stores_nothing():
    team = project_of(2)
    job = start_import(team, [{"id": "D1", "label": "none", "annotator": "jia"}], "judgments").job
    Project.objects.update(state="preparing")
    start_job(team.organizer, deletion.DELETE_JOB, "项目", project=team.project.pk)
    settle()
    job.refresh_from_db()
    assert error_of(job) == "The project has been deleted."
    assert not Judgment.objects.exists()
    assert not Project.objects.exists()


@threads
def test_no_project_is_started_on_a_corpus_that_is_being_deleted():
    owner = make_user(is_organizer=True)
    corpus = make_corpus(owner, ["好"])
    start = partial(
        create_project,
        owner,
        name="项目",
        corpus=corpus.pk,
        kind="word",
        annotators=[owner.username],
    )
    with meanwhile(start) as starting:
        delete_corpus(owner, corpus.pk)
    assert isinstance(starting.exception(), InputError)


def test_a_half_removed_corpus_that_a_project_uses_comes_back():
    team = make_project([f"第{n}句" for n in range(7)], kind="sentence")
    project, corpus = team.project, team.project.corpus
    early = project.items.filter(position__lte=2)
    for rows in (
        project.tickets.filter(item__in=early),
        project.occurrences.filter(item__in=early),
        early,
    ):
        rows.delete()
    documents._remove_rows(corpus.documents.filter(position__lt=2))
    Corpus.objects.update(is_ready=False)
    job = start_job(team.organizer, "delete-corpus", corpus.name, corpus=corpus.pk)
    Job.objects.filter(pk=job.pk).update(state="failed", cursor=1)
    settle()
    found = api(team.organizer).get(f"/api/v1/corpora/{corpus.pk}/documents/")
    assert found.status_code == 200
    kept = Document.objects.order_by("position").values_list("position", "key")
    assert list(kept) == [(n, f"D{n + 3}") for n in range(5)]
    assert Corpus.objects.get().document_count == 5
