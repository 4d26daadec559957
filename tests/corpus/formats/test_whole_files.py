"""Every row and key of a file is read, or is in the report with its reason and line."""

import csv
import io
import json
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from baobian.errors import InputError
from corpus.formats import Options, ReadState, Source, read_documents, read_table
from corpus.formats.cells import to_number
from tests.corpus.files import rows_of, rss, texts_of, workbook, zipped

HEADER = ["id", "text", "likes"]
TITLE, TOTAL = ["三月的评论"], ["合计", "", "12"]


def read(name, content, **options):
    state = ReadState.of_documents(Options(**options))
    data = content.encode() if isinstance(content, str) else content
    documents = list(read_documents(Source(name, data), state))
    return documents, state.left_out


def reported(name, content, **options):
    return [(row.reason, row.line, row.text) for row in read(name, content, **options)[1]]


def as_csv(rows, separator=","):
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([TITLE, HEADER, *rows, TOTAL])
    return table.getvalue()


def as_tabs(rows):
    return "".join("\t".join(row) + "\n" for row in [TITLE, HEADER, *rows, TOTAL])


def as_objects(rows):
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


def as_lines(objects):
    return "\n".join(map(json.dumps, objects))


def as_tasks(rows):
    return as_lines({"data": row, "meta": 1} for row in as_objects(rows))


def as_weibo(rows):
    posts = (
        f'<weibo id="{key}" likes="{likes}"><sentence>{escape(text)}</sentence><hashtag/></weibo>\n'
        for key, text, likes in rows
    )
    return f"<Result>\n{''.join(posts)}</Result>"


def around_table(count):
    return {("title", 1), ("total", count + 3)}


def nothing(count):
    return set()


# Each file's name and writer, the line of its first row, and what it has beside its rows.
FILES = {
    "csv": ("a.csv", as_csv, 3, around_table),
    "gbk": ("a.csv", lambda rows: as_csv(rows, ";").encode("gbk"), 3, around_table),
    "quoted tabs": ("a.tsv", lambda rows: as_csv(rows, "\t"), 3, around_table),
    "plain tabs": ("a.txt", as_tabs, 3, around_table),
    "csv as txt": ("a.txt", as_csv, 3, around_table),
    "tabs as xls": ("a.xls", lambda rows: as_tabs(rows).encode("utf-16"), 3, around_table),
    "zip": ("a.zip", lambda rows: zipped({"b/a.csv": as_csv(rows)}), 3, around_table),
    "xlsx": ("a.xlsx", lambda rows: workbook(表=[TITLE, HEADER, *rows, TOTAL]), 3, around_table),
    "jsonl": ("a.jsonl", lambda rows: as_lines(as_objects(rows)), 1, nothing),
    "jsonl as txt": ("a.txt", lambda rows: as_lines(as_objects(rows)), 1, nothing),
    "array": ("a.csv", lambda r: f"[{as_lines(as_objects(r))}]".replace("\n", ",\n"), 1, nothing),
    "wrapped": (
        "a.json",
        lambda rows: json.dumps({"page": 1, "list": as_objects(rows)}),
        1,
        lambda count: {("key", 1)},
    ),
    "tasks": ("a.json", as_tasks, 1, lambda count: {("key", 1)}),
    "xml": ("a.xml", as_weibo, 2, lambda count: {("key", 2)}),
}
TEXTS = ["", "这家店的服务很好", '"便宜就是好', '也配叫旗舰"', '"随停随走"挡路', "好吃, 再来；不贵"]


@pytest.mark.parametrize("kind", FILES)
def test_every_row_and_key_is_read_or_reported(kind):
    name, write, first_line, beside = FILES[kind]

    @settings(max_examples=4 if kind == "xlsx" else 40)
    @given(st.lists(st.sampled_from(TEXTS), max_size=6), st.lists(st.integers(0, 6), max_size=2))
    def check(texts, again):
        rows = [
            [f"r{n}", text, str(n)] for n, text in enumerate(["味道还不错，就是有点贵", *texts])
        ]
        rows += [[*rows[n % len(rows)][:2], "9"] for n in again]
        expected, left_out, seen = [], beside(len(rows)), set()
        for line, (key, text, likes) in enumerate(rows, first_line):
            if text and key in seen:
                left_out.add(("duplicate", line))
            else:
                expected.append((line, key, text, {"likes": likes}))
            seen.add(key)
        documents, report = read(name, write(rows))
        assert [(row.line, row.id, row.text, row.fields) for row in documents] == expected
        assert sorted((row.reason, row.line) for row in report) == sorted(left_out)

    check()


