"""The contract that every method keeps, for every kind that it serves."""

import dataclasses
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.methods import DEFAULT_METHOD, METHODS, fit_method
from annotation.kinds import KINDS, MAX_MARKS, SENTENCE, Kind
from baobian.errors import InputError
from tests.analysis.methods.network.corpus import sentences
from tests.analysis.methods.reviews import REVIEWS

# Enough for the methods that learn from a corpus.
CORPUS = [*REVIEWS, *sentences(), *(f"喜欢{number}号房间" for number in range(9))]
TEXTS = ["屏幕很亮，就是太贵", "", " ", "明天开会", "😀𠮷，做工不精细", "很好", *REVIEWS[29:31]]
PIECES = [*"好贵高不很太的得了，？ \n😀𠮷İ1a、", "价格", "但是", "推荐", "极了", "如果"]


@pytest.fixture(
    scope="module",
    # These tests fit without gold, which `neural` refuses. Its own tests check the same with some.
    params=[(name, kind) for name in METHODS if name != "neural" for kind in METHODS[name].kinds],
    ids="-".join,
)
def served(request):
    name, kind = request.param
    return name, KINDS[kind]


@pytest.fixture(scope="module")
def predictor(served):
    return fit_method(*served, texts=CORPUS)


@given(st.lists(st.text() | st.lists(st.sampled_from(PIECES)).map("".join), max_size=4))
def test_any_text_gets_one_clean_answer(predictor, texts):
    kind = predictor.kind
    for text, (answer, confidence) in zip(texts, predictor.predict(texts), strict=True):
        assert kind.clean(text, kind.dump(answer)) == answer
        assert not kind.contradicts(answer.label, answer.marks)
        assert 0 <= confidence <= 1


def test_neither_chunks_nor_fitting_again_change_the_answers(served, predictor):
    again = fit_method(*served, texts=CORPUS)
    assert [again.predict([text])[0] for text in TEXTS] == predictor.predict(TEXTS)


def test_answers_keep_to_the_labels_asked_for(served):
    name, kind = served
    for labels in (kind.labels[:2], kind.labels[-1:]):
        predictions = fit_method(name, kind, texts=CORPUS, labels=labels).predict(TEXTS)
        assert {answer.label for answer, _ in predictions} <= set(labels)


def test_a_long_text_gets_no_more_marks_than_an_answer_holds(predictor):
    [(answer, _)] = predictor.predict(["房间非常干净大堂简陋" * 1000])
    assert len(answer.marks) == (MAX_MARKS if predictor.kind.marks_field else 0)
    assert not predictor.kind.contradicts(answer.label, answer.marks)


@pytest.mark.parametrize("name", METHODS)
def test_a_method_has_its_name_and_typed_parameters_with_defaults(name):
    assert METHODS[name].name == name
    defaults = METHODS[name].parameters()
    for field in dataclasses.fields(defaults):
        assert isinstance(getattr(defaults, field.name), field.type)


def test_an_unknown_method_kind_or_label_is_refused():
    with pytest.raises(InputError, match="no method “magic”"):
        fit_method("magic", SENTENCE)
    with pytest.raises(InputError, match="cannot predict “colour”"):
        fit_method(DEFAULT_METHOD, Kind("colour", ("red",)))
    with pytest.raises(InputError, match="“happy” is not a label"):
        fit_method(DEFAULT_METHOD, SENTENCE, labels=["happy"])


def test_listing_the_methods_loads_nothing_heavy():
    code = "import sys, analysis.methods; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"jieba", "numpy", "scipy", "numba", "django", "celery"}.isdisjoint(loaded)
