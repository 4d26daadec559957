"""Sentence boundaries and speed, beside pysbd and sentencex where they are installed.

    python benchmarks/splitting.py FOLDER [--part train]

FOLDER holds train.jsonl and dev.jsonl, whose rows are sentences with `post`, `sentence` (its
number in the post) and `text`, such as the NLPCC 2014 Weibo emotion data. Each post's sentences
are joined with nothing between them.
"""

import argparse
import importlib
import json
import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from corpus.text.splitting import split_text

Splitter = Callable[[str], Iterable[str]]
_ROUNDS = 5


def read_posts(path: Path) -> list[list[str]]:
    posts: dict[str, dict[int, str]] = {}
    for row in map(json.loads, path.read_bytes().splitlines()):
        posts.setdefault(row["post"], {})[row["sentence"]] = row["text"]
    return [[post[number] for number in sorted(post)] for post in posts.values()]


def splitters() -> dict[str, Splitter]:
    """All return strings, so Baobian is also timed on cutting them out."""
    found: dict[str, Splitter] = {
        "baobian": lambda text: [text[start:end] for start, end in split_text(text)],
        "plain pattern": re.compile(r"[^。！？!?]+[。！？!?”’）]*|[。！？!?]+").findall,
    }
    with suppress(ImportError):
        found["pysbd"] = importlib.import_module("pysbd").Segmenter(language="zh").segment
    with suppress(ImportError):
        segment = importlib.import_module("sentencex").segment
        found["sentencex"] = lambda text: segment("zh", text)
    return found


def boundaries(sentences: Iterable[str]) -> set[int]:
    """Counted in non-space characters. The end of the post is no boundary: nobody misses it."""
    ends = list(accumulate(len("".join(sentence.split())) for sentence in sentences))
    return set(ends) - {0, *ends[-1:]}


def accuracy(split: Splitter, posts: list[list[str]]) -> tuple[float, float, float]:
    right = predicted = true = 0
    for post in posts:
        found, gold = boundaries(split("".join(post))), boundaries(post)
        right += len(found & gold)
        predicted += len(found)
        true += len(gold)
    return right / predicted, right / true, 2 * right / (predicted + true)


def characters_a_second(split: Splitter, texts: list[str]) -> float:
    seconds = []
    for _ in range(_ROUNDS):
        started = time.process_time()
        for text in texts:
            split(text)
        seconds.append(time.process_time() - started)
    return sum(map(len, texts)) / min(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure sentence splitting.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=("train", "dev"), default="dev")
    arguments = parser.parse_args()
    posts = read_posts(arguments.folder / f"{arguments.part}.jsonl")
    texts = ["".join(post) for post in posts]
    print(f"{len(posts)} posts\n{'':14} precision recall     F1  M characters/s")
    for name, split in splitters().items():
        precision, recall, f1 = accuracy(split, posts)
        speed = characters_a_second(split, texts) / 1e6
        print(f"{name:14} {precision:9.3f} {recall:6.3f} {f1:6.3f} {speed:15.2f}")


if __name__ == "__main__":
    main()
