"""The real training path, on a tiny encoder that starts from random weights."""

import json
import os
import shutil
from functools import cache
from importlib.util import find_spec

import pytest
from django.core.management import call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.methods import LabelledText, fit_method, in_context
from analysis.methods.neural import NEURAL, NeuralParameters
from annotation.kinds import KINDS, MAX_MARKS, TRIPLE, WORD
from annotation.kinds.answers import VOID, Answer
from annotation.kinds.schemes import with_scheme
from baobian.errors import InputError
from tests.analysis.methods.neural import toy
from tests.analysis.methods.test_registry import PIECES, TEXTS

pytestmark = [
    pytest.mark.neural,
    pytest.mark.skipif(
        not find_spec("torch") and not os.environ.get("CI"), reason="needs baobian[neural]"
    ),
]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertForMaskedLM

    torch.set_num_threads(1)
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("encoder")
    config = BertConfig(
        vocab_size=len(toy.VOCABULARY),
        hidden_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=18,
    )
    BertForMaskedLM(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(toy.VOCABULARY), encoding="utf-8")
    return folder


def fit(encoder, kind, examples, parameters=None, **task):
    chosen = {"encoder": str(encoder), "layers": 1, "epochs": 1, "learning_rate": 0.003}
    parameters = NeuralParameters(**chosen | (parameters or {}))
    return fit_method("neural", kind, examples=examples, parameters=parameters, **task)


@pytest.fixture(scope="module")
def trained(encoder):
    @cache
    def train(name):
        epochs = {"triple": 6, "word": 3}.get(name, 8)
        return fit(encoder, KINDS[name], toy.examples(KINDS[name], 320, 0), {"epochs": epochs})

    return train


def answers(predictor, texts):
    return [answer for answer, _ in predictor.predict(texts)]


@pytest.mark.parametrize("kind", NEURAL.kinds)
def test_it_learns_whole_answers_with_exact_offsets(trained, kind):
    texts, truths = zip(*toy.examples(KINDS[kind], 60, 1), strict=True)
    pairs = zip(answers(trained(kind), texts), truths, strict=True)
    assert sum(answer == truth for answer, truth in pairs) >= 57


@pytest.mark.parametrize("kind", NEURAL.kinds)
@settings(max_examples=20)
@given(st.lists(st.text() | st.lists(st.sampled_from([*PIECES, "[SEP]", "\ud800"])).map("".join)))
def test_any_text_gets_one_clean_answer(trained, kind, texts):
    predictor = trained(kind)
    for answer, confidence in predictor.predict(texts):
        assert not predictor.kind.contradicts(answer.label, answer.marks)
        assert 0 <= confidence <= 1


def test_chunks_do_not_change_the_answers(trained):
    predictor = trained("triple")
    assert [answers(predictor, [text])[0] for text in TEXTS] == answers(predictor, TEXTS)


def test_each_word_of_a_text_beyond_the_encoders_length_is_marked_once(trained):
    [answer] = answers(trained("word"), ["😀房间很好，今天大堂简陋，" * 20])
    expected = [(13 * n + at, 13 * n + at + 2) for n in range(20) for at in (3, 10)]
    assert [mark.span for mark in answer.marks] == expected


def test_a_long_text_gets_no_more_marks_than_an_answer_holds(trained):
    [answer] = answers(trained("word"), ["很好，" * 300])
    assert len(answer.marks) == MAX_MARKS


def test_the_end_of_a_long_text_counts_for_its_label(trained):
    texts = ["今天" * 10 + f"今天房间{phrase}，" * 20 for phrase in ("很好", "太贵")]
    found = answers(trained("sentence"), texts)
    assert [answer.label for answer in found] == ["positive", "negative"]


def test_the_seed_decides_the_model_and_progress_follows_each_batch(encoder):
    import torch

    def weights(seed):
        shares = []
        predictor = fit(encoder, TRIPLE, examples, seed=seed, progress=shares.append)
        assert shares == [1 / 3, 2 / 3, 1]
        return torch.cat([each.flatten() for each in predictor.model.network.parameters()])

    examples = toy.examples(TRIPLE, 32, 0)
    assert weights(1).equal(weights(1))
    assert not weights(1).equal(weights(2))


