"""Choose the numbers of topics and clusters by the task's examples, which are never scored."""

from collections.abc import Iterator, Sequence

import numpy as np

from analysis.methods.interface import LabelledText, Task
from analysis.methods.topics.documents import LONGEST_LEARNED, WordIndex, counted, draw
from analysis.methods.topics.model import TopicModel
from analysis.methods.topics.settings import MIN_TEXTS
from baobian.errors import InputError, gettext_noop

COUNTS = range(7, 29)

_MAX_EXAMPLES = 2000


def validation_examples(task: Task) -> list[LabelledText]:
    emotional = (
        LabelledText(text[:LONGEST_LEARNED], answer)
        for text, answer in task.examples
        if answer.label != "none" and answer.label in task.labels
    )
    examples = draw(emotional, _MAX_EXAMPLES, task)
    if len(examples) < MIN_TEXTS:
        raise InputError(
            gettext_noop(
                "The parameter search needs at least %(least)s examples labelled with an emotion, "
                "and found %(found)s. Add more, or turn “search” off."
            ),
            least=MIN_TEXTS,
            found=len(examples),
        )
    return examples


def best_of(
    models: Iterator[TopicModel], examples: Sequence[LabelledText], vocabulary: WordIndex
) -> TopicModel | None:
    """The most accurate model. Ties go to the first."""
    counts = counted(vocabulary.tokens([text for text, _ in examples]))
    y_true = np.array([answer.label for _, answer in examples], dtype=str)

    def right(model: TopicModel) -> int:
        return int((np.array(model.allowed)[model.assign(counts).labels] == y_true).sum())

    return max(models, key=right, default=None)
