"""A file comes in whole or says what stayed out, and a corpus's export comes back equal."""

import csv
import io
import json
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from annotation.exchange.exporting import export_corpus, export_project
from annotation.formats import Writing, write_rows
from annotation.kinds import SENTENCE
from baobian.writing import csv_chunks
from corpus.columns import MAX_NAMES, merge_names
from corpus.formats import Options, ReadState, Source, read_documents
from corpus.imports import jobs
from corpus.imports.services import import_corpus
from corpus.models import Corpus, Document
from corpus.models.imports import Fingerprint
from tests.annotation.exchange.helpers import read as read_labels
from tests.corpus.files import zipped
from tests.corpus.imports.test_additions import post, push
from tests.factories import api, make_corpus, make_project, make_user, run_jobs

pytestmark = pytest.mark.django_db
TEXTS = [
    "@小王 好",
    "=1+1",
    "+1 同意",
    "-_-",
    "-1",
    "＠某人",
    "'好'",
    "'@引用",
    "''=1",
    "'",
    "\t好",
]


@pytest.fixture
def owner():
    return make_user(is_organizer=True)


def imported(owner, name, content, **fields):
    made = post(owner, "", name, content, **fields).json()
    run_jobs()
    return Corpus.objects.get(pk=made["id"])


def exported(corpus, format):
    return b"".join(export_corpus(corpus.owner, corpus.pk, what="documents", format=format).chunks)


def listed(corpus):
    url = f"/api/v1/corpora/{corpus.pk}/imports/{corpus.imports.latest('pk').pk}/dropped/"
    rows = map(json.loads, api(corpus.owner).get(url).getvalue().splitlines())
    return [(row["reason"], row["line"], row["id"]) for row in rows]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_an_export_comes_back_equal_and_holds_no_formula(owner, format):
    rows = [{"id": f"={n}", "text": text, "=列": text, "b": "1"} for n, text in enumerate(TEXTS)]
    corpus = make_corpus(owner, rows)
    data = exported(corpus, format)
    back = import_corpus(owner, file=ContentFile(data, f"a.{format}"), split="none")
    run_jobs()
    assert exported(back, "jsonl") == exported(corpus, "jsonl")
    if format == "csv":
        cells = {cell for row in csv.reader(io.StringIO(data.decode())) for cell in row}
        assert [cell for cell in cells if cell.startswith(tuple("=+-@＠\t"))] == ["-1"]
    else:
        sheet = load_workbook(io.BytesIO(data)).active
        assert "f" not in {cell.data_type for row in sheet.rows for cell in row}


CELLS = st.lists(st.sampled_from([*"好1'\"=+-@,;，\t\r\n <[{", "合计", "text"]), max_size=5).map(
    "".join
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(CELLS.filter(str.strip), CELLS), min_size=1, max_size=4))
def test_any_text_comes_back_from_a_csv_export(cells):
    cells = [*cells, ("并非数字", "")]
    rows = [(str(number), text, "", "", more) for number, (text, more) in enumerate(cells)]
    source = Source("a.csv", b"".join(csv_chunks(("id", "text", "domain", "medium", "b"), rows)))
    read = read_documents(source, ReadState.of_documents(Options()))
    assert [(each.text, each.fields["b"]) for each in read] == cells


def test_another_program_s_apostrophe_stays(owner):
    corpus = imported(owner, "a.csv", "编号,正文\n1,'@小王'说得对\n".encode())
    assert corpus.documents.get().text == "'@小王'说得对"


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_label_export_gives_its_texts_back(format):
    rows = [{"id": f"@{n}", "text": text, "label": "none"} for n, text in enumerate(TEXTS)]
    data = b"".join(write_rows(format, rows, Writing(SENTENCE, ["id", "text", "domain", "label"])))
    found, _ = read_labels(f"a.{format}", data, SENTENCE, texts=rows)
    assert list(found) == [row["id"] for row in rows]


def test_long_integers_keep_their_digits_in_excel(owner):
    numbers = {"a": 4750000000000011, "b": -(2**63), "c": 10**15 - 1, "d": 0.1 + 0.2}
    data = exported(make_corpus(owner, [{"text": "好", **numbers}]), "xlsx")
    _, cells = load_workbook(io.BytesIO(data)).active.values
    assert cells[4:] == ("4750000000000011", "-9223372036854775808", 10**15 - 1, 0.1 + 0.2)


def test_columns_keep_their_order():
    names = ["用户昵称", "zz", "a"]
    team = make_project([{"text": "好", **dict.fromkeys(names, "1")}])
    corpus = team.project.corpus
    push(corpus, [{"text": "差", "medium": "shop", "a": "2", "b": "3"}])
    corpus.refresh_from_db()
    assert corpus.column_names == ["用户昵称", "zz", "medium", "a", "b"]
    assert exported(corpus, "csv").decode().split()[0].split(",")[4:] == [*names, "b"]
    assert list(json.loads(exported(corpus, "jsonl").splitlines()[0]))[2:] == names
    rows = export_project(team.organizer, team.project.pk, what="everything", format="jsonl")
    assert list(json.loads(b"".join(rows.chunks)))[2:] == names


def test_a_stored_corpus_learns_its_columns(owner):
    make_corpus(owner, [{"text": "好", "a": 1}, {"text": "差", "domain": "书", "a": 1, "bb": 2}])
    Corpus.objects.update(column_names=[])
    import_module("corpus.migrations.0003_name_columns").name_columns(apps, None)
    assert Corpus.objects.get().column_names == ["domain", "a", "bb"]


def test_a_column_that_the_first_row_lacks_takes_its_place_and_names_are_bounded():
    names = ["a", "c"]
    merge_names(names, "abcd")
    assert names == list("abcd")
    merge_names(names, map(str, range(2 * MAX_NAMES)))
    assert len(names) == MAX_NAMES


