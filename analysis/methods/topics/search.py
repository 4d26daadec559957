"""Choose the numbers of topics and clusters by the task's examples, which are never scored."""

from collections.abc import Iterator, Sequence

import numpy as np

from analysis.methods.interface import Example, Task
from analysis.methods.topics.documents import LONGEST_LEARNED, WordIndex, counted, draw
from analysis.methods.topics.model import TopicModel
from analysis.methods.topics.settings import FEWEST_TEXTS
from baobian.errors import InputError, gettext_noop

COUNTS = range(7, 29)

_MOST_EXAMPLES = 2000


def validation_examples(task: Task) -> list[Example]:
    emotional = (
        Example(text[:LONGEST_LEARNED], answer)
        for text, answer in task.examples
        if answer.label != "none" and answer.label in task.labels
    )
    examples = draw(emotional, _MOST_EXAMPLES, task)
    if len(examples) < FEWEST_TEXTS:
        raise InputError(
            gettext_noop(
                "The parameter search needs at least %(least)s examples labelled with an emotion, "
                "and found %(found)s. Add more, or turn “search” off."
            ),
            least=FEWEST_TEXTS,
            found=len(examples),
        )
    return examples


def best_of(
    models: Iterator[TopicModel], examples: Sequence[Example], vocabulary: WordIndex
) -> TopicModel | None:
    """The most accurate model. Ties go to the first."""
    counts = counted(vocabulary.tokens([text for text, _ in examples]))
    y_true = np.array([answer.label for _, answer in examples], dtype=str)

    def right(model: TopicModel) -> int:
        return int((np.array(model.allowed)[model.assign(counts).labels] == y_true).sum())

    return max(models, key=right, default=None)
