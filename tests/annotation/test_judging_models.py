import json
import random
import subprocess
import sys
from collections import Counter
from itertools import permutations
from statistics import fmean

import pytest
from django.core.management import CommandError, call_command
from scipy import stats

from annotation.agreement.alternative import AlternativeTest, score
from annotation.agreement.audit import Audit
from annotation.consensus import settle
from annotation.kinds import SENTENCE, TRIPLE
from annotation.kinds.answers import Answer
from annotation.kinds.schemes import with_scheme

YES, NO = Answer("positive"), Answer("negative")


@pytest.fixture
def agreement(tmp_path, capsys):
    def run(rows, *arguments, name="answers.jsonl"):
        text = rows if isinstance(rows, str) else "\n".join(map(json.dumps, rows))
        (tmp_path / name).write_text(text, "utf-8")
        call_command("agreement", str(tmp_path / name), "--json", *arguments)
        out, err = capsys.readouterr()
        return json.loads(out) | {"said": err}

    return run


def rows_of(items):
    return [
        {"id": f"i{number}", "annotator": name, "label": label}
        for number, given in enumerate(items)
        for name, label in given.items()
    ]


@pytest.mark.parametrize("seed", range(4))
def test_the_test_follows_its_definition_with_scipys_statistics(seed, agreement):
    rng, skills = random.Random(seed), {f"p{n}": 0.6 + n / 20 for n in range(8)} | {"m": 0.8}
    items = [
        {
            name: "甲" if rng.random() < skills[name] else rng.choice("乙丙")
            for name in [*rng.sample(sorted(skills)[1:], rng.randint(1, 4)), "m"]
        }
        for _ in range(300)
    ]
    wins = {name: [] for name in sorted(skills)[1:]}
    for given in (each for each in items if len(each) > 2):
        for name in given.keys() - {"m"}:
            others = [label for who, label in given.items() if who not in (name, "m")]
            person, model = others.count(given[name]), others.count(given["m"])
            wins[name].append((person >= model, model >= person))
    leads = [[person - model for person, model in each] for each in wins.values()]
    p = [stats.ttest_1samp(each, 0.15, alternative="less").pvalue for each in leads]
    found = agreement(rows_of(items), "--model", "m", "--epsilon", "0.15")["model"]
    assert [each["p"] for each in found["people"]] == pytest.approx(p)
    assert found["winning_rate"] == fmean(stats.false_discovery_control(p, method="by") <= 0.05)
    advantage = fmean(fmean(model for _, model in each) for each in wins.values())
    assert found["advantage_probability"] == pytest.approx(advantage)


@pytest.mark.parametrize(("model", "items", "rate"), [(YES, 30, 1), (NO, 30, 0), (YES, 29, None)])
def test_a_person_needs_thirty_items_and_no_variance(model, items, rate):
    test = AlternativeTest(SENTENCE)
    test.add(model, {"a": YES, "b": YES}, items)
    assert test.result()["winning_rate"] == rate


def test_numbers_are_scored_by_their_rmse_and_marks_by_their_mean_f1():
    field = {"name": "stars", "type": "number", "min": 0, "max": 10}
    kind = with_scheme("sentence", {"labels": [], "fields": [field]})
    rated = [kind.clean("", {"stars": stars}) for stars in (5, 4, 8)]
    assert score(kind, rated[0], Counter(rated[1:])) == pytest.approx(1 - 5**0.5 / 10)
    marks = [{"phrase": phrase, "polarity": 1} for phrase in "好快"]
    one, both, none = (TRIPLE.clean("好快", {"triples": marks[:n]}) for n in (1, 2, 0))
    assert score(TRIPLE, one, Counter([one, both, none])) == pytest.approx((1 + 2 / 3 + 0) / 3)
    assert score(TRIPLE, none, Counter([none, Answer("void")])) == 0.5


def test_alpha_is_among_people_for_any_number_on_an_item(agreement):
    # Krippendorff (2011), “Computing Krippendorff's Alpha-Reliability”: four observers.
    coders = "123321412...", "1233224125.3", ".3332342251.", "12332441251.", "111111111111"
    items = [
        {name: int(label) for name, label in zip("abcdm", unit, strict=True) if label != "."}
        for unit in zip(*coders, strict=True)
    ]
    found = agreement(rows_of(items), "--model", "m")
    assert (found["n"], found["alpha"]) == (11, pytest.approx(0.743, abs=5e-4))
    assert "fewer than two people answered: 1" in found["said"]
    assert agreement(rows_of(items), "--without", "m")["alpha"] == found["alpha"]


