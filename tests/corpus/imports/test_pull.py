"""Downloads as servers really send them."""

import gzip

import pytest

from baobian.errors import InputError
from corpus.imports.fetching import fetch
from corpus.imports.services import pull_documents
from corpus.models import Document
from tests.corpus.files import zipped
from tests.factories import make_user, run_jobs

TABLE = "id,text\n1,好\n".encode()
DATE = "Wed, 01 May 2024 08:00:00 GMT"
PAGE = b"<!DOCTYPE html><html><body><form></form></body></html>"


@pytest.fixture
def pull(db, site):
    admin = make_user(is_superuser=True)

    def run(path, **choices):
        import_ = pull_documents(admin, site.url + path, **choices)
        run_jobs()
        return type(import_).objects.get(pk=import_.pk)

    return run


def texts():
    return list(Document.objects.order_by("position").values_list("text", flat=True))


@pytest.mark.parametrize(
    ("path", "headers", "body"),
    [
        ("/a.csv", {"Content-Encoding": "gzip"}, gzip.compress(TABLE)),
        ("/a.csv.gz", {"Content-Type": "application/gzip"}, gzip.compress(TABLE)),
        ("/a.csv.gz", {"Content-Encoding": "gzip"}, gzip.compress(gzip.compress(TABLE))),
        ("/a.csv", {}, gzip.compress(TABLE[:9]) + gzip.compress(TABLE[9:])),
    ],
    ids=["sent", "stored", "both", "in parts"],
)
def test_gzip_is_inflated(site, path, headers, body):
    site.pages[path] = headers, body
    assert fetch(site.url + path).source[:2] == ("a.csv", TABLE)


@pytest.mark.parametrize(
    ("coding", "body", "cause"),
    [
        ("gzip", gzip.compress(b"a" * 201), "larger than"),
        ("gzip", gzip.compress(TABLE)[:-5], "download failed"),
        ("gzip", gzip.compress(TABLE)[:10] + b"\xff" * 20, "download failed"),
        ("br", b"x", "Only gzip"),
    ],
    ids=["large", "cut", "damaged", "brotli"],
)
def test_what_cannot_be_inflated_within_the_limit_is_refused(site, coding, body, cause):
    site.pages["/a.csv"] = {"Content-Encoding": coding}, body
    with pytest.raises(InputError, match=cause):
        fetch(f"{site.url}/a.csv", most_bytes=200)


@pytest.mark.parametrize(
    ("path", "declared", "body", "suffix"),
    [
        ("/a.html", "text/csv", TABLE, ".csv"),
        ("/a.php", "text/csv", TABLE, ".csv"),
        ("/a.txt", "application/json", b"[]", ".json"),
        ("/a.csv", "application/json", b"[]", ".json"),
        ("/a.jsonl", "application/json", b"{}", ".jsonl"),
        ("/a.csv", "text/plain", TABLE, ".csv"),
        ("/a.csv", "text/html", TABLE, ".csv"),
        ("/a.csv", "application/octet-stream", TABLE, ".csv"),
        ("/a.csv", "application/vnd.ms-excel", TABLE, ".csv"),
        ("/a.xls", "application/vnd.ms-excel", TABLE, ".csv"),
        ("/a.xlsx", "application/zip", b"PK\x03\x04", ".xlsx"),
        ("/a.csv", "application/zip", zipped({"a.csv": "text\n好"}), ".zip"),
        ("/a.xml", "text/html", b"<weibo/>", ".xml"),
        ("/a.php", "text/html", PAGE, ".html"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_declared_type_decides_unless_it_is_a_default(site, path, declared, body, suffix):
    site.pages[path] = {"Content-Type": declared}, body
    assert fetch(site.url + path).source.suffix == suffix


def test_a_page_in_place_of_a_table_is_refused(site):
    site.pages["/a.csv"] = {"Content-Type": "text/html"}, PAGE
    with pytest.raises(InputError, match="web page instead"):
        fetch(f"{site.url}/a.csv")


@pytest.mark.parametrize(
    ("charset", "encoding", "choices"),
    [("GB2312", "gbk", {}), ("gbk", "utf-8-sig", {}), ("utf-8", "gbk", {"encoding": "gbk"})],
)
def test_the_declared_charset_yields_to_a_mark_and_to_the_user(
    site, pull, charset, encoding, choices
):
    site.pages["/a"] = {"Content-Type": f"text/plain; charset={charset}"}, "小说".encode(encoding)
    pull("/a", **choices)
    assert texts() == ["小说"]


@pytest.mark.parametrize(
    ("header", "old", "new"),
    [("ETag", '"1"', '"2"'), ("Last-Modified", DATE, DATE.replace("08:", "09:"))],
)
def test_an_unchanged_file_is_not_downloaded_again(client, site, pull, header, old, new):
    site.pages["/a.csv"] = {header: old}, TABLE
    assert not pull("/a.csv").is_unchanged
    for _ in range(2):
        again = pull("/a.csv")
        assert (again.is_unchanged, again.job.state, again.job.is_closed) == (True, "done", True)
    client.force_login(again.job.owner)
    assert "has not changed" in client.get(f"/corpora/{again.corpus_id}/imports/{again.pk}/").text
    site.pages["/a.csv"] = {header: new}, TABLE + "2,差\n".encode()
    assert pull("/a.csv").dropped == {"repeated": 1}
    assert texts() == ["好", "差"]


def test_a_file_is_read_again_after_a_failure_or_with_other_options(site, pull):
    site.pages["/a.csv"] = {}, TABLE
    pull("/a.csv")
    site.pages["/a.csv"] = {"ETag": '"1"'}, "id,博,评\n2,差,很差\n"
    assert [pull("/a.csv", text_column="无").job.state for _ in range(2)] == ["failed"] * 2
    assert pull("/a.csv", text_column="博", min_length=2).dropped == {"short": 1}
    assert pull("/a.csv", text_column="博").document_count == 1


def test_a_redirect_to_another_file_of_the_same_date_is_followed(site, pull):
    for day in "12":
        site.pages["/latest"] = {"Location": f"/{day}.csv"}, ""
        site.pages[f"/{day}.csv"] = {"Last-Modified": DATE}, f"id,text\n{day},第{day}天\n"
        pull("/latest")
    assert texts() == ["第1天", "第2天"]
    assert pull("/latest").is_unchanged
