"""The public sets that `learning.py` reads, and the measure of each."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import orjson

from analysis.methods import LabelledText, Predictor, fit_method
from analysis.methods.interface import Task
from analysis.methods.learned import training
from analysis.methods.learned.prior import LexiconPrior, prior_for
from annotation.kinds import EMOTION, SENTENCE, TRIPLE, Kind, Row
from annotation.kinds.answers import Answer

REVIEWS = ("triples-cosmetics", "triples-restaurant", "triples-shopping")


@dataclass(frozen=True)
class Family:
    name: str
    measure: str
    kind: Kind
    patterns: tuple[str, ...]

    def sets(self, data: Path, seed: int) -> list["Corpus"]:
        folders = (folder for each in self.patterns for folder in sorted(data.glob(each)))
        return [Corpus(self, folder, seed) for folder in folders]


POLARITY = Family("Polarity", "balanced accuracy", SENTENCE, ("polarity-*", "finance-*"))
FILMS = Family("Polarity from stars", "balanced accuracy", SENTENCE, ("film-maoyan-*",))
OPINION = Family(
    "Opinion or fact", "balanced accuracy", SENTENCE, ("opinion-weibo-*", "opinion-news-*")
)
TRIPLES = Family("Triples", "F1", TRIPLE, ("triples-*",))
EMOTIONS = Family("Emotion", "accuracy", EMOTION, ("emotion-*",))


@dataclass(frozen=True)
class Corpus:
    family: Family
    folder: Path
    seed: int

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def train(self) -> list[LabelledText]:
        """Shuffled, so that the first so many are a random draw."""
        examples = self._read("train.jsonl")
        random.Random(self.seed).shuffle(examples)
        return examples

    @cached_property
    def dev(self) -> list[LabelledText]:
        return self._read("dev.jsonl")

    def fit(
        self, method: str, taught: Sequence[LabelledText], tested: Sequence[LabelledText]
    ) -> Predictor:
        """As `baobian predict` does: the texts to be answered are the unlabelled corpus."""
        kind, texts = self.family.kind, [example.text for example in tested]
        labels = None if kind.marks_field else sorted({each.answer.label for each in self.train})
        return fit_method(method, kind, texts=texts, examples=taught, labels=labels, seed=self.seed)

    def score(self, answers: Sequence[Answer], tested: Sequence[LabelledText]) -> float:
        golds = [example.answer for example in tested]
        if self.family is TRIPLES:
            found, wanted = _stated(answers), _stated(golds)
            return 2 * len(found & wanted) / (len(found) + len(wanted))
        pairs = [(a.label, gold.label) for a, gold in zip(answers, golds, strict=True)]
        if self.family is EMOTIONS:
            return fmean(guess == truth for guess, truth in pairs)
        side = "none" if self.family is OPINION else "positive"
        return fmean(
            fmean(
                (guess == side) == is_side for guess, truth in pairs if (truth == side) == is_side
            )
            for is_side in (True, False)
        )

    def score_predictor(self, predictor: Predictor, tested: Sequence[LabelledText]) -> float:
        predictions = predictor.predict([example.text for example in tested])
        return self.score([answer for answer, _ in predictions], tested)

    def _read(self, name: str) -> list[LabelledText]:
        rows = map(orjson.loads, (self.folder / name).read_bytes().splitlines())
        kept = ((row["text"], fields) for row in rows if (fields := self._fields(row)))
        clean = self.family.kind.clean
        return [
            LabelledText(text, clean(text, fields, allow_neutral=True)) for text, fields in kept
        ]

    def _fields(self, row: Row) -> Row | None:
        if self.family is TRIPLES:
            return {"triples": [triple for triple in row["triples"] if triple["phrase"]]}
        if self.family is FILMS:
            return None if 2 < row["stars"] < 4 else {"label": 1 if row["stars"] >= 4 else -1}
        if self.family is OPINION:
            # The news set gives no sides, so one label stands for every opinion, in both sets.
            return {"label": "negative" if row["label"] else "none"}
        return None if row["label"] == "none" else row


Sets = Callable[[Family], list[Corpus]]


@contextmanager
def reading_once() -> Iterator[None]:
    """Fits on one corpus share what the lexicon read. This changes no result."""
    starts: dict[object, LexiconPrior] = {}

    def remembered(task: Task) -> LexiconPrior:
        if (key := (task.kind, task.labels, tuple(task.texts))) not in starts:
            start = starts[key] = prior_for(task)
            vars(start)["analyze"] = cache(start.analyze)
        return starts[key]

    with patch.object(training, "prior_for", remembered):
        yield


def _stated(answers: Sequence[Answer]) -> set[tuple[int, str, str, int]]:
    return {
        (number, mark.target, mark.text, mark.polarity)
        for number, answer in enumerate(answers)
        for mark in answer.marks
        if mark.target and mark.polarity
    }


def print_table(title: str, columns: Sequence[str], rows: dict[str, list[float]]) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for name, figures in rows.items():
        print(f"| {name} | {' | '.join(f'{figure:.3f}' for figure in figures)} |", flush=True)


def means(rows: Sequence[Sequence[float]]) -> list[float]:
    return [fmean(column) for column in zip(*rows, strict=True)]
