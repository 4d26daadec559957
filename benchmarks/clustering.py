"""How pure clusters are, and how fast they come: python benchmarks/clustering.py DATA

DATA holds a folder for each set, with `train.jsonl` and `dev.jsonl` in Baobian's row format, and
Cilin as `lexicons/cilin/cilin.txt`. Times are CPU seconds; set OMP_NUM_THREADS=1.
"""

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import orjson
from rapidfuzz.distance import DamerauLevenshtein, Levenshtein
from rapidfuzz.process import cdist
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import affinity_propagation
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import additive_chi2_kernel

from analysis.management.options import read_lexicons
from analysis.methods.clustering import DIFFUSION, EDIT, ISD, SURVEYS, IsdParameters
from analysis.methods.clustering.entropy import entropy
from analysis.methods.clustering.grouping import distance_matrix
from analysis.methods.clustering.normalizing import normalize
from analysis.methods.clustering.propagation import DAMPING, find_exemplars, nearest, propagate
from analysis.methods.clustering.semantic import read_words, semantic_distance
from analysis.methods.clustering.units import Units, cut
from analysis.methods.resources import Lexicon
from analysis.methods.surveys import Material, StudyMethod, Text
from benchmarks import plain_distance

CLASSES, TEXTS_OF_EACH, DRAWS = 5, 88, 5
NEWS = "topics-news-titles"
REVIEWS = (
    *("polarity-hotel", "polarity-takeaway", "polarity-books", "polarity-computer"),
    "film-maoyan-2017",
)
MAIN_METHODS = (
    *("diffusion", "character TF-IDF", "edit"),
    *("isd", "isd, Cilin and corpus", "isd, Cilin alone"),
)
TIMED_TEXTS, TIMED_PLAIN_PAIRS = 2000, 10_000

Clusterer = Callable[[list[str], int], Sequence[int]]
Row = tuple[str, str, str, float, str]


def accuracy(data: Path, split: str = "dev", counts: Sequence[int] = (70,)) -> list[Row]:
    """Method, data set, measure, value and the paper's claim. Each value is a mean of draws."""
    rows = []
    for name, classes in _sets(data, split).items():
        draws = [_draw(classes, seed) for seed in range(DRAWS)]
        # The variants take minutes on long texts, so reviews check only the main methods.
        for method, cluster, claim in _methods(_cilin(data)):
            if name != NEWS and method not in MAIN_METHODS:
                continue
            for count in counts:
                value = fmean(entropy(cluster(texts, count), truth) for texts, truth in draws)
                rows.append((method, name, f"entropy, {count} clusters", value, claim))
    return rows


def _methods(cilin: list[Lexicon]) -> Iterator[tuple[str, Clusterer, str]]:
    def run(survey: StudyMethod, lexicons: Sequence[Lexicon] = (), **settings: Any) -> Clusterer:
        def cluster(texts: list[str], count: int) -> list[int]:
            parameters = survey.parameters(clusters=count, **settings)
            return [row["cluster"] for row in survey.run(_material(texts, lexicons), parameters)[1]]

        return cluster

    best = "below edit and the eight other distances"
    yield "diffusion", run(DIFFUSION), ""
    yield "character TF-IDF", partial(_by_matrix, _tf_idf), ""
    yield "isd", run(ISD), ""
    yield "isd, Cilin and corpus", run(ISD, cilin), ""
    alone = partial(run, ISD, cilin, fill_gaps=False)
    yield "isd, Cilin alone", alone(), best
    yield "isd, Cilin alone, content_only", alone(content_only=True), ""
    yield "isd, Cilin alone, length=greater", alone(length="greater"), ""
    yield "isd, Cilin alone, NDIS_I", alone(penalty="ndis1"), "at or below LDIS"
    yield "isd, Cilin alone, NDIS_II", alone(penalty="ndis2"), "at or below NDIS_I"
    yield "isd, Cilin alone, no penalty", alone(penalty="none"), "above LDIS"
    yield "isd, Cilin alone, ISD_II", alone(weights="isd2"), "above ISD_I"
    yield "edit", run(EDIT), ""
    yield "edit, NDIS_I", run(EDIT, penalty="ndis1"), ""
    yield "edit, NDIS_II", run(EDIT, penalty="ndis2"), ""
    yield "edit, no penalty", run(EDIT, penalty="none"), ""
    for name, distance in _other_distances().items():
        yield name, partial(_by_matrix, distance), ""


def _other_distances() -> dict[str, Callable[[list[str]], Any]]:
    def bags(texts: list[str]) -> Any:
        return Units.of(cut(text, "") for text in texts).counts().toarray()

    def between_bags(metric: str, **options: float) -> Callable[[list[str]], Any]:
        return lambda texts: squareform(pdist(bags(texts), metric, **options))

    def between_strings(scorer: Any, **options: Any) -> Callable[[list[str]], Any]:
        return lambda texts: cdist(texts, texts, scorer=scorer, scorer_kwargs=options)

    return {
        "Damerau-Levenshtein": between_strings(DamerauLevenshtein.normalized_distance),
        "weighted edit": between_strings(Levenshtein.normalized_distance, weights=(1, 1, 2)),
        "Canberra": between_bags("canberra"),
        "Minkowski, p=0.5": between_bags("minkowski", p=0.5),
        "chi-square": lambda texts: -additive_chi2_kernel(bags(texts)),
        "Manhattan": between_bags("cityblock"),
        "cosine": between_bags("cosine"),
        "Euclidean": between_bags("euclidean"),
    }


