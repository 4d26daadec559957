import numpy as np
import pytest
from scipy.special import expit, logit

from analysis.methods import LabelledText
from analysis.methods.learned import (
    actions_to_reach,
    default_threshold,
    informativeness,
    quality,
    suspected_errors,
    training,
)
from analysis.methods.learned.calibration import RawPrediction, calibrate, confidences
from analysis.methods.learned.evaluation import agreement
from annotation.kinds import SENTENCE, TRIPLE, WORD
from annotation.kinds.answers import VOID, Answer, Mark
from tests.analysis.methods.learned.toy import examples, flipped, sided, trained

# 屏幕和音质很好，太贵
SCREEN = Mark("很好", (5, 7), 1, "屏幕", (0, 2))
SOUND = Mark("很好", (5, 7), 1, "音质", (3, 5))
DEAR = Mark("太贵", (8, 10), -1)
YES, NO = Answer("positive"), Answer("negative")


def marked(*marks):
    return Answer(TRIPLE.implied_label(marks), marks)


@pytest.mark.parametrize(
    ("gold", "suggestion", "actions"),
    [
        (marked(SCREEN), None, 4),
        (marked(DEAR), None, 3),
        (marked(SCREEN, SOUND), None, 6),
        (marked(), None, 1),
        (YES, None, 2),
        (Answer(VOID), marked(DEAR), 2),
        (marked(SCREEN, DEAR), marked(DEAR, SCREEN), 1),
        (marked(), marked(SCREEN), 1),
        (marked(SCREEN), marked(), 4),
        (marked(SCREEN, DEAR), marked(SCREEN), 3),
        (marked(SCREEN), marked(SCREEN, DEAR), 2),
        (marked(SCREEN), marked(SCREEN._replace(polarity=-1)), 2),
        (marked(SCREEN._replace(polarity=0)), marked(SCREEN), 3),
        (marked(SCREEN), marked(SOUND), 5),
        (marked(DEAR), marked(SCREEN, SOUND), 4),
    ],
)
def test_the_actions_that_reach_a_triple_answer(gold, suggestion, actions):
    assert actions_to_reach(TRIPLE, gold, suggestion) == actions


def test_a_label_costs_one_key_whatever_is_suggested():
    assert [actions_to_reach(SENTENCE, YES, each) for each in (None, YES, NO)] == [1, 1, 1]
    assert actions_to_reach(WORD, Answer("usable", (DEAR,))) == 3
    assert [default_threshold(kind) for kind in (SENTENCE, TRIPLE)] == [0.5, 0]


def test_agreement_is_f1_over_marks_and_accuracy_over_labels():
    assert (
        agreement(TRIPLE, [(marked(SCREEN, DEAR), marked(SCREEN)), (marked(), marked())]) == 4 / 5
    )
    assert agreement(SENTENCE, [(YES, YES), (YES, NO), (NO, NO), (NO, NO)]) == 3 / 4
    assert quality(trained("sentence"), []) == 0


def test_calibration_recovers_how_often_overconfident_drafts_are_right():
    random = np.random.default_rng(0)
    drafts = [RawPrediction(YES, chance) for chance in expit(random.uniform(0, 6, 4000))]
    true = expit(logit([draft.prob for draft in drafts]) / 2 - 1)
    golds = [YES if is_right else NO for is_right in random.random(len(true)) < true]
    assert confidences(calibrate(drafts, golds), drafts) == pytest.approx(true, abs=0.04)


def test_one_lucky_answer_gives_no_certainty():
    drafts = [RawPrediction(YES, 0.6)]
    assert 0.6 < confidences(calibrate(drafts, [YES]), drafts)[0] < 0.7


def test_an_unfamiliar_text_is_more_informative_than_a_familiar_one():
    familiar, strange = informativeness(
        trained("triple"), ["周三到店1，房间很橙，", "窗帘很漂亮呀"]
    )
    assert 0 <= familiar < 0.2 < strange <= 1


@pytest.mark.parametrize("most", [training.MAX_EXAMPLES, 100], ids=["whole", "in parts"])
def test_planted_labels_are_doubted_first(monkeypatch, most):
    monkeypatch.setattr(training, "MAX_EXAMPLES", most)
    right = sided(200, 0)
    gold = flipped(right, 0.04)
    planted = {place for place in range(200) if gold[place] != right[place]}
    found = suspected_errors(SENTENCE, gold)[: len(planted)]
    assert planted
    assert {(d.position, d.answer) for d in found} == {(p, right[p].answer) for p in planted}


def test_a_dropped_a_flipped_and_an_unpaired_mark_are_doubted_first():
    gold = examples(TRIPLE, 120, 0)
    places = [n for n, (_, answer) in enumerate(gold) if answer.marks and answer.marks[0].target][
        :3
    ]
    errors = (
        lambda mark: [],
        lambda mark: [mark._replace(polarity=-mark.polarity)],
        lambda mark: [mark._replace(target=None, target_span=None)],
    )
    right = {place: gold[place].answer for place in places}
    for place, error in zip(places, errors, strict=True):
        first, *others = right[place].marks
        gold[place] = LabelledText(gold[place].text, marked(*error(first), *others))
    assert {doubt.position: doubt.answer for doubt in suspected_errors(TRIPLE, gold)[:3]} == right


@pytest.mark.parametrize("count", [0, 3])
def test_too_little_gold_gives_no_doubts(count):
    assert suspected_errors(SENTENCE, flipped(sided(count, 0), 0.5)) == []
    assert suspected_errors(TRIPLE, examples(TRIPLE, count, 0)) == []
