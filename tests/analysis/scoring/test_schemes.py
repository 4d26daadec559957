import math
import random

import orjson
import pytest
from scipy.stats import pearsonr
from sklearn.metrics import accuracy_score, f1_score

from analysis.scoring import (
    TRACKS,
    Collection,
    ParsedRun,
    UnitCounts,
    check_run,
    compare,
    list_mistakes,
    overview,
    read_gold,
    sample_run,
    score,
    track_type,
    tracks_for,
    write_run,
)
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import with_scheme

TEXT = "汤头很鲜，就是太贵，WiFi很快，小王说"
STARS = {"name": "stars", "type": "number", "min": 1, "max": 5}


def preset(name, **options):
    kind = PRESETS[name].kind
    return track_type(kind.name, kind, **options)


def of_fields(*fields, labels=()):
    scheme = {"labels": list(labels), "fields": list(fields)}
    return track_type("sentence", with_scheme("sentence", scheme))


def numbered(rows):
    return [{"id": f"s{n}", "text": TEXT, **row} for n, row in enumerate(rows) if row is not None]


def check(track, run, size=1):
    return check_run(
        track, write_run(numbered(run)), Collection({f"s{n}": TEXT for n in range(size)})
    )


def sides(track, run, gold):
    parsed = ParsedRun.loads(check(track, run, len(gold)).parsed().dumps())
    return parsed, read_gold(track, numbered(gold))


def overall(track, run, gold):
    return score(*sides(track, run, gold)).summary["overall"]


def mark(target, phrase, category="质量", polarity=1, **more):
    return {"target": target, "phrase": phrase, "category": category, "polarity": polarity, **more}


def point(target, phrase, valence, arousal, category="质量"):
    return mark(target, phrase, category, None, valence=valence, arousal=arousal)


def marks(*each):
    return [{"triples": list(each)}]


def mistakes(track, run, gold):
    return [(m.kind, m.given, m.wanted) for m in list_mistakes(*sides(track, run, gold))]


@pytest.mark.parametrize("name", TRACKS)
def test_a_kind_without_a_scheme_has_the_usual_track(name):
    assert track_type(name, PRESETS[name].kind) is TRACKS[name]


@pytest.mark.parametrize("name", PRESETS)
def test_the_sample_run_passes_and_scores_full_marks_against_itself(name):
    for track in tracks_for(PRESETS[name].kind):
        if track.has_topics:
            continue
        collection = Collection({"a": TEXT, "b": "很好看"})
        source = sample_run(track, collection)
        checked = check_run(track, source, collection)
        rows = [orjson.loads(line) for line in source.data.splitlines()]
        gold = read_gold(track, [{**row, "text": collection.sentences[row["id"]]} for row in rows])
        assert not checked.warnings
        assert score(checked.parsed(), gold).summary["overall"][track.primary] == 1
        assert not list(list_mistakes(checked.parsed(), gold))


def test_a_tuple_needs_its_category_and_counts_implicit_and_neutral_marks():
    gold = marks(
        mark("汤头", "很鲜"),
        mark(None, "太贵", "价格", -1),
        mark("WiFi", None, "功能", 0),
        mark(None, None, "整体"),
    )
    run = marks(
        mark("汤头", "很鲜", "外观"), mark(None, "太贵", "价格", -1), mark(None, None, "整体")
    )
    found = overall(preset("quadruple"), run, gold)
    assert preset("quadruple").primary == "tuple_f1"
    assert found["triple_f1"] == 1
    assert (found["tuple_precision"], found["tuple_recall"]) == pytest.approx((2 / 3, 2 / 4))
    assert found["spans_f1"] == pytest.approx(6 / 7)
    assert found["category_accuracy"] == found["category_macro_f1"] == pytest.approx(2 / 3)
    assert overall(preset("quadruple", without=["category"]), run, gold)["tuple_f1"] == 6 / 7
    assert mistakes(preset("quadruple"), run, gold) == [
        ("value", mark("汤头", "很鲜", "外观"), mark("汤头", "很鲜")),
        ("missed", None, mark("WiFi", None, "功能", 0)),
    ]


def test_listing_every_category_gains_nothing():
    run = marks(*(mark("汤头", "很鲜", each) for each in ("外观", "质量", "价格")))
    found = overall(preset("quadruple"), run, marks(mark("汤头", "很鲜")))
    assert (found["tuple_f1"], found["category_accuracy"]) == (0.5, 0)


def test_an_omitted_field_earns_nothing_and_is_told():
    track, run = preset("dimensional"), marks({"target": "汤头", "phrase": "很鲜", "polarity": 1})
    found = overall(track, run, marks(point("汤头", "很鲜", 7, 6)))
    assert found[track.primary] == found["triplet_cf1"] == found["category_accuracy"] == 0
    assert found["valence_rmse"] == 6
    assert [str(warning).split("“")[1].split("”")[0] for warning in check(track, run).warnings] == [
        "category",
        "valence",
        "arousal",
    ]


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (point("汤头", "很鲜", 10, 5), "from 1 to 9"),
        (point("汤头", "很鲜", 5, 5, "无"), "not an option"),
    ],
)
def test_a_value_outside_the_scheme_is_refused_unless_the_scheme_is_open(wrong, cause):
    [error] = check(preset("dimensional"), marks(wrong)).errors
    assert error.line == 1
    assert cause in str(error)
    found = overall(
        preset("dimensional", is_open=True), marks(wrong), marks(point("汤头", "很鲜", 9, 5))
    )
    assert found["quadruplet_cf1"] == 0


