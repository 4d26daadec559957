"""Judge models by gold, and gold and texts by models."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from analysis.methods.interface import Example, Predictor, Progress, Task, ignore_progress
from analysis.methods.resources import Lexicon
from annotation.kinds import Kind
from annotation.kinds.answers import Answer, keys_of

_CHUNK = 500


class SuspectedError(NamedTuple):
    """`answer` is the model's. `strength` runs from 0 to 1, and only ranks."""

    position: int
    answer: Answer
    strength: float


def quality(predictor: Predictor, examples: Iterable[Example]) -> float:
    """See `agreement`. It is 0 with no examples."""
    stream, pairs = iter(examples), list[tuple[Answer, Answer]]()
    while chunk := list(islice(stream, _CHUNK)):
        predictions = predictor.predict([example.text for example in chunk])
        pairs += zip((e.answer for e in chunk), (p.answer for p in predictions), strict=True)
    return agreement(pairs)


def agreement(pairs: Iterable[tuple[Answer, Answer]]) -> float:
    """F1 over marks, where an answer with none counts as its label. Without marks, accuracy."""
    shared = total = 0
    for one, other in pairs:
        ones, others = (keys_of(each.marks) or {each.label} for each in (one, other))
        shared += len(ones & others)
        total += len(ones) + len(others)
    return 2 * shared / max(total, 1)


def informativeness(predictor: Predictor, texts: Sequence[str]) -> list[float]:
    """The chance that the model's answer is wrong."""
    return [1 - confidence for _, confidence in predictor.predict(texts)]


def suspected_errors(
    kind: Kind,
    examples: Sequence[Example],
    *,
    texts: Iterable[str] = (),
    lexicons: Sequence[Lexicon] = (),
    seed: int = 0,
    dictionary: str = "",
    progress: Progress = ignore_progress,
) -> list[SuspectedError]:
    """Each example is judged by a model that did not see it. Too little gold gives no doubts."""
    from analysis.methods.learned.training import find_errors

    held = {example.answer.label for example in examples}
    labels = tuple(label for label in kind.labels if label in held or kind.marks_field)
    task = Task(kind, labels or kind.labels, texts, examples, lexicons, seed, dictionary, progress)
    return sorted(find_errors(task), key=lambda doubt: (-doubt.strength, doubt.position))
