import json

import pytest
from django.core.management import CommandError, call_command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from corpus.documents.search import search
from corpus.models import Corpus
from corpus.text.folding import fold, folding_table
from tests.factories import api, make_corpus, make_user

TEXTS = [
    {"text": "👍𠮷很好。这款手机屏幕很清晰", "domain": "数码", "medium": "微博"},
    {"text": "這台電腦的屏幕很亮，螢幕裡有ＩＰＨＯＮＥ", "domain": "数码", "medium": "论坛"},
    {"text": "电脑跌了50%，iPhone_15 [a-z]*?^\\", "domain": "财经"},
    "看著頭髮",
]


@pytest.fixture
def corpus(db):
    return make_corpus(make_user(is_organizer=True), TEXTS, split="auto")


def hits(corpus, query, **more):
    reply = api(corpus.owner).get(f"/api/v1/corpora/{corpus.pk}/search/", {"q": query, **more})
    assert reply.status_code == 200, reply.content
    return reply.json()["hits"]


def test_a_word_and_one_character_are_found_in_mid_clause(corpus):
    assert hits(corpus, "屏幕")[0] == {
        "document": "D1",
        "position": 0,
        "sentence": "D1-2",
        "number": 2,
        "start": 9,
        "end": 11,
        "before": "👍𠮷很好。这款手机",
        "match": "屏幕",
        "after": "很清晰",
    }
    assert [(hit["start"], hit["end"]) for hit in hits(corpus, "屏")] == [(9, 10), (5, 6)]


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("电脑", ["電腦", "电脑"]),
        ("電腦", ["電腦", "电脑"]),
        ("看着头发", ["看著頭髮"]),
        ("里", ["裡"]),
        ("iphone", ["ＩＰＨＯＮＥ", "iPhone"]),
        ("５０％", ["50%"]),
        ("%", ["%"]),
        ("_", ["_"]),
        ("电%跌", []),
        ("电_跌", []),
        ("[a-z]*?^\\", ["[a-z]*?^\\"]),
        ("电.", []),
    ],
)
def test_script_width_and_case_are_alike_and_nothing_is_a_wildcard(corpus, query, matches):
    assert [hit["match"] for hit in hits(corpus, query)] == matches


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("屏幕电電腦iIｉa[]-^*?\\%_'𠮷", min_size=1, max_size=3))
def test_the_database_finds_what_folding_both_sides_would(corpus, query):
    expected = [d.key for d in corpus.documents.order_by("position") if fold(query) in fold(d.text)]
    assert [found.document.key for found in search(corpus, query).found if found.hits] == expected
    assert search(corpus, query).total == len(expected)


def test_folding_twice_changes_nothing_more():
    once = "".join(folding_table().values())
    assert fold(once) == once


def test_filters_and_pages(corpus):
    assert [hit["document"] for hit in hits(corpus, "电脑", domain="财经")] == ["D3"]
    assert [hit["document"] for hit in hits(corpus, "屏", medium="论坛")] == ["D2"]
    assert search(corpus, "电脑", documents=1).next_start == 2
    assert [hit["document"] for hit in hits(corpus, "电脑", start=2)] == ["D3"]


def test_documents_still_being_added_are_not_found(corpus):
    Corpus.objects.update(document_count=2)
    assert [hit["document"] for hit in hits(corpus, "电脑")] == ["D2"]


def test_the_page_marks_the_keyword_and_survives_bad_input(corpus, client):
    client.force_login(corpus.owner)
    url = f"/corpora/{corpus.pk}/search/"
    page = client.get(url, {"q": "屏幕"}).text
    assert "这款手机</span><mark>屏幕</mark><span>很清晰" in page
    assert "Found in 2 documents." in page
    for bad in ({"q": "\0"}, {"q": "屏" * 101}, {"q": "屏", "start": "9" * 30}):
        assert "notice error" in client.get(url, bad).text


def test_the_command_prints_each_hit(corpus, capsys):
    call_command("search", corpus.pk, "幕", user=corpus.owner.username)
    rows = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(row["sentence"], row["start"]) for row in rows] == [
        ("D1-2", 10),
        ("D2-1", 6),
        ("D2-1", 11),
    ]
    with pytest.raises(CommandError, match="no corpus with the id 0"):
        call_command("search", 0, "幕", user=corpus.owner.username)


def test_folding_leaves_simplified_words_as_they_are():
    assert fold("怎么 怎麼 老幺") == "怎么 怎么 老幺"
