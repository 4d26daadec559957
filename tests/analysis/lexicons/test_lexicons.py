import io

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from analysis.lexicons import jobs as lexicons
from analysis.lexicons.words import load_lexicon
from analysis.methods.wordlists import read_lexicon
from analysis.models.lexicons import LexiconWord, StoredLexicon
from baobian.models import Job
from corpus.formats import Source
from corpus.formats.source import pack
from tests.analysis.studies.lab import Lab
from tests.factories import run_jobs

TABLE = """word,polarity,strength,emotion,emotion_strength,stop,senses
出圈,1
背刺,-1,7,anger,3
便宜,0
吃惊,,9,surprise
的,,,,,1
'=,,,,,1
漂亮,1,,,,,E/Eb/Eb30 00217728-a
"""
PUBLISHED = {
    "正面评价词语（中文）.txt": "中文正面评价词语\t2\n\n精致\n地道\n".encode("gbk"),
    "負面詞.txt": "醜陋\n虛偽\n無恥\n懶惰\n殘忍\n沒有禮貌\n不負責任\n".encode("big5"),
    "cilin.txt": "Eb30A01= 漂亮 好看\n".encode(),
    "说明.doc": b"notes",
}


def test_methods_get_from_a_stored_lexicon_just_what_its_file_says(lab):
    lexicon = lab.upload(TABLE)
    from_file = read_lexicon(Source("mine.csv", TABLE.encode()))
    assert load_lexicon(StoredLexicon.objects.get()) == from_file
    assert read_lexicon(Source("mine.csv", lab.get(f"lexicons/{lexicon}/export/"))) == from_file
    sorts = {"positive": 2, "negative": 1, "neutral": 1, "emotion": 2, "stop": 2, "senses": 1}
    assert lab.get(f"lexicons/{lexicon}/")["counts"] == {"words": 7} | sorts
    for sort, count in sorts.items():
        assert lab.get(f"lexicons/{lexicon}/words/", sort=sort)["count"] == count
    assert not default_storage.exists(Job.objects.get().parameters["upload"])


def test_several_files_give_what_their_zip_gives(lab):
    files = [ContentFile(data, name) for name, data in PUBLISHED.items()]
    several = lab.submit("/lexicons/", {"file": files}).context["lexicon"]
    packed = pack((name, io.BytesIO(data)) for name, data in PUBLISHED.items())
    zipped = lab.post("lexicons/", {"file": ContentFile(packed, "a.zip")}, format="multipart")
    words = lab.polarities(several.pk)
    assert (words["精致"], words["丑陋"], words["好看"]) == (1, -1, None)
    assert words == lab.polarities(zipped["id"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "word,polarity\n好,1\n差,2", "a.csv, line 3"),
        ("a.txt", "好\n妙", "does not say what its words are"),
        ("a.pdf", "好", "cannot be read"),
        ("a.csv", "", "empty"),
        ("a.jsonl", '{"word": "好\\u0000", "polarity": 1}', "a.jsonl"),
        ("a.csv", "好,1\n妙,1\n棒,1", "at most 2 words"),
    ],
)
def test_a_bad_upload_says_why_and_leaves_nothing(lab, monkeypatch, name, content, cause):
    monkeypatch.setattr(lexicons, "MAX_WORDS", 2)
    body = {"file": ContentFile(content.encode(), name)}
    assert cause in lab.refusal("lexicons/", body, format="multipart")
    assert not StoredLexicon.objects.exists()


def test_a_bare_list_can_be_told_what_it_holds(lab):
    body = {"file": ContentFile("差\n糟".encode(), "a.txt"), "holds": "negative", "name": "坏话"}
    made = lab.post("lexicons/", body, format="multipart")
    assert lab.polarities(made["id"]) == {"差": -1, "糟": -1}
    assert [each["name"] for each in lab.get("lexicons/")] == ["坏话"]
    assert Lab().get("lexicons/") == []


def test_a_second_attempt_starts_afresh(lab):
    body = {"file": ContentFile("好,1".encode(), "a.csv")}
    made = lab.api.post("/api/v1/lexicons/", body, format="multipart").json()
    LexiconWord.objects.create(lexicon_id=made["id"], word="好", polarity=-1)
    run_jobs()
    assert lab.polarities(made["id"]) == {"好": 1}


