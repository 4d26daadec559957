import pytest

from analysis.methods import fit_method
from analysis.methods.retrieval import retrieve
from analysis.scoring import (
    TRACKS,
    measures_deeper_than,
    pool,
    pool_costs,
    run_from_predictions,
    write_run,
)
from annotation.kinds import WORD
from annotation.pairs import Pair
from tests.analysis.scoring.examples import COLLECTIONS, DOCUMENTS, checked, lines, summary


def word_run(*pairs):
    return checked("word", lines(*(f"1 a {pair} 上下文 1" for pair in pairs))).parsed()


@pytest.mark.parametrize("first_score", ["1", "1.00000001"])
def test_pooling_and_scoring_break_ties_as_trec_eval_does(first_score):
    source = lines(f"102 Q0 D1 1 {first_score} a", "102 Q0 E1 2 1 a")
    result = checked("retrieval", source)
    assert pool([result.run], 1) == [Pair("102", "E1")]
    assert summary("retrieval", source)["domains"]["影视"]["Rprec"] == 1
    assert "tied with another: 1" in str(result.warnings[0])


def test_words_are_pooled_for_each_domain_and_a_late_run_adds_only_what_is_new():
    one = word_run("D1 清晰", "D1 清晰", "D2 舒适", "D1 粗糙", "E1 动人")
    late = word_run("D2 舒适", "D2 清晰")
    first = pool([one], 2)
    assert {pair[:2] for pair in first} == {("清晰", "D1"), ("舒适", "D2"), ("动人", "E1")}
    assert pool([one, late], 2, first) == [Pair("清晰", "D2")]
    assert pool([one, late], 2) == pool([late, one], 2)
    assert pool_costs([one, late]) == [3, 4, 5] == [len(pool([one, late], n)) for n in (1, 2, 3)]
    assert pool_costs([one, late], first) == [0, 1, 2]


def test_measures_that_look_past_the_pool_are_named():
    deeper = set(measures_deeper_than(TRACKS["word"], 500))
    assert {"word_P_1000", "word_map", "word_f1"} <= deeper
    assert not {"word_P_100", "word_bpref", "word_judged"} & deeper
    assert not measures_deeper_than(TRACKS["word"], 500, [word_run("D1 清晰")])
    assert not measures_deeper_than(TRACKS["triple"], 1)


def test_a_word_method_gives_a_ranked_run_for_the_pool():
    predictions = fit_method("lexicon", WORD).predict([each.text for each in DOCUMENTS.values()])
    predicted = zip((f"{key}-1" for key in DOCUMENTS), predictions, strict=True)
    source = run_from_predictions(TRACKS["word"], COLLECTIONS["word"], predicted)
    assert not checked("word", source).warnings
    assert summary("word", source)["overall"]["polarity_recall"] == 1


def test_the_retrieval_baseline_puts_opinions_above_bare_mentions():
    documents = {
        "D1": "电池在背面。",
        "D2": "这块电池真的太差了。",
        "E1": "剧情很精彩。",
        "E2": "ＩＰＨＯＮＥ的電池在里面。另外剧情很精彩。",
    }
    rows = list(retrieve(documents, {"101": "电池", "102": "iPhone", "103": "房产税"}))
    assert [(row["topic"], row["id"], row["label"]) for row in rows] == [
        ("101", "D2", "negative"),
        ("101", "D1", "none"),
        ("101", "E2", "none"),
        ("102", "E2", "none"),
    ]
    assert not checked("retrieval", write_run(rows)).errors
    assert len(list(retrieve(documents, {"101": "电池"}, depth=1))) == 1
