"""The topic models' speed and accuracy: python benchmarks/topics.py DATA [speed | accuracy]

DATA holds a folder for each set, and `lexicons/hownet` and `lexicons/dutir` as published.
tomotopy is timed where it is installed. Times are processor time; set OMP_NUM_THREADS=1.
"""

import argparse
import importlib
import importlib.util
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
import orjson
from scipy.sparse import csr_array

from analysis.methods import METHODS, LabelledText, fit_method
from analysis.methods.interface import Task, ignore_progress
from analysis.methods.resources import Lexicon
from analysis.methods.topics import plsa, weighted
from analysis.methods.topics.chain import Chain
from analysis.methods.topics.documents import counted, generator
from analysis.methods.topics.seeds import orientations, read_seeded
from analysis.methods.wordlists import read_lexicon
from annotation.kinds import EMOTION, SENTENCE, Kind
from annotation.kinds.answers import Answer
from annotation.kinds.cleaning import clean_label
from corpus.formats import Source

Result = tuple[str, str, str, float, str]

SEEDS = range(3)
EMOTIONS = "emotion-weibo-nlpcc2014"
# The last two played no part in tuning.
POLARITIES = ("polarity-hotel", "polarity-books", "polarity-weibo-dairy")
WLDA_VARIANTS = (
    {"weighting": "idf"},
    {"weighting": "binary"},
    {"weighting": "none"},
    {"start": "random"},
    {"weighting": "none", "start": "random"},
)
CLAIMS = {
    "plsa": "0.892, on other texts, tuned on those scored",
    "plsa-kmeans": "0.952, on other texts, tuned on those scored",
}
SWEEPS, ITERATIONS = 200, 50


def read(data: Path, name: str, split: str, kind: Kind) -> list[LabelledText]:
    rows = map(orjson.loads, (data / name / f"{split}.jsonl").read_bytes().splitlines())
    labelled = (LabelledText(r["text"], Answer(clean_label(r["label"], kind.labels))) for r in rows)
    return [example for example in labelled if example.answer.label != "none"]


def guesses(
    method: str,
    kind: Kind,
    learned: Sequence[LabelledText],
    scored: Sequence[LabelledText],
    lexicons: Sequence[Lexicon],
    **given: object,
) -> Iterator[list[bool]]:
    """For each seed, whether each scored text is got right. Only a search sees any labels."""
    for seed in SEEDS:
        predictor = fit_method(
            method,
            kind,
            texts=[text for text, _ in learned],
            examples=learned if given.get("search") else (),
            labels=list({answer.label for _, answer in learned}),
            lexicons=lexicons,
            seed=seed,
            parameters=METHODS[method].parameters(**given),
        )
        found = predictor.predict([text for text, _ in scored])
        yield [guess.answer == truth.answer for guess, truth in zip(found, scored, strict=True)]


def polarity_accuracy(data: Path) -> Iterator[Result]:
    hownet = [read_lexicon(Source.from_path(data / "lexicons/hownet"))]
    for name in POLARITIES:
        train, dev = (read(data, name, split, SENTENCE) for split in ("train", "dev"))
        sides = [Answer("positive"), Answer("negative")]
        learned = [
            example
            for side in sides
            for example in Random(0).sample([each for each in train if each.answer == side], 500)
        ]
        truths = [np.array([answer == side for _, answer in dev]) for side in sides]
        runs: list[tuple[str, dict[str, str], list[Lexicon]]] = [
            ("wlda", {}, hownet),
            *(("wlda", given, hownet) for given in WLDA_VARIANTS if name == POLARITIES[0]),
            ("lsm", {}, hownet),
            ("jst", {}, hownet),
            ("wlda", {}, []),
        ]
        for method, given, lexicons in runs:
            rights = guesses(method, SENTENCE, learned, dev, lexicons, **given)
            value = fmean(np.array(right)[side].mean() for right in rights for side in truths)
            title = _title(method, given, "HowNet" if lexicons else "built-in")
            yield title, name, "balanced accuracy", value, ""


