"""Inference with a fine-tuned network, window by window."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from analysis.methods.interface import Model, Prediction
from analysis.methods.neural.decoding import Candidate, NetworkOutput, decide, ensemble
from analysis.methods.neural.network import OUTCOMES, Network, SpanLink
from analysis.methods.neural.spans import PHRASE, TARGET, probabilities
from analysis.methods.neural.training import BATCH
from analysis.methods.neural.windows import Window, WindowSplitter
from analysis.methods.schemes import context_of
from annotation.kinds import Kind
from annotation.kinds.answers import NEGATIVE, NEUTRAL, POSITIVE, Mark, Span

_LEAST_PROBABILITY = 0.05

# A phrase, its target, the polarity and the probability of all three.
Found = tuple[Span, Span | None, int, float]


@dataclass
class NeuralModel:
    kind: Kind
    labels: tuple[str, ...]
    splitter: WindowSplitter
    network: Network
    threshold: float
    second: Model | None
    allow_neutral: bool = False

    def guess(self, texts: Sequence[str]) -> list[Prediction]:
        found = self.find(texts)
        if self.second:
            marks = (answer.marks for answer, _ in self.second.guess(texts))
            found = list(map(ensemble, found, marks))
        return [decide(self.kind, each, self.threshold) for each in found]

    @torch.no_grad()
    def find(self, texts: Sequence[str]) -> list[NetworkOutput]:
        """A text's label is the mean of its windows' scores, weighted by their lengths."""
        windows = [
            (n, window)
            for n, text in enumerate(texts)
            for window in self.splitter.cut(as_read(self.kind, text))
        ]
        windows.sort(key=lambda each: len(each[1].ids))
        scores = torch.zeros(len(texts), len(self.kind.labels))
        weights = torch.zeros(len(texts), 1)
        candidates: list[list[Candidate]] = [[] for _ in texts]
        for start in range(0, len(windows), BATCH):
            numbers, batch = zip(*windows[start : start + BATCH], strict=True)
            labels, encoded, counts = self.network(batch)
            for number, window, row in zip(numbers, batch, labels.cpu(), strict=True):
                scores[number] += len(window.ids) * row
                weights[number] += len(window.ids)
            if self.kind.marks_field:
                for row, found in self._marks(batch, encoded, counts):
                    candidates[numbers[row]] += _candidate(texts[numbers[row]], *found)
        allowed = [self.kind.labels.index(label) for label in self.labels]
        probs = (scores / weights)[:, allowed].softmax(-1).tolist()
        return [
            NetworkOutput(dict(zip(self.labels, row, strict=True)), marks)
            for row, marks in zip(probs, candidates, strict=True)
        ]

    def _marks(
        self, windows: Sequence[Window], encoded: Tensor, counts: Tensor
    ) -> Iterator[tuple[int, Found]]:
        heads = self.network.heads
        states = heads.mark_states(encoded, counts)
        links: dict[SpanLink, float] = {}
        for row, probs in enumerate(probabilities(heads.spans(states, counts)).cpu()):
            targets = _likely(probs[TARGET]) if self.kind.has_targets else []
            for phrase, prob in _likely(probs[PHRASE]):
                if phrase[0] in windows[row].own:
                    links[SpanLink(row, phrase, None)] = prob
                    links |= {SpanLink(row, phrase, span): prob * other for span, other in targets}
        if not links:
            return
        # Neutral marks are always learned, to avoid confusing them with others.
        offered = (POSITIVE, NEGATIVE, NEUTRAL) if self.allow_neutral else (POSITIVE, NEGATIVE)
        outcomes = heads.links(states, list(links)).softmax(-1).tolist()
        for ((row, phrase, target), prob), outcome in zip(links.items(), outcomes, strict=True):
            place = windows[row].place_of
            for polarity in offered:
                if (whole := prob * outcome[OUTCOMES.index(polarity)]) >= _LEAST_PROBABILITY:
                    yield row, (place(phrase), target and place(target), polarity, whole)


def as_read(kind: Kind, text: str) -> str:
    """A label is read from the text after its context. Marks need the text's own offsets."""
    return text if kind.marks_field else "：".join((*context_of(text), text))


def _likely(probs: Tensor) -> list[tuple[Span, float]]:
    places = (probs >= _LEAST_PROBABILITY).nonzero().tolist()
    return [((last - extra, last), float(probs[last, extra])) for last, extra in places]


def _candidate(
    text: str, phrase: Span, target: Span | None, polarity: int, prob: float
) -> list[Candidate]:
    """Empty if a span is blank, because some tokenizers make a token of a space."""
    words, named = text[slice(*phrase)], target and text[slice(*target)]
    if not words.strip() or (named is not None and not named.strip()):
        return []
    return [Candidate(Mark(words, phrase, polarity, named, target), min(prob, 1))]
