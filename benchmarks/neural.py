"""How well `neural` finds triples: python benchmarks/neural.py DATA

DATA holds a folder for each set, with `train.jsonl` and `dev.jsonl` in Baobian's row format.
`learned` is trained and scored on the same rows.
"""

import argparse
import random
import time
from pathlib import Path

from analysis.management.options import showing_progress
from analysis.methods import METHODS, LabelledText, fit_method
from analysis.methods.parameters import read_parameters
from annotation.kinds import TRIPLE, Row
from benchmarks.accuracy import read, score_triples


def draw(folder: Path, count: int, seed: int) -> tuple[list[LabelledText], list[Row]]:
    """The examples to learn from, and the training rows that are left to tune on."""
    rows = read(folder / "train.jsonl")
    random.Random(seed).shuffle(rows)
    examples = []
    for row in rows[:count]:
        phrased = {"triples": [triple for triple in row["triples"] if triple["phrase"]]}
        answer = TRIPLE.clean(row["text"], phrased, allow_neutral=True)
        examples.append(LabelledText(row["text"], answer))
    return examples, rows[count:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--name", default="triples-restaurant", help="the set's folder")
    parser.add_argument("--labels", type=int, default=2000, help="how many texts to learn from")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--set", metavar="NAME=VALUE", action="append", default=[])
    parser.add_argument("--tune", action="store_true", help="score the unused training rows")
    options = parser.parse_args()
    folder = options.data / options.name
    examples, unused = draw(folder, options.labels, options.seed)
    rows = unused if options.tune else read(folder / "dev.jsonl")
    settings = {"learned": {}, "neural": dict(each.split("=", 1) for each in options.set)}

    print("| Method | Triples, F1 | CPU seconds to fit | Texts a CPU second |")
    print("| --- | --- | --- | --- |")
    for method, given in settings.items():
        started = time.process_time()
        with showing_progress(method) as progress:
            predictor = fit_method(
                method,
                TRIPLE,
                texts=[row["text"] for row in unused],
                examples=examples,
                seed=options.seed,
                parameters=read_parameters(METHODS[method].parameters, given, is_trusted=True),
                progress=progress,
            )
        fitted = time.process_time()
        score = score_triples(predictor, rows)
        speed = len(rows) / (time.process_time() - fitted)
        print(f"| {method} | {score:.3f} | {fitted - started:.0f} | {speed:.0f} |")


if __name__ == "__main__":
    main()
