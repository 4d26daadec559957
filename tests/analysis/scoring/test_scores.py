import json
import subprocess
import sys
from math import log2

import pytest

from analysis.scoring import (
    TRACKS,
    Collection,
    ParsedRun,
    UnitCounts,
    check_run,
    compare,
    list_mistakes,
    read_gold,
    sample_run,
    score,
    tracks_for,
)
from annotation.kinds import KINDS
from baobian.errors import InputError
from tests.analysis.scoring.examples import (
    COLLECTIONS,
    GOLD,
    SENTENCES,
    checked,
    figures,
    gold_of,
    jsonl,
    lines,
    summary,
    triples,
    words,
)

RUN = jsonl(
    {"id": "D1-1", **triples(("屏幕", "很亮", 1), ("屏幕", "很亮", 1), ("屏幕", "费电", -1))},
    {"id": "D1-2", **triples(("音质", "好", -1), (None, "太贵", -1))},
    {"id": "E1-1", **triples(("剧情", "拖沓", -1), ("配乐", "一般", 0))},
    {"id": "E3", **triples(("票价", "最低", 1), ("票价", "低", 1))},
)
WORDS = lines(
    "1 a D1 便宜 价格便宜 1",
    "1 a D1 清晰 屏幕清晰 1",
    "1 a D1 包装 包装简单 1",
    "1 a D2 舒适 手感舒适 1",
    "1 a D1 粗糙 做工粗糙 1",
    "1 a E1 拖沓 剧情拖沓 -1",
)
UNSETTLED_WORD = [{"id": "D1-1", "document": "D1", "word": "便宜"}]


def scored_alone(track, gold_rows, *rows):
    gold = read_gold(TRACKS[track], gold_rows)
    run = check_run(TRACKS[track], jsonl(*rows), Collection(gold.texts)).parsed()
    return score(run, gold).summary


def test_triples_are_scored_whole_by_target_and_by_phrase():
    scores = summary("triple", RUN)
    # Matched, in the run, in the gold: whole 2, 6, 5; targets 3, 4, 4; phrases 3, 6, 5.
    assert figures(scores["overall"], "triple") == [2 / 6, 2 / 5, 4 / 11]
    assert figures(scores["overall"], "target") == [3 / 4, 3 / 4, 3 / 4]
    assert figures(scores["overall"], "phrase") == [3 / 6, 3 / 5, 6 / 11]
    assert figures(scores["domains"]["电子"], "triple") == [1 / 3, 1 / 3, 1 / 3]
    assert figures(scores["domains"]["影视"], "triple") == [1 / 3, 1 / 2, 2 / 5]
    assert figures(scores["macro"], "triple") == [1 / 3, 5 / 12, 11 / 30]
    assert list(scores["counts"].values()) == [5, 4, 1, 0, 0]


def test_implicit_and_neutral_triples_count_on_request():
    for options, recall in [
        ({"keep_implicit": True}, 3 / 6),
        ({"keep_neutral": True}, 3 / 6),
        ({"keep_implicit": True, "keep_neutral": True}, 4 / 7),
    ]:
        assert summary("triple", RUN, **options)["overall"]["triple_recall"] == recall


def test_lenient_scores_credit_shared_characters_where_polarities_agree():
    overall = summary("triple", RUN)["overall"]
    # 费电 has 4/5 of 太费电 and the whole target. 好 has the wrong polarity.
    assert overall["triple_lenient_recall"] == pytest.approx((2 + 0.9) / 5)
    assert overall["phrase_lenient_recall"] == pytest.approx((3 + 0.8) / 5)
    assert overall["target_lenient_f1"] == overall["target_f1"]


def test_a_gold_triple_gives_lenient_credit_once_to_the_nearest():
    run = jsonl({"id": "D1-1", **triples(("屏幕", "电", -1), ("屏幕", "费电", -1))})
    assert summary("triple", run)["overall"]["triple_lenient_precision"] == pytest.approx(0.9 / 2)


def test_sentence_labels_follow_from_triples_with_implicit_targets_too():
    overall = summary("sentence", RUN)["overall"]
    # D1-1 and E1-1 are right, D1-2 is mixed and not negative, E2-1 is missed and E3 is spurious.
    assert figures(overall, "opinion") == [3 / 4, 3 / 4, 3 / 4]
    assert figures(overall, "polarity") == [2 / 4, 2 / 4, 2 / 4]


def test_a_stated_label_overrides_the_triples_and_may_be_a_code():
    run = jsonl({**SENTENCES[0], "label": "none"}, {"id": "E1-1", "label": -1})
    assert figures(summary("sentence", run)["overall"], "polarity") == [1, 0.25, 0.4]


