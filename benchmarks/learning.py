"""How `learned` improves with labels, beside its baselines: python -m benchmarks.learning DATA

DATA holds a folder for each set, with `train.jsonl` and `dev.jsonl` in Baobian's row format.
Labels are drawn from the first and scores come from the second, except in `choices`, which splits
the first. The baselines need python-crfsuite and snownlp.
"""

import argparse
import random
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from analysis.methods import LabelledText, Prediction
from analysis.methods.learned import actions_to_reach, informativeness, suspected_errors
from annotation.kinds import TRIPLE
from annotation.kinds.answers import Answer, label_from_polarities
from benchmarks.accuracy import print_accuracy
from benchmarks.learning_baselines import by_crf, by_ngrams
from benchmarks.learning_choices import choices
from benchmarks.learning_sets import (
    EMOTIONS,
    FILMS,
    OPINION,
    POLARITY,
    REVIEWS,
    TRIPLES,
    Corpus,
    Family,
    Sets,
    means,
    print_table,
    reading_once,
)
from benchmarks.prediction_speed import load_snownlp, print_speeds

SIZES = (0, 5, 50, 200, 500, 2000)
THRESHOLDS = (0, 0.05, 0.2, 0.5)
PLANTED_SHARE, CHECKED = 0.05, 2000
NOISE = 0.2
FAMILIES = (POLARITY, OPINION, TRIPLES, EMOTIONS)


@cache
def predictions(corpus: Corpus, method: str, size: int) -> list[Prediction]:
    predictor = corpus.fit(method, corpus.train[:size], corpus.dev)
    return predictor.predict([example.text for example in corpus.dev])


def score(corpus: Corpus, method: str, size: int) -> float:
    return corpus.score([answer for answer, _ in predictions(corpus, method, size)], corpus.dev)


def score_baseline(corpus: Corpus, size: int) -> float:
    taught, texts = corpus.train[:size], [example.text for example in corpus.dev]
    if corpus.family is TRIPLES:
        return corpus.score(by_crf(taught, texts), corpus.dev)
    return corpus.score(by_ngrams(taught, texts, corpus.family is not EMOTIONS), corpus.dev)


@reading_once()
def curves(sets: Sets) -> None:
    for family in (POLARITY, FILMS, OPINION, TRIPLES, EMOTIONS):
        rows = {
            corpus.name: [
                score(corpus, "lexicon", 0),
                *(score(corpus, "learned", size) for size in SIZES),
                *(score_baseline(corpus, size) for size in SIZES[3:]),
            ]
            for corpus in sets(family)
        }
        if len(rows) > 1:
            rows["Mean"] = means(list(rows.values()))
        baseline = "CRF" if family is TRIPLES else "n-grams"
        columns = ["lexicon", *map(str, SIZES), *(f"{baseline} {size}" for size in SIZES[3:])]
        print_table(f"{family.name}, {family.measure}", columns, rows)


def calibration_error(found: Sequence[Prediction], tested: Sequence[LabelledText]) -> float:
    """The gap between confidence and the share right, over ten equal ranges of confidence."""
    sure = np.array([confidence for _, confidence in found])
    right = [p.answer.key == example.answer.key for p, example in zip(found, tested, strict=True)]
    gaps = np.bincount(np.minimum(sure * 10, 9).astype(int), sure - right)
    return float(np.abs(gaps).sum() / len(found))


def calibration(sets: Sets) -> None:
    runs = [("lexicon", 0), *(("learned", size) for size in SIZES[2:])]
    rows = {
        family.name: means(
            [[calibration_error(predictions(c, *run), c.dev) for run in runs] for c in sets(family)]
        )
        for family in FAMILIES
    }
    print_table("Calibration error", ["lexicon", *map(str, SIZES[2:])], rows)


def actions(corpus: Corpus, method: str, size: int, threshold: float = 0) -> float:
    """As a share of the actions needed without suggestions."""
    shown = (a if sure >= threshold else None for a, sure in predictions(corpus, method, size))
    golds = [example.answer for example in corpus.dev]
    helped = sum(actions_to_reach(TRIPLE, *pair) for pair in zip(golds, shown, strict=True))
    return helped / sum(actions_to_reach(TRIPLE, gold) for gold in golds)


def replay(sets: Sets) -> None:
    rows = {
        corpus.name: [
            actions(corpus, "lexicon", 0),
            *(actions(corpus, "learned", size) for size in SIZES[3:]),
            *(actions(corpus, "learned", 500, threshold) for threshold in THRESHOLDS[1:]),
        ]
        for corpus in sets(TRIPLES)
    }
    rows["Mean of reviews"] = means([row for name, row in rows.items() if name in REVIEWS])
    columns = ["lexicon", *map(str, SIZES[3:]), *(f"500, from {each}" for each in THRESHOLDS[1:])]
    print_table("Editor actions, as a share of those without suggestions", columns, rows)


