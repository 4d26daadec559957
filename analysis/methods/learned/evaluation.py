"""Score predictions against gold, and rank texts for active learning."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from analysis.methods.interface import LabelledText, Predictor
from annotation.kinds.answers import Answer, keys_of

_CHUNK = 500


class SuspectedError(NamedTuple):
    """`answer` is the model's. `strength` is from 0 to 1, and is only for ranking."""

    position: int
    answer: Answer
    strength: float


def quality(predictor: Predictor, examples: Iterable[LabelledText]) -> float:
    """Score a predictor by `agreement` with the gold. It is 0 with no examples."""
    stream, pairs = iter(examples), list[tuple[Answer, Answer]]()
    while chunk := list(islice(stream, _CHUNK)):
        predictions = predictor.predict([example.text for example in chunk])
        pairs += zip((e.answer for e in chunk), (p.answer for p in predictions), strict=True)
    return agreement(pairs)


def agreement(pairs: Iterable[tuple[Answer, Answer]]) -> float:
    """F1 over marks, where an answer with no marks counts as its label. For labels, accuracy."""
    shared = total = 0
    for one, other in pairs:
        ones, others = (keys_of(each.marks) or {each.label} for each in (one, other))
        shared += len(ones & others)
        total += len(ones) + len(others)
    return 2 * shared / max(total, 1)


def informativeness(predictor: Predictor, texts: Sequence[str]) -> list[float]:
    """Uncertainty sampling: the probability that the model's answer is wrong."""
    return [1 - confidence for _, confidence in predictor.predict(texts)]
