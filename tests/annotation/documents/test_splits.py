import random

import pytest

from annotation.exchange import rows
from annotation.models import Item, Suggestion
from corpus.models import Corpus, Sentence
from tests.factories import answer, api, export, make_corpus, make_project, make_user, send, take

TEXTS = ["屏幕好。电池差 外观美。还行。", "物流快。还行。"]


def correct(corpus, position=0, **body):
    url = f"/api/v1/corpora/{corpus.pk}/documents/{position}/split/"
    return api(corpus.owner).post(url, body)


def sentences():
    return dict(Sentence.objects.values_list("key", Sentence.TEXT))


def assert_in_step(project):
    project.refresh_from_db()
    texts, items = sentences(), list(project.items.order_by("position"))
    assert sorted(project.occurrences.values_list("sentence__key", "item__text")) == sorted(
        texts.items()
    )
    assert [item.position for item in items] == list(range(1, len(items) + 1))
    assert len(items) == len(set(texts.values()) if project.share_duplicates else texts)
    assert all(texts[item.key] == item.text and item.key == item.sentence.key for item in items)
    assert all(
        (item.state == "calibration") == (item.position <= project.calibration) for item in items
    )
    waiting = {(item.pk, item.position) for item in items if item.state == Item.State.OPEN}
    assert set(project.tickets.values_list("item", "position")) == waiting
    assert Corpus.objects.get().sentence_count == len(texts)
    in_order = Sentence.objects.order_by("document", "number").values_list("key", flat=True)
    assert [row["id"] for row in rows.sentence_rows(project)] == list(in_order)


def test_cutting_and_joining_renumber_only_that_document(db):
    corpus = make_corpus(make_user(is_organizer=True), TEXTS, split="auto")
    others = {"D2-1": "物流快。", "D2-2": "还行。"}
    assert correct(corpus, cut=7).status_code == 200
    assert (
        sentences()
        == {"D1-1": "屏幕好。", "D1-2": "电池差", "D1-3": "外观美。", "D1-4": "还行。"} | others
    )
    correct(corpus, join=4)
    assert sentences() == {"D1-1": "屏幕好。电池差", "D1-2": "外观美。", "D1-3": "还行。"} | others
    assert correct(corpus, join=4).status_code == 409


@pytest.mark.parametrize("body", [{}, {"cut": 0}, {"cut": 2}, {"cut": 99}, {"cut": 1, "join": 6}])
def test_a_cut_at_an_edge_or_inside_an_emoji_is_refused(db, body):
    corpus = make_corpus(make_user(is_organizer=True), ["好👍🏻啊！差"], split="auto")
    assert correct(corpus, **body).status_code == 400


def test_an_unsplit_corpus_keeps_its_ids(db):
    corpus = make_corpus(make_user(is_organizer=True), TEXTS)
    assert "without sentence splitting" in correct(corpus, cut=4).json()["detail"]


@pytest.mark.parametrize("calibration", [0, 3, 50])
@pytest.mark.parametrize("share_duplicates", [True, False])
def test_items_follow_any_run_of_corrections(db, calibration, share_duplicates):
    texts = ["好。好。差。好好。", "差。好。行。", "行。差差。"]
    project = make_project(
        texts, split="auto", calibration=calibration, share_duplicates=share_duplicates
    ).project
    Suggestion.objects.bulk_create(
        Suggestion(item=item, method="lexicon", answer={}, confidence=1)
        for item in project.items.all()
    )
    rng = random.Random(calibration)
    for _ in range(20):
        position = rng.randrange(len(texts))
        offset = rng.randrange(1, len(texts[position]))
        starts = Sentence.objects.filter(document__position=position, start=offset)
        action = "join" if starts.exists() else "cut"
        assert correct(project.corpus, position, **{action: offset}).status_code == 200
        assert_in_step(project)


def test_corrected_sentences_are_labelled_and_exported_under_their_new_ids(db):
    team = make_project(TEXTS, kind="sentence", split="auto")
    correct(team.project.corpus, cut=7)
    for annotator in team.annotators:
        while take(annotator, team.project):
            answer(annotator, team.project, "none")
    assert {row["id"]: row["text"] for row in export(team)} == sentences()


def test_nothing_changes_under_a_lease_or_after_an_answer_but_a_skip_is_no_bar(db):
    team = make_project(TEXTS, kind="sentence", split="auto")
    corpus, before, person = team.project.corpus, sentences(), team.annotators[0]
    held = take(person, team.project)
    assert "handed to an annotator" in correct(corpus, cut=2).json()["detail"]
    assert sentences() == before
    send(person, held, {"reason": "断句错误"}, "skip")
    assert correct(corpus, cut=2).status_code == 200
    before = sentences()
    answer(person, team.project, "none")
    assert "have been answered" in correct(corpus, cut=13).json()["detail"]
    assert sentences() == before
    assert correct(corpus, 1, cut=2).status_code == 200


def test_a_project_being_prepared_defers_the_correction(db):
    project = make_project(TEXTS, split="auto").project
    project.corpus.projects.update(state="preparing")
    assert correct(project.corpus, cut=7).status_code == 409


def test_the_page_offers_each_character_and_cuts_there(db, client):
    corpus = make_corpus(make_user(is_organizer=True), TEXTS, split="auto")
    client.force_login(corpus.owner)
    url = f"/corpora/{corpus.pk}/documents/0/"
    assert 'name="cut" value="8"' in client.get(url, {"cutting": 2}).text
    client.post(url, {"cut": 8})
    assert sentences()["D1-3"] == "外观美。"


def test_exports_stay_in_corpus_order_across_windows(db, monkeypatch):
    monkeypatch.setattr(rows, "BATCH", 2)
    project = make_project([f"甲乙丙{n}。丁{n}。" for n in range(6)], split="auto").project
    for position, offset in [(3, 1), (5, 1), (0, 1), (3, 2), (4, 1)]:
        assert correct(project.corpus, position, cut=offset).status_code == 200
    assert_in_step(project)