def test_gold_may_be_empty_void_neutral_overlapping_or_long(encoder):
    def marked(text, *triples):
        rows = [{"target_span": t, "phrase_span": p, "polarity": n} for t, p, n in triples]
        return LabelledText(text, TRIPLE.clean(text, {"triples": rows}, allow_neutral=True))

    odd = [
        LabelledText("😀", Answer(VOID)),
        marked("房间很好", ([0, 2], [2, 4], 0), ([0, 1], [1, 4], 1), (None, [0, 4], -1)),
        marked("房间" + "今天" * 60 + "很好", ([0, 2], [122, 124], 1), (None, [2, 100], 1)),
        marked("\u200bwifi", ([0, 1], [2, 4], 1)),
    ]
    for examples in (odd, [marked("")]):
        predictor = fit(encoder, TRIPLE, examples, labels=["negative", "none"])
        for answer, confidence in predictor.predict(TEXTS):
            assert answer.label in ("negative", "none")
            assert 0 <= confidence <= 1


def test_the_command_uses_the_encoder_of_the_environment(
    encoder, tmp_path, monkeypatch, capsysbinary
):
    monkeypatch.setenv("BAOBIAN_ENCODER", str(encoder))
    (file := tmp_path / "gold.csv").write_text("text,label\n很好,1\n太贵,-1\n", encoding="utf-8")
    tuning = ["--set", "learning_rate=0.005", "--set", "epochs=30"]
    call_command("predict", "sentence", file, "--train", file, "--method", "neural", *tuning)
    rows = map(json.loads, capsysbinary.readouterr().out.splitlines())
    assert [row["label"] for row in rows] == ["positive", "negative"]


def edit_config(**changes):
    def edit(folder):
        file = folder / "config.json"
        file.write_text(json.dumps(json.loads(file.read_text()) | changes))

    return edit


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (
            lambda folder: (folder / "model.safetensors").rename(folder / "pytorch_model.bin"),
            "has no file model.safetensors",
        ),
        (lambda folder: (folder / "model.safetensors").write_text("cut short"), "damaged"),
        (lambda folder: (folder / "vocab.txt").unlink(), "damaged"),
        (edit_config(num_hidden_layers=3), "damaged"),
        (edit_config(model_type="own", auto_map={"AutoModel": "own.Model"}), "supported type"),
    ],
)
def test_an_unusable_encoder_is_refused(encoder, tmp_path, spoil, message):
    spoil(folder := shutil.copytree(encoder, tmp_path / "copy"))
    with pytest.raises(InputError, match=message):
        fit(folder, WORD, toy.examples(WORD, 2, 0))


def test_a_missing_folder_or_no_gold_is_refused(tmp_path):
    with pytest.raises(InputError, match="is not a folder"):
        fit(tmp_path / "absent", WORD, toy.examples(WORD, 2, 0))
    with pytest.raises(InputError, match="there are none"):
        fit(tmp_path, WORD, [])


def test_its_marks_get_the_schemes_fields(encoder):
    field = {"name": "category", "type": "choice", "options": ["价格", "其他"]}
    kind = with_scheme("triple", {"mark_fields": [field]})

    def categorized(count, seed):
        for text, answer in toy.examples(TRIPLE, count, seed):
            marks = tuple(
                mark._replace(values=(("category", "价格" if "贵" in mark.text else "其他"),))
                for mark in answer.marks
            )
            yield LabelledText(text, answer._replace(marks=marks))

    predictor = fit(encoder, kind, categorized(320, 0), {"epochs": 6})
    texts, truths = zip(*categorized(40, 1), strict=True)
    assert sum(a == truth for a, truth in zip(answers(predictor, texts), truths, strict=True)) >= 37


def test_it_reads_the_context_of_its_own_labels(encoder):
    kind = with_scheme("sentence", {"labels": ["favor", "against"], "context": ["target"]})
    cases = [
        LabelledText(in_context(kind, "很好", {"target": target}), Answer(label))
        for target, label in (("房间", "favor"), ("早餐", "against"))
    ]
    predictor = fit(encoder, kind, cases * 80, {"epochs": 6})
    assert answers(predictor, [text for text, _ in cases]) == [answer for _, answer in cases]
