"""Train a model with cross-validation, which also calibrates it and finds suspected errors."""

import random
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from heapq import nsmallest
from itertools import accumulate
from typing import NamedTuple, TypeVar
from zlib import crc32

import numpy as np

from analysis.methods.interface import LabelledText, Progress, Task
from analysis.methods.learned import labels, marks
from analysis.methods.learned.calibration import RawPrediction, calibrate
from analysis.methods.learned.evaluation import SuspectedError, agreement
from analysis.methods.learned.features import Array
from analysis.methods.learned.linear import TrainingSettings
from analysis.methods.learned.marks import ScoredMarks
from analysis.methods.learned.model import LearnedModel, in_batches
from analysis.methods.learned.prior import LexiconOutput, prior_for
from analysis.methods.lexicon.adapting import sample
from analysis.methods.schemes import foreign_labels, shortened
from annotation.kinds.answers import VOID, Answer, in_reading_order

Item = TypeVar("Item")

FOLDS = 4
MAX_EXAMPLES = 20_000
MAX_CHARACTERS, MAX_MARKED_CHARACTERS = 1_000_000, 250_000
MAX_TEXT_LENGTH = 2000
MIN_PER_LABEL, MIN_MARKS = 3, 15
LUCKY_ANSWERS, _ALL_FOLDS_BONUS = 2.5, 0.01
_BEATS_TO_HALFWAY = 150


class _CrossValidation(NamedTuple):
    """A model trained on all examples, and each example's out-of-fold prediction."""

    model: LearnedModel
    raw: list[RawPrediction]
    probs: Array | None
    scored_marks: list[ScoredMarks] | None


class Heartbeat:
    """Progress for work of unknown length: each call covers a little of the remainder."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._beats = progress, 0

    def __call__(self) -> None:
        self._beats += 1
        self._progress(self._beats / (self._beats + _BEATS_TO_HALFWAY))

    def hold(self, _: float) -> None:
        """Report without advancing, for work that calls very often."""
        self._progress(self._beats / (self._beats + _BEATS_TO_HALFWAY))

    def through(self, things: Iterable[Item], every: int) -> Iterator[Item]:
        for count, thing in enumerate(things):
            if count % every == 0:
                self()
            yield thing


def train(task: Task) -> LearnedModel:
    """The learned weights are kept only if they beat the lexicon in cross-validation."""
    heartbeat = Heartbeat(task.progress)
    examples = _sample_examples(task, heartbeat)
    untrained, corpus = _untrained(task, heartbeat)
    if not examples:
        return untrained
    golds = [example.answer for example in examples]
    inputs = _analyze(untrained, [example.text for example in examples], heartbeat)
    result = _learn(untrained, inputs, golds, corpus, task.seed, heartbeat)
    plain = [
        untrained.raw_predictions([each], None, None)[0] for each in heartbeat.through(inputs, 2000)
    ]
    # A gain of one or two answers can be luck. With many examples, the model trained on all folds
    # is preferred.
    needed = LUCKY_ANSWERS / len(golds) - _ALL_FOLDS_BONUS
    model, raw = untrained, plain
    is_alone = task.ignores_lexicon or foreign_labels(task.kind)
    if is_alone or _gain(untrained, result.raw, plain, golds) > needed:
        model, raw = result.model, result.raw
    return replace(model, calibration=calibrate(raw, golds))


def find_errors(task: Task) -> Iterator[SuspectedError]:
    """Gold too large for one model is split at random, and each part is cross-validated."""
    heartbeat = Heartbeat(task.progress)
    usable = [
        (position, example)
        for position, example in enumerate(task.examples)
        if _is_usable(task, example) and len(example.text) <= MAX_TEXT_LENGTH
    ]
    random.Random(task.seed).shuffle(usable)
    size = sum(len(example.text) + 1 for _, example in usable)
    parts = max(-(-size // _most_characters(task)), -(-len(usable) // MAX_EXAMPLES))
    untrained, corpus = _untrained(task, heartbeat)
    for part in range(parts):
        positions, examples = zip(*usable[part::parts], strict=True)
        texts, golds = zip(*examples, strict=True)
        result = _learn(
            untrained, _analyze(untrained, texts, heartbeat), golds, corpus, task.seed, heartbeat
        )
        if result.probs is None and result.scored_marks is None:
            continue
        for place, ((answer, _), gold) in enumerate(zip(result.raw, golds, strict=True)):
            if answer.key != gold.key:
                ordered = answer._replace(marks=in_reading_order(answer.marks))
                yield SuspectedError(
                    positions[place], ordered, round(_strength(result, place, gold), 4)
                )


def _strength(result: _CrossValidation, place: int, gold: Answer) -> float:
    """The margin of the model's label, or the probability of its best mark not in the gold."""
    model, prediction = result.model, result.raw[place]
    if result.probs is not None and not model.kind.marks_field:
        return float(prediction.prob - result.probs[place, model.labels.index(gold.label)])
    if result.scored_marks is None or prediction.answer.label == VOID:
        return prediction.prob
    wanted, scored = gold.key[1], result.scored_marks[place]
    probs = zip(scored.marks, scored.probs, strict=True)
    return max((c for mark, c in probs if mark.key not in wanted), default=prediction.prob / 2)


