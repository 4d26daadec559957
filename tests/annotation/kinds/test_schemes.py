from copy import deepcopy

import pytest

from annotation.kinds import TRIPLE
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import check_change, scheme_of, with_scheme
from baobian.errors import InputError

CATEGORY = {"name": "category", "type": "choice", "options": ["Food", "服务"]}
VALENCE = {"name": "valence", "type": "number", "min": 1, "max": 9, "tolerance": 1}
TAGS = {"name": "tags", "type": "choices", "options": ["b", "a"], "required": False}
SCHEME = {"spans": [{"name": "holder"}], "mark_fields": [CATEGORY, VALENCE], "fields": [TAGS]}
KIND = with_scheme("triple", SCHEME)
TEXT = "妈妈说汤好，我觉得菜好，汤也好"
MARK = {"target": "菜", "phrase": "好", "polarity": 1, "category": "服务", "valence": 7}


def cleaned(*marks, kind=KIND, **options):
    return kind.dump(kind.clean(TEXT, {"triples": list(marks)}, **options))["triples"]


@pytest.mark.parametrize(
    ("kind", "scheme", "message"),
    [
        ("triple", [], "scheme: give an object"),
        ("triple", {"field": []}, "“field” is unknown"),
        ("triple", {"fields": [{"name": "a", "type": "text"}]}, "fields.a.type: use one of"),
        ("triple", {"fields": [CATEGORY | {"min": 1}]}, "fields.category: “min” is unknown"),
        ("triple", {"fields": [CATEGORY | {"options": []}]}, "category.options: give one or more"),
        ("triple", {"fields": [CATEGORY | {"options": [1, "1"]}]}, "“1” is there twice"),
        ("triple", {"fields": [TAGS | {"options": ["a", {"name": "b", "title": "a"}]}]}, "twice"),
        ("triple", {"fields": [CATEGORY | {"options": [*range(501)]}]}, "list of 500 at most"),
        ("triple", {"fields": [CATEGORY | {"options": ["a\0"]}]}, r"options\[0\].name: give text"),
        ("triple", {"fields": [CATEGORY | {"type": "grid"}]}, "category.rows: give one or more"),
        ("triple", {"fields": [VALENCE | {"max": 1}]}, "valence: “min” must be less"),
        ("triple", {"fields": [VALENCE | {"max": "9"}]}, "valence.max: give a number"),
        ("triple", {"fields": [VALENCE | {"tolerance": -1}]}, "valence.tolerance"),
        ("triple", {"fields": [TAGS | {"name": "text"}]}, "“text” for something else"),
        ("triple", {"mark_fields": [TAGS | {"name": "polarity"}]}, "for something else"),
        ("triple", {"mark_fields": [TAGS], "spans": ["tags"]}, "“tags” is there twice"),
        ("triple", {"mark_fields": [TAGS], "polarity_from": "tags"}, "polarity_from: name a"),
        ("sentence", {"mark_fields": [TAGS]}, "has no marks"),
        ("sentence", {"labels": []}, "two labels or more, or a field"),
    ],
)
def test_an_invalid_scheme_is_refused_with_the_field_and_the_cause(kind, scheme, message):
    with pytest.raises(InputError, match=message):
        with_scheme(kind, scheme)


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_a_scheme_reads_back_equal(preset):
    assert with_scheme(preset.kind.name, scheme_of(preset.kind)) == preset.kind


def test_values_are_read_as_spreadsheets_write_them():
    [mark] = cleaned(MARK | {"category": " FOOD ", "valence": "7.50"})
    assert (mark["category"], mark["valence"], mark["holder"]) == ("Food", 7.5, None)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"category": None}, "“category” needs a value"),
        ({"category": "价格"}, "not an option of “category”"),
        ({"category": ["服务"]}, "not an option of “category”"),
        *(({"valence": bad}, "from 1 to 9") for bad in (9.01, "nan", True, [7], 10**400)),
        ({"holder": "爸爸"}, "not in the text"),
        ({"phrase": None}, "has no “phrase”"),
    ],
)
def test_a_bad_value_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        cleaned(MARK | change)


