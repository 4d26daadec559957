import io

import numpy as np
import orjson
import pytest

from analysis.methods import fit_method
from analysis.methods.learned import LEARNED, dump_model, load_model, storage
from analysis.methods.resources import Lexicon
from annotation.kinds import KINDS, SENTENCE, TRIPLE
from baobian.errors import InputError
from tests.analysis.methods.learned.toy import PLAIN, SIDES, examples, fit, sided, texts_of, trained


@pytest.fixture(scope="module")
def data():
    return dump_model(trained("sentence"))


def repacked(data, **changes):
    out = io.BytesIO()
    np.savez(out, **{**np.load(io.BytesIO(data)), **changes})
    return storage.with_checksum(out.getvalue())


def with_header(data, **changes):
    header = orjson.loads(np.load(io.BytesIO(data))["header"].tobytes()) | changes
    return repacked(data, header=np.frombuffer(orjson.dumps(header), np.uint8))


@pytest.mark.parametrize("name", LEARNED.kinds)
def test_a_loaded_model_predicts_the_same(name):
    texts = texts_of(examples(KINDS[name], 40, 1))
    assert load_model(dump_model(trained(name))).predict(texts) == trained(name).predict(texts)


def test_what_was_learned_from_the_unlabelled_corpus_is_kept():
    corpus = texts_of(sided(80, 0, PLAIN))
    predictor = fit(SENTENCE, [], texts=corpus, labels=SIDES)
    loaded = load_model(dump_model(predictor)).predict(corpus)
    assert loaded == predictor.predict(corpus) != fit(SENTENCE, [], labels=SIDES).predict(corpus)


def test_the_dictionary_is_kept_and_the_lexicons_are_given_again():
    lexicons = [Lexicon(polarities={"出圈": 1})]
    data = dump_model(fit(TRIPLE, [], lexicons=lexicons, dictionary="吱吱喵"))
    [(answer, _)] = load_model(data, lexicons).predict(["吱吱喵很出圈"])
    assert [(mark.target, mark.text) for mark in answer.marks] == [("吱吱喵", "很出圈")]


def test_only_this_methods_models_can_be_dumped():
    with pytest.raises(TypeError):
        dump_model(fit_method("lexicon", SENTENCE))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: with_header(data, version=storage.VERSION + 1),
        lambda data: with_header(data, kind="colour"),
        lambda data: repacked(data, labels=np.zeros((10, 5), np.float32)),
        lambda data: repacked(data, calibration=np.zeros(4, np.int8)),
        lambda data: repacked(data, pairs=np.zeros(1)),
        lambda data: repacked(data, calibration=np.array([{}, {}, {}, {}])),
    ],
    ids=["empty", "cut", "version", "kind", "shape", "type", "missing", "pickled"],
)
def test_a_damaged_model_is_refused(data, damage):
    with pytest.raises(InputError, match="damaged or from another version"):
        load_model(damage(data))


def test_a_changed_bit_is_refused_wherever_it_lies():
    data = dump_model(fit(SENTENCE, []))
    for place in range(len(data)):
        with pytest.raises(InputError, match="damaged"):
            load_model(data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :])