def test_dimabsas_continuous_f1():
    gold = marks(
        point("汤头", "很鲜", 7, 6),
        point(None, "太贵", 3, 6, "价格"),
        point("WiFi", "很快", 5, 5, "功能"),
    )
    run = marks(
        point("汤头", "很鲜", 4, 2),
        point(None, "太贵", 3, 6, "价格"),
        point(None, "太贵", 3, 6, "整体"),
        point("wifi", "很快", 5, 5, "功能"),
        point("没有这个词", "很快", 5, 5),
    )
    found, near = overall(preset("dimensional"), run, gold), 1 - 5 / math.sqrt(128)
    assert found["triplet_cprecision"] == pytest.approx((near + 1) / 5)
    assert found["triplet_crecall"] == pytest.approx((near + 1) / 3)
    assert found["quadruplet_cf1"] == pytest.approx(2 * (near + 2) / 8)
    assert found["valence_rmse"] == pytest.approx(math.sqrt(9 / 2))
    assert preset("dimensional").primary == "quadruplet_cf1"
    assert preset("dimensional", without=["category"]).primary == "triplet_cf1"


def test_an_exact_duplicate_earns_nothing_in_dimabsa():
    one = point("汤头", "很鲜", 7, 6)
    assert overall(preset("dimensional"), marks(one, one), marks(one))["quadruplet_cf1"] == 0
    assert overall(preset("dimensional"), marks(one), marks(one, one))["quadruplet_cprecision"] == 2


def test_any_number_on_a_mark_is_in_the_main_measure():
    track = track_type("triple", with_scheme("triple", {"mark_fields": [STARS]}))
    gold = marks(mark("汤头", "很鲜", stars=5), mark("WiFi", "很快", stars=1))
    run = marks(mark("汤头", "很鲜", stars=4), mark("WiFi", "很快", stars=5))
    assert track.primary == "continuous_cf1"
    assert overall(track, run, gold)["continuous_cf1"] == pytest.approx(0.75 / 2)


def test_further_and_outside_spans():
    gold = marks(mark("汤头", "很鲜", holder="小王"), mark("WiFi", "很快"))
    found = overall(preset("holder"), marks(mark("汤头", "很鲜"), mark("WiFi", "很快")), gold)
    assert (found["triple_f1"], found["tuple_f1"], found["holder_f1"]) == (1, 0.5, 0)
    gold = marks(mark("话题", None), mark("汤头", None))
    assert (
        overall(preset("targets"), marks(mark("话题", None), mark("汤头", "很鲜")), gold)[
            "tuple_f1"
        ]
        == 1
    )


def test_stance():
    gold = ["favor", "favor", "against", "neither", "neither"]
    run = ["favor", "against", "against", "favor", "neither"]
    rows = ([{"label": label} for label in side] for side in (run, gold))
    found = overall(preset("stance"), *rows)
    assert preset("stance").primary == "stance_macro_f1"
    assert found["stance_macro_f1"] == pytest.approx((1 / 2 + 2 / 3) / 2)
    assert found["macro_f1"] == pytest.approx(f1_score(gold, run, average="macro"))
    assert found["accuracy"] == 0.6


def test_a_grid():
    gold = [{"aspects": {"服务": 1, "价格": -1}}, {"aspects": {"服务": 1}}, {"aspects": {}}]
    run = [{"aspects": {"服务": 1, "价格": 0}}, None, {"aspects": {"服务": 1}}]
    found = overall(preset("grid"), run, gold)
    assert found == pytest.approx(
        {"aspects_accuracy": 1 / 3, "aspects_micro_f1": 1 / 3, "aspects_macro_f1": (1 / 2 + 0) / 2}
    )
    assert mistakes(preset("grid"), run, gold) == [
        ("missed", None, {"aspects": {"服务": 1}}),
        ("value", {"aspects": {"价格": 0}}, {"aspects": {"价格": -1}}),
        ("value", {"aspects": {"服务": 1}}, {"aspects": {"服务": None}}),
    ]
    assert "has no “aspects”" in str(check(preset("grid"), [{"label": "positive"}]).errors[0])


