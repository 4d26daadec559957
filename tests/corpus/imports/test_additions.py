"""Previews, filters, and documents that come later: by file, push and pull."""

import json

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command

from baobian.errors import InputError
from baobian.jobs.attempt import Attempt
from baobian.jobs.runner import run_job
from baobian.jobs.services import cancel_job
from baobian.models import Job
from corpus.imports import jobs as imports
from corpus.imports.fetching import fetch
from corpus.imports.filters import is_chinese
from corpus.imports.services import add_documents, pull_documents
from corpus.models import Corpus, Document, Sentence
from tests.corpus.files import rss, zipped
from tests.corpus.formats.test_file_types import COAE
from tests.factories import api, jsonl, make_corpus, make_user, run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture
def owner():
    return make_user(is_superuser=True)


@pytest.fixture
def corpus(owner):
    return make_corpus(owner, ["好评", "太贵"])


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(imports, "BATCH", 2)


def post(user, path, name, content, **fields):
    body = {"file": ContentFile(content, name), **fields}
    return api(user).post(f"/api/v1/corpora/{path}", body, format="multipart")


def push(corpus, documents, **fields):
    url = f"/api/v1/corpora/{corpus.pk}/imports/"
    reply = api(corpus.owner).post(url, {"documents": documents, **fields})
    assert reply.status_code == 201, reply.content
    run_jobs()
    return api(corpus.owner).get(f"{url}{reply.json()['id']}/").json()


def stored(corpus):
    corpus.refresh_from_db()
    documents = list(corpus.documents.order_by("position"))
    assert [document.position for document in documents] == list(range(corpus.document_count))
    assert Sentence.objects.filter(document__corpus=corpus).count() == corpus.sentence_count
    return [(document.key, document.text) for document in documents]


def test_a_preview_stores_nothing_and_its_choices_carry_to_the_import(owner):
    novel = "小说".encode("gbk")
    found = post(owner, "preview/", "a.txt", novel, encoding="gb18030").json()
    assert found["documents"][0]["sentences"] == [{"id": "1-1", "text": "小说"}]
    assert (found["encodings"], found["kept"], found["whole"]) == (["gb18030"], 1, True)
    assert not Job.objects.exists()
    post(owner, "", "a.txt", novel, encoding="gb18030")
    run_jobs()
    assert Document.objects.get().text == "小说"


def test_a_preview_lists_the_columns_where_it_cannot_choose(owner):
    table = "正文,评论\n好,差\n".encode()
    reply = post(owner, "preview/", "a.csv", table)
    assert reply.status_code == 400
    assert [column["name"] for column in reply.json()["columns"]] == ["正文", "评论"]
    found = post(owner, "preview/", "a.csv", table, text_column="评论").json()
    assert found["documents"][0]["sentences"][0]["text"] == "差"


def test_several_files_keep_their_domain_medium_and_published_sentences(owner):
    files = [ContentFile(COAE.encode(), "a.xml"), ContentFile("好。贵".encode(), "D00001.txt")]
    api(owner).post("/api/v1/corpora/", {"file": files, "medium": "论坛"}, format="multipart")
    run_jobs()
    columns = ("key", Sentence.TEXT, "document__domain", "document__medium")
    assert list(Sentence.objects.order_by("pk").values_list(*columns)) == [
        ("D00001-1", "好。", "digital", "论坛"),
        ("D00001-2", "贵", "digital", "论坛"),
        ("7-1", "画面很美", "", "论坛"),
        ("7-2", "下午看的", "", "论坛"),
    ]


@pytest.mark.parametrize(
    ("options", "kept", "dropped"),
    [
        ({}, 3, {"empty": 1, "unread": 1}),
        (
            {"min_length": 3, "chinese_only": True},
            1,
            {"empty": 1, "short": 1, "not_chinese": 1, "unread": 1},
        ),
    ],
)
def test_whatever_is_left_out_is_reported(client, owner, options, kept, dropped):
    table = "id,text\n1,iPhone 4 很好用\n2, \n3,好 的\n4,=very <i>good\n"
    created = post(owner, "", "a.zip", zipped({"a.csv": table, "b.png": "x"}), **options).json()
    run_jobs()
    url = f"/api/v1/corpora/{created['id']}/imports/"
    [report] = api(owner).get(url).json()
    assert (report["documents"], report["dropped"]) == (kept, dropped)
    lines = api(owner).get(f"{url}{report['id']}/dropped/").getvalue().splitlines()
    assert [json.loads(line)["reason"] for line in lines] == list(dropped)
    assert json.loads(lines[0]) == {
        "reason": "empty",
        "file": "a.csv",
        "line": 3,
        "id": "2",
        "text": " ",
    }
    client.force_login(owner)
    page = client.get(f"/jobs/{created['job']}/", follow=True)
    assert "b.png" in page.text
    assert "<i>" not in page.text
    table = client.get(page.request["PATH_INFO"] + "dropped/").getvalue().decode()
    assert "No text,a.csv,3,2" in table
    assert ",=very" not in table


