import csv
import io

import orjson
import pytest
from django.urls import reverse

from analysis.models.learning import Doubt
from annotation.models import Item, Resolution, Suggestion
from annotation.queue.state import advance, lock_items
from corpus.models import Document
from tests.analysis.learning.helpers import call, jobs_started_by_a_sweep, state_of, switch
from tests.analysis.methods.schemes import meal, review, rows, stance
from tests.factories import make_corpus, make_project, run_jobs, send, take

pytestmark = pytest.mark.django_db
MAKERS = {"dimensional": review, "grid": meal, "stance": stance}


def make_team(preset, count=130):
    made = {row["text"]: row for row in rows(MAKERS[preset], count)}
    if preset != "stance":
        team = make_project(list(made), preset=preset)
    else:
        team = make_project(list(made), kind="sentence")
        for text, row in made.items():
            Document.objects.filter(text=text).update(columns={"target": row["target"]})
        team.project.scheme_json = {"labels": ["favor", "against"], "context": ["target"]}
        team.project.save()
    team.rows = made
    return team


def gold_of(team, text):
    kind = team.project.scheme
    return kind.dump(kind.clean(text, team.rows[text], allow_neutral=True))


def settle(team, count):
    items = team.project.items.filter(state=Item.State.OPEN).order_by("position")
    locked = lock_items(team.project, list(items.values_list("pk", flat=True)[:count]))
    for each in locked:
        each.ruling = Resolution(
            item=each.item,
            round=each.item.round,
            answer=gold_of(team, each.item.text),
            basis="ruled",
            ruled_by=team.organizer,
        )
    advance(locked)


def page(client, team, name):
    client.force_login(team.organizer)
    return client.get(reverse(name, args=[team.project.pk]), headers={"accept-language": "en"}).text


@pytest.mark.parametrize("preset", MAKERS)
def test_a_projects_model_learns_its_scheme_and_labels_a_corpus(preset, client):
    team = make_team(preset)
    state = switch(team, on=True, active_ordering=True)
    assert Suggestion.objects.exists() == (preset == "dimensional")
    assert (
        state["not_predicted"]
        == {
            "dimensional": ["category", "valence", "arousal"],
            "grid": ["aspects"],
            "stance": [],
        }[preset]
    )
    assert ("Not predicted" in page(client, team, "learning")) == (preset != "stance")
    assert jobs_started_by_a_sweep() == 0
    corpus = {"corpus": team.project.corpus_id}
    if preset != "dimensional":
        assert call(team, "labellings/", corpus).status_code == 409

    settle(team, 100)
    assert jobs_started_by_a_sweep() == 1
    assert state_of(team)["not_predicted"] == []
    assert call(team, "doubts/").status_code == 200
    held = take(team.annotators[0], team.project)
    assert send(team.annotators[0], held, held["suggestion"]).status_code == 200

    made = call(team, "labellings/", corpus).json()
    run_jobs()
    url = reverse("labelled-rows", args=[team.project.pk, made["id"]])
    lines = b"".join(client.get(url, {"as": "jsonl"}).streaming_content).splitlines()
    key = "aspects" if preset == "grid" else "label"
    right = [row[key] == gold_of(team, row["text"])[key] for row in map(orjson.loads, lines)]
    assert sum(right) > 0.85 * len(team.rows)
    table = b"".join(client.get(url, {"as": "csv"}).streaming_content).decode("utf-8-sig")
    wanted = {"dimensional": "triples", "grid": "aspects", "stance": "target"}[preset]
    assert next(csv.DictReader(io.StringIO(table)))[wanted]
    if preset == "stance":
        reply = call(team, "labellings/", {"corpus": make_corpus(team.organizer, ["好"]).pk})
        assert reply.status_code == 400


def test_a_pass_stores_partial_suggestions_and_says_what_they_lack(client):
    team = make_project(["屏幕很亮"], preset="quadruple")
    assert page(client, team, "suggestions").count("Not predicted: Category") == 1
    assert call(team, "preannotate/", {}).status_code == 202
    run_jobs()
    assert call(team, "preannotate/").json()[0]["not_predicted"] == ["category"]
    assert page(client, team, "suggestions").count("Not predicted: Category") == 2
    [mark] = take(team.annotators[0], team.project)["suggestion"]["triples"]
    assert (mark["phrase"], mark["category"]) == ("很亮", None)


def test_a_method_that_cannot_serve_the_scheme_is_not_offered(client):
    team = make_team("grid", 60)
    assert 'value="lexicon"' not in page(client, team, "suggestions")
    reply = call(team, "preannotate/", {"method": "lexicon"})
    assert (reply.status_code, "aspects" in reply.text) == (400, True)
    settle(team, 50)
    assert call(team, "preannotate/", {}).status_code == 202
    run_jobs()
    assert [bool(each.answer["aspects"]) for each in Suggestion.objects.all()] == [True] * 10


def test_posted_suggestions_may_be_partial():
    team = make_project(["屏幕很亮"], preset="quadruple")
    row = {"id": team.project.items.get().key, "triples": [{"phrase": "很亮", "polarity": 1}]}
    assert call(team, "suggestions/", {"rows": [row]}).json()["added"] == 1


def test_a_suspected_value_is_shown_and_corrected_with_one_click(client):
    team = make_team("grid", 100)
    row = list(team.rows.values())[5]
    right, aspect = dict(row["aspects"]), next(iter(row["aspects"]))
    row["aspects"][aspect] *= -1
    settle(team, 100)
    call(team, "doubts/", {})
    run_jobs()
    first = call(team, "doubts/").json()["doubts"][0]
    assert (first["text"], first["model"]["aspects"]) == (row["text"], right)
    assert row["text"] in page(client, team, "suspected-errors")
    doubt = Doubt.objects.get(item=first["id"])
    client.post(reverse("settle-error", args=[team.project.pk, doubt.pk]), {"for": "model"})
    assert team.project.items.get(text=row["text"]).gold.answer["aspects"] == right
