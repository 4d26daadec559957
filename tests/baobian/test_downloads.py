import csv
import io

import pytest
from openpyxl import load_workbook
from python_calamine import CalamineWorkbook

from baobian import writing
from baobian.downloads import table_download
from baobian.errors import InputError

pytestmark = pytest.mark.django_db

FORMULAS = ["=1+1", "+A1", "-2+3", "@小明 你好", "\t=1", " =1", "＝1", "'=1"]


def body(response):
    return b"".join(response.streaming_content)


def test_a_csv_is_marked_as_utf8_and_keeps_its_chinese_name():
    response = table_download(["文本"], [["屏幕𠮷"]], "手机/评论", "csv")
    assert body(response) == "\ufeff文本\r\n屏幕𠮷\r\n".encode()
    assert response["Content-Disposition"] == (
        "attachment; filename*=utf-8''%E6%89%8B%E6%9C%BA_%E8%AF%84%E8%AE%BA.csv"
    )


def test_csv_cells_never_become_formulas_and_numbers_stay_numbers():
    response = table_download(FORMULAS, [FORMULAS, [-1, "-0.5", None, "it's", [1]]], "t", "csv")
    header, cells, plain = csv.reader(io.StringIO(body(response).decode("utf-8-sig"), newline=""))
    assert header == cells == ["'" + formula for formula in FORMULAS]
    assert [writing.unescape_formula(cell) for cell in cells] == FORMULAS
    assert plain == ["-1", "-0.5", "", "it's", "[1]"]


def test_xlsx_text_stays_text():
    texts = [*FORMULAS, "{=1}", "007", "https://example.com", "<r><t>x</t></r>", "<r>&</r>"]
    response = table_download(["a"], [texts, [1, 0.5, None, float("nan"), True]], "t", "xlsx")
    _, cells, numbers = load_workbook(io.BytesIO(body(response))).active.rows
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in texts]
    assert [cell.value for cell in numbers[:5]] == [1, 0.5, None, None, True]


def test_xlsx_keeps_what_xml_cannot_hold():
    texts = [" 好\r\n差\t", "\x00\x1b", "_x000D_", "_x0041_x0042_", "_x0041\r", "&amp;", "𠮷"] * 5
    file = io.BytesIO(body(table_download(texts, [texts], "t", "xlsx")))
    assert CalamineWorkbook.from_filelike(file).get_sheet_by_index(
        0, load_merged_cells=False
    ).to_python() == [
        texts,
        texts,
    ]
    header, row = load_workbook(file).active.rows
    assert (header[-1].font.bold, row[-1].font.bold) == (True, False)


@pytest.mark.parametrize(("count", "sheets"), [(0, [[]]), (2, [[0, 1]]), (3, [[0, 1], [2]])])
def test_a_full_sheet_continues_on_the_next(monkeypatch, count, sheets):
    monkeypatch.setattr(writing, "ROWS_PER_SHEET", 2)
    response = table_download(["n"], ([n] for n in range(count)), "t", "xlsx")
    book = load_workbook(io.BytesIO(body(response)))
    assert [[cell.value for cell in sheet["A"]] for sheet in book] == [["n", *s] for s in sheets]


def test_another_format_is_refused():
    with pytest.raises(InputError, match="csv or xlsx"):
        table_download([], [], "t", "pdf")