def _tf_idf(texts: list[str]) -> Any:
    vectors = TfidfVectorizer(analyzer="char", sublinear_tf=True).fit_transform(texts)
    return 1 - (vectors @ vectors.T).toarray()


def _by_matrix(distance: Callable[[list[str]], Any], texts: list[str], count: int) -> list[int]:
    matrix = np.asarray(distance([normalize(text) for text in texts]), np.float32)
    return list(nearest(matrix, find_exemplars(matrix, count)))


def _sets(data: Path, split: str) -> dict[str, dict[str, list[str]]]:
    news = defaultdict(list)
    for row in _read(data / NEWS / f"{split}.jsonl"):
        news[row["label"]].append(row["text"])
    reviews = {name: _texts(data / name / f"{split}.jsonl") for name in REVIEWS}
    return {NEWS: news, "reviews of five domains": reviews}


def _draw(classes: dict[str, list[str]], seed: int) -> tuple[list[str], list[str]]:
    chance = random.Random(seed)
    rows = [
        (text, name)
        for name in chance.sample(sorted(classes), CLASSES)
        for text in chance.sample(classes[name], TEXTS_OF_EACH)
    ]
    chance.shuffle(rows)
    return [text for text, _ in rows], [name for _, name in rows]


def speed(data: Path) -> None:
    comments = _texts(data / "film-wolf-warrior-2" / "comments.jsonl")
    texts = [normalize(text) for text in random.Random(0).sample(comments, TIMED_TEXTS)]
    for survey in SURVEYS:  # Load dictionaries and compiled code.
        survey.run(_material(texts[:50]), survey.parameters())
    for name, lexicons in (("Cilin", _cilin(data)), ("corpus", [])):
        material, start = _material(texts, lexicons), time.process_time()
        distance = semantic_distance(texts, material, IsdParameters())
        prepared = time.process_time()
        matrix = distance_matrix(distance, np.arange(len(texts)))
        took, plain = time.process_time() - prepared, _time_plain(texts, material)
        print(
            f"ISD matrix, {name}: {took:.2f} s after {prepared - start:.2f} s for words;"
            f" plain Python {plain:.0f} s, {plain / took:.0f}x"
        )
    preference = -float(np.median(matrix))
    ours = _time(lambda: propagate(-matrix, preference))
    theirs = _time(lambda: affinity_propagation(-matrix, preference=preference, damping=DAMPING))
    print(f"Affinity propagation: {ours:.2f} s; scikit-learn {theirs:.2f} s, {theirs / ours:.1f}x")
    for survey in SURVEYS:
        took = _time(partial(survey.run, _material(comments), survey.parameters()))
        print(f"{survey.name}, {len(comments):,} comments: {took:.1f} s")


def _time_plain(texts: list[str], material: Material) -> float:
    """For the whole matrix, from a sample of its pairs."""
    units, content, classes = read_words(texts, material, IsdParameters())
    likeness: dict[int, dict[int, int]] = defaultdict(dict)
    groups = np.split(classes.members, classes.member_starts[1:-1])
    for strength, members in zip(classes.strengths.tolist(), groups, strict=True):
        for word in members.tolist():
            for other in members.tolist():
                likeness[word][other] = max(strength, likeness[word].get(other, 0))
    words = [each.tolist() for each in np.split(units.numbers, units.starts[1:-1])]
    chance, heavy = random.Random(0), set(np.flatnonzero(content).tolist())
    pairs = [chance.sample(words, 2) for _ in range(TIMED_PLAIN_PAIRS)]
    took = _time(
        lambda: [plain_distance.semantic_distance(a, b, heavy, likeness) for a, b in pairs]
    )
    return took / len(pairs) * len(texts) * (len(texts) - 1) / 2


def _time(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _material(texts: list[str], lexicons: Sequence[Lexicon] = ()) -> Material:
    return Material([Text(str(number), text) for number, text in enumerate(texts)], lexicons)


def _cilin(data: Path) -> list[Lexicon]:
    return read_lexicons([str(data / "lexicons" / "cilin" / "cilin.txt")])


def _texts(file: Path) -> list[str]:
    return [row["text"] for row in _read(file)]


def _read(file: Path) -> list[dict[str, Any]]:
    return [orjson.loads(line) for line in file.read_bytes().splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("speed", "entropy"))
    parser.add_argument("--split", choices=("dev", "train"), default="dev")
    parser.add_argument("--clusters", type=int, nargs="+", default=[70])
    options = parser.parse_args()
    if options.only != "entropy":
        speed(options.data)
    if options.only != "speed":
        for method, name, measure, value, _ in accuracy(
            options.data, options.split, options.clusters
        ):
            print(f"| {method} | {name} | {measure} | {value:.3f} |")


if __name__ == "__main__":
    main()
