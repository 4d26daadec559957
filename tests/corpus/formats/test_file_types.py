import io
import json
import zipfile
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from baobian.errors import InputError
from corpus.formats import (
    Options,
    ReadState,
    Source,
    TextRow,
    archives,
    line_of,
    parse_xml,
    read_documents,
    read_rows,
    read_table,
    unpack,
)
from corpus.formats.decoding import detect_encoding
from tests.corpus.files import rows_of, rss, texts_of, workbook, zipped

WEIBO = """<?xml version="1.0" encoding="UTF-16"?>
<Result><weibo id="5">
<sentence id="1" opinionated="N">#手机#到货了</sentence>
<sentence id="3" opinionated="Y" polarity="NEG" target_word_1="屏幕" target_begin_1="11"
 target_polarity_1="NEG" target_word_2="手机" target_begin_2="1" target_polarity_2="NEG"
>屏幕大。屏幕暗</sentence>
<sentence id="4" opinionated="Y" polarity="OTHER">难说</sentence>
</weibo></Result>"""
COAE = """<DATA><DOC><ID>7</ID>
<TEXT><SENTENCE ID="1">画面很美</SENTENCE><SENTENCE ID="2">下午看的</SENTENCE></TEXT>
<REFERENCE><TASK ID="1">1</TASK><TASK ID="2"><SENTENCE ID="1">画面</SENTENCE></TASK><TASK ID="3">
<SENTENCE ID="2"><SENTIMENT>0</SENTIMENT><WORD></WORD></SENTENCE>
<SENTENCE ID="1"><SENTIMENT>1</SENTIMENT><WORD>美</WORD></SENTENCE>
</TASK></REFERENCE></DOC><DOC><ID>8</ID><TEXT> </TEXT></DOC></DATA>"""
PAGE = """<html><head><meta charset="gbk"><title>试用</title><script>track()</script></head><body>
<nav><a href="/">首页</a><a href="/a">登录</a></nav><article>
<p>这款手机的屏幕很亮，在太阳底下也看得清楚。</p><p>不过电池不耐用，半天就要充一次电。</p>
</article><footer>版权所有</footer></body></html>"""


def passed_over(name, data):
    reading = ReadState.of_documents(Options())
    list(read_documents(Source(name, data), reading))
    return reading.passed_over


def test_excel_cells_read_as_they_look():
    rows = [
        ["评论汇总"],
        [],
        [None, "编号", "评论内容", "分", "日期", "时间", "已购"],
        [None, "007", "很亮", 0.1 + 0.2, date(2024, 1, 2), datetime(2024, 1, 2, 3, 4), True],
        [],
        [None, 8, 666, 5.0, None, None, False, "备注"],
    ]
    first, second = rows_of("a.xlsx", workbook(表=rows))
    shown = {"分": "0.3", "日期": "2024-01-02", "时间": "2024-01-02 03:04:00", "已购": "TRUE"}
    assert first == TextRow(4, "007", "很亮", "", shown)
    assert (second.line, second.id, second.text, second.fields["分"]) == (6, "8", "666", "5")
    assert "备注" in second.fields.values()


def test_every_sheet_with_text_is_read_and_the_others_are_named():
    book = workbook(
        说明=[["来源", "网站"]],
        一月=[["id", "text"], [1, "好"]],
        空=[],
        二月=[["正文", "编号"], ["差", 1]],
        旧=[["text"], ["旧的"]],
        hidden=["旧"],
    )
    assert [(row.id, row.text, row.fields) for row in rows_of("a.xlsx", book)] == [
        ("1", "好", {"sheet": "一月"}),
        ("二月_1", "差", {"sheet": "二月"}),
    ]
    assert passed_over("a.xlsx", book) == ["a.xlsx [说明]", "a.xlsx [旧]"]
    assert texts_of("a.xlsx", book, sheet="旧") == [("1", "旧的")]


def test_a_far_cell_is_refused_before_the_sheet_is_loaded():
    with zipfile.ZipFile(io.BytesIO(workbook(表=[["text"], ["好"]]))) as book:
        files = {
            name: book.read(name).replace(b'r="A2"', b'r="XFD99999"') for name in book.namelist()
        }
    with pytest.raises(InputError, match="span more than"):
        rows_of("a.xlsx", zipped(files))


