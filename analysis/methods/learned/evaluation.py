"""Score predictions against gold, and rank texts for active learning."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from analysis.methods.interface import LabelledText, Predictor
from annotation.kinds import Kind
from annotation.kinds.answers import Answer, Values
from annotation.kinds.fields import NUMBER, Field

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
    return agreement(predictor.kind, pairs)


def agreement(kind: Kind, pairs: Iterable[tuple[Answer, Answer]]) -> float:
    """F1 over marks and values, where an answer with no marks has its label. For labels, accuracy.

    A number earns less the further it is off, and nothing from a quarter of its range.
    """
    shared = total = 0.0
    for pair in pairs:
        ones, others = (dict(_units(kind, each)) for each in pair)
        shared += sum(max(0, 1 - abs(ones[key] - others[key])) for key in ones if key in others)
        total += len(ones) + len(others)
    return 2 * shared / max(total, 1)


def _units(kind: Kind, answer: Answer) -> Iterator[tuple[Hashable, float]]:
    follows = kind.fixed_labels or not kind.has_labels
    if not (follows and (answer.marks or (answer.values and not answer.label))):
        yield answer.label, 0
    yield from _cells(kind.fields, answer.values, None)
    for mark in answer.marks:
        yield (mark.spans_key, mark.polarity), 0
        yield from _cells(kind.mark_fields, mark.values, mark.spans_key)


def _cells(
    fields: Iterable[Field], values: Values, of: Hashable
) -> Iterator[tuple[Hashable, float]]:
    for field in fields:
        value: Any = dict(values).get(field.name)
        if field.type == NUMBER and value is not None:
            yield (of, field.name), 4 * value / (field.max - field.min)
        else:
            yield from (((of, field.name, cell), 0) for cell in field.cells(value).items())


def informativeness(predictor: Predictor, texts: Sequence[str]) -> list[float]:
    """Uncertainty sampling: the probability that the model's answer is wrong."""
    return [1 - confidence for _, confidence in predictor.predict(texts)]