def test_filters_that_leave_nothing_make_no_corpus(owner):
    post(owner, "", "a.txt", b"good", chinese_only=True)
    run_jobs()
    assert "filters" in Job.objects.get().error["message"]
    assert not Corpus.objects.exists()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("MacBook Pro 真香 https://example.com/a/b/c/d/e", True),
        ("這家の飯店很好", True),
        ("今日は天気がいいですね", False),
        ("정말 좋아요", False),
        ("I had the 饺子 and they were really good", False),
        ("666👍", False),
    ],
)
def test_what_counts_as_chinese(text, expected):
    assert is_chinese(text) == expected


def test_pushing_again_adds_nothing_but_a_further_copy_is_new(corpus, small_batches):
    documents = [{"id": "D2", "text": "太贵"}, "好评", {"id": "c9", "正文": "很亮"}, "好评", "很快"]
    first = push(corpus, documents)
    assert (first["documents"], first["dropped"]) == (3, {"repeated": 2})
    again = push(corpus, documents)
    assert (again["state"], again["documents"], again["dropped"]) == ("done", 0, {"repeated": 5})
    assert stored(corpus)[2:] == [("c9", "很亮"), ("i2_4", "好评"), ("i2_5", "很快")]


def test_files_that_each_count_from_one_can_be_added_without_their_ids(corpus):
    for text in ("画面很美", "故事很差"):
        post(
            corpus.owner,
            f"{corpus.pk}/imports/",
            "a.xml",
            COAE.replace("画面很美", text).encode(),
            id_column="-",
        )
    run_jobs()
    assert [key for key, _ in stored(corpus)[2:]] == ["i2_1", "i3_1"]


def test_another_corpus_with_the_same_documents_does_not_count(owner, corpus):
    push(corpus, ["很快"])
    assert (
        push(make_corpus(owner, ["别的"]), [{"id": "D2", "text": "很快"}, "好评"])["documents"] == 2
    )


@pytest.mark.parametrize(
    ("last", "cause"), [(7, "JSON object"), ({"id": "D1", "text": "变"}, '"D1"')]
)
def test_a_failed_addition_leaves_the_corpus_as_it_was(corpus, small_batches, last, cause):
    before = stored(corpus)
    report = push(corpus, ["一", {"id": "e", "text": ""}, "三", "四", last])
    assert (report["state"], report["documents"], report["dropped"]) == ("failed", 0, {})
    assert "line 5" in report["error"]
    assert cause in report["error"]
    assert stored(corpus) == before
    assert push(corpus, ["一"])["documents"] == 1


def test_a_resumed_addition_shows_nothing_early_and_adds_each_once(
    corpus, small_batches, monkeypatch
):
    texts = ["好评", "好评", "一", "好评", "二"]
    job = add_documents(corpus.owner, corpus.pk, file=jsonl({"text": text} for text in texts)).job
    step = Attempt.step

    def die_at_second(attempt, *, cursor, progress):
        if cursor == 2 and attempt.job.attempt == 1:
            raise SystemExit
        return step(attempt, cursor=cursor, progress=progress)

    monkeypatch.setattr(Attempt, "step", die_at_second)
    with pytest.raises(SystemExit):
        run_job(job.pk)
    corpus.refresh_from_db()
    assert (corpus.document_count, corpus.documents.count()) == (2, 3)
    Job.objects.filter(pk=job.pk).update(state="queued")
    run_jobs()
    assert [text for _, text in stored(corpus)[2:]] == texts[1:]