def test_a_void_answer_needs_no_values_and_takes_none():
    assert KIND.clean(TEXT, {"label": "void", "tags": []}).values == ()
    with pytest.raises(InputError, match="void item cannot have “tags”"):
        KIND.clean(TEXT, {"label": "void", "tags": ["a"]})


def test_a_string_that_occurs_twice_takes_the_place_nearest_the_other_spans():
    assert cleaned(MARK)[0]["phrase_span"] == [10, 11]
    [mark] = cleaned(MARK | {"target": "汤", "phrase": None, "phrase_span": [14, 15]})
    assert mark["target_span"] == [12, 13]


def test_a_mark_listed_twice_takes_two_places():
    twice = [{"target": "汤", "phrase": "好", "polarity": 1}] * 2
    spans = [(mark["target_span"], mark["phrase_span"]) for mark in cleaned(*twice, kind=TRIPLE)]
    assert spans == [([3, 4], [4, 5]), ([12, 13], [14, 15])]


def test_a_phrase_is_not_placed_inside_its_target():
    row = {"triples": [{"target": "好运", "phrase": "好", "polarity": 1}]}
    assert TRIPLE.clean("好运来得真好", row).marks[0].span == (5, 6)


def test_a_target_may_stand_outside_the_text():
    marks = [{"target": name, "polarity": -1} for name in ("那家店", "菜")]
    found = cleaned(*marks, kind=PRESETS["targets"].kind)
    assert [(mark["target_span"], mark["phrase"]) for mark in found] == [
        (None, None),
        ([9, 10], None),
    ]


@pytest.mark.parametrize(("valence", "polarity"), [(4.49, -1), (4.5, 0), (5.5, 0), (5.51, 1)])
def test_polarity_follows_from_valence(valence, polarity):
    kind, mark = PRESETS["dimensional"].kind, MARK | {"valence": valence}
    assert cleaned(mark | {"polarity": None}, kind=kind)[0]["polarity"] == polarity
    with pytest.raises(InputError, match="follows from “valence”"):
        cleaned(mark | {"polarity": -polarity or 1}, kind=kind)


def changed(key, index, **values):
    scheme = deepcopy(SCHEME)
    scheme[key][index : index + 1] = [(scheme[key] + [{}])[index] | values]
    return with_scheme("triple", scheme)


@pytest.mark.parametrize(
    "new",
    [
        changed("mark_fields", 0, options=["价格", {"name": "服务", "hidden": True}, "Food"]),
        changed("mark_fields", 0, title="类别", required=False),
        changed("mark_fields", 2, **TAGS),
        changed("spans", 1, name="phrase"),
    ],
)
def test_a_change_that_keeps_the_meaning_is_allowed(new):
    check_change(KIND, new)
    answer = KIND.clean(TEXT, {"triples": [MARK], "tags": ["a"]})
    assert new.load(KIND.dump(answer)) == answer


@pytest.mark.parametrize(
    ("new", "message"),
    [
        (changed("mark_fields", 0, options=["Food"]), "may use “服务”"),
        (changed("mark_fields", 0, type="choices"), "category.type"),
        (changed("mark_fields", 1, max=10), "valence.max"),
        (changed("mark_fields", 1, tolerance=2), "valence.tolerance"),
        (changed("fields", 0, required=True), "must be optional"),
        (changed("fields", 1, **VALENCE), "must be optional"),
        (changed("spans", 0, name="source"), "may use “holder”"),
        (with_scheme("triple", SCHEME | {"labels": []}), "labels"),
    ],
)
def test_a_change_of_meaning_is_refused(new, message):
    with pytest.raises(InputError, match=message):
        check_change(KIND, new)