def spoiled(example: LabelledText, offered: list[str], draw: random.Random) -> LabelledText:
    """Another label; or one mark flipped, dropped or cut short."""
    text, answer = example
    if not answer.marks:
        other = draw.choice([label for label in offered if label != answer.label])
        return LabelledText(text, Answer(other))
    kept = list(answer.marks)
    mark = kept.pop(draw.randrange(len(kept)))
    start, end = mark.span
    errors = [[], [mark._replace(polarity=-mark.polarity or 1)]]
    if end - start > 1:
        errors.append([mark._replace(text=mark.text[1:], span=(start + 1, end))])
    kept += draw.choice(errors)
    return LabelledText(text, Answer(label_from_polarities(m.polarity for m in kept), tuple(kept)))


def can_spoil(corpus: Corpus, example: LabelledText) -> bool:
    return bool(example.answer.marks) or not corpus.family.kind.marks_field


def find_planted(corpus: Corpus) -> list[float]:
    kind, draw, examples = corpus.family.kind, random.Random(corpus.seed), corpus.dev[:CHECKED]
    offered = sorted({example.answer.label for example in examples})
    open_to = [n for n, each in enumerate(examples) if can_spoil(corpus, each)]
    planted = set(draw.sample(open_to, round(PLANTED_SHARE * len(examples))))
    gold = [
        spoiled(each, offered, draw) if n in planted else each for n, each in enumerate(examples)
    ]
    found = [doubt.position for doubt in suspected_errors(kind, gold, seed=corpus.seed)]
    return [len(planted & set(found[: times * len(planted)])) / len(planted) for times in (1, 2, 4)]


def planting(sets: Sets) -> None:
    rows = {
        family.name: means([find_planted(corpus) for corpus in sets(family)])
        for family in (POLARITY, TRIPLES, EMOTIONS)
    }
    print_table("Planted errors found, by share of gold checked", ["5%", "10%", "20%"], rows)


def score_with_noise(corpus: Corpus, size: int) -> float:
    draw, offered = random.Random(corpus.seed), sorted({e.answer.label for e in corpus.train})
    taught = [
        spoiled(each, offered, draw) if can_spoil(corpus, each) and draw.random() < NOISE else each
        for each in corpus.train[:size]
    ]
    return corpus.score_predictor(corpus.fit("learned", taught, corpus.dev), corpus.dev)


@reading_once()
def noise(sets: Sets) -> None:
    def curve(corpus: Corpus) -> list[float]:
        return [score_with_noise(corpus, size) for size in (0, *SIZES[2:])]

    rows = {f.name: means([curve(corpus) for corpus in sets(f)]) for f in FAMILIES}
    print_table(f"With {NOISE:.0%} of answers wrong", ["0", *map(str, SIZES[2:])], rows)


def order_actively(corpus: Corpus) -> list[float]:
    """From 100 random labels to 500, 100 at a time, out of 2,000 texts."""
    pool, kind = corpus.train[:2000], corpus.family.kind
    taught, waiting = pool[:100], pool[100:]
    while len(taught) < 500:
        predictor = corpus.fit("learned", taught, pool)
        gains = informativeness(predictor, [example.text for example in waiting])
        waiting = [waiting[place] for place in np.argsort(gains, kind="stable")[::-1]]
        taught, waiting = taught + waiting[:100], waiting[100:]
    orders = pool[:500], taught
    random_cost, cost = (sum(actions_to_reach(kind, e.answer) for e in each) for each in orders)
    scores = [corpus.score_predictor(corpus.fit("learned", e, pool), corpus.dev) for e in orders]
    return [*scores, cost / random_cost]


@reading_once()
def ordering(sets: Sets) -> None:
    rows = {
        family.name: means([order_actively(corpus) for corpus in sets(family)])
        for family in FAMILIES
    }
    print_table("Order of 500 labels", ["Random", "Active", "Actions, active to random"], rows)


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def time_learning(corpus: Corpus) -> list[float]:
    """The timed texts are not among those that the model read in training."""
    fit = partial(corpus.fit, "learned", tested=corpus.train)
    texts = [example.text for example in corpus.dev[:500]]
    predictor, snownlp = fit(corpus.train[:500]), load_snownlp()
    ours, theirs = seconds(partial(predictor.predict, texts)), seconds(partial(snownlp, texts))
    fitting = (seconds(partial(fit, corpus.train[:size])) for size in (500, 2000))
    return [*fitting, len(texts) / ours, theirs / ours]


def timing(sets: Sets) -> None:
    rows = {}
    for family in FAMILIES:
        first = sets(family)[0]
        # Loading and compiling happen here, untimed.
        first.fit("learned", first.train[:500], ()).predict([first.train[0].text])
        rows[family.name] = means([time_learning(corpus) for corpus in sets(family)])
    columns = ["Fit 500, s", "Fit 2000, s", "Texts a second", "Times SnowNLP"]
    print_table("Processor time", columns, rows)


PARTS = (curves, calibration, replay, noise, planting, ordering, choices, timing)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    names = ["lexicon", *(part.__name__ for part in PARTS)]
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--seed", type=int, default=0, help="draws the labels")
    options = parser.parse_args()

    @cache
    def sets(family: Family) -> list[Corpus]:
        if not (found := family.sets(options.data, options.seed)):
            parser.error(f"{options.data} has no folder like {family.patterns[0]}")
        return found

    if "lexicon" in options.only:
        print_accuracy(options.data)
        print_speeds(options.data)
    for part in PARTS:
        if part.__name__ in options.only:
            part(sets)


if __name__ == "__main__":
    main()
