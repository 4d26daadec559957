"""People go on working during an export, which shows none of it and never waits for its reader."""

import threading

import pytest
from django.db import connection, connections

from annotation.exchange import exporting, rows
from annotation.models.exchange import Transfer
from baobian.snapshots import stream_from_snapshot
from corpus.models import Document
from tests.annotation.exchange.helpers import download
from tests.factories import answer, api, export
from tests.races.test_queue_races import at_once, project_of
from tests.server import wait_for

pytestmark = pytest.mark.django_db(transaction=True)


def work_before(monkeypatch, owner, name, work, call=1):
    real, calls = getattr(owner, name), []

    def late(*arguments):
        calls.append(1)
        if len(calls) == call:
            at_once(work)
        return real(*arguments)

    monkeypatch.setattr(owner, name, late)


def settle_one(team):
    for user in team.annotators:
        answer(user, team.project, "none")


def test_everything_holds_no_gold_without_its_answers(monkeypatch):
    team = project_of(2)
    settle_one(team)
    before = export(team, "everything")
    # The third pass reads the gold.
    work_before(monkeypatch, rows, "occurrence_windows", lambda: settle_one(team), call=3)
    assert export(team, "everything") == before
    assert len(export(team, "everything")) == len(before) + 3


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_the_report_is_of_the_same_moment_as_the_rows(monkeypatch, format):
    team = project_of(2)
    settle_one(team)
    work_before(monkeypatch, rows, "occurrence_windows", lambda: settle_one(team))
    assert download(team, f"what=gold&as={format}")[1] == {"rows": 1, "unsettled": 1}


def test_a_corpus_is_exported_as_it_was(monkeypatch):
    team = project_of(2)
    work_before(
        monkeypatch,
        exporting,
        "document_windows",
        lambda: Document.objects.update(is_excluded=True),
    )
    made = exporting.export_corpus(
        team.organizer, team.project.corpus_id, what="sentences", format="jsonl"
    )
    assert len(b"".join(made.chunks).splitlines()) == 2


def test_a_reader_who_stalls_keeps_no_transaction_or_connection():
    project_of(2)
    used = []

    def chunks():
        used.append(connections["default"])
        for _ in range(3):
            yield b"%d" % Document.objects.count()

    reader = stream_from_snapshot(chunks())
    wait_for(lambda: used[0].connection is None, 5)
    assert connection.connection is None
    assert list(reader) == [b"2"] * 3


def test_a_reader_who_leaves_stops_the_export():
    before = threading.active_count()
    reader = stream_from_snapshot(iter(lambda: b"more", None))
    assert next(reader) == b"more"
    reader.close()
    assert threading.active_count() <= before


def test_an_export_that_is_not_read_to_its_end_has_no_report():
    team = project_of(2)
    api(team.organizer).get(f"/api/v1/projects/{team.project.pk}/export/?what=sentences").close()
    assert Transfer.objects.get().report is None


def test_an_error_reaches_the_reader_and_does_not_pass_for_the_end():
    with pytest.raises(ZeroDivisionError):
        stream_from_snapshot(b"%d" % (1 / n) for n in [0])
    reader = stream_from_snapshot(b"%d" % (1 / n) for n in [1, 0])
    assert next(reader) == b"1"
    with pytest.raises(ZeroDivisionError):
        next(reader)
