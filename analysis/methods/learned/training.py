"""Fit a model, cross-validating as it goes, for its confidence and for its doubts."""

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

from analysis.methods.interface import Example, Progress, Task
from analysis.methods.learned import labels, marks
from analysis.methods.learned.calibration import Draft, calibrate
from analysis.methods.learned.evaluation import SuspectedError, agreement
from analysis.methods.learned.features import Array
from analysis.methods.learned.linear import TrainingSettings
from analysis.methods.learned.marks import Marking
from analysis.methods.learned.model import LearnedModel, in_batches
from analysis.methods.learned.start import Seen, start_for
from analysis.methods.lexicon.adapting import sample
from annotation.kinds.answers import VOID, Answer, in_reading_order

Drawn = TypeVar("Drawn")

FOLDS = 4
MOST_EXAMPLES = 20_000
MOST_CHARACTERS, MOST_MARKED_CHARACTERS = 1_000_000, 250_000
LONGEST_TEXT = 2000
FEWEST_A_LABEL, FEWEST_MARKS = 3, 15
LUCKY_ANSWERS, _ALL_FOLDS_BONUS = 2.5, 0.01
_BEATS_TO_HALFWAY = 150


class _Trial(NamedTuple):
    """A model, and what others like it made of each example without having seen it."""

    model: LearnedModel
    drafts: list[Draft]
    chances: Array | None
    markings: list[Marking] | None


class _Pulse:
    """Progress through work of unknown length: each beat goes a little of the remaining way."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._beats = progress, 0

    def __call__(self) -> None:
        self._beats += 1
        self._progress(self._beats / (self._beats + _BEATS_TO_HALFWAY))

    def hold(self, _: float) -> None:
        """Report again without advancing, for work that calls very often."""
        self._progress(self._beats / (self._beats + _BEATS_TO_HALFWAY))

    def through(self, things: Iterable[Drawn], every: int) -> Iterator[Drawn]:
        for count, thing in enumerate(things):
            if count % every == 0:
                self()
            yield thing


def train(task: Task) -> LearnedModel:
    """The model keeps what it learned only if that beat the lexicon on held-out folds."""
    pulse = _Pulse(task.progress)
    examples = _draw(task, pulse)
    untaught, corpus = _untaught(task, pulse)
    if not examples:
        return untaught
    golds = [example.answer for example in examples]
    seen = _see(untaught, [example.text for example in examples], pulse)
    trial = _learn(untaught, seen, golds, corpus, task.seed, pulse)
    plain = [untaught.drafts([each], None, None)[0] for each in pulse.through(seen, 2000)]
    # One or two answers can be luck. Over many, the model fitted on all folds is the better bet.
    needed = LUCKY_ANSWERS / len(golds) - _ALL_FOLDS_BONUS
    model, drafts = untaught, plain
    if _gain(untaught, trial.drafts, plain, golds) > needed:
        model, drafts = trial.model, trial.drafts
    return replace(model, calibration=calibrate(drafts, golds))


def find_errors(task: Task) -> Iterator[SuspectedError]:
    """Gold too large for one model is dealt out at random, and each part judges itself."""
    pulse = _Pulse(task.progress)
    usable = [
        (position, example)
        for position, example in enumerate(task.examples)
        if _teaches(task, example) and len(example.text) <= LONGEST_TEXT
    ]
    random.Random(task.seed).shuffle(usable)
    size = sum(len(example.text) + 1 for _, example in usable)
    parts = max(-(-size // _most_characters(task)), -(-len(usable) // MOST_EXAMPLES))
    untaught, corpus = _untaught(task, pulse)
    for part in range(parts):
        positions, examples = zip(*usable[part::parts], strict=True)
        texts, golds = zip(*examples, strict=True)
        trial = _learn(untaught, _see(untaught, texts, pulse), golds, corpus, task.seed, pulse)
        if trial.chances is None and trial.markings is None:
            continue
        for place, ((answer, _), gold) in enumerate(zip(trial.drafts, golds, strict=True)):
            if answer.key != gold.key:
                ordered = answer._replace(marks=in_reading_order(answer.marks))
                yield SuspectedError(
                    positions[place], ordered, round(_strength(trial, place, gold), 4)
                )


def _strength(trial: _Trial, place: int, gold: Answer) -> float:
    """The lead of the model's label, or the chance of its surest mark that the gold lacks."""
    model, draft = trial.model, trial.drafts[place]
    if trial.chances is not None and not model.kind.marks_field:
        return float(draft.chance - trial.chances[place, model.labels.index(gold.label)])
    if trial.markings is None or draft.answer.label == VOID:
        return draft.chance
    wanted, marking = gold.key[1], trial.markings[place]
    chances = zip(marking.marks, marking.chances, strict=True)
    return max((c for mark, c in chances if mark.key not in wanted), default=draft.chance / 2)


