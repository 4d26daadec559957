"""Fine-tune an encoder on a task's examples."""

from dataclasses import replace

import torch

from analysis.methods.interface import Task, ignore_progress
from analysis.methods.learned import LEARNED
from analysis.methods.neural.loading import load_encoder
from analysis.methods.neural.model import NeuralModel, as_read
from analysis.methods.neural.network import Layers, Network
from analysis.methods.neural.settings import NeuralParameters
from analysis.methods.neural.training import make_example, train
from analysis.methods.neural.windows import WindowSplitter

_WINDOW_TOKENS = 128
# RoBERTa counts positions from 2.
_UNUSED_POSITIONS = 2


def fine_tune(task: Task, parameters: NeuralParameters) -> NeuralModel:
    examples = list(task.examples)
    encoder, tokenizer = load_encoder(parameters.encoder_name)
    positions = encoder.config.max_position_embeddings - _UNUSED_POSITIONS
    splitter = WindowSplitter(tokenizer, min(_WINDOW_TOKENS, positions))
    windows = [
        make_example(window, task.kind.labels.index(answer.label), answer.marks)
        for text, answer in examples
        for window in splitter.cut(as_read(task.kind, text))
    ]
    with torch.random.fork_rng():
        torch.manual_seed(task.seed)
        layers = Layers(encoder, parameters.layers)
        network = Network(layers, len(task.kind.labels), len(splitter.opening))
        network.to("cuda" if torch.cuda.is_available() else "cpu")
        train(network, task.kind, windows, parameters, task.seed, task.progress)
    second = None
    if task.kind.marks_field:
        second_task = replace(
            task, texts=(), examples=examples, lexicons=(), progress=ignore_progress
        )
        second = LEARNED.fit(second_task, LEARNED.parameters())
    return NeuralModel(
        task.kind, task.labels, splitter, network, parameters.threshold, second, task.allow_neutral
    )
