import random
from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact
from sklearn.metrics import cohen_kappa_score, confusion_matrix, f1_score

from annotation.agreement import AgreementCounts, cohen_kappa, krippendorff_alpha, raw_agreement
from annotation.agreement.outliers import often_wrong, too_fast
from annotation.kinds import EMOTION, TRIPLE, WORD
from annotation.kinds.answers import Answer, Mark

TEXT = "这块屏幕很清晰，屏幕也不贵"


def table(first, second):
    return Counter(zip(first, second, strict=True))


def mark(target, phrase, polarity=1, start=0):
    def span(string):
        return string and (TEXT.index(string, start), TEXT.index(string, start) + len(string))

    return Mark(phrase, span(phrase), polarity, target, span(target))


def f1(first, second, kind=TRIPLE):
    tally = AgreementCounts(kind)
    tally.add(Answer(kind.labels[0], tuple(first)), Answer(kind.labels[0], tuple(second)))
    return {name: (f["exact"], f["overlap"]) for name, f in tally.of_team()["marks"].items()}


def test_one_label_throughout_leaves_the_coefficients_undefined():
    same = table("n" * 50, "n" * 50)
    assert (raw_agreement(same), cohen_kappa(same), krippendorff_alpha(same)) == (1, None, None)


def test_no_items_leave_everything_undefined():
    assert (raw_agreement({}), cohen_kappa({}), krippendorff_alpha({})) == (None, None, None)


def test_kappa_on_a_small_table():
    assert cohen_kappa(table("++++---++-", "++++-----+")) == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("first", "second", "alpha"),
    [("0100000010", "1110010000", 0.095), ("aabbdcccedda", "babbbccceddd", 0.692)],
)
def test_alpha_on_krippendorffs_binary_and_nominal_examples(first, second, alpha):
    assert krippendorff_alpha(table(first, second)) == pytest.approx(alpha, abs=5e-4)


@pytest.mark.parametrize("seed", range(5))
def test_label_figures_equal_scikit_learns_and_alpha_its_definition(seed):
    rng = random.Random(seed)
    first = rng.choices(EMOTION.labels, range(1, 9), k=60)
    second = [label if rng.random() < seed / 5 else rng.choice(EMOTION.labels) for label in first]
    tally = AgreementCounts(EMOTION)
    for one, other in zip(first, second, strict=True):
        tally.add(Answer(one), Answer(other))
    team, labels = tally.of_team(), tally.of_team()["labels"]
    assert tally.of_pair()["kappa"] == pytest.approx(cohen_kappa_score(first, second))
    assert team["confusion"] == confusion_matrix(first, second, labels=labels).tolist()
    assert team["specific"] == pytest.approx(f1_score(first, second, labels=labels, average=None))
    by_chance = [one != other for one, other in permutations(first + second, 2)]
    assert team["alpha"] == pytest.approx(1 - (1 - team["raw"]) * len(by_chance) / sum(by_chance))


def test_a_near_phrase_matches_by_overlap_alone():
    found = f1([mark("屏幕", "很清晰")], [mark("屏幕", "清晰")])
    assert found == {"targets": (1, 1), "phrases": (0, 1), "triples": (0, 1)}


def test_a_whole_mark_needs_the_same_polarity():
    found = f1([mark(None, "清晰", 1)], [mark(None, "清晰", -1)], WORD)
    assert found == {"words": (1, 1), "words_with_polarity": (0, 0)}


def test_any_mention_of_a_target_will_do_and_it_counts_once():
    first = [mark("屏幕", "很清晰"), mark("屏幕", "不贵")]
    second = [mark("屏幕", "不贵", start=7), mark("屏幕", "很清晰")]
    assert set(f1(first, second).values()) == {(1, 1)}
    assert f1(first, [mark("这块屏幕", "不贵")])["targets"] == (0, 1)


def test_an_implicit_target_is_no_target_and_matches_only_another():
    implicit, stated = [mark(None, "不贵")], [mark("屏幕", "不贵")]
    assert f1(implicit, implicit) == {"targets": (None, None), "phrases": (1, 1), "triples": (1, 1)}
    assert f1(implicit, stated) == {"targets": (0, 0), "phrases": (1, 1), "triples": (0, 0)}


def test_one_long_mark_matches_only_one_short_one():
    found = f1([mark(None, TEXT)], [mark(None, "清晰"), mark(None, "不贵")])
    assert found["phrases"] == (0, pytest.approx(2 / 3))


def test_spans_that_only_touch_do_not_overlap():
    assert f1([mark(None, "很")], [mark(None, "清晰")])["phrases"] == (0, 0)


SPANS = st.lists(st.tuples(st.integers(0, 8), st.integers(1, 4)), max_size=4, unique=True)


@given(SPANS, SPANS)
def test_overlap_finds_the_best_matching_whoever_comes_first(ours, theirs):
    ours, theirs = sorted(([(at, at + n) for at, n in each] for each in (ours, theirs)), key=len)
    best = max(
        sum(a[0] < b[1] and b[0] < a[1] for a, b in zip(ours, order, strict=False))
        for order in permutations(theirs)
    )
    first, second = ([Mark("好", span, 1) for span in spans] for spans in (ours, theirs))
    expected = 2 * best / (len(ours) + len(theirs)) if theirs else None
    assert f1(first, second, WORD)["words"][1] == expected
    assert f1(second[::-1], first, WORD) == f1(first, second, WORD)


def test_a_warning_needs_a_large_gap_and_enough_answers():
    team = {"a": (90, 100), "b": (88, 100), "c": (92, 100)}
    assert often_wrong(team | {"x": (55, 100)}) == {"x"}
    assert often_wrong(team | {"x": (0, 5)}) == set()
    assert often_wrong(team | {"x": (7, 10)}) == set()
    assert often_wrong({"a": (90_000, 100_000), "x": (85_000, 100_000)}) == set()
    assert often_wrong({"alone": (0, 100)}) == set()


@pytest.mark.parametrize(("answers", "share"), [(10, 0.9), (20, 0.6), (60, 0.8)])
def test_a_team_of_equals_is_seldom_warned(answers, share):
    rng = random.Random(1)

    def team():
        return {
            name: (sum(rng.random() < share for _ in range(answers)), answers) for name in range(20)
        }

    assert sum(bool(often_wrong(team())) for _ in range(300)) <= 9


def test_speed_is_set_against_the_others_usual_time():
    team = {"a": [9.0] * 40, "b": [12.0] * 40, "slow": [90.0] * 40, "brisk": [5.0] * 40}
    assert too_fast(team | {"x": [1.0] * 38 + [500.0] * 2}) == {"x"}
    assert too_fast(team | {"x": [1.0] * 5}) == set()
    assert too_fast({"alone": [0.1] * 100}) == set()


def test_a_person_is_compared_with_others_who_had_the_same_partner():
    beside_poor = {"good": (50, 100), "b": (11, 20)}
    beside_good = {"poor": (50, 100), "b": (19, 20), "c": (20, 20)}
    beside_b = {"good": (19, 20), "poor": (11, 20), "c": (95, 100)}
    assert often_wrong(beside_poor, beside_good, beside_b) == {"poor"}
    assert often_wrong({"good": (50, 100)}, {"poor": (50, 100)}, {"b": (99, 100)}) == set()


@pytest.mark.parametrize("right", range(20, 34))
def test_in_one_group_the_test_is_fishers(right):
    p = fisher_exact([[right, 40 - right], [90, 10]], alternative="less").pvalue
    assert bool(often_wrong({"x": (right, 40), "rest": (90, 100)})) == (p < 0.01 / 2)
