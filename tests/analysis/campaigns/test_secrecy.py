"""No training or development text gives away a test text."""

import pytest

from analysis import methods
from analysis.campaigns import baselines
from analysis.demo.simulation import finish_jobs
from analysis.models.tracks import Track
from annotation.documents.splits import correct_split
from annotation.pairs import NewTopic
from annotation.projects.services import create_project
from tests.analysis.campaigns.helpers import call, file_rows, make_gold, make_team, publish, release
from tests.analysis.campaigns.helpers import make_campaign as make_usual_campaign
from tests.factories import make_corpus, send, take

pytestmark = pytest.mark.django_db
REVIEWS = ["键盘很好用。差！\n物流很快。", "客服很耐心，包装太简陋。"]
OTHER = "酒店的早餐很丰盛"


def make_campaign(texts, split, kind="sentence"):
    world = make_usual_campaign("emotion")
    call(world.organizer, "patch", world.path, {"state": "draft"})
    world.track = add_track(world, texts, split, kind)
    return world


def add_track(world, texts, split, kind):
    world.corpus = make_corpus(world.organizer, texts, split)
    body = {"kind": kind, "corpus": world.corpus.pk, "topics": [{"id": "1", "query": "键盘"}]}
    return call(world.organizer, "post", f"{world.path}tracks/", body)["id"]


def train_on(world, texts, split="none", kind="sentence", dev=0, cut=None, **fields):
    corpus, names = make_corpus(world.organizer, texts, split), [j.username for j in world.judges]
    if cut:
        correct_split(world.organizer, corpus.pk, 0, cut=cut)
    fields |= {"name": "训练", "kind": kind, "annotators": names, "calibration": 0}
    project = create_project(world.organizer, corpus=corpus.pk, **fields)
    finish_jobs()
    for judge in world.judges:
        while assignment := take(judge, project):
            assert send(judge, assignment, "positive").status_code == 200
    release(world, project, test_percent=0, dev_percent=dev)
    training = {"training": {"project": project.pk, "release": 1}}
    call(world.organizer, "patch", f"tracks/{world.track}/", training)


def texts_of(world, name="training", user=None):
    return [row["text"] for row in file_rows(user or world.organizer, world.track, name)]


@pytest.mark.parametrize(
    ("test", "training"), [("auto", "none"), ("none", "auto"), ("lines", "auto"), ("auto", "lines")]
)
def test_corpora_that_were_split_differently_share_nothing(test, training):
    world = make_campaign(REVIEWS, test)
    train_on(world, [*REVIEWS, OTHER], training)
    call(world.organizer, "patch", world.path, {"state": "open"})
    assert texts_of(world, user=make_team(world)) == [OTHER]


def test_development_texts_and_baselines_are_cleared_too(monkeypatch):
    world, learned, fit = make_campaign(REVIEWS, "auto"), [], methods.fit_method

    def spy(*given, examples, **options):
        learned.extend(example.text for example in examples)
        return fit(*given, examples=examples, **options)

    monkeypatch.setattr(baselines, "fit_method", spy)
    train_on(world, [*REVIEWS, OTHER])
    call(world.organizer, "post", f"tracks/{world.track}/baselines/", {"method": "lexicon"})
    finish_jobs()
    assert learned == [OTHER]
    train_on(world, [*REVIEWS, OTHER], dev=100)
    body = {"name": "开发", "closes_at": "2099-01-01", "is_development": True}
    call(world.organizer, "post", f"{world.path}phases/", body)
    assert texts_of(world, "dev-corpus") == [OTHER]


def test_a_test_document_is_left_out_however_small_it_was_cut():
    world = make_campaign(["好，就是贵了一些"], "none")
    train_on(world, ["好，就是贵了一些", OTHER], "auto", cut=2)
    assert texts_of(world) == [OTHER]