@pytest.mark.parametrize(
    "labels",
    [("1", "positive", "-1", "负面"), ("0", "0", "1", "1.0"), ("Good", "good", "bad", "bad")],
)
def test_a_table_may_spell_its_labels_as_the_importer_allows(labels, agreement):
    text = "id,annotator,label\nx,a,{}\nx,b,{}\ny,a,{}\ny,b,{}\n".format(*labels)
    assert agreement(text, name="answers.csv")["alpha"] == 1


@pytest.mark.parametrize("marks", ["triples", "words"])
def test_marks_are_compared(marks, agreement):
    key = "phrase" if marks == "triples" else "word"
    rows = [
        {"id": "x", "text": "很好", "annotator": name, marks: [{key: string, "polarity": 1}]}
        for name, string in (("a", "很好"), ("b", "好"), ("c", "好"))
    ]
    *_, whole = agreement(rows)["marks"].values()
    assert (whole["exact"], whole["overlap"]) == (1 / 3, 1)


@pytest.mark.parametrize(
    ("more", "arguments", "message"),
    [
        ([{"id": "i0", "label": "none"}], [], "3.*no “annotator”"),
        ([{"id": "i0", "annotator": "a", "label": "mixed"}], [], "a has two different"),
        ([], ["--model", "m"], "No annotator is m. Found: a, b"),
        ([], ["--model", "a", "--epsilon", "nan"], "--epsilon"),
    ],
)
def test_bad_input_names_its_cause(more, arguments, message, agreement):
    with pytest.raises(CommandError, match=message):
        agreement(rows_of([{"a": "none", "b": "none"}]) + more, *arguments)


def test_scipy_is_not_loaded_until_a_test_is_made():
    code = "import sys, annotation.agreement.alternative; assert 'scipy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def audit_of(rng, model_accuracy, items=300):
    audit = Audit(SENTENCE)
    for _ in range(items):
        model, a, b, c = (YES if rng.random() < p else NO for p in (model_accuracy, 0.9, 0.9, 0.9))
        audit.add(model, [a, b], *((a, a) if a == b else (c, model)))
    return audit.result()


@pytest.mark.parametrize(("accuracy", "warnings"), [(0.9, range(4)), (0.6, [60])])
def test_the_audits_intervals_cover_and_only_a_poor_model_is_warned_of(accuracy, warnings):
    rng = random.Random(1)
    results = [audit_of(rng, accuracy) for _ in range(60)]
    contested = 2 * 0.9 * 0.1
    truths = {
        "changed": contested * sum(p * (1 - q) for p, q in permutations((accuracy, 0.9))),
        "loss": contested * (0.9 - accuracy),
    }
    for name, truth in truths.items():
        limits = [each[name] for each in results]
        assert sum(each.get("low", 0) <= truth <= each["high"] for each in limits) >= 54
    assert sum(each["harmful"] for each in results) in warnings


@pytest.mark.parametrize(("seats", "accuracy"), [(3, 0.85), (3, 0.5), (5, 0.85), (5, 0.1)])
def test_the_audit_holds_with_more_seats(seats, accuracy):
    rng, results = random.Random(1), []
    for _ in range(20):
        audit = Audit(SENTENCE)
        for _ in range(300):
            model, *people = (YES if rng.random() < p else NO for p in (accuracy, *[0.85] * seats))
            golds = (settle(SENTENCE, each, seats) for each in (people, [model, *people[1:]]))
            audit.add(model, people, *(each.answer for each in golds))
        results.append(audit.result())
    # The first seat decides where the others are tied.
    loss = stats.binom.pmf(seats // 2, seats - 1, 0.85) * (0.85 - accuracy)
    assert fmean(each["loss"]["share"] for each in results) == pytest.approx(loss, abs=0.02)
    assert sum(loss <= each["loss"]["high"] for each in results) >= 18
    assert sum(each["harmful"] for each in results) in (range(18, 21) if loss else range(2))


def test_items_that_wait_for_a_third_person_do_not_hide_harm():
    audit = Audit(SENTENCE)
    audit.add(YES, [YES, YES], YES, YES, 80)
    audit.add(NO, [YES, NO], None, NO, 10)
    assert audit.result()["changed"]["high"] > 10 / 90
    audit.add(NO, [YES, NO], YES, NO, 10)
    assert audit.result()["changed"]["share"] == 0.2


def test_an_annotator_whom_the_file_calls_a_model_is_no_person(agreement):
    rows = rows_of([{"a": "none", "b": "none"}, {"a": "mixed", "b": "mixed"}])
    rows.append({"id": "i0", "annotator": "m", "label": "mixed", "model_vote": {"name": "m"}})
    found = agreement(rows)
    assert (found["annotators"], found["alpha"]) == (["a", "b"], 1)
