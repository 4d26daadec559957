"""The scheme that a file holds, and what becomes of the parts that a given scheme lacks."""

import pytest

from annotation.formats.reading import clean_rows, read_file
from annotation.kinds import EMOTION, SENTENCE, TRIPLE, WORD
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import scheme_of, with_scheme
from baobian.errors import InputError
from corpus.formats import Source
from tests.annotation.exchange.helpers import TEXT, as_bytes

CLEAR = {"target": "屏幕", "phrase": "很清晰", "polarity": 1}
WEAK = {"target": "电池", "phrase": "不耐用", "polarity": -1}
QUADRUPLE = with_scheme(
    "triple", {"mark_fields": [{"name": "category", "type": "choice", "options": ["显示", "续航"]}]}
)


def opened(content, kind=TRIPLE, name="a.jsonl", **choices):
    return read_file(Source(name, as_bytes(content)), kind, **choices)


def marked(*marks):
    return [{"text": TEXT, "triples": [mark]} for mark in marks]


def rows_of(file, **choices):
    return [row.answer and file.kind.dump(row.answer) for row in clean_rows(file, **choices)]


def labelled(*labels, key="label"):
    return [{"text": f"第{number}句", key: label} for number, label in enumerate(labels)]


def test_a_file_of_a_plain_kind_has_no_scheme():
    file = opened(marked(CLEAR, WEAK | {"confidence": 0.4, "remark": None}))
    assert (file.kind, file.allow_neutral) == (TRIPLE, False)


@pytest.mark.parametrize(
    ("values", "field"),
    [
        (["甲", "乙", "甲"], {"type": "choice", "options": ["甲", "乙"]}),
        ([1, -1, None], {"type": "choice", "options": [-1, 1], "required": False}),
        ([["甲", "乙"], []], {"type": "choices", "options": ["甲", "乙"]}),
        (
            [{"价": 1}, {}, {"味": -1}],
            {"type": "grid", "options": [1, -1, 0], "rows": ["价", "味"]},
        ),
        ([1, 3, 4], {"type": "number", "min": 1, "max": 5, "step": 1}),
        ([0.2, 0.9], {"type": "number", "min": 0, "max": 1, "step": 0.1, "tolerance": 0.1}),
        ([7, 640], {"type": "number", "min": 0, "max": 1000, "step": 1, "tolerance": 50}),
    ],
)
def test_a_fields_type_follows_from_its_values(values, field):
    label = {"label": 1} if None in values else {}
    file = opened([row | label for row in labelled(*values, key="x")], SENTENCE, fields=["x"])
    assert scheme_of(file.kind)["fields"] == [{"name": "x"} | field]
    assert [row["x"] for row in rows_of(file)] == values
    assert file.kind.has_labels == (None in values)


@pytest.mark.parametrize("value", [{"a": {"b": 1}}, [[1]], "长" * 101])
def test_a_key_that_no_field_can_hold_is_refused_as_one(value):
    with pytest.raises(InputError, match="jsonl: “x” cannot be a field"):
        opened(labelled(value, key="x"), SENTENCE, fields=["x"])


def test_a_mistyped_key_is_named_with_those_that_are_there():
    content = [{"text": "好", "label": 1, "stars": 5}]
    for choice in ({"fields": ["star"]}, {"context": ["star"]}, {"label_column": "star"}):
        with pytest.raises(InputError, match=r'named "star". Found: .*stars'):
            opened(content, SENTENCE, **choice)


def test_polarity_follows_from_valence_only_where_the_file_agrees():
    kind = opened(marked(CLEAR | {"valence": 6.5}, WEAK | {"valence": 3})).kind
    [field] = kind.mark_fields
    assert (kind.polarity_from, field.min, field.max, field.tolerance) == ("valence", 1, 9, 1)
    assert not opened(marked(CLEAR | {"valence": 5})).kind.polarity_from


def test_further_strings_become_spans_and_may_stand_outside():
    one = CLEAR | {"entity": "别家", "cause_span": [0, 2], "category": "屏幕"}
    other = {"target": "手机", "target_span": None, "polarity": 0, "category": "电池"}
    file = opened(marked(one, other))
    assert scheme_of(file.kind)["spans"] == [
        {"name": "phrase"},
        {"name": "target", "outside": True},
        {"name": "entity", "outside": True},
        {"name": "cause"},
    ]
    [first], [second] = (row["triples"] for row in rows_of(file))
    assert one.items() <= first.items()
    assert other.items() <= second.items()
    assert file.allow_neutral


def test_a_word_keeps_its_fields():
    file = opened([{"text": "很好", "words": [{"word": "好", "polarity": 1, "force": 4}]}], WORD)
    assert rows_of(file)[0]["words"][0]["force"] == 4


def test_a_preset_takes_its_options_from_the_file_and_drops_what_it_lacks():
    kind = opened(
        marked(CLEAR | {"category": "显示", "valence": 7}), PRESETS["dimensional"].kind
    ).kind
    assert [field.name for field in kind.mark_fields] == ["category", "valence"]
    assert [option.name for option in kind.mark_fields[0].options] == ["显示"]


@pytest.mark.parametrize(
    ("given", "mapping", "labels"),
    [
        (["正面", "NEG"], None, ["positive", "negative"]),
        (["FAVOR", "NONE"], None, ["FAVOR", "NONE"]),
        ([5, 1, 3], None, ["5", "1", "3"]),
        ([1, 0], {"0": "keep"}, ["1", "0"]),
        (["讽刺", "赞"], {"赞": "positive"}, ["讽刺", "positive"]),
    ],
)
def test_labels_that_are_not_the_kinds_become_its_own(given, mapping, labels):
    file = opened(labelled(*given), SENTENCE, mapping=mapping)
    assert [row["label"] for row in rows_of(file)] == labels


