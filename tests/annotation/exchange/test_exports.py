import csv
import io
import json
import tracemalloc
import zipfile
from urllib.parse import quote

import pytest
from django.core.management import call_command
from django.core.management.base import CommandError
from openpyxl import load_workbook

from annotation.exchange.rows import EXPORTS
from annotation.formats import FORMATS, Writing, formats_for, write_rows
from annotation.kinds import TRIPLE
from annotation.pairs import NewTopic, Pair
from annotation.projects.deletion import delete_project
from corpus.documents.deletion import delete_corpus
from corpus.models import Corpus, Subset
from tests.annotation.exchange.helpers import TEXT, counts_in, download, give
from tests.factories import answer, api, disputes, export, make_project, rule, run_jobs, triple

pytestmark = pytest.mark.django_db
BOTH = [triple(TEXT, "屏幕", "很清晰", 1), triple(TEXT, None, "不耐用", -1)]


@pytest.fixture
def team():
    team = make_project([TEXT, "=1+1", "还没标"], name="手机评论")
    give(team, [{"id": "D1", "triples": BOTH}, {"id": "D2", "label": "void", "reason": "garbled"}])
    return team


def test_chinese_excel_and_editors_can_read_an_export(team):
    reply = api(team.organizer).get(f"/api/v1/projects/{team.project.pk}/export/?as=csv")
    assert reply["Content-Disposition"].endswith(quote("手机评论-gold.csv"))
    content = reply.getvalue()
    assert content.startswith(b"\xef\xbb\xbf")
    first, second = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert (first["text"], json.loads(first["triples"]), second["text"]) == (TEXT, BOTH, "'=1+1")
    assert TEXT.encode() in download(team, "as=jsonl")[0]
    cell = load_workbook(io.BytesIO(download(team, "as=xlsx")[0])).active["B3"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


@pytest.mark.parametrize(
    ("name", "lost"),
    [
        ("jsonl", {}),
        ("brat", {"reasons": 1}),
        ("semeval", {"labels": 1}),
        ("aste", {"labels": 1, "implicit": 1, "sentence_labels": 1}),
    ],
)
def test_an_export_reports_what_it_left_out(team, name, lost):
    assert download(team, f"as={name}")[1] == {"rows": 2, "unsettled": 1, **lost}


def test_other_tools_get_the_layout_that_they_expect(team):
    assert download(team, "as=aste")[0].decode() == (
        "屏 幕 很 清 晰 ， 但 电 池 不 耐 用####[([0, 1], [2, 3, 4], 'POS')]\n"
    )
    [record] = json.loads(download(team, "as=semeval")[0])
    assert record["opinions"][0]["Polar_expression"] == [["很 清 晰"], ["4:9"]]
    assert download(team, "as=coae")[0].decode().splitlines() == [
        "2\tANSWER\tD1\t1\t0",
        "3\tANSWER\tD1\t1\t屏幕\t很清晰\t1",
        "3\tANSWER\tD1\t1\tNULL\t不耐用\t-1",
    ]
    archive = zipfile.ZipFile(io.BytesIO(download(team, "as=brat")[0]))
    assert archive.namelist() == ["annotation.conf", "000001.txt", "000001.ann"]
    assert "T2\tPhrase 2 5\t很清晰\n" in archive.read("000001.ann").decode()


def test_everything_on_offer_downloads_and_the_rest_is_refused(team):
    answer(team.annotators[0], team.project, "none")
    for what in EXPORTS:
        for each in formats_for(what, "triple"):
            assert download(team, f"what={what}&as={each.name}")[1]["rows"]
    reply = api(team.organizer).get(f"/api/v1/projects/{team.project.pk}/export/?as=qrels")
    assert (reply.status_code, "Use one of: jsonl" in reply.json()["detail"]) == (400, True)


def test_gold_has_one_answer_and_the_raw_file_three_each_attributed():
    team = make_project(["还行", "没人标"], kind="sentence", arbiters=1)
    people = [*team.annotators, *team.arbiters]
    for person, label in zip(people, ("positive", "negative", "none"), strict=True):
        answer(person, team.project, label)
    assert download(team, "what=gold") == (b"", {"unsettled": 2})
    rule(team.organizer, disputes(team.organizer, team.project)[0], "mixed")
    assert [row["label"] for row in export(team)] == ["mixed"]
    assert [(row["annotator"], row["label"]) for row in export(team, "judgments")] == list(
        zip((p.username for p in people), ("positive", "negative", "none"), strict=True)
    )
    assert download(team, "what=gold")[1] == {"rows": 1, "unsettled": 1}


@pytest.mark.parametrize(
    "name", [name for name, f in FORMATS.items() if name != "qrels" and not f.preset]
)
def test_memory_does_not_grow_with_the_rows(name):
    def peak(count):
        row = {"text": TEXT * 10, "label": "mixed", "triples": BOTH[:1]}
        rows = (row | {"id": str(number)} for number in range(count))
        tracemalloc.start()
        for _ in write_rows(name, rows, Writing(TRIPLE, ["id", "text"])):
            pass
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(2200) < peak(1100) + 150_000


def test_an_export_reads_a_window_at_a_time_while_others_work(monkeypatch):
    monkeypatch.setattr("annotation.exchange.rows.BATCH", 1)
    team = make_project(list("甲乙丙丁戊"), kind="sentence")
    give(team, [{"id": f"D{number}", "label": "none"} for number in (1, 2, 3, 4)])
    rows = EXPORTS["gold"](team.project)
    assert next(rows)["id"] == "D1"
    for person in team.annotators:
        answer(person, team.project, "mixed")
    assert [row["id"] for row in rows] == ["D2", "D3", "D4", "D5"]


def test_retrieval_gold_goes_by_topic_and_document():
    topics = [NewTopic("101", "房产税"), NewTopic("102", "房价")]
    pairs = [Pair("101", "D1"), Pair("102", "D1")]
    team = make_project(
        ["房产税不好。反对。"], "retrieval", split="auto", topics=topics, pairs=pairs
    )
    labels = {"101": "negative", "102": "irrelevant"}
    give(team, [{"id": "D1", "topic": key, "label": label} for key, label in labels.items()])
    assert download(team, "as=qrels")[0] == b"101 0 D1 2\n102 0 D1 0\n"
    assert download(team, "as=coae")[0] == b"4\tANSWER\t101\tD1\t1\t1\t-1\n"
    for name in ("csv", "coae", "doccano", "label-studio"):
        file = f"a.{FORMATS[name].suffix}"
        assert set(give(team, download(team, f"as={name}")[0], file)["counts"]) == {"known"}


def test_candidate_words_of_one_sentence_stay_apart():
    team = make_project([TEXT], "word", pairs=[Pair("清晰", "D1"), Pair("耐用", "D1")])
    for person in team.annotators:
        answer(person, team.project, {"words": [{"word": "清晰", "polarity": 1}]})
        answer(person, team.project, {"words": []})
    rows = export(team)
    assert [(row["candidate"], len(row["words"])) for row in rows] == [([3, 5], 1), ([10, 12], 0)]
    assert give(team, download(team, "as=xlsx")[0], "a.xlsx")["counts"] == {"known": 2}


def test_a_corpus_exports_without_a_project():
    team = make_project([{"text": "很好。很\t快。", "stars": 5}, "很差", "重复"], split="auto")
    corpus = team.project.corpus
    corpus.documents.filter(key="D3").update(is_excluded=True)
    subset = Subset.objects.create(corpus=corpus, name="样本")
    subset.documents.set(corpus.documents.filter(key="D2"))

    def get(query):
        reply = api(team.organizer).get(f"/api/v1/corpora/{corpus.pk}/export/?{query}")
        text = reply.getvalue().decode("utf-8-sig")
        return text, counts_in(api(team.organizer).get(reply["Baobian-Report"]).json())

    table = "id,text,domain,medium,stars\r\nD1,很好。很\t快。,,,5\r\nD2,很差,,,\r\n"
    assert get("as=csv") == (table, {"rows": 2, "excluded": 1})
    lines = "D1-1\t很好。\nD1-2\t很 快。\nD2-1\t很差\n"
    assert get("what=sentences&as=coae-text") == (lines, {"rows": 3, "excluded": 1, "breaks": 1})
    assert get(f"subset={subset.pk}")[0] == '{"id":"D2","text":"很差"}\n'


def test_the_command_writes_the_file_and_reports_apart(team, capfdbinary, tmp_path):
    user = ["--user", team.organizer.username]
    call_command("export", team.project.pk, "--as", "aste", *user)
    out, err = capfdbinary.readouterr()
    assert out == download(team, "as=aste")[0]
    assert b"Left out: Triples with an implicit target: 1 (D1)" in err
    call_command("export", "--corpus", team.project.corpus_id, "-o", tmp_path / "c", *user)
    assert len((tmp_path / "c").read_bytes().splitlines()) == 3
    with pytest.raises(CommandError, match="no such project"):
        call_command("export", 10**9, *user)


def test_a_report_does_not_keep_a_project_or_corpus_from_being_deleted():
    team = make_project(["很好"], kind="sentence")
    corpus = team.project.corpus_id
    give(team, [{"id": "D1", "label": "none"}], use="suggestions")
    api(team.organizer).get(f"/api/v1/corpora/{corpus}/export/").getvalue()
    delete_project(team.organizer, team.project.pk)
    run_jobs()
    delete_corpus(team.organizer, corpus)
    run_jobs()
    assert not Corpus.objects.exists()
