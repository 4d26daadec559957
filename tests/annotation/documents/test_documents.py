import pytest

from annotation.documents import services as documents
from corpus.documents import statistics
from corpus.models import Corpus
from tests.factories import answer, api, make_project, make_user, run_jobs, triple

ROWS = [
    {"text": "屏幕很亮。屏幕太小。", "domain": "数码", "medium": "微博", "items": "五星"},
    {"text": "屏幕很亮。没标的一句话。", "domain": "数码"},
]


@pytest.fixture
def team(db):
    team = make_project(ROWS, split="auto")
    for annotator in team.annotators:
        for text, phrase, polarity in (("屏幕很亮。", "很亮", 1), ("屏幕太小。", "太小", -1)):
            answer(annotator, team.project, {"triples": [triple(text, "屏幕", phrase, polarity)]})
    team.corpus_url = f"/corpora/{team.project.corpus_id}/"
    return team


@pytest.fixture
def large(monkeypatch):
    for module in (statistics, documents):
        monkeypatch.setattr(module, "MAX_COUNTED_AT_ONCE", 0)


def get(team, path):
    return api(team.organizer).get(f"/api/v1{team.corpus_url}{path}").json()


def test_a_document_shows_the_gold_of_a_shared_sentence(team, client):
    first, second = get(team, "documents/1/")["sentences"]
    assert (first["id"], first["gold"][0]["label"], second["gold"]) == ("D2-1", "positive", [])
    client.force_login(team.organizer)
    page = client.get(f"{team.corpus_url}documents/0/").text
    assert all(part in page for part in ("pair positive", "pair negative", "五星"))


def test_gold_of_someone_elses_project_is_not_shown(team, client):
    team.project.corpus.projects.update(owner=make_user(is_superuser=True))
    assert get(team, "documents/0/")["sentences"][0]["gold"] == []
    client.force_login(team.organizer)
    assert "pair positive" not in client.get(f"{team.corpus_url}documents/0/").text
    assert client.get(f"{team.corpus_url}statistics/{team.project.pk}/").status_code == 404


def test_the_corpus_is_counted(team, client):
    figures = get(team, "statistics/")["figures"]
    assert (figures["documents"], figures["sentences"], figures["characters"]) == (2, 4, 22)
    assert (figures["domains"], figures["media"]) == ([["数码", 2]], [["", 1], ["微博", 1]])
    assert figures["sentence_lengths"][:3] == [["1–5", 3], ["6–10", 1], ["11–20", 0]]
    client.force_login(team.organizer)
    assert "微博" in client.get(f"{team.corpus_url}statistics/").text


def test_gold_is_counted_by_polarity(team):
    url = f"/api/v1/projects/{team.project.pk}/gold-statistics/"
    figures = api(team.organizer).get(url).json()["figures"]
    assert figures["labels"][:3] == [["positive", 1], ["negative", 1], ["mixed", 0]]
    assert figures["targets"] == [["屏幕", {"positive": 1, "negative": 1, "neutral": 0}]]
    assert figures["opinions"]["negative"] == [["太小", 1]]


def test_stored_figures_say_when_they_are_behind_and_are_counted_again(db, large):
    team = make_project(ROWS, split="auto")
    team.corpus_url = f"/corpora/{team.project.corpus_id}/"

    def recount():
        behind = get(team, "statistics/")
        assert not behind["current"]
        assert behind["job"] == get(team, "statistics/")["job"] is not None
        run_jobs()
        counted = get(team, "statistics/")
        assert (counted["current"], counted["job"]) == (True, None)
        return counted["figures"]["sentences"]

    Corpus.objects.update(document_count=1)
    assert recount() == 2
    Corpus.objects.update(document_count=2)
    assert recount() == 4
    api(team.organizer).post(f"/api/v1{team.corpus_url}documents/0/split/", {"cut": 2})
    assert recount() == 5


def test_stored_gold_figures_always_give_their_time(team, large, client):
    client.force_login(team.organizer)
    url = f"{team.corpus_url}statistics/{team.project.pk}/"
    assert "Counting…" in client.get(url).text
    run_jobs()
    page = client.get(url).text
    assert all(part in page for part in ("Later changes are not included", "太小", "2 of 3 items"))
