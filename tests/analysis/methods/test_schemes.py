from functools import cache

import pytest

from analysis.methods import METHODS, LabelledText, fit_method, methods_serving
from analysis.methods.learned import blank_model, dump_model, load_model, quality, suspected_errors
from analysis.methods.schemes import as_suggestion
from annotation.consensus import agree
from annotation.kinds import TRIPLE
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import scheme_of, with_scheme
from baobian.errors import InputError
from tests.analysis.methods.schemes import ASPECTS, labelled, meal, review, rows, stance
from tests.analysis.methods.test_registry import CORPUS

TOPICS = {"name": "topics", "type": "choices", "options": list(ASPECTS.values())}
STARS = {"name": "stars", "type": "number", "min": 1, "max": 5, "tolerance": 0.5}
KINDS = {name: preset.kind for name, preset in PRESETS.items()} | {
    "sets and numbers": with_scheme("sentence", {"labels": [], "fields": [TOPICS, STARS]}),
    "own labels on marks": with_scheme("triple", {"labels": ["转述", "亲历"]}),
    "own emotions": with_scheme("emotion", {"labels": ["转述", "亲历"]}),
    "no labels": with_scheme("triple", {"labels": []}),
}


def retold(draw):
    row = review(draw)
    return row | {"label": "转述" if "说" in row["text"] else "亲历"}


MAKERS = {
    **dict.fromkeys(["dimensional", "targets", "comparison", "holder", "no labels"], review),
    **dict.fromkeys(["grid", "sets and numbers"], meal),
    **dict.fromkeys(["own labels on marks", "own emotions"], retold),
    "stance": stance,
}


def examples(name, count, seed=0):
    return labelled(KINDS[name], rows(MAKERS[name], count, seed))


@cache
def trained(name):
    return fit_method("learned", KINDS[name], examples=examples(name, 150), allow_neutral=True)


def answers(predictor, texts):
    return [answer for answer, _ in predictor.predict(texts)]


@pytest.mark.parametrize("name", MAKERS)
def test_learned_predicts_every_part_and_its_stored_model_does_too(name):
    texts, golds = zip(*examples(name, 40, seed=1), strict=True)
    found = answers(trained(name), texts)
    assert sum(map(agree, [KINDS[name]] * 40, found, golds)) >= 36
    assert [part for part in trained(name).left_out if getattr(part, "required", True)] == []
    loaded = load_model(dump_model(trained(name)))
    assert loaded.kind == KINDS[name]
    assert loaded.predict(texts) == trained(name).predict(texts)


@pytest.mark.parametrize("name", MAKERS)
@pytest.mark.parametrize("count", [1, 3])
def test_a_handful_of_examples_and_odd_texts_give_valid_answers(name, count):
    predictor = fit_method("learned", KINDS[name], examples=examples(name, count))
    assert len(predictor.predict(["", " ", "😀", "屏幕非常好" * 500])) == 4
    assert predictor.predict([]) == []


@pytest.mark.parametrize("name", KINDS)
def test_a_method_answers_under_a_scheme_or_is_refused_with_the_cause(name):
    kind = KINDS[name]
    for method in (METHODS["lexicon"], METHODS["lsm"]):
        if method.name not in methods_serving(kind):
            with pytest.raises(InputError, match="cannot predict"):
                fit_method(method.name, kind)
            continue
        predictor = fit_method(method.name, kind, texts=CORPUS)
        [answer] = answers(predictor, ["屏幕很漂亮，就是太贵"])
        assert kind.hidden_in(answer) is None
        assert predictor.left_out == method.leaves_out(kind)


def test_the_lexicon_gives_what_it_can_of_a_scheme():
    predictor = fit_method("lexicon", KINDS["quadruple"])
    [mark] = predictor.kind.dump(answers(predictor, ["屏幕很亮"])[0])["triples"]
    assert (mark["phrase"], mark["category"]) == ("很亮", None)
    assert [part.name for part in predictor.left_out] == ["category"]
    [answer] = answers(fit_method("lexicon", KINDS["targets"]), ["屏幕很亮。太贵"])
    assert (answer.label, [(m.text, m.target) for m in answer.marks]) == (
        "positive",
        [("", "屏幕")],
    )


def test_own_labels_need_examples():
    assert list(methods_serving(KINDS["stance"])) == ["learned", "neural"]
    with pytest.raises(InputError, match="cannot predict: favor, against, neither"):
        fit_method("lexicon", KINDS["stance"])
    with pytest.raises(InputError, match="needs labelled texts"):
        fit_method("learned", KINDS["grid"])
    assert quality(blank_model(KINDS["grid"], ()), examples("grid", 5)) == 0


