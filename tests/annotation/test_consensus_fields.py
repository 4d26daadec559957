from annotation.consensus import Difference, first_helped, group_marks, settle, vote_fields
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import with_scheme

QUADRUPLE, DIMENSIONAL, GRID, TARGETS = (
    PRESETS[name].kind for name in ("quadruple", "dimensional", "grid", "targets")
)
TEXT = "汤很鲜，就是太贵，汤也少"


def said(kind, *marks, **row):
    return kind.clean(TEXT, row | ({"triples": list(marks)} if marks else {}), allow_neutral=True)


def quadruple(category, polarity=1):
    return said(QUADRUPLE, {"phrase": "很鲜", "category": category, "polarity": polarity})


def rated(valence, category="质量"):
    return said(DIMENSIONAL, {"phrase": "很鲜", "category": category, "valence": valence})


def test_numbers_within_the_tolerance_agree_on_their_mean():
    assert settle(DIMENSIONAL, [rated(6.1), rated(7.1)]) == (rated(6.6), "agreed")
    assert settle(DIMENSIONAL, [rated(6), rated(7.25)]) is None


def test_polarity_and_label_follow_the_mean():
    gold = settle(DIMENSIONAL, [rated(5.5), rated(6.5)]).answer
    assert (gold.label, gold.marks[0].polarity) == ("positive", 1)
    assert settle(DIMENSIONAL, [rated(5.75), rated(5)]).answer.label == "none"


def test_three_numbers_give_their_median_if_two_agree():
    assert settle(DIMENSIONAL, [rated(2), rated(8), rated(7)]) == (rated(7), "majority")
    assert settle(DIMENSIONAL, [rated(2), rated(8), rated(5)]) is None


def test_each_field_of_a_mark_has_its_own_majority():
    answers = [rated(7, "价格"), rated(7.5), rated(2)]
    assert settle(DIMENSIONAL, answers) == (rated(7), "merged")


def test_where_the_spans_agree_only_the_field_is_in_dispute():
    answers = [quadruple("质量"), quadruple("价格"), quadruple("整体", -1)]
    assert settle(QUADRUPLE, answers) is None
    [group] = group_marks(QUADRUPLE, answers)
    [draft] = group.drafts
    assert (draft.mark.text, draft.mark.polarity, draft.mark.values) == ("很鲜", 1, ())
    assert draft.differences == (Difference("category", None, {0: "质量", 1: "价格", 2: "整体"}),)


def test_each_row_of_a_grid_has_its_own_majority():
    grids = [{"服务": 1, "价格": -1}, {"服务": 1, "口味": 1}, {"价格": -1}]
    answers = [said(GRID, aspects=grid) for grid in grids]
    assert settle(GRID, answers) == (answers[0], "merged")
    values, differences = vote_fields(GRID, answers[:2])
    assert values == said(GRID, aspects={"服务": 1}).values
    assert [(each.cell, each.votes) for each in differences] == [
        ("价格", {0: -1, 1: None}),
        ("口味", {0: None, 1: 1}),
    ]


def test_each_option_of_a_set_has_its_own_majority_and_void_has_no_vote():
    field = {"name": "tags", "type": "choices", "options": [*"abc"]}
    kind = with_scheme("sentence", {"fields": [field]})
    answers = [said(kind, label="none", tags=[*tags]) for tags in ("ab", "bc", "a")]
    assert settle(kind, answers) == (answers[0], "merged")
    assert settle(kind, [*answers[:2], said(kind, label="void")]) is None


def test_marks_without_a_phrase_are_grouped_by_their_target():
    soup, again = ({"target_span": span, "polarity": 1} for span in ([0, 1], [9, 10]))
    shop, price = ({"target": name, "polarity": 1} for name in ("那家店", "价钱"))
    answers = [said(TARGETS, soup, shop), said(TARGETS, again, price), said(TARGETS, shop)]
    assert [group.span for group in group_marks(TARGETS, answers)] == [(0, 1), None, None]
    assert settle(TARGETS, answers) == (answers[0], "merged")


def test_of_five_numbers_three_must_be_close_and_the_gold_is_the_median():
    assert settle(DIMENSIONAL, [*map(rated, (2, 6, 6.5, 7, 9))], 5) == (rated(6.5), "majority")
    assert settle(DIMENSIONAL, [*map(rated, (2, 2, 6, 7, 9))], 5) is None


def test_an_outvoted_answer_helps_only_if_it_moves_the_median():
    for numbers, helped in (((2, 6, 7), True), ((2, 7, 7), False)):
        answers = [*map(rated, numbers)]
        assert first_helped(DIMENSIONAL, answers, settle(DIMENSIONAL, answers)) == helped
