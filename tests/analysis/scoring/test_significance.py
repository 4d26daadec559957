import numpy as np
import pytest
from scipy.stats import ttest_rel

from analysis.scoring import TRACKS, ScoreTable, UnitCounts, compare, overview, score
from analysis.scoring.significance import holm
from tests.analysis.scoring.examples import SENTENCES, checked, gold_of, jsonl, summary

RETRIEVAL = TRACKS["retrieval"]


def topics(values):
    names = [f"{number:03}" for number in range(len(values))]
    columns = {"opinion_map": np.array(values, float), "topics": np.ones(len(values))}
    return UnitCounts(names, ["甲", "乙"] * (len(values) // 2), columns)


def test_a_gap_between_means_gets_about_the_p_value_of_a_paired_t_test():
    random = np.random.default_rng(1)
    one = random.random(40)
    other = one - 0.03 + random.normal(0, 0.1, 40)
    first, _ = compare(RETRIEVAL, {"a": topics(one), "b": topics(other)})
    assert first.p_values["b"] == pytest.approx(ttest_rel(one, other).pvalue, rel=0.3)
    assert first.high - first.low == pytest.approx(2 * 1.96 * one.std() / 40**0.5, rel=0.1)


def test_among_sixty_runs_only_the_real_gaps_are_called_real():
    random = np.random.default_rng(2)
    runs = {f"r{n}": topics(random.normal(0.3, 0.05, 50)) for n in range(59)}
    runs["good"] = topics(random.normal(0.5, 0.05, 50))
    best, *rest = standings = compare(RETRIEVAL, runs)
    assert (best.name, best.rank, len(best.beats), best.level_with) == ("good", 1, 59, [])
    assert not any(each.beats for each in rest)
    assert str(rest[0].verdict).endswith("Too close to call: 58. Clearly ahead of it: 1.")
    assert standings == compare(RETRIEVAL, runs)


def test_two_topics_prove_nothing_and_equal_runs_share_a_rank():
    runs = {"a": topics([1, 1]), "b": topics([0, 0]), "c": topics([1, 1])}
    assert [(each.rank, each.beats) for each in compare(RETRIEVAL, runs)] == [
        (1, []),
        (1, []),
        (3, []),
    ]
    assert compare(RETRIEVAL, {"a": topics([1, 0])}, domain="乙")[0].value == 0


def test_documents_are_resampled_and_not_sentences():
    units = score(checked("triple", jsonl(*SENTENCES)).parsed(), gold_of("triple")).units
    assert units.names == ["D1", "E1", "E2", "E3"]
    assert units.columns["triple_matched"].tolist() == [3, 1, 1, 0]


def test_holm_steps_down():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_the_overview_has_the_best_and_the_median_of_each_domain():
    summaries = [summary("triple", jsonl(*SENTENCES[:count])) for count in (1, 3, 5)]
    table = overview([("任务3", TRACKS["triple"], summaries), ("任务4", RETRIEVAL, [])])
    recall = table.columns.index("Recall")
    found = {(row[1], row[4]): row[recall] for row in table.rows if row[2] == "Whole triple"}
    assert (found["影视", "Best"], found["影视", "Median"], found["Overall", "Median"]) == (
        1,
        0.5,
        0.8,
    )


def test_names_stay_text_in_every_format():
    table = ScoreTable(["名称", "F1"], [["=a|b_\\x&<i>\n%", 0.5], ["[1]", None]])
    assert table.csv().decode("utf-8-sig").splitlines()[1].startswith("\"'=a|b")
    assert table.markdown().splitlines()[1:3] == [
        "| --- | ---: |",
        r"| \=a\|b\_\\x\&\<i\> \% | 0.5000 |",
    ]
    assert table.latex().splitlines()[4:6] == [
        r"=a\textbar{}b\_\textbackslash{}x\&\textless{}i\textgreater{} \% & 0.5000 \\",
        r"{[}1] &  \\",
    ]