def test_columns_can_be_chosen():
    table = "id,标题,text,站点\n1,好,x,微博\n1,差,y,\n"
    choices = {"text_column": "标题", "id_column": "-", "medium_column": "站点", "domain": "手机"}
    assert rows_of("a.csv", table, **choices) == [
        TextRow(2, "1", "好", "手机", {"id 1": "1", "text 3": "x", "medium": "微博"}),
        TextRow(3, "2", "差", "手机", {"id 1": "1", "text 3": "y"}),
    ]
    headless = texts_of("a.csv", "1,好\n0,差\n", no_header=True, text_column="column 2")
    assert headless == [("1", "好"), ("2", "差")]


def test_a_gbk_file_that_is_also_utf8_can_be_told_its_encoding():
    assert texts_of("a.txt", "小说".encode("gbk"), encoding="gb18030") == [("1", "小说")]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_a_byte_order_mark_never_reaches_the_first_cell(encoding):
    for options in ({}, {"encoding": encoding.removesuffix("-sig")}):
        assert texts_of("a.txt", "很亮\r\n".encode(encoding), **options) == [("1", "很亮")]
        table = "编号\t正文\r\n101\t很亮\r\n".encode(encoding)
        assert texts_of("a.txt", table, **options) == [("101", "很亮")]
    run = "id,label\r\n101,1\r\n".encode(encoding)
    assert rows_of("a.csv", run, require_text=False)[0].id == "101"


def test_coae_lines_give_their_ids():
    [row] = rows_of("a.txt", "DOC11\t比上一代好。\t1\r\n")
    assert row == TextRow(1, "DOC11", "比上一代好。", "", {"code": "1"})


def test_weibo_xml_gives_published_sentences_with_checked_spans():
    first, second, third = rows_of("a.xml", WEIBO.encode("utf-16-le"))
    assert first == TextRow(3, "5-1", "#手机#到货了", "", {"document": "5", "label": "none"})
    assert (second.id, second.text, second.fields["label"]) == ("5-3", "屏幕大。屏幕暗", "negative")
    assert second.fields["targets"] == [
        {"target": "屏幕", "target_span": [4, 6], "polarity": -1},
        {"target": "手机", "target_span": None, "polarity": -1},
    ]
    assert "label" not in third.fields
    assert [row.id for row in rows_of("a.xml", WEIBO, require_text=False)] == ["5-1", "5-3"]


def test_emotion_and_coae_xml_give_their_labels():
    emotions = """<TestData><weibo id="1"><sentence id="1" opinionated="Y" emotion-1-type="fear"
    emotion-2-type="none" keyexpression1="吓死">吓死我了</sentence></weibo></TestData>"""
    [row] = rows_of("a.xml", emotions)
    assert (row.fields["label"], row.fields["expressions"]) == ("fear", ["吓死"])
    rows = rows_of("a.xml", COAE)
    assert [(row.id, row.text, row.fields["label"], row.fields["keywords"]) for row in rows] == [
        ("7-1", "画面很美", "positive", ["美"]),
        ("7-2", "下午看的", "none", []),
    ]


def test_parsed_xml_knows_its_lines():
    root = parse_xml(Source("a.xml", "<a>\n<b>房产税的看法</b>\n</a>".encode("gbk")))
    assert (root[0].text, line_of(root[0])) == ("房产税的看法", 2)


@pytest.mark.parametrize(
    "record",
    [
        {"id": 7, "data": {"text": "很亮"}, "annotations": [{"result": []}]},
        {"id": 1, "data": {"id": "7", "review": "很亮"}},
        {"id": 7, "data": "很亮", "label": []},
        {"sent_id": "7", "text": "很亮", "opinions": []},
        {"code": 0, "comments": [{"id": 7, "content": "很亮"}]},
        {"code": 0, "data": {"total": 1, "list": [{"id": 7, "content": "很亮"}]}},
    ],
)
def test_other_tools_json_gives_its_texts(record):
    assert texts_of("a.json", json.dumps(record)) == [("7", "很亮")]


def test_a_saved_page_gives_its_main_text():
    [row] = rows_of("试用.html", PAGE.encode("gbk"))
    assert (
        row.text == "这款手机的屏幕很亮，在太阳底下也看得清楚。\n不过电池不耐用，半天就要充一次电。"
    )
    assert (row.id, row.fields) == ("试用", {"title": "试用"})


