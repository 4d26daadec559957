"""Fine-tuning: the training examples, the loss and the training loop."""

import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from analysis.methods.interface import Progress
from analysis.methods.neural.network import OUTCOMES, Network, SpanLink
from analysis.methods.neural.settings import NeuralParameters
from analysis.methods.neural.spans import MAX_TOKENS, PHRASE, TARGET, log_partition
from analysis.methods.neural.windows import Window
from annotation.kinds import Kind
from annotation.kinds.answers import Mark, Span

BATCH = 16
_HEAD_RATE = 1e-3
_LAYER_DECAY = 0.92
_WARM_UP = 0.08
_LABEL_WEIGHT_BESIDE_MARKS = 0.2


class TrainingExample(NamedTuple):
    window: Window
    label: int
    # By the tokens of the phrase and of its target.
    polarities: dict[tuple[Span, Span | None], int]


def make_example(window: Window, label: int, marks: Sequence[Mark]) -> TrainingExample:
    """A target outside the window is treated as implicit."""
    polarities = {
        (phrase, window.tokens_of(mark.target_span)): mark.polarity
        for mark in marks
        if (phrase := window.tokens_of(mark.span))
    }
    return TrainingExample(window, label, polarities)


def train(
    network: Network,
    kind: Kind,
    examples: Sequence[TrainingExample],
    parameters: NeuralParameters,
    seed: int,
    progress: Progress,
) -> None:
    optimizer = torch.optim.AdamW(list(_rates(network, parameters)), fused=True)
    steps = parameters.epochs * -(-len(examples) // BATCH)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda step: min((step + 1) / (_WARM_UP * steps), (1 - step / steps) / (1 - _WARM_UP), 1),
    )
    rng = random.Random(seed)
    batches = (batch for _ in range(parameters.epochs) for batch in _batches(examples, rng))
    network.train()
    for step, batch in enumerate(batches, 1):
        torch.autograd.backward(_loss(network, kind, batch) / len(batch))
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        progress(step / steps)
    network.eval()


def _rates(network: Network, parameters: NeuralParameters) -> Iterator[dict[str, Any]]:
    """Layer-wise learning rate decay. The heads have the highest rate."""
    yield {"params": list(network.heads.parameters()), "lr": _HEAD_RATE}
    for depth, layer in enumerate(reversed(network.layers.upper)):
        rate = parameters.learning_rate * _LAYER_DECAY**depth
        yield {"params": list(layer.parameters()), "lr": rate}


def _batches(
    examples: Sequence[TrainingExample], rng: random.Random
) -> list[list[TrainingExample]]:
    """Batch windows of similar length together, to minimize padding."""
    ordered = sorted(examples, key=lambda example: len(example.window.ids) + rng.uniform(0, 2))
    batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    rng.shuffle(batches)
    return batches


def _loss(network: Network, kind: Kind, batch: Sequence[TrainingExample]) -> Tensor:
    labels, encoded, counts = network([example.window for example in batch])
    y_true = counts.new_tensor([example.label for example in batch])
    loss = cross_entropy(labels, y_true, reduction="sum")
    if not kind.marks_field:
        return loss
    states = network.heads.mark_states(encoded, counts)
    scores = network.heads.spans(states, counts)
    loss = _LABEL_WEIGHT_BESIDE_MARKS * loss + log_partition(scores)
    spans: list[tuple[int, int, int, int]] = []
    outcomes: dict[SpanLink, int] = {}
    for row, (_, _, polarities) in enumerate(batch):
        phrases = sorted({phrase for phrase, _ in polarities})
        targets = sorted({target for _, target in polarities if target})
        for role, marked in ((PHRASE, phrases), (TARGET, targets)):
            spans += [(row, role, last, last - first) for first, last in _non_overlapping(marked)]
        for phrase in phrases:
            for target in (None, *targets):
                outcome = OUTCOMES.index(polarities.get((phrase, target)))
                outcomes[SpanLink(row, phrase, target)] = outcome
    if spans:
        loss = loss - scores[counts.new_tensor(spans).unbind(1)].sum()
    if outcomes:
        linked = network.heads.links(states, list(outcomes))
        y_true = counts.new_tensor(list(outcomes.values()))
        loss = loss + cross_entropy(linked, y_true, reduction="sum")
    return loss


def _non_overlapping(spans: Sequence[Span]) -> Iterator[Span]:
    """From sorted spans, select those that do not overlap and are not too long for the CRF."""
    reached = -1
    for first, last in spans:
        if first > reached and last - first < MAX_TOKENS:
            reached = last
            yield first, last