def _sample_examples(task: Task, heartbeat: Heartbeat) -> list[LabelledText]:
    """A random sample of the examples, within the limits on time and memory."""
    draw = random.Random(task.seed).random
    usable = (_shortened(e) for e in heartbeat.through(task.examples, 2000) if _is_usable(task, e))
    drawn = nsmallest(MAX_EXAMPLES, usable, key=lambda _: draw())
    sizes = list(accumulate(len(example.text) for example in drawn))
    return drawn[: bisect(sizes, _most_characters(task))]


def _untrained(task: Task, heartbeat: Heartbeat) -> tuple[LearnedModel, list[str]]:
    corpus = sample(heartbeat.through(task.texts, 10_000), task.seed)
    prior = prior_for(replace(task, texts=corpus, examples=(), progress=heartbeat.hold))
    model = LearnedModel(task.kind, task.labels, task.dictionary, prior, task.allow_neutral)
    return model, corpus


def _learn(
    untrained: LearnedModel,
    inputs: Sequence[LexiconOutput],
    golds: Sequence[Answer],
    corpus: list[str],
    seed: int,
    heartbeat: Heartbeat,
) -> _CrossValidation:
    """A copy of the model, with those weights for which there are enough examples."""
    model, texts = replace(untrained), [each.text for each in inputs]
    seed %= 2**32
    folds = np.array([fold_of(text, seed) for text in texts])
    settings = TrainingSettings(np.random.default_rng(seed), heartbeat)
    probs = scored_marks = None
    classes = model.classes
    y_true = np.array([classes.index(g.label) if g.label in classes else 0 for g in golds])
    common = sum(count >= MIN_PER_LABEL for count in Counter(y_true.tolist()).values())
    if common > 1 or foreign_labels(model.kind):
        known = set(texts)
        others = _analyze(model, [text for text in corpus if text not in known], heartbeat)
        model.label_weights, probs = labels.learn(inputs, y_true, others, classes, folds, settings)
    if sum(len(gold.marks) for gold in golds) >= MIN_MARKS:
        model.mark_weights, scored_marks = marks.learn(
            model.feature_batch(inputs), golds, folds, settings, model.allow_neutral
        )
    heartbeat()
    return _CrossValidation(
        model, model.raw_predictions(inputs, probs, scored_marks), probs, scored_marks
    )


def fold_of(text: str, seed: int) -> int:
    """By text, so that duplicates cannot leak between folds."""
    return (crc32(text.encode(errors="replace"), seed % 2**32) >> 8) % FOLDS


def _analyze(
    model: LearnedModel, texts: Sequence[str], heartbeat: Heartbeat
) -> list[LexiconOutput]:
    batches = heartbeat.through(in_batches(texts, 10_000), 1)
    return [model.prior.analyze(text) for batch in batches for text in batch]


def _gain(
    model: LearnedModel,
    raw: Sequence[RawPrediction],
    plain: Sequence[RawPrediction],
    golds: Sequence[Answer],
) -> float:
    """The score's gain minus any loss in balanced accuracy, to protect a rare polarity."""
    gain = _score(model, raw, golds) - _score(model, plain, golds)
    if "positive" not in model.classes:
        return gain
    y_true = np.array([model.classes.index(gold.label) for gold in golds])
    new, old = ([model.classes.index(d.answer.label) for d in each] for each in (raw, plain))
    sample_weights = labels.balanced_weights(y_true)
    return gain + min(0, float(sample_weights @ (y_true == new) - sample_weights @ (y_true == old)))


def _score(model: LearnedModel, raw: Sequence[RawPrediction], golds: Sequence[Answer]) -> float:
    return agreement(model.kind, zip((prediction.answer for prediction in raw), golds, strict=True))


def _is_usable(task: Task, example: LabelledText) -> bool:
    """An opinion with no marks is unusable: it would make its opinion words negative examples."""
    kind, answer = task.kind, example.answer
    if not kind.marks_field or answer.label == VOID:
        return answer.label in task.labels
    return bool(answer.marks) or answer.label == kind.implied_label(())


def _shortened(example: LabelledText) -> LabelledText:
    text, answer = example
    if len(text) <= MAX_TEXT_LENGTH:
        return example
    kept = (m for m in answer.marks if max(*m.span, *(m.target_span or ())) <= MAX_TEXT_LENGTH)
    return LabelledText(shortened(text, MAX_TEXT_LENGTH), answer._replace(marks=tuple(kept)))


def _most_characters(task: Task) -> int:
    return MAX_MARKED_CHARACTERS if task.kind.marks_field else MAX_CHARACTERS
