from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from annotation.consensus import group_marks, settle
from annotation.kinds import SENTENCE, TRIPLE, WORD
from tests.factories import triple

TEXT = "画面很清晰，但电池不耐用，画面偏冷"
CLEAR, VERY_CLEAR, WHOLE = ((None, phrase, 1) for phrase in ("清晰", "很清晰", "画面很清晰"))
WEAK, COLD = ("电池", "不耐用", -1), ("画面", "偏冷", -1)


def said(*marks, label=None):
    return TRIPLE.clean(TEXT, {"label": label, "triples": [triple(TEXT, *mark) for mark in marks]})


def test_two_equal_answers_agree_in_any_order():
    assert settle(TRIPLE, [said(CLEAR, WEAK), said(WEAK, CLEAR)]) == (said(CLEAR, WEAK), "agreed")


def test_two_mentions_of_one_target_agree():
    second = TRIPLE.clean(TEXT, {"triples": [triple(TEXT, *COLD) | {"target_span": [13, 15]}]})
    assert settle(TRIPLE, [second, said(COLD)]) == (second, "agreed")


def test_the_reason_for_void_does_not_count():
    answers = [SENTENCE.clean(TEXT, {"label": "void", "reason": r}) for r in ("advert", "garbled")]
    assert settle(SENTENCE, answers).basis == "agreed"


def test_two_different_answers_are_never_merged():
    assert settle(TRIPLE, [said(WEAK), said(WEAK, COLD)]) is None


def test_two_of_three_are_a_majority():
    assert settle(TRIPLE, [said(WEAK), said(COLD), said(COLD)]) == (said(COLD), "majority")


def test_parts_with_two_votes_each_are_merged():
    answers = [said(CLEAR, WEAK, COLD), said(VERY_CLEAR, WEAK), said(VERY_CLEAR, COLD)]
    assert settle(TRIPLE, answers) == (said(VERY_CLEAR, WEAK, COLD), "merged")


def test_three_boundaries_for_one_opinion_go_to_an_arbiter():
    assert settle(TRIPLE, [said(CLEAR, WEAK), said(VERY_CLEAR, WEAK), said(WHOLE, WEAK)]) is None


def test_a_merge_that_contradicts_its_label_is_no_gold():
    answers = [said(CLEAR, WEAK), said(CLEAR, COLD), said(CLEAR)]
    assert settle(TRIPLE, answers) is None


def test_a_merge_may_not_lose_every_mark():
    assert settle(TRIPLE, [said(WEAK), said(COLD), said(label="negative")]) is None


def test_void_is_no_vote_for_leaving_a_mark_out():
    rows = [{"words": [{"word": "清晰", "polarity": 1}]}, {"label": "void"}, {"words": []}]
    assert settle(WORD, [WORD.clean(TEXT, row) for row in rows]) is None
    assert settle(TRIPLE, [said(WEAK, COLD), said(label="void"), said(WEAK)]) is None


def test_marks_that_only_touch_are_separate_groups_and_a_chain_is_one():
    touching = group_marks(TRIPLE, [said((None, "画面", 1)), said(VERY_CLEAR)])
    chained = group_marks(TRIPLE, [said((None, "画面", 1)), said(CLEAR), said((None, "面很清", 1))])
    assert [group.span for group in touching] == [(0, 2), (2, 5)]
    assert [group.span for group in chained] == [(0, 5)]


ANSWERS = st.sets(st.sampled_from([CLEAR, VERY_CLEAR, WEAK, COLD])).map(lambda marks: said(*marks))


@given(st.lists(ANSWERS, min_size=3, max_size=3))
def test_gold_does_not_depend_on_who_answered_first_and_has_two_votes_a_mark(answers):
    outcomes = [settle(TRIPLE, order) for order in permutations(answers)]
    assert len({outcome and outcome.answer.key for outcome in outcomes}) == 1
    for mark in outcomes[0].answer.marks if outcomes[0] else ():
        assert sum(mark in answer.marks for answer in answers) >= 2


def test_more_seats_need_every_answer_and_more_than_half_of_the_votes():
    clear, weak = said(CLEAR), said(WEAK)
    assert settle(TRIPLE, [clear], 1) == (clear, "single")
    assert settle(TRIPLE, [clear] * 4, 5) is None
    assert settle(TRIPLE, [clear] * 5, 5) == (clear, "agreed")
    assert settle(TRIPLE, [weak, weak, clear, clear, clear], 5) == (clear, "majority")
    assert settle(TRIPLE, [weak, weak, clear, clear], 4) is None


def test_each_group_of_marks_needs_more_than_half_of_five():
    answers = [said(CLEAR, WEAK), said(CLEAR, WEAK), said(CLEAR, COLD), said(WEAK, VERY_CLEAR)]
    assert settle(TRIPLE, [*answers, said(WEAK)], 5) == (said(CLEAR, WEAK), "merged")
    assert settle(TRIPLE, [answers[0], *answers[2:], said(WEAK, WHOLE), said(WEAK)], 5) is None
