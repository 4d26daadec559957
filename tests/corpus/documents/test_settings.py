import pytest
from django.apps import apps
from django.core.files.base import ContentFile

from baobian.models import Job
from corpus.models import Corpus, Sentence
from corpus.text.tokens import tokenizer_for
from tests.factories import api, make_corpus, make_project, make_user, run_jobs


@pytest.fixture
def corpus(db):
    return make_corpus(make_user(is_organizer=True), ["很好。很亮。", "很好。很亮。"], split="auto")


def post(corpus, path, body=None, **options):
    return api(corpus.owner).post(f"/api/v1/corpora/{corpus.pk}/{path}/", body or {}, **options)


def listed(user, path=""):
    return [row["name"] for row in api(user).get(f"/api/v1/corpora/{path}").json()]


def test_a_typed_dictionary_reaches_the_tokenizer(corpus, client):
    client.force_login(corpus.owner)
    words = "绝绝子\r\n\r\n 骁龙芯片 3 nz\r\n绝绝子\r\nEdu Trust认证 2000\r\n台中 0"
    page = client.post(f"/corpora/{corpus.pk}/dictionary/", {"words": words}, follow=True).text
    assert "(2): Edu Trust认证 2000 | 台中 0" in page
    corpus.refresh_from_db()
    tokens = tokenizer_for(corpus.dictionary).tokenize("骁龙芯片绝绝子")
    assert [token.text for token in tokens] == ["骁龙芯片", "绝绝子"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("云计算 5\n创新办 3 i\n性价比 n\n", "utf-8-sig"),
        ("云计算\t5\r\n创新办\t3\ti\r\n\r\n性价比", "utf-16"),
        ('"云计算",5,\r\n创新办,3,i\r\n,,\r\n性价比,,n', "gb18030"),
    ],
)
def test_a_dictionary_file_as_people_save_it(corpus, text, encoding):
    file = ContentFile(text.encode(encoding), "words.txt")
    reply = post(corpus, "dictionary", {"file": file}, format="multipart")
    assert reply.json() == {"words": ["云计算", "创新办", "性价比"], "unusable": []}


def test_the_wrong_file_or_an_empty_call_leaves_the_dictionary_alone(corpus):
    post(corpus, "dictionary", {"words": ["绝绝子"]})
    file = ContentFile("这款手机很好，就是太贵。".encode(), "reviews.txt")
    reply = post(corpus, "dictionary", {"file": file}, format="multipart")
    assert reply.json()["detail"].startswith("reviews.txt: ")
    assert post(corpus, "dictionary").status_code == 400
    assert Corpus.objects.get().dictionary == "绝绝子"


def test_settings_change_only_what_is_given(corpus):
    post(corpus, "settings", {"credit": "某商城", "archived": True})
    reply = post(corpus, "settings", {"name": "手机评论"}, format="multipart")
    assert reply.json() == {"name": "手机评论", "credit": "某商城", "archived": True}


def test_a_corpus_with_a_project_is_archived_and_restored_but_never_deleted(db):
    team = make_project(["很好"])
    corpus = team.project.corpus
    assert post(corpus, "delete").status_code == 409
    post(corpus, "settings", {"archived": True})
    assert (listed(team.organizer), listed(team.organizer, "?archived=true")) == ([], ["语料"])
    body = {"name": "二", "corpus": corpus.pk, "kind": "sentence"}
    body["annotators"] = [user.username for user in team.annotators]
    assert api(team.organizer).post("/api/v1/projects/", body).status_code == 400
    post(corpus, "settings", {"archived": False})
    assert listed(team.organizer) == ["语料"]


def test_deleting_removes_every_row_of_the_corpus_and_no_other(db):
    def rows():
        models = apps.get_app_config("corpus").get_models(include_auto_created=True)
        return {model: model.objects.count() for model in models}

    owner = make_user(is_organizer=True)
    make_corpus(owner, ["别的"])
    before, corpus = rows(), make_corpus(owner, ["很好。很亮。", "很好。很亮。"], split="auto")
    post(corpus, "subsets", {"name": "甲", "size": 1})
    post(corpus, "duplicates")
    assert post(corpus, "delete").status_code == 409
    run_jobs()
    job = post(corpus, "delete").json()["job"]
    assert post(corpus, "settings").status_code == 404
    run_jobs()
    assert Job.objects.get(pk=job).state == "done"
    assert rows() == before


@pytest.mark.parametrize(("cursor", "sentences"), [(0, 4), (1, 0)])
def test_a_cancelled_deletion_leaves_all_or_nothing(corpus, cursor, sentences):
    job = post(corpus, "delete").json()["job"]
    Job.objects.filter(pk=job).update(cursor=cursor)
    api(corpus.owner).post(f"/api/v1/jobs/{job}/cancel/")
    run_jobs()
    assert Sentence.objects.count() == sentences
    assert listed(corpus.owner) == (["语料"] if sentences else [])