def test_feeds_give_their_entries_as_plain_text():
    feed = rss(
        ("c1", "&lt;p&gt;很&lt;b&gt;亮&lt;/b&gt;&lt;/p&gt;&lt;p&gt;贵 &amp;amp; 重&lt;/p&gt;")
    )
    assert texts_of("a.xml", feed) == [("c1", "很亮\n贵 & 重")]
    atom = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>urn:1</id><title>题</title>
    <content type="text">a &lt;b&gt; 好</content></entry></feed>"""
    assert texts_of("a.atom", atom) == [("urn:1", "a <b> 好")]


def test_a_zip_has_a_document_in_each_file_and_coae_names_give_domains():
    files = {
        "语料/D08934.txt": " 屏幕很亮。\r\n就是太贵。\r\n".encode("gbk"),
        "语料/F00001.txt": "股价大跌",
        "语料/F00001.ann": "",
        "语料/.DS_Store": "x",
        "__MACOSX/语料/._D08934.txt": "x",
    }
    assert rows_of("a.zip", zipped(files)) == [
        TextRow(1, "D08934", " 屏幕很亮。\r\n就是太贵。", "digital", {}),
        TextRow(1, "F00001", "股价大跌", "finance", {}),
    ]
    assert passed_over("a.zip", zipped(files)) == ["语料/F00001.ann"]
    assert len(rows_of("a.zip", zipped(files), unit="line")) == 3
    assert len(rows_of("a.zip", zipped({"all.txt": "好\n差"}))) == 2


def test_short_gbk_files_are_read_like_their_neighbours():
    texts = ["刘德华好帅气", "好看好看好看好看好看好看", "这部电影的画面很美，故事也讲得清楚。"]
    files = {f"{number}.txt": text.encode("gbk") for number, text in enumerate(texts)}
    assert [row.text for row in rows_of("a.zip", zipped(files))] == texts


def test_a_folder_keeps_files_of_one_name_apart(tmp_path):
    for folder, text in (("pos", "很好"), ("neg", "很差")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "1.txt").write_text(text, "utf-8")
    assert [(row.id, row.text, row.fields) for row in read_rows(Source.from_path(tmp_path))] == [
        ("neg/1", "很差", {"folder": "neg"}),
        ("pos/1", "很好", {"folder": "pos"}),
    ]


@pytest.mark.parametrize("codec", ["gbk", "utf-8"])
@pytest.mark.parametrize("stem", ["小说", "酒店评论"])
def test_unflagged_chinese_names_in_a_zip_are_read(codec, stem):
    raw = stem.encode(codec)
    data = zipped({"Q" * len(raw) + ".txt": "x"}).replace(b"Q" * len(raw), raw)
    assert list(unpack(Source("a.zip", data))) == [Source(f"{stem}.txt", b"x")]


@pytest.mark.parametrize(
    ("limit", "cause"), [("UNPACKED_BYTES", "Unpacked"), ("PACKED_FILES", "files")]
)
def test_a_zip_past_a_limit_is_refused(monkeypatch, limit, cause):
    monkeypatch.setattr(archives, f"MAX_{limit}", 1)
    with pytest.raises(InputError, match=cause):
        next(unpack(Source("a.zip", zipped({"a.txt": "a", "b.txt": "b"}))))


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.zip", zipped({"../a.txt": "好"}), {}, "leads out"),
        ("a.zip", zipped({"/a.txt": "好"}), {}, "leads out"),
        ("a.zip", zipped({"b\\..\\..\\a.txt": "好"}), {}, "leads out"),
        ("a.zip", zipped({"b.zip": "x"}), {}, "another zip"),
        ("a.zip", zipped({"a.txt": "好"}, zipfile.ZIP_BZIP2), {}, "Deflate"),
        ("a.zip", zipped({"a.png": "x"}), {}, "None of these"),
        ("a.zip", zipped({"a.txt": "好"})[:-9], {}, "damaged"),
        ("a.zip", zipped({"a.txt": "好", "b/c.jsonl": "\n{"}), {}, "b/c.jsonl, line 2"),
        ("a.zip", zipped({"a.txt": "好", "b.txt": "a" * 1_000_001}), {}, "b.txt.*over 1000000"),
        ("a.xlsx", "id,text", {}, "Excel workbook"),
        ("a.xlsx", workbook(表=[["甲", "乙"], [1, 2]]), {}, "甲, 乙"),
        ("a.xlsx", workbook(表=[["text"], [1]]), {"sheet": "二"}, "Found: 表"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', {}, "entities"),
        ("a.rss", '<!DOCTYPE a [<!ENTITY b "c">]><rss>&b;</rss>', {}, "entities"),
        ("a.rss", rss(("1", "好"), ("2", "差"))[:-40], {}, "not a whole"),
        ("a.rss", rss(("1", "&#99999999999;")), {}, "not a whole"),
        ("a.xml", "<a>" * 300, {}, "nested"),
        ("a.xml", "<a>\n<weibo></a>", {}, "line 2: The XML is not valid"),
        ("a.xml", "<a><b>好</b></a>", {}, "<b> is not a document"),
        ("a.jsonl", '{"text": "好"}', {"id_column": "key"}, '"key". Found: text'),
        ("a.txt", "屏幕很亮".encode("gbk"), {"encoding": "utf-8"}, "not readable as utf-8"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_bad_file_is_refused_with_its_cause(name, content, options, cause):
    with pytest.raises(InputError, match=cause):
        rows_of(name, content, **options)


SAMPLES = {
    "a.zip": zipped({"a.txt": "屏幕很亮", "b.csv": "text\n太贵"}),
    "a.xlsx": workbook(表=[["text"], ["好"]]),
    "a.xml": WEIBO.encode(),
    "a.rss": rss(("1", "好")).encode(),
}


@settings(max_examples=200)
@given(st.sampled_from(sorted(SAMPLES)), st.floats(0, 1), st.binary(min_size=1, max_size=3))
def test_a_damaged_file_gives_rows_or_a_message(name, place, noise):
    data = bytearray(SAMPLES[name])
    start = int(place * len(data))
    data[start : start + len(noise)] = noise
    try:
        rows = rows_of(name, bytes(data))
    except InputError:
        return
    assert all(row.id and row.text.strip() for row in rows)


@pytest.mark.parametrize(
    ("name", "data", "line"),
    [
        ("a.csv", "名单\n用户名,年龄,备注\n007,20,x\n,,y\n".encode("gbk"), 3),
        ("a.xlsx", workbook(表=[["User Name", "AGE"], ["007", 20]]), 2),
        ("a.jsonl", b'{"user_name": "007", "age": 20}', 1),
    ],
    ids=["csv", "xlsx", "jsonl"],
)
def test_any_table_is_read_by_its_own_column_names(name, data, line):
    columns = {"username": ["用户名"], "age": ["年龄"], "role": []}
    assert list(read_table(Source(name, data), columns, ["username"])) == [
        (line, {"username": "007", "age": "20", "role": ""})
    ]
    with pytest.raises(InputError, match='named "role"'):
        list(read_table(Source(name, data), columns, ["role"]))


def test_a_short_file_in_a_gbk_folder_is_not_taken_for_utf8():
    texts = ["这部电影的画面很美，就是情节太拖沓了。", "小说", "哦哦哦", "ok"]
    files = {f"{n}.txt": text.encode("gbk") for n, text in enumerate(texts)}
    assert [text for _, text in texts_of("a.zip", zipped(files))] == texts
    assert detect_encoding("小说".encode(), expected="gb18030") == "utf-8"


@pytest.mark.parametrize("ids", [("1-1", "1-2"), ("007", "8"), ("4b93ffa0", "i2_17")])
def test_sentences_exported_one_on_a_line_keep_their_ids(ids):
    rows = list(zip(ids, ["很亮", "太贵"], strict=True))
    assert texts_of("a.txt", "".join(f"{key}\t{text}\n" for key, text in rows)) == rows


@pytest.mark.parametrize(
    "content",
    [
        "1\t很亮\n0\t太贵\n1\t好用\n",
        "很亮\t1\n太贵\t0\n",
        "2\tANSWER\t0\tDoc1-1\t1\n2\tANSWER\t0\tDoc1-2\t-1\n",
    ],
)
def test_labels_beside_texts_are_not_read_as_part_of_them(content):
    with pytest.raises(InputError, match="No column"):
        texts_of("a.txt", content)
    cells = [line.split("\t")[1] for line in content.splitlines()]
    chosen = rows_of("a.txt", content, no_header=True, text_column="column 2")
    assert [row.text for row in chosen] == cells
    assert [row.text for row in rows_of("a.txt", content, unit="line")] == content.splitlines()


def test_lines_indented_with_tabs_are_no_table():
    assert len(texts_of("a.txt", "\t很亮\n\t太贵\n")) == 2