def test_correcting_a_test_split_changes_what_is_left_out():
    world, training = make_campaign(REVIEWS, "auto"), ["客服很耐心，还送了鼠标。", OTHER]
    train_on(world, training)
    assert texts_of(world) == training
    correct_split(world.organizer, world.corpus.pk, 1, cut=6)
    assert texts_of(world) == [OTHER]


@pytest.mark.parametrize("kind", ["triple", "word", "retrieval"])
def test_a_track_that_is_added_later_is_guarded_too(kind):
    world = make_campaign(["周末去爬山"], "auto")
    train_on(world, [*REVIEWS, OTHER])
    assert texts_of(world) == [*REVIEWS, OTHER]
    add_track(world, REVIEWS, "auto", kind)
    assert texts_of(world) == [OTHER]


def test_a_track_of_the_same_corpus_is_guarded_where_another_left_a_document_out():
    world = make_campaign(REVIEWS, "auto")
    body = {"kind": "triple", "corpus": world.corpus.pk}
    later = call(world.organizer, "post", f"{world.path}tracks/", body)["id"]
    Track.objects.filter(pk=later).update(left_out=[world.corpus.documents.get(position=0).pk])
    train_on(world, [*REVIEWS, OTHER])
    assert texts_of(world) == [OTHER]


def test_retrieval_training_shares_its_own_collection_but_no_other_track_s_text():
    documents = ["包装很结实", "包装太简陋。再也不买了。"]
    world = make_campaign(documents, "auto", "retrieval")
    train_on(world, documents, kind="retrieval", topics=[NewTopic("7", "包装")])
    assert sorted(texts_of(world)) == sorted(documents)
    add_track(world, ["包装太简陋"], "auto", "sentence")
    assert texts_of(world) == documents[:1]


def test_only_the_organizer_gets_the_rows_that_were_left_out_and_why(client):
    world = make_campaign(REVIEWS, "auto")
    train_on(world, [*REVIEWS, OTHER])
    rows = file_rows(world.organizer, world.track, "left-out")
    assert [(row["id"], row["left_out"]) for row in rows] == [("D1", "contains"), ("D2", "same")]
    assert call(world.organizer, "get", f"tracks/{world.track}/")["left_out"] == {
        "contains": 1,
        "same": 1,
    }
    client.force_login(world.organizer)
    assert 'Total</th><td class="number">2<' in client.get(f"/tracks/{world.track}/").text
    call(world.organizer, "patch", world.path, {"state": "open"})
    call(make_team(world), "get", f"tracks/{world.track}/files/left-out/", status=404)


def test_adding_a_track_says_when_teams_may_have_its_texts_already(client):
    world = make_campaign(["周末去爬山"], "auto")
    train_on(world, [*REVIEWS, OTHER])
    call(world.organizer, "patch", world.path, {"state": "open"})
    make_team(world)
    client.force_login(world.organizer)
    texts = make_corpus(world.organizer, REVIEWS, "auto").pk
    body = {"kinds": ["triple"], "judged_texts": texts, "pooled_texts": texts}
    page = client.post(f"/{world.path}tracks/new/", body, follow=True).text
    assert "reveal the new test texts: 2." in page


def test_one_campaigns_test_gold_is_no_training_data_for_another_until_it_is_published():
    first = make_usual_campaign()
    training = {"training": {"project": make_gold(first).pk, "release": 1}}
    second = call(first.organizer, "post", "campaigns/", {"name": "热身赛"})["id"]
    body = {"kind": "sentence", "corpus": make_corpus(first.organizer, [OTHER]).pk}
    track = call(first.organizer, "post", f"campaigns/{second}/tracks/", body)["id"]
    refused = call(first.organizer, "patch", f"tracks/{track}/", training, 400)
    assert "test gold of “评测”" in refused["detail"]
    publish(first)
    call(first.organizer, "patch", f"tracks/{track}/", training)
    assert file_rows(first.organizer, track, "training")