def test_fields_agree_with_scikit_learn_and_scipy():
    options, chance = list("abcd"), random.Random(1)
    track = of_fields(
        {"name": "one", "type": "choice", "options": options},
        {"name": "many", "type": "choices", "options": options},
        STARS,
    )
    run, gold = (
        [
            {
                "one": chance.choice(options),
                "many": chance.sample(options, chance.randrange(4)),
                "stars": chance.uniform(1, 5),
            }
            for _ in range(60)
        ]
        for _ in range(2)
    )
    found = overall(track, run, gold)
    one, stars = (
        [[row[name] for row in side] for side in (gold, run)] for name in ("one", "stars")
    )
    many = [[[each in row["many"] for each in options] for row in side] for side in (gold, run)]
    expected = {
        "one_accuracy": accuracy_score(*one),
        "one_macro_f1": f1_score(*one, average="macro"),
        "many_micro_f1": f1_score(*many, average="micro"),
        "many_macro_f1": f1_score(*many, average="macro"),
        "stars_rmse": math.dist(*stars) / math.sqrt(60),
        "stars_pearson": pearsonr(*stars)[0],
    }
    product = (
        expected["one_macro_f1"] * expected["many_micro_f1"] * (1 - expected["stars_rmse"] / 4)
    )
    expected["combined_score"] = product ** (1 / 3)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_a_second_emotion_is_in_the_main_measure():
    gold = [{"label": "anger", "label2": "fear"}, {"label": "like", "label2": None}]
    found = overall(preset("emotions"), [{"label": "anger"}, {"label": "like"}], gold)
    assert (found["macro_f1"], found["label2_accuracy"]) == (1, 0.5)
    assert found[preset("emotions").primary] == pytest.approx(math.sqrt(1 / 3))


def test_names_that_would_clash_get_a_prefix():
    choice = {"type": "choice", "options": ["x", "y"]}
    track = of_fields({"name": "a", **choice}, labels=["a", "a_macro", "macro"])
    assert len(track.measures) == sum(len(each.statistics) for each in track.criteria)
    assert "field_a_accuracy" in track.measures


def test_the_lower_rmse_ranks_first():
    track, gold = of_fields(STARS), [{"stars": 1 + n % 3} for n in range(40)]
    runs = {
        name: [{"stars": row["stars"] + off} for row in gold]
        for name, off in (("far", 2), ("near", 0.5))
    }
    scores = {name: score(*sides(track, run, gold)) for name, run in runs.items()}
    best, worst = compare(track, {name: each.units for name, each in scores.items()})
    assert (best.name, best.rank, best.beats, worst.rank) == ("near", 1, ["far"], 2)
    assert (best.low, best.value, best.high) == pytest.approx((0.5, 0.5, 0.5))
    table = overview([("", track, [each.summary for each in scores.values()])])
    assert table.rows[0][4:6] == ["Best", 0.5]


def test_every_measure_has_an_interval_around_its_value_in_each_domain():
    track, chance = preset("dimensional"), random.Random(2)
    gold, *runs = (
        [
            {
                "domain": "ab"[n % 2],
                "triples": [
                    point("汤头", "很鲜", chance.randint(1, 9), 5, chance.choice(["质量", "价格"]))
                ],
            }
            for n in range(40)
        ]
        for _ in range(2)
    )
    scores = {str(n): score(*sides(track, run, gold)) for n, run in enumerate([gold, *runs])}
    units = {name: UnitCounts.loads(each.units.dumps()) for name, each in scores.items()}
    for name in (*track.key_measures, "valence_pearson"):
        for options, part in (({}, "overall"), ({"macro": True}, "macro"), ({"domain": "a"}, "a")):
            for ranked in compare(track, units, name, **options):
                summary = scores[ranked.name].summary
                assert ranked.value == pytest.approx((summary | summary["domains"])[part][name])
                assert ranked.low - 1e-9 <= ranked.value <= ranked.high + 1e-9
    assert compare(track, units, "category_macro_f1")[0].beats == ["1"]


def test_a_field_of_retrieval_is_scored_on_the_relevant_documents():
    track = track_type("retrieval", with_scheme("retrieval", {"fields": [STARS]}))
    gold = [
        {"id": "a", "topic": "1", "label": "positive", "stars": 5},
        {"id": "b", "topic": "1", "label": "irrelevant", "stars": 1},
    ]
    run = write_run([{"id": "a", "topic": "1", "score": 2, "stars": 4}])
    judged = read_gold(track, gold)
    scores = score(check_run(track, run, judged.collection()).parsed(), judged)
    assert (scores.summary["overall"]["opinion_map"], scores.summary["overall"]["stars_rmse"]) == (
        1,
        1,
    )
    assert compare(track, {"": scores.units})[0].value == pytest.approx(math.sqrt(0.75))


def test_a_words_field_and_a_triples_own_label():
    track = track_type("word", with_scheme("word", {"mark_fields": [STARS]}))
    run, gold = ([{"words": [{"word": "鲜", "polarity": 1, "stars": n}]}] for n in (2, 5))
    assert overall(track, run, gold)[track.primary] == 0.25
    track = track_type("triple", with_scheme("triple", {"labels": ["问", "答"]}))
    [row] = marks(mark("汤头", "很鲜"))
    assert overall(track, [row | {"label": "问"}], [row | {"label": "问"}])[track.primary] == 1
    assert overall(track, [row], [row | {"label": "问"}])[track.primary] == 0
    assert mistakes(track, [row | {"label": "答"}], [row | {"label": "问"}]) == [
        ("label", {"label": "答"}, {"label": "问"})
    ]
