"""What holds in the base install too."""

import subprocess
import sys
from dataclasses import asdict

import pytest

from analysis.methods import fit_method
from analysis.methods.neural import NeuralParameters
from analysis.methods.neural.decoding import Candidate, NetworkOutput, decide, ensemble
from analysis.methods.parameters import parameters_of, read_parameters
from annotation.kinds import SENTENCE, TRIPLE, WORD
from annotation.kinds.answers import VOID, Answer, Mark
from baobian.errors import InputError

BRIGHT = Mark("很亮", (2, 4), 1, "屏幕", (0, 2))
DEAR = Mark("太贵", (7, 9), -1)
LABELS = {"positive": 0.5, "negative": 0.1, "mixed": 0.2, "none": 0.2}


def test_listing_the_methods_loads_no_torch():
    code = "import sys, analysis.methods; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"torch", "transformers"}.isdisjoint(loaded)


def test_choosing_it_without_torch_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r'pip install "\.\[neural\]"'):
        fit_method("neural", SENTENCE)


def test_forms_and_the_api_neither_list_nor_accept_an_encoder():
    assert "encoder" not in parameters_of(NeuralParameters)
    with pytest.raises(InputError, match="Only the server's admin can set “encoder”"):
        read_parameters(NeuralParameters, {"encoder": "models/Mine"})


def test_a_stored_recipe_uses_the_servers_encoder_and_does_not_name_it(monkeypatch):
    monkeypatch.setenv("BAOBIAN_ENCODER", "models/Ours")
    stored = asdict(read_parameters(NeuralParameters, {"epochs": "2"}))
    assert "models/Ours" not in stored.values()
    assert read_parameters(NeuralParameters, stored).encoder_name == "models/Ours"


def test_a_command_may_name_any_encoder(monkeypatch):
    monkeypatch.setenv("BAOBIAN_ENCODER", "models/Ours")
    parameters = read_parameters(NeuralParameters, {"encoder": "models/Mine"}, is_trusted=True)
    assert parameters.encoder_name == "models/Mine"


def test_the_likeliest_of_rival_marks_wins():
    rivals = [
        BRIGHT._replace(text="亮", span=(3, 4)),
        BRIGHT._replace(polarity=-1),
        BRIGHT._replace(target=None, target_span=None),
        BRIGHT._replace(target="幕", target_span=(1, 2)),
    ]
    candidates = [*(Candidate(mark, 0.4) for mark in rivals), Candidate(BRIGHT, 0.5)]
    findings = NetworkOutput(LABELS, [*candidates, Candidate(DEAR, 0.2)])
    assert decide(TRIPLE, findings, 0.3) == (Answer("positive", (BRIGHT,)), 0.5 * 0.8)


def test_marks_give_way_to_the_labels_asked_for_and_to_void():
    candidates = [Candidate(BRIGHT, 0.6), Candidate(DEAR, 0.9)]

    def answer(labels):
        return decide(TRIPLE, NetworkOutput(labels, candidates), 0.3).answer

    assert answer(LABELS) == Answer("mixed", (BRIGHT, DEAR))
    assert answer({"positive": 0.6, "negative": 0.4}) == Answer("negative", (DEAR,))
    assert answer({"mixed": 0.4, VOID: 0.6}) == Answer(VOID)


def test_the_fast_learner_settles_close_calls_but_adds_nothing_alone():
    short, long, other = Mark("好", (1, 2), 1), Mark("很好", (0, 2), 1), Mark("贵", (3, 4), -1)
    findings = NetworkOutput({"usable": 1}, [Candidate(short, 0.55), Candidate(long, 0.45)])
    assert decide(WORD, findings, 0.5).answer.marks == (short,)
    assert decide(WORD, ensemble(findings, [long, other]), 0.5).answer.marks == (long,)
