import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from baobian.models import Job
from corpus.models import Corpus, Document, Sentence
from tests.factories import api, make_user, run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture
def organizer():
    return make_user(is_organizer=True)


def upload(user, name, content, **fields):
    body = {"name": "语料", "file": ContentFile(content, name), **fields}
    return api(user).post("/api/v1/corpora/", body, format="multipart")


def job_of(user, reply, **headers):
    run_jobs()
    return api(user).get(f"/api/v1/jobs/{reply.json()['job']}/", headers=headers).json()


def sentences():
    return list(Sentence.objects.order_by("pk").values_list("key", Sentence.TEXT))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "屏幕很亮。电池太差！\n\n价格合理\n".encode()),
        ("a.csv", "编号,评论内容\r\n1,屏幕很亮。电池太差！\r\n2,价格合理\r\n".encode("gbk")),
        ("a.jsonl", '{"text": "屏幕很亮。电池太差！"}\n{"text": "价格合理"}'.encode("utf-16")),
    ],
)
def test_each_format_gives_the_same_sentences(organizer, name, content):
    job = job_of(organizer, upload(organizer, name, content))
    assert (job["state"], job["progress"], job["error"]) == ("done", 1, None)
    assert sentences() == [("1-1", "屏幕很亮。"), ("1-2", "电池太差！"), ("2-1", "价格合理")]


@pytest.mark.parametrize(
    ("split", "expected"),
    [
        ("lines", [("007-1", "好。很好"), ("007-2", "差")]),
        ("none", [("007", "好。很好\r\n差")]),
    ],
)
def test_splitting_by_lines_or_not_at_all(organizer, split, expected):
    content = '{"id": "007", "text": "好。很好\\r\\n差", "stars": 5}'.encode()
    job_of(organizer, upload(organizer, "a.jsonl", content, split=split))
    assert sentences() == expected
    assert Document.objects.get().columns == {"stars": 5}


def test_a_bad_file_gives_its_line_and_cause_and_leaves_nothing(organizer):
    reply = upload(organizer, "a.jsonl", b'{"text": "ok"}\n' * 4999 + b"{oops\n")
    job = job_of(organizer, reply)
    assert job["state"] == "failed"
    assert job["error"].startswith("a.jsonl, line 5000: ")
    assert "第 5000 行" in job_of(organizer, reply, accept_language="zh-CN")["error"]
    assert not Corpus.objects.exists()
    assert not Document.objects.exists()
    assert not default_storage.exists(Job.objects.get().parameters["upload"])


@pytest.mark.parametrize(("name", "content"), [("a.exe", b"x"), ("a.txt", b"")])
def test_an_unreadable_file_is_refused_at_once(organizer, name, content):
    assert upload(organizer, name, content).status_code == 400
    assert not Job.objects.exists()


def test_a_huge_request_is_refused_before_it_is_read(organizer):
    reply = api(organizer).post("/api/v1/corpora/", CONTENT_LENGTH=str(2**40))
    assert reply.status_code == 413


def test_the_page_leads_through_the_job_to_the_corpus_and_shows_text_as_text(client, organizer):
    client.force_login(organizer)
    file = ContentFile(b"<script>alert(1)</script>", "<b>.txt")
    job_page = client.post("/corpora/import/", {"file": file, "split": "auto"})["Location"]
    assert "<progress" in client.get(job_page).text
    run_jobs()
    page = client.get(job_page, follow=True).text
    assert "&lt;script&gt;alert(1)" in page
    assert "<b>" not in page