def _draw(task: Task, pulse: _Pulse) -> list[Example]:
    """As many examples as the bounds on time and memory allow, at random."""
    draw = random.Random(task.seed).random
    usable = (_shortened(e) for e in pulse.through(task.examples, 2000) if _teaches(task, e))
    drawn = nsmallest(MOST_EXAMPLES, usable, key=lambda _: draw())
    sizes = list(accumulate(len(example.text) for example in drawn))
    return drawn[: bisect(sizes, _most_characters(task))]


def _untaught(task: Task, pulse: _Pulse) -> tuple[LearnedModel, list[str]]:
    corpus = sample(pulse.through(task.texts, 10_000), task.seed)
    start = start_for(replace(task, texts=corpus, examples=(), progress=pulse.hold))
    return LearnedModel(task.kind, task.labels, task.dictionary, start), corpus


def _learn(
    untaught: LearnedModel,
    seen: Sequence[Seen],
    golds: Sequence[Answer],
    corpus: list[str],
    seed: int,
    pulse: _Pulse,
) -> _Trial:
    """A copy of the model, with the weights that the examples are enough for."""
    model, texts = replace(untaught), [each.text for each in seen]
    seed %= 2**32
    # By text, so that a repeated text cannot vouch for itself.
    folds = np.array([crc32(t.encode(errors="replace"), seed) >> 8 for t in texts]) % FOLDS
    practice = TrainingSettings(np.random.default_rng(seed), pulse)
    chances = markings = None
    classes = model.classes
    truths = np.array([classes.index(g.label) if g.label in classes else 0 for g in golds])
    if sum(count >= FEWEST_A_LABEL for count in Counter(truths.tolist()).values()) > 1:
        known = set(texts)
        others = _see(model, [text for text in corpus if text not in known], pulse)
        model.label_weights, chances = labels.learn(seen, truths, others, classes, folds, practice)
    if sum(len(gold.marks) for gold in golds) >= FEWEST_MARKS:
        model.mark_weights, markings = marks.learn(model.sheet(seen), golds, folds, practice)
    pulse()
    return _Trial(model, model.drafts(seen, chances, markings), chances, markings)


def _see(model: LearnedModel, texts: Sequence[str], pulse: _Pulse) -> list[Seen]:
    batches = pulse.through(in_batches(texts, 10_000), 1)
    return [model.start.see(text) for batch in batches for text in batch]


def _gain(
    model: LearnedModel, drafts: Sequence[Draft], plain: Sequence[Draft], golds: Sequence[Answer]
) -> float:
    """Less any loss in balanced accuracy, or giving up a rare side would pass for a gain."""
    gain = _score(drafts, golds) - _score(plain, golds)
    if "positive" not in model.classes:
        return gain
    truths = np.array([model.classes.index(gold.label) for gold in golds])
    new, old = ([model.classes.index(d.answer.label) for d in each] for each in (drafts, plain))
    worths = labels.evenly(truths)
    return gain + min(0, float(worths @ (truths == new) - worths @ (truths == old)))


def _score(drafts: Sequence[Draft], golds: Sequence[Answer]) -> float:
    return agreement(zip((draft.answer for draft in drafts), golds, strict=True))


def _teaches(task: Task, example: Example) -> bool:
    """An opinion with no marks would teach that its words are none."""
    kind, answer = task.kind, example.answer
    if not kind.marks_field or answer.label == VOID:
        return answer.label in task.labels
    return bool(answer.marks) or answer.label == kind.implied_label(())


def _shortened(example: Example) -> Example:
    text, answer = example
    if len(text) <= LONGEST_TEXT:
        return example
    kept = (m for m in answer.marks if max(*m.span, *(m.target_span or ())) <= LONGEST_TEXT)
    return Example(text[:LONGEST_TEXT], answer._replace(marks=tuple(kept)))


def _most_characters(task: Task) -> int:
    return MOST_MARKED_CHARACTERS if task.kind.marks_field else MOST_CHARACTERS