def test_neutral_marks_are_predicted_only_where_allowed():
    taught = labelled(TRIPLE, rows(review, 100))
    for allowed, polarities in ((True, [0, 1]), (False, [1])):
        predictor = fit_method("learned", TRIPLE, examples=taught, allow_neutral=allowed)
        [answer] = answers(predictor, ["屏幕一般，快递非常好"])
        assert [mark.polarity for mark in answer.marks] == polarities


def test_marks_with_no_phrase_or_no_span_are_found_beside_others():
    def mixed(draw):
        row = review(draw)
        if draw.random() < 0.3:
            row["text"] += "，还送了赠品"
            row["triples"].append({"target": "赠品", "polarity": 1, "category": "其他"})
        if draw.random() < 0.3:
            row["text"] += "，已经退货"
            row["triples"].append({"polarity": -1, "category": "整体"})
        return row

    kind = KINDS["quadruple"]
    predictor = fit_method("learned", kind, examples=labelled(kind, rows(mixed, 150)))
    [answer] = answers(predictor, ["屏幕非常好，快递还不错，还送了赠品，已经退货"])
    assert [(m.target, m.text, m.polarity, m.values[0][1]) for m in answer.marks] == [
        (None, "", -1, "整体"),
        ("屏幕", "非常好", 1, "外观"),
        ("快递", "还不错", 1, "物流"),
        ("赠品", "", 1, "其他"),
    ]


def test_a_stored_model_follows_options_and_fields_added_or_hidden_since():
    scheme, data = scheme_of(KINDS["dimensional"]), dump_model(trained("dimensional"))
    category, _, arousal = scheme["mark_fields"]
    names = [each["name"] if isinstance(each, dict) else each for each in category["options"]]
    category["options"] = ["新品", *({"name": n, "hidden": n == "物流"} for n in names)]
    arousal["hidden"] = True
    scheme["fields"] = [STARS | {"required": False}]
    predictor = load_model(data, kind=with_scheme("triple", scheme))
    [answer] = answers(predictor, ["屏幕非常好，快递非常差"])
    screen, delivery = (dict(mark.values) for mark in answer.marks)
    assert (screen["category"], list(screen)) == ("外观", ["category", "valence"])
    assert delivery["category"] in ("外观", "服务")
    assert [part.name for part in predictor.left_out] == ["stars"]
    with pytest.raises(InputError, match="scheme has changed"):
        load_model(data, kind=KINDS["holder"])


def test_a_number_that_has_no_tolerance_is_predicted_in_steps():
    kind = with_scheme("sentence", {"labels": [], "fields": [STARS | {"tolerance": 0}]})
    predictor = fit_method("learned", kind, examples=labelled(kind, rows(meal, 60)))
    assert answers(predictor, ["味道很好，装修很差"])[0].values == (("stars", 3),)


def test_a_suggested_number_is_on_a_step_and_decides_the_polarity():
    kind = KINDS["dimensional"]
    answer = kind.clean("还行", {"triples": [{"phrase": "还行", "valence": 5.6}]}, partial=True)
    assert answer.label == "positive"
    found = as_suggestion(kind, answer, allow_neutral=False)
    assert (found.label, found.marks[0].polarity, found.marks[0].values) == (
        "none",
        0,
        (("valence", 5.5),),
    )


@pytest.mark.parametrize("name", ["dimensional", "grid", "stance", "targets"])
def test_a_wrong_part_of_the_gold_is_suspected_and_corrected(name):
    kind, gold = KINDS[name], examples(name, 120)
    text, right = gold[7]
    row = kind.dump(right)
    if name == "dimensional":
        row["triples"][0]["category"] = "价格"
        gold[8:12] = labelled(kind, [{"text": f"{n}元太贵", "triples": [_DEAR]} for n in range(4)])
    elif name == "targets":
        row = {
            "triples": [
                row["triples"][0] | {"polarity": -row["triples"][0]["polarity"] or 1},
                row["triples"][1],
            ]
        }
    elif name == "grid":
        first = next(iter(row["aspects"]))
        row["aspects"][first] *= -1
    else:
        row["label"] = "favor" if row["label"] == "against" else "against"
    gold[7] = LabelledText(text, kind.clean(text, row, allow_neutral=True))
    found = {e.position: e.answer for e in suspected_errors(kind, gold, allow_neutral=True)[:5]}
    assert found[7].key == right.key


_DEAR = {"phrase": "太贵", "category": "价格", "valence": 3}
