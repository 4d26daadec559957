"""How well `learned` predicts a scheme's parts: python -m benchmarks.fields DATA [--tune]

Each figure is the mean of three random draws of 500 training texts. The baselines need
scikit-learn. With `--tune`, the other rows of the train file are scored, and not the dev file.
"""

import random
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean, mode
from typing import Any

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline

from analysis.management.training_file import read_training
from analysis.methods import LabelledText, fit_method
from analysis.methods.interface import Task
from analysis.methods.learned.parts.training import ValueTrainer
from annotation.kinds import KINDS, Kind
from annotation.kinds.answers import Answer, Mark

LABELS, SEEDS, MOST_TESTED = 500, (0, 1, 2), 2000

Examples = Sequence[LabelledText]
# Gives `learned`'s figure and the baseline's.
Measure = Callable[[Kind, Examples, Examples], tuple[float, float]]


def given_pairs(name: str) -> Measure:
    """The gold's spans are given. The baseline reads the n-grams of the target and the phrase."""

    def measure(kind: Kind, taught: Examples, tested: Examples) -> tuple[float, float]:
        trainer = ValueTrainer(Task(kind, kind.labels, (), (), (), 0))
        fitted, model = trainer.marks(taught), trainer.model
        model.of_marks = fitted and fitted[0]
        given = [[m._replace(polarity=0, values=()) for m in gold.marks] for _, gold in tested]
        completed = model.complete_marks([text for text, _ in tested], given)
        found = [dict(mark.values)[name] for marks, _ in completed for mark in marks]
        known, asked = ([m for _, gold in each for m in gold.marks] for each in (taught, tested))
        is_number = isinstance(found[0], float)
        rival = make_pipeline(DictVectorizer(), Ridge() if is_number else LogisticRegression(C=10))
        rival.fit(list(map(_grams, known)), [dict(mark.values)[name] for mark in known])
        golds, score = [dict(mark.values)[name] for mark in asked], _rmse if is_number else _right
        return score(found, golds), score(rival.predict(list(map(_grams, asked))), golds)

    return measure


def whole(units: Callable[[Answer], set[Any]]) -> Measure:
    """F1 from the text alone, beside always giving the units that most training texts have."""

    def measure(kind: Kind, taught: Examples, tested: Examples) -> tuple[float, float]:
        texts, golds = [text for text, _ in tested], [units(gold) for _, gold in tested]
        predictor = fit_method("learned", kind, texts=texts, examples=taught, allow_neutral=True)
        found = [units(answer) for answer, _ in predictor.predict(texts)]
        counts = Counter(unit for _, gold in taught for unit in sorted(units(gold), key=repr))
        size = max(1, round(counts.total() / len(taught)))
        usual = {unit for unit, _ in counts.most_common(size)}
        return _f1(found, golds), _f1([usual] * len(golds), golds)

    return measure


def quadruples(kind: Kind, taught: Examples, tested: Examples) -> tuple[float, float]:
    """F1 from the text alone, beside the same marks with the commonest category."""

    def units(answer: Answer) -> set[Any]:
        return {(m.target, m.text, m.polarity, dict(m.values)["category"]) for m in answer.marks}

    predictor = fit_method("learned", kind, examples=taught, allow_neutral=True)
    found = [units(answer) for answer, _ in predictor.predict([text for text, _ in tested])]
    usual = mode(dict(mark.values)["category"] for _, gold in taught for mark in gold.marks)
    golds = [units(gold) for _, gold in tested]
    return _f1(found, golds), _f1([{(*unit[:3], usual) for unit in each} for each in found], golds)


def _cells(answer: Answer) -> set[Any]:
    grid: Any = dict(answer.values).get("aspects", ())
    return set(grid)


def _targets(answer: Answer) -> set[Any]:
    return {(mark.target, mark.polarity) for mark in answer.marks}


def _grams(mark: Mark) -> dict[str, int]:
    strings = {"target": mark.target or "", "phrase": mark.text}.items()
    return {
        f"{n} {s[at : at + size]}": 1
        for n, s in strings
        for at in range(len(s))
        for size in (1, 2, 3)
    }


def _right(found: Sequence[Any], golds: Sequence[Any]) -> float:
    return fmean(one == other for one, other in zip(found, golds, strict=True))


def _rmse(found: Sequence[Any], golds: Sequence[Any]) -> float:
    return float(fmean((one - other) ** 2 for one, other in zip(found, golds, strict=True)) ** 0.5)


def _f1(found: Sequence[set[Any]], golds: Sequence[set[Any]]) -> float:
    shared = sum(len(one & other) for one, other in zip(found, golds, strict=True))
    return 2 * shared / sum(map(len, (*found, *golds)))


ROWS: list[tuple[str, str, str, Measure]] = [
    ("Category of a given pair, accuracy", "triples-cosmetics", "triple", given_pairs("category")),
    ("Category of a given pair, accuracy", "triples-restaurant", "triple", given_pairs("category")),
    ("Valence of a given pair, RMSE", "triples-restaurant", "triple", given_pairs("valence")),
    ("Quadruples, F1", "triples-cosmetics", "triple", quadruples),
    ("Quadruples, F1", "triples-restaurant", "triple", quadruples),
    ("Targets with polarity, F1", "opinion-weibo-nlpcc2012", "triple", whole(_targets)),
    ("Grid's mentioned cells, F1", "aspects-restaurant-asap", "sentence", whole(_cells)),
    ("Own labels, accuracy", "topics-news-titles", "sentence", whole(lambda a: {a.label})),
]


def draws(folder: Path, start: Kind, *, tune: bool) -> Iterator[tuple[Kind, Examples, Examples]]:
    kind, examples, *_ = read_training(str(folder / "train.jsonl"), start)
    dev = () if tune else read_training(str(folder / "dev.jsonl"), start).examples
    count = min(LABELS, len(examples) * 3 // 4) if tune else LABELS
    for seed in SEEDS:
        drawn = random.Random(seed).sample(examples, len(examples))
        yield kind, drawn[:count], dev or drawn[count : count + MOST_TESTED]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tune", action="store_true")
    options = parser.parse_args()
    print("| Task | Set | `learned` | Baseline |\n| --- | --- | --- | --- |")
    for title, name, kind, measure in ROWS:
        found = [
            measure(*each) for each in draws(options.data / name, KINDS[kind], tune=options.tune)
        ]
        ours, rival = map(fmean, zip(*found, strict=True))
        print(f"| {title} | `{name}` | {ours:.3f} | {rival:.3f} |", flush=True)


if __name__ == "__main__":
    main()