def test_label_0_is_asked_about_unless_a_polarity_stands_beside_it():
    with pytest.raises(InputError, match="mean: 0"):
        opened(labelled(1, 0), SENTENCE)
    content = [
        {"text": "差劲", "label": 1, "polarity": -1, "targets": [{"target": "他", "polarity": -1}]},
        {"text": "到了", "label": 0, "polarity": None, "targets": []},
    ]
    for fields in ([], ["polarity"]):
        file = opened(content, fields=fields)
        assert [(row["label"], len(row["triples"])) for row in rows_of(file)] == [
            ("1", 1),
            ("0", 0),
        ]
    assert file.kind.mark_spans[0].hidden


def test_a_stances_target_is_its_context():
    table = "ID,TARGET,TEXT,STANCE\n1,限行,早该这样,FAVOR\n2,涨价,早该这样,NONE\n"
    file = opened(table, PRESETS["stance"].kind, "a.csv")
    assert [(row.answer.label, row.columns) for row in clean_rows(file)] == [
        ("favor", {"target": "限行"}),
        ("neither", {"target": "涨价"}),
    ]
    content = [{"text": "好", "target": "限行", "view": view} for view in ("支持", "存疑")]
    assert opened(content, SENTENCE, label_column="view").kind.context == ("target",)


def test_only_grids_and_a_presets_keys_are_guessed_to_be_fields():
    content = [{"text": "哈", "label": "like", "label2": "fear", "post": "7", "on": {"甲": 1}}]
    assert not opened(content, EMOTION).kind.fields
    kind = opened(content, EMOTION, guess_fields=True).kind
    assert [field.name for field in kind.fields] == ["label2", "on"]


def test_a_tables_columns_that_vary_within_a_sentence_belong_to_its_marks():
    table = (
        f"text,target,phrase,polarity,part,shop\n{TEXT},屏幕,很清晰,1,显示,甲\n"
        f"{TEXT},电池,不耐用,-1,续航,甲\n"
    )
    file = opened(table, name="a.csv")
    assert [mark["part"] for mark in rows_of(file)[0]["triples"]] == ["显示", "续航"]
    assert file.records[0].columns == {"shop": "甲"}


@pytest.mark.parametrize(
    ("mark", "code", "what"),
    [
        (WEAK | {"category": "续航", "valence": 3}, "keys", " “valence”"),
        (WEAK | {"category": "电量"}, "values", " “category: 电量”"),
        (WEAK, "incomplete", " “category”"),
        (WEAK | {"category": "续航", "polarity": 1, "phrase": None}, "no_phrase", ""),
        (WEAK | {"category": "续航", "target": "快充"}, "far_targets", " “快充”"),
    ],
)
def test_a_row_that_loses_a_part_gives_no_answer_but_may_be_a_suggestion(mark, code, what):
    content = marked(CLEAR | {"category": "显示"}, mark)
    file = opened(content, QUADRUPLE, infer=False)
    assert [row is None for row in rows_of(file)] == [False, True]
    assert file.report.places == {code: [f"a.jsonl:2{what}"], "withheld": ["a.jsonl:2"]}
    assert None not in rows_of(opened(content, QUADRUPLE, infer=False), partial=True)


def test_an_ignored_key_is_counted_and_withholds_nothing():
    file = opened(marked(CLEAR | {"category": "显示"}), infer=False, ignored=["category"])
    assert rows_of(file)[0]["label"] == "positive"
    assert file.report.counts == {"chosen": 1}


def test_a_second_emotion_is_not_dropped_from_gold():
    content = [{"text": "哈", "label": "like", "label2": second} for second in ("fear", None)]
    assert rows_of(opened(content, EMOTION, infer=False)) == [None, {"label": "like"}]


def test_a_table_with_phrases_but_no_polarity_is_not_taken_for_no_marks():
    file = opened(f"text,label,phrase\n{TEXT},1,很清晰\n", name="a.csv", infer=False)
    assert rows_of(file) == [None]


def test_every_key_is_named_however_late_it_comes():
    content = marked(*[CLEAR | {"a": 1}] * 20, CLEAR | {"b": 1})
    clean_rows(file := opened(content, infer=False))
    assert file.report.places["keys"][-1] == "a.jsonl:21 “b”"


def test_a_stray_word_among_measurements_is_reported_and_makes_no_choice():
    file = opened("TEXT,SCORE\n很好,4.5\n一般,n/a\n很差,1\n", SENTENCE, "a.csv", fields=["score"])
    assert rows_of(file) == [{"score": 4.5}, None, {"score": 1}]
    assert file.report.places["values"] == ["a.csv:3 “score: n/a”"]


def test_a_mark_that_is_left_out_still_counts_for_the_label():
    file = opened([{"text": TEXT, "triples": [CLEAR, WEAK | {"phrase": None}]}], infer=False)
    [row] = rows_of(file, partial=True)
    assert (row["label"], len(row["triples"])) == ("mixed", 1)


def test_fields_alone_are_not_taken_for_no_marks():
    file = opened([{"text": "很好", "stars": 5}], fields=["stars"])
    assert (rows_of(file), file.report.counts) == ([None], {"incomplete": 1})