def test_each_domain_is_ranked_by_confidence_and_then_by_line():
    rows = [("E1-1", -1, 0.5), ("E2-1", -1, 0.5), ("E3", 1, 0.9), ("D1-1", "mixed", None)]
    run = jsonl(*({"id": key, "label": label, "confidence": c} for key, label, c in rows))
    scores, names = summary("sentence", run), ("P_100", "Rprec", "map")
    assert figures(scores["domains"]["影视"], "opinion", names) == [0.02, 1 / 2, 7 / 12]
    assert figures(scores["domains"]["影视"], "polarity", names) == [0.01, 1 / 2, 1 / 4]
    assert figures(scores["overall"], "polarity", names) == [0.01, 1 / 2, 3 / 8]
    assert "tied with another: 1" in str(*checked("sentence", run).warnings)


def test_words_in_sentences_are_scored_with_and_without_polarity():
    marks = words(("精细", 1), ("失真", -1), ("不错", 1))
    gold = [{"id": "1", "text": "做工不精细，声音失真，价位不错", **marks}]
    row = {"id": "1", **words(("精细", -1), ("失真", -1), ("价位", 0))}
    scores = scored_alone("word", gold, row)
    assert figures(scores["overall"], "word") == [1, 2 / 3, 4 / 5]
    assert figures(scores["overall"], "polarity") == [1 / 2, 1 / 3, 2 / 5]
    assert (scores["domains"], scores["macro"]) == ({}, scores["overall"])


def test_pooled_words_match_by_document_and_an_unresolved_one_gives_up_its_rank():
    scores = summary("word", WORDS, UNSETTLED_WORD)
    # In 电子: right, wrong, not judged, right but for its polarity. One more is missed.
    digital, names = scores["domains"]["电子"], ("precision", "Rprec", "map", "bpref")
    assert figures(digital, "word", names) == [2 / 4, 1 / 3, (1 + 2 / 4) / 3, 1 / 3]
    assert figures(digital, "polarity", names) == [1 / 4, 1 / 3, 1 / 3, 1 / 3]
    assert figures(scores["overall"], "word", ("Rprec", "judged")) == [2 / 4, 4 / 5]
    assert scores["macro"]["word_Rprec"] == pytest.approx(2 / 3)
    assert list(scores["counts"].values()) == [5, 4, 1, 1, 1]


def test_retrieval_is_scored_for_relevance_and_for_opinion():
    run = lines("101 Q0 E1 1 9 a", "101 Q0 D2 2 8 a", "101 Q0 E2 3 7 a", "101 Q0 D1 4 6 a")
    digital = summary("retrieval", run)["domains"]["电子"]
    names = ("map", "Rprec", "P_5", "bpref", "ndcg")
    graded = (1 / log2(3) + 2 / log2(5)) / (2 + 1 / log2(3))
    assert figures(digital, "", names) == [(1 / 2 + 2 / 4) / 2, 1 / 2, 2 / 5, 0, graded]
    assert figures(digital, "opinion", names) == [1 / 4, 0, 1 / 5, 0, 1 / log2(5)]
    assert digital["judged"] == 3 / 4
    unresolved = [{"id": "E2", "topic": "101"}]
    assert summary("retrieval", run, unresolved)["domains"]["电子"]["opinion_map"] == 1 / 3


def test_a_topic_that_a_run_omits_scores_zero():
    run = lines("101 Q0 D1 1 2 a", "101 Q0 D2 2 1 a")
    scores = summary("retrieval", run)
    assert (scores["overall"]["map"], scores["counts"]["omitted_topics"]) == (0.5, 1)
    assert "Topics with no document: 1" in str(*checked("retrieval", run).warnings)


def test_emotion_has_accuracy_and_the_mean_f1_of_the_labels_in_the_gold():
    labels = {"D1-1": "anger", "D1-2": "like", "E1-1": "like", "E2-1": "fear"}
    overall = summary("emotion", jsonl(*({"id": k, "label": v} for k, v in labels.items())))
    assert overall["overall"]["accuracy"] == 2 / 5
    assert overall["overall"]["macro_f1"] == pytest.approx((2 / 3 + 1 / 2 + 0) / 3)


def test_a_span_alone_or_at_another_mention_matches_by_its_string():
    mark = {"target_span": [6, 8], "phrase": "很亮", "phrase_span": [2, 4], "polarity": 1}
    scores = scored_alone("triple", SENTENCES[:1], {"id": "D1-1", "triples": [mark]})
    assert figures(scores["overall"], "triple") == [1, 1 / 2, 2 / 3]


