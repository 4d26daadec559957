"""Ranking measures, from trec_eval."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import compress

UNJUDGED = -1


def rank_measures(
    statistics: Collection[str], grades: Sequence[int], unretrieved: Sequence[int]
) -> dict[str, float]:
    """Measure one ranking, given as its grades in order and those of the judged items not in it.

    The order is settled already, so trec_eval gets positions as names and no ties to break.
    """
    import pytrec_eval

    values = dict.fromkeys(statistics, 0.0)
    every = [*grades, *unretrieved]
    if "judged" in values and grades:
        values["judged"] = 1 - grades.count(UNJUDGED) / len(grades)
    if grades and max(every) > 0:
        names = _names(1 << len(every).bit_length())
        # Only bpref tells a wrong answer from an unjudged one.
        least = 0 if "bpref" in values else 1
        qrels = dict(compress(zip(names, every, strict=False), map(least.__le__, every)))
        run = dict(zip(names, _descending_scores(len(grades)), strict=False))
        evaluator = pytrec_eval.RelevanceEvaluator({"": qrels}, values.keys() - {"judged"})
        values |= evaluator.evaluate({"": run})[""]
    return values


@lru_cache(maxsize=2)
def _names(count: int) -> list[str]:
    return list(map(str, range(count, 2 * count)))


def _descending_scores(count: int) -> Iterator[float]:
    return map(float, range(count, 0, -1))
