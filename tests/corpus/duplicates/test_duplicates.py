import random

import pytest

from corpus.duplicates import minhash
from corpus.duplicates.differences import compare
from corpus.duplicates.minhash import find_copies, jaccard, trigrams
from corpus.models import Corpus
from corpus.models.duplicates import NearCopy
from tests.factories import api, make_corpus, make_user, run_jobs

REVIEW = "这款手机的屏幕很清晰，电池能用整整两天，拍照效果也让人满意，总的来说值得买"
REVERSED = REVIEW.replace("值得", "不值得")
TEXTS = [REVIEW, "股价今天又跌了", REVERSED, REVIEW, "好", "电影太难看了吧"]


def random_text(rng, length):
    return "".join(chr(rng.randrange(0xAC00, 0xB000)) for _ in range(length))


def test_a_copy_names_its_original_and_their_exact_similarity():
    assert list(find_copies(TEXTS, 0.7)) == [(2, 0, pytest.approx(30 / 35)), (3, 0, 1)]
    assert list(find_copies([], 0.7)) == []


def test_script_width_and_punctuation_are_ignored_but_emoji_are_not():
    texts = ["電腦很好，ＯＫ！", "电脑很好 ok", "👍", "👎", "！！", "？？", "👍"]
    assert list(find_copies(texts, 1)) == [(1, 0, 1), (6, 2, 1)]


@pytest.mark.parametrize("threshold", [0.5, 0.7, 0.9])
def test_it_finds_nearly_every_pair_that_exact_comparison_does(threshold):
    rng = random.Random(1)
    originals = [random_text(rng, 60) for _ in range(400)]
    copies = [
        text[: (kept := rng.randrange(30, 60))] + random_text(rng, 60 - kept) for text in originals
    ]
    pairs = enumerate(zip(originals, copies, strict=True))
    exact = {(400 + at, at) for at, pair in pairs if jaccard(*map(trigrams, pair)) >= threshold}
    found = {copy[:2] for copy in find_copies(originals + copies, threshold)}
    assert found <= exact
    assert len(found) >= 0.98 * len(exact) > 20


def test_a_thousand_copies_of_an_advert_take_about_a_thousand_comparisons(monkeypatch):
    calls = []
    monkeypatch.setattr(minhash, "jaccard", lambda *sets: calls.append(1) or jaccard(*sets))
    found = list(find_copies([f"{REVIEW}{number}" for number in range(1000)], 0.7))
    assert [copy.original for copy in found] == [0] * 999
    assert len(calls) < 2000


def test_differences_are_marked_even_far_into_a_long_text():
    assert compare("很值得买", "很不值得买").right == [
        ("很", False),
        ("不", True),
        ("值得买", False),
    ]
    left, right, is_cut = compare("字" * 9000 + "好", "字" * 9000 + "差")
    assert (left[-1], right[-1], is_cut) == (("好", True), ("差", True), False)
    assert len(left[0][0]) < 200


@pytest.fixture
def corpus(db):
    return make_corpus(make_user(is_organizer=True), TEXTS)


def call(corpus, path, body=None):
    client, url = api(corpus.owner), f"/api/v1/corpora/{corpus.pk}/{path}"
    return client.get(url) if body is None else client.post(url, body)


def scan(corpus, **body):
    assert call(corpus, "duplicates/", body).status_code == 202
    run_jobs()
    return call(corpus, "duplicates/").json()


def aside(corpus):
    return [row["id"] for row in call(corpus, "documents/?aside=true").json()["documents"]]


def test_copies_are_only_flagged_until_the_organizer_sets_them_aside(corpus):
    found = scan(corpus)
    flagged = [(row["id"], row["original"], row["identical"]) for row in found["copies"]]
    assert flagged == [("D3", "D1", False), ("D4", "D1", True)]
    assert aside(corpus) == []
    call(corpus, "duplicates/aside/", {"scan": found["scan"], "identical": True})
    assert aside(corpus) == ["D4"]
    call(corpus, "duplicates/aside/", {"scan": found["scan"], "group": 1})
    assert aside(corpus) == ["D3", "D4"]
    assert call(corpus, "aside/", {"positions": [2], "aside": False}).json() == {"changed": 1}
    assert aside(corpus) == ["D4"]
    assert call(corpus, "aside/", {"positions": [0, 6]}).status_code == 400
    assert aside(corpus) == ["D4"]


def test_the_last_copy_of_a_text_is_never_set_aside_in_bulk(corpus):
    found = scan(corpus)
    call(corpus, "aside/", {"positions": [0]})
    assert call(corpus, "duplicates/aside/", {"scan": found["scan"]}).json() == {"changed": 0}
    assert [(row["id"], row["original"]) for row in scan(corpus)["copies"]] == [("D4", "D3")]


def test_a_new_scan_replaces_the_last_and_a_cancelled_one_does_not(corpus):
    first, second = scan(corpus), scan(corpus, threshold=1)
    assert NearCopy.objects.count() == len(second["copies"]) == 1
    assert call(corpus, "duplicates/aside/", {"scan": first["scan"]}).status_code == 409
    job = call(corpus, "duplicates/", {}).json()["job"]
    assert call(corpus, "duplicates/", {}).status_code == 409
    api(corpus.owner).post(f"/api/v1/jobs/{job}/cancel/")
    run_jobs()
    assert call(corpus, "duplicates/").json() == second
    assert call(corpus, "duplicates/", {"threshold": 0.1}).status_code == 400


def test_the_page_marks_differences_and_says_when_the_corpus_has_grown(corpus, client):
    client.force_login(corpus.owner)
    url = f"/corpora/{corpus.pk}/duplicates/"
    Corpus.objects.update(document_count=5)
    client.post(url, {"percent": 70})
    run_jobs()
    assert "<ins>不</ins>值得买" in client.get(url, {"group": 1}).text
    assert "have been added" not in client.get(url).text
    Corpus.objects.update(document_count=6)
    assert "have been added" in client.get(url).text
    client.post(url, {"aside": 2})
    assert REVERSED in client.get(f"/corpora/{corpus.pk}/aside/").text
    client.post(f"/corpora/{corpus.pk}/aside/", {"back": 2})
    assert aside(corpus) == []
