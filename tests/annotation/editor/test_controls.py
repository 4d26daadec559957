import pytest

from annotation.editor.controls import stops_of
from annotation.editor.offering import without_hidden
from annotation.kinds.schemes import with_scheme


@pytest.mark.parametrize(
    ("scale", "numbers", "keys"),
    [
        ((1, 5, 1), "1 2 3 4 5", "1 2 3 4 5"),
        ((1, 4, 0.25), "1 2 3 4", "1 2 3 4"),
        ((7, 10, 1), "7 8 9 10", "7 8 9 0"),
        ((1, 200, 1), "1 2 3 4 5 6 7 8 9 10", "1 2 3 4 5 6 7 8 9 0"),
        ((-2, 2, 1), "-2 -1 0 1 2", "1 2 3 4 5"),
        ((0, 1, 0.3), "0 0.3 0.6 0.9 1", "1 2 3 4 5"),
        ((0, 1, 0.1), "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1", "0 1 2 3 4 5 6 7 8 9 Backslash"),
    ],
)
def test_a_scale_has_a_key_for_each_button(scale, numbers, keys):
    assert stops_of(*scale) == list(zip(numbers.split(), keys.split(), strict=True))


def test_a_suggestion_loses_only_what_is_hidden():
    options = [{"name": "a", "hidden": True}, "b"]
    fields = [
        {"name": "one", "type": "choice", "options": options},
        {"name": "many", "type": "choices", "options": options},
        {"name": "grid", "type": "grid", "options": options, "rows": [*options, "c"]},
        {"name": "old", "type": "number", "min": 0, "max": 5, "hidden": True},
        {"name": "zero", "type": "number", "min": 0, "max": 5},
    ]
    spans = [{"name": "holder", "hidden": True}]
    kind = with_scheme("triple", {"fields": fields, "mark_fields": fields, "spans": spans})
    given = {"one": "a", "many": ["a", "b"], "grid": {"a": "b", "b": "a", "c": "b"}}
    given |= {"old": 1, "zero": 0}
    kept = {"one": None, "many": ["b"], "grid": {"c": "b"}, "old": None, "zero": 0}
    mark = {"phrase": "好", "holder": "我", "holder_span": [0, 1]}
    assert without_hidden(kind, given | {"triples": [mark | given]}) == kept | {
        "triples": [{"phrase": "好", "holder": None, "holder_span": None} | kept]
    }