@given(st.lists(st.sampled_from(TEXTS[1:]), min_size=2, max_size=6))
def test_every_line_file_and_entry_is_a_document(texts):
    for name, content in [
        ("a.txt", "\n".join(texts)),
        ("a.zip", zipped({f"{number}.txt": text for number, text in enumerate(texts)})),
        ("a.rss", rss(*enumerate(texts))),
    ]:
        assert [row.text for row in read(name, content)[0]] == texts


def test_content_decides_where_the_suffix_misleads():
    assert texts_of("a.csv", workbook(表=[["text"], ["好"]])) == [("1", "好")]
    table = '[{"id": 7, "text": "很亮"}]'.encode("utf-16")
    assert texts_of("a.zip", zipped({"a.txt": table, "b.txt": "id\ttext\n8\t太贵"})) == [
        ("7", "很亮"),
        ("8", "太贵"),
    ]
    assert list(read_table(Source("a.txt", table), {"id": []}, ())) == [(1, {"id": "7"})]
    lines = ["[哈哈]真好", '{"笑"}', "内容,不错"]
    assert [text for _, text in texts_of("a.txt", "\n".join(lines))] == lines
    assert texts_of("a.txt", '{"text": "好"}', unit="line") == [("1", '{"text": "好"}')]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.xlsx"])
def test_a_column_of_numbers_is_never_the_text(name):
    def content(*header):
        rows = [["很安静", 5], ["又积水了", "1.2万"], ["还行", "评论"]]
        if name == "a.jsonl":
            return as_lines(dict(zip(header, row, strict=True)) for row in rows)
        table = "\n".join(",".join(map(str, row)) for row in [header, *rows])
        return table if name == "a.csv" else workbook(表=[header, *rows])

    with pytest.raises(InputError, match=r'"评论" holds numbers\. Found: 帖子, 评论'):
        rows_of(name, content("帖子", "评论"))
    assert rows_of(name, content("正文", "评论"))[0].text == "很安静"
    assert rows_of(name, content("帖子", "评论"), text_column="评论")[0].text == "5"


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        (['"好"', "差", "行"], ['"好"', "差", "行"]),
        (['"好"', '"差"'], ["好", "差"]),
        (['"他说""好"""', "差"], ['他说"好"', "差"]),
        (['"好\n很好"', "差"], ["好\n很好", "差"]),
        (['"好', "差", '行"'], ['"好', "差", '行"']),
    ],
)
def test_quotation_marks_between_tabs_are_text_unless_written_as_csv(cells, texts):
    table = "text\tlabel\n" + "".join(f"{cell}\t1\n" for cell in cells)
    assert [row.text for row in rows_of("a.tsv", table)] == texts


def test_stray_quotes_between_commas_are_asked_about():
    table = 'id,text,label\n1,好,1\n2,"便宜,1\n3,太小,0\n4,旗舰",0\n'
    with pytest.raises(InputError, match="line 3: A quotation mark here would join"):
        rows_of("a.csv", table)
    assert [text for _, text in texts_of("a.csv", table, quoting="none")] == [
        "好",
        '"便宜',
        "太小",
        '旗舰"',
    ]
    assert len(rows_of("a.csv", table, quoting="csv")) == 2


@pytest.mark.parametrize(
    "texts", [["好吃，再来", "太慢，差评"], ["好吃,再来", "不错", "慢,差,贵"], ['"随停"挡路', "好"]]
)
@pytest.mark.parametrize("header", ["", "评论\n"])
def test_one_column_is_never_cut(texts, header):
    rows = rows_of("a.csv", header + "\n".join(texts), no_header=not header)
    assert [row.text for row in rows] == texts


