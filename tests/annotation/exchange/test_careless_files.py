"""Label files as people really bring them: one fault costs one row, and the report says which."""

import io
import json

import openpyxl
import pytest

from annotation.formats.sample import table_rows
from baobian.errors import InputError
from baobian.writing import csv_chunks
from corpus.formats import Source
from tests.annotation.exchange.helpers import as_bytes, give, read, upload, zipped
from tests.factories import export, make_project, make_user

GOOD, BAD = "屏幕很亮", "电池很差"


def own(text, end):
    return {"text": text, "triples": [{"phrase_span": [2, end], "polarity": 1}]}


def doccano(text, end):
    return {"text": text, "label": [[2, end, "Positive"]]}


def label_studio(text, end, **more):
    value = {"start": 2, "end": end, "labels": ["Positive"]}
    result = [{"id": "a", "type": "labels", "from_name": "label", "value": value, **more}]
    return {"data": {"text": text}, "annotations": [{"result": result}]}


def semeval(text, end):
    opinion = {"Polar_expression": [[text[2:]], [f"2:{end}"]], "Polarity": "Positive"}
    return {"sent_id": text, "text": text, "opinions": [opinion]}


def aste(text, end):
    return f"{' '.join(text)}####[([0, 1], [2, {end - 1}], 'POS')]\n"


def brat(rows):
    files = {f"{text}.txt": text for text, _ in rows}
    return zipped(
        files | {f"{text}.ann": f"T1\tPositive 2 {end}\t{text[2:]}" for text, end in rows}
    )


def each_row(write):
    return lambda rows: [write(*row) for row in rows]


@pytest.mark.parametrize(
    ("name", "write"),
    [
        *(("a.jsonl", each_row(write)) for write in (own, doccano, label_studio, semeval)),
        ("a.txt", lambda rows: "".join(aste(*row) for row in rows)),
        ("a.zip", brat),
    ],
)
@pytest.mark.parametrize("use", ["gold", "suggestions"])
def test_a_wrong_span_costs_its_row_unless_no_row_is_left(name, write, use):
    given, counts = read(name, write([(GOOD, 4), (BAD, 9)]), use=use, ignored=["spans"])
    assert [[mark.text for mark in answer.marks] for [(_, answer)] in given.values()] == [["很亮"]]
    assert counts == {"spans": 1, "withheld": 1}
    with pytest.raises(InputError, match=r"line 1: .*within"):
        read(name, write([(BAD, 9)]), use=use)


@pytest.mark.parametrize(
    "header",
    [
        "text,target,phrase,phrase_start,phrase_end,polarity",
        "text,AspectTerms,OpinionTerms,O_start,O_end,Polarities",
    ],
)
def test_a_loss_on_a_later_line_of_a_text_withholds_all_its_marks(header):
    table = f"{header}\n{GOOD},屏幕,很亮,2,4,1\n{BAD},电池,很差,2,4,-1\n{BAD},电池,差,三,4,-1\n"
    given, counts = read("a.csv", table)
    assert (list(given), counts) == (["1"], {"spans": 1, "withheld": 1})


def test_a_row_with_two_labels_costs_its_row():
    rows = [{"text": GOOD, "label": ["正面"]}, {"text": BAD, "label": ["正面", "负面"]}]
    given, counts = read("a.jsonl", rows)
    assert (list(given), counts) == (["1"], {"several": 1, "withheld": 1})


def test_only_baobians_own_csv_loses_an_apostrophe():
    text = "'@小王 好吃"
    texts = [{"id": "kept", "text": text}, {"id": "guarded", "text": text[1:]}]
    assert list(read("a.csv", f"text,label\n{text},1", texts=texts)[0]) == ["kept"]
    assert list(read("a.csv", f"id,text,domain,label\n,{text},,1", texts=texts)[0]) == ["guarded"]


def places_in(result):
    return {line["code"]: line["first"] for line in result["report"]["left_out"]}


@pytest.mark.django_db
def test_each_sheet_has_its_own_label_column_and_is_named_in_the_report():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, column, text in (
        ("一", "情感", GOOD),
        ("二", "标签", BAD),
        ("三", "结论", "还行吧"),
    ):
        sheet = book.create_sheet(title)
        sheet.append(["评论", column])
        sheet.append([text, "正面"])
    del book["Sheet"]
    book.save(file)
    result = upload(make_user(is_organizer=True), "from-labels", file.getvalue(), "a.xlsx")
    assert result["counts"] == {"gold": 2, "open": 1}
    assert result["report"]["done"][-1]["first"] == ["a.xlsx [三]:2"]


@pytest.mark.django_db
def test_rows_on_one_line_are_told_apart():
    noted = label_studio(GOOD, 4, meta={"text": ["不确定"]})
    tasks = [noted, label_studio(BAD, 9), {"data": {"text": "还行吧"}, "annotations": []}]
    result = give(make_project([GOOD, BAD, "还行吧"]), json.dumps(tasks), "a.json")
    assert places_in(result) == {
        "notes": ["a.json:1"],
        "spans": ["a.json:2 “[2, 9]”"],
        "withheld": ["a.json:2"],
        "unlabelled": ["a.json:3"],
    }


@pytest.mark.django_db
def test_a_table_without_a_header_keeps_its_first_row():
    team, table = make_project([GOOD, BAD], kind="sentence"), as_bytes(f"1\t{GOOD}\n-1\t{BAD}\n")
    give(team, table, "a.tsv", no_header=True, text_field="column 2", label_column="column 1")
    assert [row["label"] for row in export(team)] == ["positive", "negative"]


@pytest.mark.django_db
def test_an_organizer_ties_a_member_whose_account_is_not_theirs():
    team = make_project([GOOD])
    name = team.annotators[0].username
    rows = [{"text": GOOD, "label": "none", "annotator": 7}]
    give(team, rows, use="judgments", people={"7": name})
    assert [row["annotator"] for row in export(team, "judgments")] == [name]


@pytest.mark.parametrize("header", [["id", "review", "price"], ["id", "Reviews", "shop"]])
def test_a_published_table_loses_an_apostrophe_only_if_baobian_wrote_it(header):
    def text_of(data):
        [(_, cells)] = table_rows(Source("a.csv", data))
        return cells["text"]

    assert text_of(f"{','.join(header)}\n1,'@小王 好吃,1\n".encode()) == "'@小王 好吃"
    assert text_of(b"".join(csv_chunks(header, [[1, "@小王 好吃", 1]]))) == "@小王 好吃"
