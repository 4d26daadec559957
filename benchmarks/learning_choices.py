"""Whether `learned`'s tuned constants hold on a set that had no say in them. See `learning.py`."""

from collections.abc import Sequence
from statistics import fmean
from types import ModuleType
from unittest.mock import patch

import numpy as np

from analysis.methods.learned import labels, marks, pairs, spans, training
from benchmarks.learning_sets import (
    EMOTIONS,
    POLARITY,
    TRIPLES,
    Corpus,
    Sets,
    print_table,
    reading_once,
)

# Each constant that was tuned, and the other values to try.
LABEL_CHOICES = (
    (labels, "PENALTY", (0.02, 0.15)),
    (labels, "BAYES_WEIGHT", (0, 1.2)),
    (labels, "CORPUS_WEIGHT", (0, 1)),
    (labels, "TWO_SIDED_BALANCES", ((0.5,), (1,))),
    (labels, "SIGNAL_WEIGHT", (0.25, 1)),
    (labels, "LEARNED_WEIGHTS", ((1.0,),)),
    (training, "LUCKY_ANSWERS", (0, 10)),
)
MARK_CHOICES = (
    (spans, "SPAN_PRIOR", (-6.0,)),
    (spans, "LEXICON_BONUS", (0, 3)),
    (spans, "LEARNING_RATE", (0.05, 0.2)),
    (spans, "DROPOUT", (0.1, 0.5)),
    (spans, "EPOCHS", (5, 14)),
    (pairs, "LIKELY_PHRASE", (0.01,)),
    (pairs, "LIKELY_TARGET", (0.005,)),
    (pairs, "PAIR_WEIGHT", (1,)),
    (pairs, "POLARITY_PRIOR_WEIGHT", (3,)),
    (marks, "MARK_THRESHOLD", (0.2, 0.35)),
    (marks, "PAIR_PENALTY", (5,)),
    (marks, "POLARITY_PENALTY", (2,)),
)


def score_within_train(corpus: Corpus) -> float:
    tested = corpus.train[: min(1000, len(corpus.train) // 2)]
    taught = corpus.train[len(tested) :][:500]
    return corpus.score_predictor(corpus.fit("learned", taught, tested), tested)


def leave_one_out(
    corpora: list[Corpus], tuned: Sequence[tuple[ModuleType, str, Sequence[object]]]
) -> dict[str, list[float]]:
    """Each set is scored with the value that is best on the other sets."""
    shipped, rows = [score_within_train(corpus) for corpus in corpora], {}
    for module, name, values in tuned:
        scores = [shipped]
        for value in values:
            with patch.object(module, name, value):
                scores.append([score_within_train(corpus) for corpus in corpora])
        table = np.array(scores)
        best = (table.sum(axis=1, keepdims=True) - table).argmax(axis=0)
        unseen = table[best, np.arange(len(corpora))].mean()
        rows[name] = [fmean(shipped), unseen, table.mean(axis=1).min()]
    return rows


def choices(sets: Sets) -> None:
    with reading_once():
        rows = leave_one_out([*sets(POLARITY), *sets(EMOTIONS)], LABEL_CHOICES)
        rows |= leave_one_out(sets(TRIPLES), MARK_CHOICES)
    print_table("Tuned choices", ["As shipped", "Chosen on other sets", "Worst value"], rows)