def test_additions_take_turns_whichever_is_woken_first(corpus):
    first, cancelled, last = (
        add_documents(corpus.owner, corpus.pk, file=jsonl([{"text": "新"}, {"text": text}])).job
        for text in "一二三"
    )
    cancel_job(corpus.owner, cancelled.pk)
    run_job(last.pk)
    run_job(first.pk)
    assert [text for _, text in stored(corpus)[2:]] == ["新", "一", "三"]


def test_an_archived_corpus_is_listed_apart_and_takes_nothing(client, owner, corpus):
    Corpus.objects.update(is_archived=True)
    assert post(owner, f"{corpus.pk}/imports/", "a.txt", b"x").status_code == 409
    assert api(owner).get("/api/v1/corpora/").json() == []
    assert len(api(owner).get("/api/v1/corpora/?archived=true").json()) == 1
    client.force_login(owner)
    assert "Archived (1)" in client.get("/corpora/").text


def test_pulling_a_feed_again_adds_only_what_is_new(owner, site):
    for entries in ([], [("1", "好")], [("2", "差"), ("1", "改了")], [("2", "差")]):
        site.pages["/feed?key=secret"] = {"Content-Type": "text/html"}, rss(("0", "早"), *entries)
        pull_documents(owner, f"{site.url}/feed?key=secret")
    run_jobs()
    corpus = Corpus.objects.get()
    assert stored(corpus) == [("0", "早"), ("1", "好"), ("2", "差")]
    reports = api(owner).get(f"/api/v1/corpora/{corpus.pk}/imports/")
    assert reports.json()[1]["dropped"] == {"repeated": 1, "changed": 1}
    assert "secret" not in reports.text + corpus.name


def test_a_pull_follows_redirects_and_is_for_admins(owner, corpus, site):
    site.pages["/%E8%AF%84"] = {"Location": "/export"}, ""
    site.pages["/export"] = {"Content-Type": "text/csv"}, "id,text\nn,新的\n"
    with pytest.raises(PermissionDenied):
        pull_documents(make_user(is_organizer=True), f"{site.url}/export")
    pull_documents(owner, f"{site.url}/评", corpus=corpus.pk)
    run_jobs()
    assert stored(corpus)[2:] == [("n", "新的")]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/gone", "404"),
        ("/slow", "more than 0.3 seconds"),
        ("/large", "larger than"),
        ("/declared", "larger than"),
        ("/cut", "was interrupted"),
    ],
)
def test_a_download_stops_at_its_limits(site, path, cause):
    site.pages["/large"] = {}, "a" * 101
    site.pages["/declared"] = {"Content-Length": "101"}, ""
    site.pages["/cut"] = {"Content-Length": "50"}, "a"
    with pytest.raises(InputError, match=cause):
        fetch(site.url + path, seconds=0.3 if path == "/slow" else 20, most_bytes=100)


def test_only_http_is_fetched(tmp_path):
    (tmp_path / "a.txt").write_text("a")
    with pytest.raises(InputError, match="http or https"):
        fetch((tmp_path / "a.txt").as_uri())


def test_the_commands_import_a_folder_then_add_and_pull(owner, tmp_path, site, capsys, monkeypatch):
    monkeypatch.setattr("corpus.management.arguments.follow", lambda job, *_: run_job(job.pk))
    for name, text in (("E00001.txt", "好看。\n值得。"), ("E00002.txt", "差")):
        (tmp_path / name).write_text(text, "utf-8")
    site.pages["/a.txt"] = {}, "新的"
    call_command("import", tmp_path, "--min-length", "2", "--name", "影评")
    corpus = Corpus.objects.get(name="影评")
    call_command("import", tmp_path, "--corpus", corpus.pk)
    call_command("pull", f"{site.url}/a.txt", "--corpus", corpus.pk)
    printed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(row["documents"], row["added"], row["dropped"]) for row in printed] == [
        (1, 1, {"short": 1}),
        (2, 1, {"repeated": 1}),
        (3, 1, {}),
    ]
    with pytest.raises(CommandError, match="no corpus 0"):
        call_command("import", tmp_path, "--corpus", 0)


def test_an_addition_fails_with_the_first_import_that_it_waited_for(owner, site):
    site.pages["/a.jsonl"] = {}, "{"
    pull_documents(owner, f"{site.url}/a.jsonl")
    run_job(pull_documents(owner, f"{site.url}/a.jsonl").job_id)
    assert set(Job.objects.values_list("state", "is_closed")) == {("failed", True)}
    assert not Corpus.objects.exists()