def test_the_separator_can_be_chosen():
    table, options = "好,贵；甲\n差,慢；乙\n", {"no_header": True, "text_column": "column 1"}
    for separator, text in [("", "好"), ("chinese-semicolon", "好,贵"), ("none", "好,贵；甲")]:
        assert rows_of("a.csv", table, separator=separator, **options)[0].text == text
    assert rows_of("a.csv", "好吃，1\n太慢，0\n", **options)[0].text == "好吃"


def test_a_json_row_may_leave_out_an_empty_text():
    rows = [{"id": 1}, {"id": 2, "content": "好"}, {"id": 3, "content": None}]
    documents, _ = read("a.jsonl", as_lines(rows))
    assert [(row.line, row.text) for row in documents] == [(1, ""), (2, "好"), (3, "")]


def test_a_repeated_row_with_another_label_is_a_conflict():
    with pytest.raises(InputError, match="already used on line 2"):
        rows_of("a.csv", "id,text,label\n1,好,1\n1,好,0\n")


@pytest.mark.parametrize("header", ["用户,评论", "\ufeff用户,评论", '\ufeff"用户","评论"'])
def test_a_header_that_a_crawler_wrote_again_is_no_document(header):
    table = f"{header}\n甲,很好吃\n{header}\n乙,评论\n"
    assert [row.text for row in rows_of("a.csv", table)] == ["很好吃", "评论"]
    assert reported("a.csv", table) == [("header", 3, "用户 评论")]


def test_only_a_last_row_of_sums_is_a_total():
    table = "text,stars\n合计,5\n好,4\nTotal,9\n"
    assert [row.text for row in rows_of("a.csv", table)] == ["合计", "好"]
    assert reported("a.csv", table) == [("total", 4, "Total 9")]
    assert not reported("a.csv", "id,text\n1,好\n合计,三百多元\n")


@pytest.mark.parametrize(
    ("number", "shown"),
    [(4750000000000010, "4.75000000000001E+15"), (7312345678901234567, "7.31234567890123E+18")],
)
def test_ids_that_excel_rounded_are_named_and_get_no_invented_digits(number, shown):
    book = workbook(表=[["id", "text"], [number, "好"]])
    for name, content in [("a.xlsx", book), ("a.csv", f"id,text\n{shown},好")]:
        with pytest.raises(InputError, match="line 2: Excel has rounded"):
            rows_of(name, content)
    assert list(rows_of("a.xlsx", book, id_column="-")[0].fields.values()) == [shown]


def test_sixteen_digits_that_a_script_wrote_are_kept():
    ids = [4750000000000010, 4750000000000023]
    book = workbook(表=[["id", "text"], *([key, "好"] for key in ids)])
    assert [row.id for row in rows_of("a.xlsx", book)] == list(map(str, ids))


def test_a_bad_file_in_a_zip_can_be_left_out_whole():
    files = {
        "a.csv": "标题\nid,text\n1,好\n2,差,多余\n",
        "b.csv": "id,text\n1,行\n",
        "c.xml": "<a>屏幕很亮\n".encode() + b"\xff",
    }
    with pytest.raises(InputError, match=r"a\.csv, line 4"):
        read("a.zip", zipped(files))
    documents, report = read("a.zip", zipped(files), skip_bad_files=True)
    assert [(row.id, row.text) for row in documents] == [("1", "行")]
    assert [row[:3] for row in report] == [("unreadable", "a.csv", 4), ("unreadable", "c.xml", 2)]
    assert "3 cells" in report[0].text


def test_a_decimal_comma_is_read_unless_it_may_mark_thousands():
    assert list(map(to_number, ["0,125", "-12,5", "1.5"])) == [0.125, -12.5, 1.5]
    with pytest.raises(ValueError, match="1,234"):
        to_number("1,234")


def test_a_row_of_headings_above_the_header_is_a_title():
    assert reported("a.csv", "内容一览,数值\ntext,stars\n好,5\n") == [("title", 1, "内容一览,数值")]