def test_words_are_corrected_added_and_removed_by_the_api(lab):
    lexicon = lab.upload(TABLE)
    url = f"lexicons/{lexicon}/words/"
    row = lab.post(url, {"word": "背刺", "polarity": 1})
    assert (row["polarity"], row["strength"], row["emotion"]) == (1, 7, "anger")
    assert lab.post(url, {"word": "背刺", "emotion": None})["emotion"] is None
    assert lab.post(url, {"word": "的", "polarity": 0}, format="multipart")["stop"] == 1
    assert lab.post(url, {"word": " 難用ＡＰＰ", "polarity": "贬义"})["word"] == "难用app"
    lab.post(url, {"word": "破圈", "replaces": "出圈"})
    assert "already in the lexicon" in lab.refusal(url, {"word": "便宜", "replaces": "破圈"})
    assert "1, -1 or 0" in lab.refusal(url, {"word": "好", "polarity": 5})
    assert "its polarity or emotion" in lab.refusal(url, {"word": "好"})
    assert lab.api.delete(f"/api/v1/{url}?word=便宜").status_code == 204
    sides = {word: side for word, side in lab.polarities(lexicon).items() if side is not None}
    assert sides == {"背刺": 1, "的": 0, "难用app": -1, "破圈": 1, "漂亮": 1}
    fresh = lab.post(f"lexicons/{lexicon}/copy/")["id"]
    assert lab.get(f"lexicons/{lexicon}/")["counts"] == lab.get(f"lexicons/{fresh}/")["counts"]


def test_words_are_corrected_added_and_removed_on_the_page(lab):
    lexicon = lab.upload(TABLE)
    url = f"/lexicons/{lexicon}/"
    assert lab.pages.get(f"{url}?edit=便宜").context["form"]["polarity"].value() == 0
    lab.submit(url, {"word": "漂亮", "polarity": "0"})
    lab.submit(f"{url}?edit=背刺", {"word": "背刺", "polarity": "-1"})
    for _ in range(2):
        lab.submit(f"{url}?edit=出圈", {"word": "出圈", "polarity": "1", "remove": ""})
    assert (
        "A strength must be" in lab.submit(url, {"word": "妙", "polarity": 1, "strength": 0}).text
    )
    words = load_lexicon(StoredLexicon.objects.get())
    assert words.polarities == {"漂亮": 0, "背刺": -1, "便宜": 0}
    assert (list(words.senses), list(words.emotions)) == (["漂亮"], ["吃惊"])
    assert "<h1>新名" in lab.submit(f"{url}rename/", {"name": "新名"}).text
    asking = lab.pages.post(f"{url}delete/")
    assert LexiconWord.objects.exists()
    lab.submit(f"{url}delete/", {"confirmed": asking.context["asked"]})
    assert not LexiconWord.objects.exists()
    assert lab.pages.get(url).status_code == 404


def test_the_builtin_lexicon_is_searched_exported_and_copied(lab):
    copy = lab.submit("/lexicons/builtin/copy/").context["lexicon"].pk
    assert lab.get("lexicons/builtin/export/") == lab.get(f"lexicons/{copy}/export/")
    for each in ("builtin", copy):
        found = lab.get(f"lexicons/{each}/words/", q="開心", sort="positive")
        assert found["words"][0]["word"] == "开心"
        assert lab.get(f"lexicons/{each}/words/", q="%")["count"] == 0
        assert lab.get(f"lexicons/{each}/words/", page=10**6)["words"] == []
        assert lab.pages.get(f"/lexicons/{each}/?q=%00&sort=x&page=x&edit=%00").status_code == 200
    assert lab.api.post("/api/v1/lexicons/builtin/words/", {"word": "好"}).status_code == 405


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["LICENSE", "褒义.txt"], "褒义"),
        (["NTUSD_positive.txt", "NTUSD_negative.txt", "README.txt"], "NTUSD"),
        (["褒义.txt", "常用贬义词.txt"], "常用贬义词 +1"),
    ],
)
def test_several_files_are_named_for_their_lists(lab, names, expected):
    files = [ContentFile(("好" * len(name)).encode(), name) for name in names]
    lab.api.post("/api/v1/lexicons/", {"file": files}, format="multipart")
    assert StoredLexicon.objects.get().name == expected
