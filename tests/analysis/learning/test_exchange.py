"""A model's labels going out, and an outside model's coming in."""

import json

import pytest
from django.core.files.storage import default_storage

from analysis.models.learning import Labelling
from annotation.kinds import SENTENCE
from annotation.models import Suggestion
from baobian.errors import InputError
from baobian.jobs.sweeper import sweep
from corpus.documents.deletion import delete_corpus
from tests.analysis.learning.helpers import call, make_team, settle, switch
from tests.annotation.exchange.helpers import give, read
from tests.factories import make_corpus, make_project, make_user, run_jobs, take, triple

pytestmark = pytest.mark.django_db
TEXT = "👍屏幕很亮"
ROW = {"id": "D1", "triples": [triple(TEXT, "屏幕", "很亮", 1)]}


def label(team, corpus):
    made = call(team, "labellings/", {"corpus": corpus.pk}).json()
    run_jobs()
    return f"labellings/{made['id']}/rows/"


@pytest.mark.parametrize("format_", ["jsonl", "csv", "xlsx"])
def test_machine_labels_come_back_only_as_suggestions(format_):
    team = make_team(3)
    switch(team, on=True)
    file = call(team, f"{label(team, team.project.corpus)}?as={format_}").getvalue()
    for use in ("gold", "stated"):
        with pytest.raises(InputError, match="only as suggestions"):
            read(f"a.{format_}", file, SENTENCE, use=use)
    assert give(team, file, f"a.{format_}", use="suggestions")["error"] is None


def test_a_corpus_is_labelled_and_every_row_is_marked(django_capture_on_commit_callbacks):
    team = make_team()
    settle(team, 100)
    switch(team, on=True)
    corpus = make_corpus(team.organizer, ["泳池，花园。发票，押金。"], split="auto")
    label(team, corpus)
    path = label(team, corpus)
    rows = [json.loads(line) for line in call(team, path).getvalue().splitlines()]
    assert [(row["id"], row["label"], row["machine_labelled"]) for row in rows] == [
        ("D1-1", "positive", True),
        ("D1-2", "negative", True),
    ]
    assert call(team, f"{path}?as=csv").getvalue().decode().count(",True,learned") == 2
    assert call(team, f"{path}?as=pickle").status_code == 400
    name = Labelling.objects.get().file
    with django_capture_on_commit_callbacks(execute=True):
        delete_corpus(team.organizer, corpus.pk)
        run_jobs()
        sweep()
    assert (call(team, path).status_code, default_storage.exists(name)) == (404, False)


def test_labelling_needs_a_model_and_a_corpus_of_ones_own():
    team, foreign = make_team(1), make_corpus(make_user(is_organizer=True), ["好"])
    assert call(team, "labellings/", {"corpus": team.project.corpus_id}).status_code == 409
    switch(team, on=True)
    assert call(team, "labellings/", {"corpus": foreign.pk}).status_code == 400


def test_posted_suggestions_are_shown_and_a_repeat_adds_nothing():
    team, body = make_project([TEXT]), {"method": "gpt", "rows": [ROW | {"confidence": 0.8}]}
    assert call(team, "suggestions/", body).json() == {"added": 1, "ignored": 0}
    assert call(team, "suggestions/", body).json() == {"added": 0, "ignored": 1}
    shown = take(team.annotators[0], team.project)["suggestion"]
    assert shown == {"label": "positive", "triples": ROW["triples"], "confidence": 0.8}


@pytest.mark.parametrize(
    "fault",
    [
        {"id": "D9"},
        {"id": "D\0"},
        {"text": "别的"},
        {"confidence": 2},
        {"confidence": "high"},
        {"label": "splendid"},
        {"words": [{"word": "亮"}]},
        {"triples": [ROW["triples"][0] | {"phrase_span": [4, 6]}]},
    ],
)
def test_one_bad_row_is_named_and_nothing_is_stored(fault):
    reply = call(make_project([TEXT]), "suggestions/", {"rows": [ROW, ROW | fault]})
    assert (reply.status_code, Suggestion.objects.count()) == (400, 0)
    assert "2" in reply.json()["detail"]


def test_every_bad_row_is_listed_and_the_good_ones_are_taken_on_request():
    team = make_project([TEXT])
    invented = ROW | {"triples": [{"phrase": "便宜", "polarity": 1}]}
    body = {"rows": [invented, ROW, None, ROW | {"id": "D9"}, ROW]}
    refused = call(team, "suggestions/", body)
    invalid = refused.json()["invalid"]
    assert (refused.status_code, Suggestion.objects.count()) == (400, 0)
    assert [each["row"] for each in invalid] == [1, 3, 4]
    assert "便宜" in invalid[0]["detail"]
    taken = call(team, "suggestions/", body | {"skip_invalid": True})
    assert taken.json() == {"added": 1, "ignored": 1, "invalid": invalid}
    assert Suggestion.objects.get().answer["triples"] == ROW["triples"]


def test_a_posted_string_may_occur_twice():
    team, mark = make_project(["很好，真的很好"]), {"phrase": "很好", "polarity": 1}
    call(team, "suggestions/", {"rows": [{"id": ROW["id"], "triples": [mark, mark]}]})
    marks = Suggestion.objects.get().answer["triples"]
    assert [each["phrase_span"] for each in marks] == [[0, 2], [5, 7]]
