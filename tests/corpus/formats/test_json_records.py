import pytest

from baobian.errors import InputError
from corpus.formats import Source, read_rows


def rows_of(name, content):
    return [(row.id, row.text, row.fields) for row in read_rows(Source(name, content.encode()))]


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.jsonl", '{"text": "好"}\n{"text": "好", "text" : "差"}', 2),
        ("a.json", '[{"text": "好"},\n{"text": "a:b", "about": [{"text": 1, "text": 2}]}]', 2),
        ("a.json", '{"rows": [{"text": "好", "text": "差"}]}', None),
    ],
)
def test_a_key_with_two_values_is_refused(name, content, line):
    with pytest.raises(InputError, match="“text” is given twice") as raised:
        rows_of(name, content)
    assert raised.value.line == line


def test_a_key_repeated_with_its_value_loses_nothing():
    assert rows_of("a.jsonl", r'{"text": "1\u003a2", "text": "1:2"}') == [("1", "1:2", {})]


def test_pandas_columns_are_read_as_rows():
    table = '{"text": {"0": "好", "1": "差"}, "shop": {"0": "甲", "1": "乙"}}'
    assert rows_of("a.json", table) == [("1", "好", {"shop": "甲"}), ("2", "差", {"shop": "乙"})]
    assert rows_of("a.json", '{"id": {"7": "a"}, "text": {"7": "好"}}') == [
        ("a", "好", {"index": "7"})
    ]