def test_a_text_without_an_id_is_new_under_other_columns(owner):
    corpus = imported(owner, "a.csv", "text,target,stars\n支持,二胎,5\n反对,二胎,\n".encode())
    rows = [
        {"text": "支持", "target": "禁摩", "stars": 5},
        {"stars": 5, "target": "二胎", "text": "支持"},
        {"text": "反对", "target": "二胎"},
    ]
    assert push(corpus, rows)["documents"] == 1
    assert listed(corpus) == [("repeated", 2, "i2_2"), ("repeated", 3, "i2_3")]
    assert corpus.documents.get(position=2).columns["target"] == "禁摩"
    assert push(corpus, rows)["documents"] == 0


@pytest.mark.parametrize("is_indexed", [False, True])
def test_the_preview_of_an_addition_counts_what_is_new(client, owner, is_indexed):
    corpus = make_corpus(owner, ["好评", "太贵"])
    if is_indexed:
        push(corpus, ["很快"])
    before = Fingerprint.objects.count()
    table = "id,text\nD1,好评\n,太贵\n,太贵\nD9,新的\n,好评\n".encode()
    found = post(owner, "preview/", "a.csv", table, corpus=corpus.pk).json()
    assert (found["read"], found["kept"], found["dropped"]) == (5, 2, {"repeated": 3})
    assert Fingerprint.objects.count() == before
    client.force_login(owner)
    body = {"file": ContentFile(table, "a.csv"), "split": "none", "corpus": corpus.pk}
    assert "New documents: 2 of 5" in client.post("/corpora/import/preview/", body).text
    post(owner, f"{corpus.pk}/imports/", "a.csv", table)
    run_jobs()
    assert corpus.imports.latest("pk").dropped == found["dropped"]


def test_the_preview_of_an_addition_foresees_a_changed_text_and_is_for_its_owner(owner):
    corpus, table = make_corpus(owner, ["好评"]), "id,text\nD1,改了的评论\n".encode()
    reply = post(owner, "preview/", "a.csv", table, corpus=corpus.pk)
    assert 'another text under the id "D1"' in reply.json()["detail"]
    other = make_user(is_organizer=True)
    assert post(other, "preview/", "a.csv", table, corpus=corpus.pk).status_code == 404


@pytest.mark.parametrize("is_addition", [False, True])
def test_try_again_shows_the_error_and_keeps_the_choices(client, owner, is_addition):
    path = f"{make_corpus(owner, ['好']).pk}/imports/" if is_addition else ""
    job = post(owner, path, "a.csv", "id,text\n1,很好\n1,很差\n".encode(), medium="论坛").json()[
        "job"
    ]
    run_jobs()
    client.force_login(owner)
    again = client.get(f"/jobs/{job}/").context["retry_url"]
    page = client.get(again).text
    assert "line 3" in page
    assert 'value="论坛"' in page
    client.force_login(make_user(is_organizer=True))
    assert "line 3" not in client.get(again).text


def test_the_separator_and_quoting_can_be_chosen(client, owner, tmp_path, capsys):
    table = 'id|text\n1|"好,很好\n2|差;"很差"\n'.encode()
    choices, texts = {"separator": "bar", "quoting": "none"}, ['"好,很好', '差;"很差"']
    imported(owner, "a.csv", table, split="none", **choices)
    assert list(Document.objects.order_by("pk").values_list("text", flat=True)) == texts
    (file := tmp_path / "a.csv").write_bytes(table)
    call_command("split", file, "--separator", "bar", "--quoting", "none")
    assert [json.loads(line)["text"] for line in capsys.readouterr().out.splitlines()] == texts
    client.force_login(owner)
    body = {"file": ContentFile(table, "a.csv"), "split": "none", **choices}
    page = client.post("/corpora/import/preview/", body).text
    assert '<option value="bar" selected>' in page
    assert "Documents kept: 2 of 2" in page


def test_repeated_rows_are_all_reported_in_order(owner, monkeypatch):
    monkeypatch.setattr(jobs, "BATCH", 2)
    table = "id,text,likes\n1,好看,1\n1,好看,3\n2,,0\n3,难看,0\n4,一般,0\n3,难看,0\n".encode()
    found = post(owner, "preview/", "a.csv", table).json()
    corpus = imported(owner, "a.csv", table)
    assert (found["read"], found["kept"], corpus.document_count) == (6, 3, 3)
    assert listed(corpus) == [("duplicate", 3, "1"), ("empty", 4, "2"), ("duplicate", 7, "3")]
    assert [row["line"] for row in found["left_out"]] == [3, 7]


def test_a_bad_file_of_a_zip_can_be_left_out(client, owner):
    files = zipped({"a.csv": "id,text\n1,很好\n", "b.jsonl": '{"text": "差"}\n{', "c.png": "x"})
    client.force_login(owner)
    body = {"file": ContentFile(files, "a.zip"), "split": "none"}
    assert 'name="skip_bad_files"' in client.post("/corpora/import/preview/", body).text
    corpus = imported(owner, "a.zip", files, skip_bad_files=True)
    assert corpus.documents.get().text == "很好"
    assert listed(corpus) == [("unreadable", 2, ""), ("unread", None, "")]


def test_a_bad_file_s_cause_is_in_the_sender_s_language(owner):
    files = ContentFile(zipped({"a.csv": "id,text\n1,很好\n", "b.jsonl": "{"}), "a.zip")
    with translation.override("zh-hans"):
        corpus = import_corpus(owner, file=files, skip_bad_files=True)
    run_jobs()
    assert "有误" in corpus.imports.get().drops.get().text