def test_the_same_triple_in_another_sentence_is_no_match():
    gold = [SENTENCES[3], {"id": "E9", "text": "有人说特效很棒", "label": "none"}]
    scores = scored_alone("triple", gold, {"id": "E9", **triples(("特效", "很棒", 1))})
    assert set(scores["overall"].values()) == {0}


def test_a_null_phrase_counts_as_a_triple_and_a_target_but_not_as_a_phrase():
    marks = triples(("赠品", None, 1), ("物流", "快", 1))
    gold = [{"id": "1", "text": "有赠品，物流快", **marks}]
    overall = scored_alone("triple", gold, {"id": "1", **triples(("物流", "快", 1))})["overall"]
    assert [overall[f"{name}_recall"] for name in ("triple", "target", "phrase")] == [0.5, 0.5, 1]


def test_rows_with_no_gold_yet_are_left_out_and_counted():
    run = jsonl(SENTENCES[3], {"id": "X-1", **triples(("键盘", "差", -1))})
    scores = summary("triple", run, [{"id": "X-1"}])
    assert figures(scores["overall"], "triple") == [1, 1 / 5, 1 / 3]
    assert scores["counts"] == {
        "gold": 5,
        "answered": 1,
        "omitted": 4,
        "unjudged": 1,
        "unresolved": 1,
    }


@pytest.mark.parametrize(
    ("track", "run", "expected"),
    [
        (
            "triple",
            RUN,
            "polarity D1-2, boundary D1-1, spurious E3, spurious E3, missed E2-1",
        ),
        ("sentence", RUN, "polarity D1-2, spurious E3, missed E2-1"),
        ("word", WORDS, "polarity D1, spurious D1, missed D2"),
        (
            "retrieval",
            lines("101 Q0 E1 1 9 a", "101 Q0 E2 1 8 a", "101 Q0 D1 1 7 a", "4 a 102 E1 1 1 1"),
            "polarity E1, spurious E1, missed D2",
        ),
        (
            "emotion",
            jsonl(*GOLD["emotion"][2:], {"id": "D1-1", "label": "fear"}),
            "label D1-1, missed D1-2",
        ),
    ],
)
def test_mistakes_are_told_apart(track, run, expected):
    found = list(list_mistakes(checked(track, run).parsed(), gold_of(track)))
    assert ", ".join(f"{each.kind} {each.id}" for each in found) == expected
    assert all(each.text and each.domain and each.given != each.wanted for each in found)


def test_a_project_feeds_its_own_track_first():
    fed = {kind: [track.name for track in tracks_for(kind)] for kind in KINDS}
    assert fed == {kind: [kind] for kind in KINDS} | {"triple": ["triple", "sentence"]}


@pytest.mark.parametrize("name", TRACKS)
def test_every_track_keeps_the_contract(name):
    track, gold = TRACKS[name], gold_of(name)
    ideal = sorted(GOLD[name], key=lambda row: row.get("label") == "none")
    run = ParsedRun.loads(checked(name, jsonl(*ideal)).parsed().dumps())
    perfect = score(run, gold)
    assert (
        perfect.summary == summary(name, jsonl(*ideal)) == json.loads(json.dumps(perfect.summary))
    )
    assert list(perfect.summary["overall"]) == list(track.measures)
    assert perfect.summary["overall"][track.primary] == 1
    assert not list(list_mistakes(run, gold))
    silent = score(ParsedRun(name), gold)
    assert set(silent.summary["overall"].values()) == {0}
    sample = score(checked(name, sample_run(track, COLLECTIONS[name])).parsed(), gold)
    units = {
        "all": UnitCounts.loads(perfect.units.dumps()),
        "some": sample.units,
        "none": silent.units,
    }
    for measure in (each.name for each in track.measures.values() if each.is_testable):
        for part, macro in [("overall", False), ("macro", True)]:
            values = {each.name: each.value for each in compare(track, units, measure, macro=macro)}
            assert values["some"] == pytest.approx(sample.summary[part][measure])
    assert not set(track.headlines) - set(track.measures[track.primary].criterion.statistics)


def test_importing_loads_no_heavy_library():
    heavy = "{'numpy', 'scipy', 'jieba', 'bm25s', 'pytrec_eval', 'django'}"
    code = f"import sys, analysis.scoring; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0


def test_word_gold_cannot_mix_candidates_with_whole_sentences():
    first, *rest = GOLD["word"]
    with pytest.raises(InputError, match="in every row"):
        read_gold(TRACKS["word"], [first | {"candidate": None}, *rest])
