"""From a task to a fitted model: the encoder itself, or the fast learner that it has taught."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import torch

from analysis.methods.interface import Example, Model, Progress, Task, ignore_progress
from analysis.methods.learned import LEARNED
from analysis.methods.neural.loading import load_encoder
from analysis.methods.neural.model import NeuralModel
from analysis.methods.neural.network import Layers, Network
from analysis.methods.neural.settings import NeuralParameters
from analysis.methods.neural.training import BATCH, make_example, train
from analysis.methods.neural.windows import Cutter

_WINDOW_TOKENS = 128
# RoBERTa counts positions from 2.
_UNUSED_POSITIONS = 2
_MOST_TAUGHT = 20_000
_SURE = 0.5


def fine_tune(task: Task, examples: Sequence[Example], parameters: NeuralParameters) -> NeuralModel:
    encoder, tokenizer = load_encoder(parameters.encoder_name)
    positions = encoder.config.max_position_embeddings - _UNUSED_POSITIONS
    cutter = Cutter(tokenizer, min(_WINDOW_TOKENS, positions))
    lessons = [
        make_example(window, task.kind.labels.index(answer.label), answer.marks)
        for text, answer in examples
        for window in cutter.cut(text)
    ]
    with torch.random.fork_rng():
        torch.manual_seed(task.seed)
        layers = Layers(encoder, parameters.layers)
        network = Network(layers, len(task.kind.labels), len(cutter.opening))
        network.to("cuda" if torch.cuda.is_available() else "cpu")
        train(network, task.kind, lessons, parameters, task.seed, task.progress)
    second = None
    if task.kind.marks_field:
        lesson = replace(task, texts=(), examples=examples, lexicons=(), progress=ignore_progress)
        second = LEARNED.fit(lesson, LEARNED.parameters())
    return NeuralModel(task.kind, task.labels, cutter, network, parameters.threshold, second)


def teach(task: Task, examples: Sequence[Example], parameters: NeuralParameters) -> Model:
    """Fit `learned` on the gold and on the encoder's confident answers for other texts."""

    def part(start: float, end: float) -> Progress:
        return lambda share: task.progress(start + (end - start) * share)

    teacher = fine_tune(replace(task, progress=part(0, 0.5)), examples, parameters)
    texts = list(islice(task.texts, _MOST_TAUGHT))
    labelled = {example.text for example in examples}
    others = [text for text in dict.fromkeys(texts) if text not in labelled]
    taught = list(examples)
    for start in range(0, len(others), step := 4 * BATCH):
        batch = others[start : start + step]
        for text, (answer, confidence) in zip(batch, teacher.guess(batch), strict=True):
            if confidence >= _SURE:
                taught.append(Example(text, answer))
        part(0.5, 0.9)(start / len(others))
    pupil = replace(task, texts=texts, examples=taught, progress=part(0.9, 1))
    return LEARNED.fit(pupil, LEARNED.parameters())