def emotion_accuracy(data: Path) -> Iterator[Result]:
    dutir = [read_lexicon(Source.from_path(next((data / "lexicons/dutir").glob("*.xlsx"))))]
    train, dev = (read(data, EMOTIONS, split, EMOTION) for split in ("train", "dev"))
    [(commonest, _)] = Counter(answer for _, answer in train).most_common(1)
    yield "commonest class", EMOTIONS, "accuracy", fmean(a == commonest for _, a in dev), ""
    runs: list[tuple[str, dict[str, object]]] = [
        ("plsa", {}),
        ("plsa", {"words": "all"}),
        ("plsa", {"search": True}),
        ("plsa-kmeans", {}),
        ("plsa-kmeans", {"search": True}),
        ("plsa-seeded", {}),
    ]
    for lexicon, lexicons in (("DUTIR", dutir), ("built-in", [])):
        for method, given in runs:
            value = fmean(map(fmean, guesses(method, EMOTION, train, dev, lexicons, **given)))
            claim = CLAIMS.get(method, "") if lexicons and "words" not in given else ""
            yield _title(method, given, lexicon), EMOTIONS, "accuracy", value, claim


def accuracy(data: Path) -> list[Result]:
    """Method, data set, measure, the mean over three seeds, and the paper's claim."""
    return [*polarity_accuracy(data), *emotion_accuracy(data)]


def _title(method: str, given: dict, lexicon: str) -> str:
    settings = (f"{name}={str(value).lower()}" for name, value in given.items())
    return f"{method} ({', '.join([lexicon, *settings])})"


def seconds(work: Callable[[], object]) -> float:
    """The best of three, which leaves out compiling."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def time_gibbs(tokens: csr_array, weights: np.ndarray, topics: int) -> float:
    random, beta = generator(0), np.full((len(weights), topics), 0.01)
    chain = Chain(tokens, random.integers(topics, size=tokens.nnz), weights, 50 / topics, beta)
    return seconds(partial(weighted.sample, chain, weights, SWEEPS, random, ignore_progress))


def time_tomotopy(tokens: csr_array, topics: int) -> float:
    if not importlib.util.find_spec("tomotopy"):
        return float("nan")
    peer = importlib.import_module("tomotopy")
    model = peer.LDAModel(k=topics, alpha=50 / topics, eta=0.01, tw=peer.TermWeight.PMI, seed=0)
    model.optim_interval = 0
    for words in np.split(tokens.indices, tokens.indptr[1:-1]):
        model.add_doc(list(map(str, words)))
    return seconds(partial(model.train, SWEEPS, workers=1))


def time_nmf(counts: csr_array, topics: int) -> float:
    model = importlib.import_module("sklearn.decomposition").NMF(
        topics, init="random", solver="mu", beta_loss=1, tol=0, max_iter=ITERATIONS, random_state=0
    )
    with warnings.catch_warnings(action="ignore"):
        return seconds(partial(model.fit, counts))


def speed(data: Path) -> None:
    texts = [text for text, _ in read(data, POLARITIES[0], "train", SENTENCE)]
    _, tokens, signs = read_seeded(Task(SENTENCE, SENTENCE.labels, texts, (), (), 0), len(texts))
    leanings = orientations(tokens, signs, ignore_progress)
    weights = weighted.word_weights("pmi", tokens, signs, leanings)
    print(f"{len(texts):,} texts, {tokens.nnz:,} tokens, {len(signs):,} words\n")
    print("| Work | Baobian | Peer | Ratio |\n| --- | --- | --- | --- |")
    for topics in (2, 10, 50):
        times = time_gibbs(tokens, weights, topics), time_tomotopy(tokens, topics)
        ours, peer = (tokens.nnz * SWEEPS / each / 1e6 for each in times)
        title = f"Weighted sampling, {topics} topics, million tokens a second"
        print(f"| {title} | {ours:.1f} | tomotopy {peer:.1f} | {ours / peer:.1f}x |")
    counts = counted(tokens)
    start = plsa.random_start(counts, 19, generator(0))
    ours = seconds(partial(plsa.maximize, counts, *start, ITERATIONS, ignore_progress, -np.inf))
    ours, peer = (1000 * each / ITERATIONS for each in (ours, time_nmf(counts, 19)))
    title = "PLSA, 19 topics, ms an iteration"
    print(f"| {title} | {ours:.1f} | NMF {peer:.1f} | {peer / ours:.1f}x |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", nargs="?", choices=("speed", "accuracy"))
    options = parser.parse_args()
    if options.part != "accuracy":
        speed(options.data)
    if options.part != "speed":
        print("\n| Method | Set | Measure | Value | The paper |\n" + "| --- " * 5 + "|")
        for method, name, measure, value, claim in accuracy(options.data):
            print(f"| {method} | {name} | {measure} | {value:.3f} | {claim} |")


if __name__ == "__main__":
    main()
