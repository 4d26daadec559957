"""What teams get, what runs are checked against and what the gold covers are one set."""

import io
import json
from zipfile import ZipFile

import pytest

from analysis.campaigns.datasets import Dataset
from analysis.demo.simulation import finish_jobs
from analysis.models.tracks import Track
from annotation.documents.splits import correct_split
from annotation.exchange.importing import import_labels
from annotation.projects.services import create_project
from corpus.duplicates.services import set_excluded
from corpus.imports.services import add_documents
from tests.analysis.campaigns import helpers
from tests.analysis.campaigns.helpers import call, file_rows, make_campaign, start_judging
from tests.factories import jsonl, make_corpus, send, take

pytestmark = pytest.mark.django_db
ALL = [f"D{n}" for n in range(1, 7)]


def put_aside(world, *positions, aside=True):
    set_excluded(world.organizer, world.corpus.pk, positions, aside=aside)


def add_track(world, kind):
    body = {"kind": kind, "corpus": world.corpus.pk}
    return call(world.organizer, "post", f"{world.path}tracks/", body)["id"]


def grow(world):
    add_documents(world.organizer, world.corpus.pk, file=jsonl([{"id": "D7", "text": "新来的"}]))
    finish_jobs()


def own_project(world):
    names = [each.username for each in world.judges]
    fields = {"name": "自建", "kind": "sentence", "annotators": names, "calibration": 0}
    return create_project(world.organizer, corpus=world.corpus.pk, **fields)


def choose(world, project):
    call(world.organizer, "patch", f"tracks/{world.track}/", {"project": project.pk})
    finish_jobs()


def settle(world, project):
    for judge in world.judges:
        while assignment := take(judge, project):
            assert send(judge, assignment, "none").status_code == 200
    helpers.release(world, project)


def gold_file(world, name, track=None):
    data = helpers.fetch(world.organizer, f"tracks/{track or world.track}/files/gold/")
    with ZipFile(io.BytesIO(data)) as archive:
        lines = archive.read(name).splitlines() if name in archive.namelist() else []
    return list(map(json.loads, lines))


def one_set(world, track=None):
    track = track or world.track
    given = [row["id"] for row in file_rows(world.organizer, track, "corpus")]
    assert sorted(row["id"] for row in gold_file(world, "data/test.jsonl", track)) == given
    assert [each.id for each in Dataset(Track.objects.get(pk=track)).texts()] == given
    assert not gold_file(world, "unresolved.jsonl", track)
    return given


def test_a_document_set_aside_after_the_track_was_added_is_still_judged():
    world = make_campaign()
    put_aside(world, 1)
    settle(world, start_judging(world))
    assert one_set(world) == ALL


def test_nobody_judges_a_document_that_was_brought_back_or_added_after_the_track():
    world = make_campaign("word")
    put_aside(world, 0)
    world.track = add_track(world, "sentence")
    put_aside(world, 0, aside=False)
    grow(world)
    project = start_judging(world)
    settle(world, project)
    assert (one_set(world), project.items.count()) == (ALL[1:], 5)


def test_one_project_covers_two_tracks_that_were_added_at_different_times():
    world = make_campaign()
    put_aside(world, 0)
    grow(world)
    later = add_track(world, "triple")
    settle(world, start_judging(world, later))
    assert (one_set(world), one_set(world, later)) == (ALL, [*ALL[1:], "D7"])


def test_a_chosen_project_gains_the_test_sentences_that_it_lacks():
    world = make_campaign("word")
    put_aside(world, 0, 1)
    project = own_project(world)
    finish_jobs()
    put_aside(world, 1, aside=False)
    grow(world)
    world.track = add_track(world, "sentence")
    choose(world, project)
    settle(world, project)
    assert (one_set(world), project.items.count()) == ([*ALL[1:], "D7"], 6)


def test_gold_that_lacks_a_test_sentence_says_so_and_the_page_offers_to_add_it(client):
    world = make_campaign()
    put_aside(world, 1)
    project = own_project(world)
    choose(world, project)  # While it is still being prepared.
    settle(world, project)
    missing = [{"id": "D2", "document": "D2", "state": "missing"}]
    assert gold_file(world, "unresolved.jsonl") == missing
    client.force_login(world.organizer)
    assert "missing from the project: 1." in client.get(f"/tracks/{world.track}/").text
    assert client.post(f"/tracks/{world.track}/judging/").status_code == 302
    call(world.organizer, "post", f"tracks/{world.track}/judging/", status=409)
    finish_jobs()
    assert "missing from the project" not in client.get(f"/tracks/{world.track}/").text
    settle(world, project)
    assert one_set(world) == ALL


def test_a_split_that_is_corrected_after_a_release_leaves_no_sentence_unaccounted_for():
    world = make_campaign("word")
    call(world.organizer, "patch", world.path, {"state": "draft"})
    world.corpus = make_corpus(world.organizer, ["好。", "屏幕很亮，电池不行。"], "auto")
    world.track = add_track(world, "sentence")
    project = start_judging(world)
    labels = jsonl([{"id": "D1-1", "text": "好。", "label": "none"}])
    import_labels(world.organizer, project.pk, file=labels, use="gold")
    finish_jobs()
    helpers.release(world, project)
    correct_split(world.organizer, world.corpus.pk, 1, cut=5)
    assert [row["id"] for row in gold_file(world, "unresolved.jsonl")] == ["D2-1", "D2-2"]
    settle(world, project)
    assert one_set(world) == ["D1-1", "D2-1", "D2-2"]
