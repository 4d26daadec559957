import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from baobian.errors import InputError
from corpus.formats import (
    MAX_DOCUMENT_CHARACTERS,
    MAX_FILE_BYTES,
    Source,
    TextRow,
    check_source,
    read_rows,
)

CLEAN = [("007", "屏幕很亮", {"label": "1"}), ("8", "太贵, 不值", {"label": "-1"})]


def read(name, content, **options):
    data = content.encode() if isinstance(content, str) else content
    return list(read_rows(Source(name, data), **options))


def refusal(name, content, **options):
    with pytest.raises(InputError) as raised:
        read(name, content, **options)
    assert raised.value.file == name
    return raised.value


def test_each_filled_line_of_plain_text_is_a_document():
    assert read("a.TXT", "好\u2028的\x85呀\f啊 \r\n\r\n \n差\r行") == [
        TextRow(1, "1", "好\u2028的\x85呀\f啊", "", {}),
        TextRow(4, "2", "差", "", {}),
        TextRow(5, "3", "行", "", {}),
    ]


@pytest.mark.parametrize(
    "content",
    [
        'id,text,label\n007,屏幕很亮,1\n8,"太贵, 不值",-1\n',
        "ID;Text;LABEL\r\n007;屏幕很亮;1\r\n8;太贵, 不值;-1",
        "编号\t评论内容\t标签\r007\t屏幕很亮\t1\r8\t太贵, 不值\t-1\r",
        "sep=|\nReview ID|Review_Text|label\n007|屏幕很亮|1\n8|太贵, 不值|-1\n",
        '评论,,\n"没有闭合的标题\n,,\nid,text,label\n\n007,屏幕很亮,1\n,,\n8,"太贵, 不值",-1\n',
        'id, text, label\n007, 屏幕很亮, 1\n8, "太贵, 不值", -1\n',
        'id,text,label,,\n007,屏幕很亮,1,,\n8,"太贵, 不值",-1,,\n',
        'id,text,label\n007,屏幕很亮,1,\n8,"太贵, 不值",-1,\n',
        '\ufeff"id","text","label"\n"007","屏幕很亮","1"\n"8","太贵, 不值","-1"\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert [(row.id, row.text, row.fields) for row in read("a.csv", content)] == CLEAN


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("layout", ["{}\n\n{}\n", "[{},\r\n\r\n{}]"])
def test_json_may_be_lines_or_an_array(name, layout):
    first = '{"ID": "007", "正文": "屏幕很亮", "Label": "1"}'
    second = '{"id": 8, "text": "太贵, 不值", "标签": "-1"}'
    rows = read(name, layout.format(first, second))
    assert [(row.id, row.text, row.fields) for row in rows] == CLEAN
    assert [row.line for row in rows] == [1, 3]


def test_rows_without_ids_are_numbered_among_the_data_rows():
    rows = read("a.csv", "标题\n\n评论,领域,Stars\n好,酒店,5\n,,\n ,酒店,3\n差,,1\n")
    assert rows == [
        TextRow(4, "1", "好", "酒店", {"Stars": "5"}),
        TextRow(7, "3", "差", "", {"Stars": "1"}),
    ]


def test_a_column_with_the_exact_name_beats_its_synonyms():
    [row] = read("a.csv", "序号,sentence,text,id\n1,2,好,D9\n")
    assert row == TextRow(2, "D9", "好", "", {"序号": "1", "sentence": "2"})


def test_repeated_and_unnamed_columns_lose_nothing():
    [row] = read("a.csv", ",text,x,x\n0,好,a,b\n")
    assert row.fields == {"column 1": "0", "x": "a", "x 4": "b"}


def test_cells_that_hold_json_marks_are_parsed_and_empty_ones_left_out():
    rows = read("a.csv", 'text,Triples,label\n好,"[{""phrase"": ""好""}]",\n差,, -1\n')
    assert [row.fields for row in rows] == [{"triples": [{"phrase": "好"}]}, {"label": "-1"}]


def test_crlf_inside_a_cell_is_kept_and_later_lines_are_counted():
    first, second = read("a.csv", 'text\r\n"屏幕好\r\n电池差"\r\n行\r\n')
    assert first.text[5:7] == "电池"
    assert second.line == 4


def test_a_run_needs_ids_but_no_text():
    assert read("a.csv", "id,label\nD1,1\n", require_text=False) == [
        TextRow(2, "D1", "", "", {"label": "1"})
    ]
    assert refusal("a.csv", "id,label\nD1,1\n,1\n", require_text=False).line == 3
    assert '"id"' in str(refusal("a.jsonl", '{"text": "好"}', require_text=False))


@pytest.mark.parametrize(
    ("name", "content", "line", "cause"),
    [
        ("a.csv", "id,甲,乙\n1,好,差\n", 1, "id, 甲, 乙"),
        ("a.csv", "甲,乙\n好,屏幕\n差,内容\n行,价格\n", 1, "甲, 乙"),
        ("a.csv", "id,正文,评论\n1,好,差\n", 1, "正文, 评论"),
        ("a.csv", "text,Text\n好,差\n", 1, "text, Text"),
        ("a.csv", 'id,text\n1,"好\n2,差\n', 2, "quotation mark"),
        ("a.csv", 'id,text\n1,"好\n2,"差"\n', 2, "quotation mark"),
        ("a.csv", "id,text\n1,好,便宜\n", 2, "3 cells"),
        ("a.csv", "id,text,label\n1,好,1\n2,好,便宜,\n", 3, "4 cells"),
        ("a.csv", "id,text\n1,好\n便宜\n", 3, "1 cells"),
        ("a.csv", "id,text\n7,好\n\n7,差\n", 4, "line 2"),
        ("a.csv", "text,x\n好,a\0\n", 2, "NUL"),
        ("a.csv", "id,text\n", None, "no rows"),
        ("a.csv", "sep=,\n,,\n", None, "no header"),
        ("a.txt", "\n \n", None, "no rows"),
        ("a.txt", "好\n差\0\n", 2, "NUL"),
        ("a.txt", "", None, "empty"),
        ("a.doc", "好", None, ".csv"),
        ("a.jsonl", '{"text": "好"}\n{"text": "差"', 2, "JSON is not valid"),
        ("a.jsonl", '{"text": "好", "confidence": NaN}', 1, "NaN"),
        ("a.jsonl", '{"text": "好"}\n"差"', 2, "JSON object"),
        ("a.jsonl", '{"text": "好"}\n{"txt": "差"}', 2, "txt"),
        ("a.jsonl", '{"text": ["好"]}', 1, "string"),
        ("a.jsonl", '{"id": 1.10, "text": "好"}', 1, "string"),
        ("a.jsonl", '{"id": 7, "text": "好"}\n{"id": "7", "text": "差"}', 2, "line 1"),
        ("a.jsonl", r'{"text": "好\ud83d"}', 1, "ud83d"),
        ("a.jsonl", r'{"text": "好", "x": [{"\u0000": 1}]}', 1, "NUL"),
        ("a.json", '[{"text": "好"},\n{"text": "\\udc00"}]', 2, "udc00"),
        ("a.json", '[{"text": "好"},\n{"text": "差"}', 2, "JSON is not valid"),
        ("a.json", '[{"text": "好"}]\n[{"text": "差"}]', 1, "JSON is not valid"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(name, content, line, cause):
    error = refusal(name, content)
    assert error.line == line
    assert cause in str(error)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("depth", [300, 5000])
def test_nesting_too_deep_to_store_is_refused(name, depth):
    assert refusal(name, '{"text": "好", "x": ' + "[" * depth + "]" * depth + "}").line == 1


@pytest.mark.parametrize(
    ("column", "limit"), [("text", MAX_DOCUMENT_CHARACTERS), ("id", 200), ("domain", 100)]
)
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_a_value_may_reach_its_limit_but_not_pass_it(name, column, limit):
    def content(length):
        row = {"text": "好", column: "a" * length}
        table = f"{','.join(row)}\n{','.join(row.values())}"
        return table if name == "a.csv" else "\n" + json.dumps(row)

    assert len(getattr(read(name, content(limit))[0], column)) == limit
    error = refusal(name, content(limit + 1))
    assert (error.line, error.values["limit"]) == (2, str(limit))


def test_an_oversized_file_is_refused_before_it_is_read(tmp_path):
    check_source("a.txt", MAX_FILE_BYTES)
    path = tmp_path / "a.txt"
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="larger than"):
        Source.from_path(path)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8", "小说"),
        ("utf-8-sig", "屏幕很亮👍"),
        ("gbk", "屏幕很亮，就是太贵。"),
        ("gb18030", "𠮷野家的饭很好吃。"),
        ("cp950", "這家飯店的服務很好～價格便宜。"),
        ("utf-16", "屏幕很亮👍"),
        ("utf-16-le", "屏幕很亮"),
        ("utf-16-be", "屏幕很亮"),
    ],
)
@pytest.mark.parametrize("ascii_rows", [0, 2000, 30_000])
def test_usual_encodings_are_read_even_after_a_long_ascii_start(encoding, text, ascii_rows):
    rows = read(
        "a.csv", ("id,text\n" + ",very good\n" * ascii_rows + f"x,{text}\n").encode(encoding)
    )
    assert (rows[-1].id, rows[-1].text) == ("x", text)


def test_undecodable_bytes_are_refused_not_replaced():
    assert refusal("a.txt", "屏幕很亮\n就是太贵".encode() + b"\xff\xff\n").line == 2
    assert "UTF-8" in str(refusal("a.csv", b"PK\x03\x04" + bytes(range(256))))


storable = st.text(
    st.characters(codec="utf-8", exclude_characters="\0") | st.sampled_from('",\r\n')
)


@given(st.lists(storable.filter(str.strip), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_text_comes_back_exactly(texts, separator):
    texts = ["好", *texts]  # Numbers alone would not be taken for texts.
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("编号", "正文"), *enumerate(texts)])
    records = [{"正文": text, "note": "\\u0000"} for text in texts]
    for name, content in [
        ("a.csv", table.getvalue()),
        ("a.json", json.dumps(records, indent=1)),
        ("a.jsonl", "\n".join(json.dumps(record, ensure_ascii=False) for record in records)),
    ]:
        assert [row.text for row in read(name, content)] == texts


@given(st.sampled_from(["a.csv", "a.json", "a.jsonl"]), st.text('",;\n\r []{}:好\\1'))
def test_a_garbled_file_gives_rows_or_a_message_and_never_a_crash(name, noise):
    for start in ("", "id,text\n", "text", '{"text": '):
        try:
            rows = read(name, start + noise)
        except InputError:
            continue
        assert rows
        assert all(row.id and row.text.strip() for row in rows)


def test_an_aste_file_is_not_taken_for_plain_text():
    lines = "屏 幕 亮####[([0, 1], [2], 'POS')]\n到 货####[]\n"
    with pytest.raises(InputError, match="ASTE"):
        list(read_rows(Source("train.txt", lines.encode())))
