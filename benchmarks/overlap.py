"""What keeping test texts out of training data costs, and what a team could still copy from it.

python benchmarks/overlap.py DATA [--sentences 100000]

Each set's train file is the training data, and the sentences of its dev file are the test texts.
Jobs run one at a time in this process.
"""

import argparse
import os
import random
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import django
import orjson

from corpus.text.splitting import split_text

Row = dict[str, Any]


def rows_of(path: Path) -> list[Row]:
    return list(map(orjson.loads, path.read_bytes().splitlines()))


def sentences_of(texts: Iterable[str]) -> list[str]:
    return [text[start:end] for text in texts for start, end in split_text(text)]


def show_costs(data: Path) -> None:
    from annotation.releases.overlap import Overlaps
    from annotation.releases.splits import WITHHELD, Splitter

    print(f"{'':28}{'rows':>8}{'left out':>10}{'withheld by a release':>24}")
    for path in sorted(data.glob("*/train.jsonl")):
        train = [row["text"] for row in rows_of(path)]
        test = sentences_of(row["text"] for row in rows_of(path.with_stem("dev")))
        found = Overlaps(train + test).reasons([0] * len(train) + [1] * len(test))
        splitter = Splitter(1, 10, 10)
        for number, text in enumerate(train):
            splitter.add(str(number), "", text)
        lost, withheld = sum(map(bool, found)), splitter.assign({}).rows.count(WITHHELD)
        shares = f"{lost / len(train):10.1%}{withheld / len(train):24.1%}"
        print(f"{path.parent.name:28}{len(train):8,}{shares}")


def training_download(training: Sequence[Row], test: Sequence[str], split: str) -> list[Row]:
    from django.core.files.base import ContentFile

    from analysis.campaigns.downloads import download_for
    from analysis.campaigns.services import set_up_campaign
    from analysis.demo.simulation import finish_jobs
    from annotation.exchange.importing import start_from_labels
    from annotation.models import Project
    from annotation.releases.services import start_release
    from baobian.models import User
    from baobian.writing import jsonl_chunks
    from corpus.imports.services import import_corpus

    def file(rows: Iterable[Row]) -> "ContentFile[bytes]":
        numbered = (row | {"id": f"R{number}"} for number, row in enumerate(rows))
        return ContentFile(b"".join(jsonl_chunks(numbered)), "rows.jsonl")

    organizer, _ = User.objects.get_or_create(username="organizer", is_organizer=True)
    start_from_labels(organizer, file=file(training), kind="sentence", use="gold", ignore=["marks"])
    corpus = import_corpus(organizer, file=file({"text": text} for text in test), split=split)
    finish_jobs()
    project, start = Project.objects.latest("pk"), time.process_time()
    start_release(organizer, project.pk)
    finish_jobs()
    print(f"  Release {len(training):,} rows: {time.process_time() - start:.1f} s CPU")
    planned = [{"kind": "sentence", "corpus": corpus.pk}]
    track = set_up_campaign(organizer, planned, name="Overlap").tracks.get()
    track.training = project.releases.get()
    for which in ("First", "Second"):
        start = time.process_time()
        data = b"".join(download_for(organizer, track, "training").chunks())
        print(f"  {which} download: {time.process_time() - start:.1f} s CPU")
    return list(map(orjson.loads, data.splitlines()))


def show_copying(data: Path) -> None:
    """A sentence has its review's label. Half of the reviews are in both corpora."""
    names = {1: "positive", -1: "negative"}
    reviews = [(r["text"], names[r["label"]]) for r in rows_of(data / "polarity-hotel/train.jsonl")]
    random.Random(1).shuffle(reviews)
    reviews = reviews[:2000]
    cut = [(each, label) for text, label in reviews for each in sentences_of([text])]
    asked = [(each, label) for text, label in reviews[:1000] for each in sentences_of([text])]
    for title, training, test, split in (
        ("Reviews to train on, sentences to test", reviews, asked, "auto"),
        ("Sentences to train on, reviews to test", cut, reviews[:1000], "none"),
    ):
        print(title)
        given = [{"text": text, "label": label} for text, label in training]
        rows = training_download(given, [text for text, _ in reviews[:1000]], split)
        known = {each: row["label"] for row in rows for each in sentences_of([row["text"]])}
        copied = [
            found[0] == label
            for text, label in test
            if (found := [known[each] for each in sentences_of([text]) if each in known])
        ]
        print(
            f"  {len(rows):,} rows answer {len(copied):,} of {len(test):,}, {sum(copied):,} rightly"
        )


def show_speed(data: Path, count: int) -> None:
    texts = (row["text"] for path in sorted(data.glob("*/train.jsonl")) for row in rows_of(path))
    sentences = list(dict.fromkeys(sentences_of(texts)))
    random.Random(1).shuffle(sentences)
    test = sentences[-count // 4 :]
    print(f"{count:,} sentences to release, and {len(test):,} to test")
    training_download([{"text": t, "label": "none"} for t in sentences[:count]], test, "none")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=100_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(BAOBIAN_HOME=home, DJANGO_SETTINGS_MODULE="baobian.settings")
        from django.core.management import call_command

        from baobian.home import prepare_home

        prepare_home()
        django.setup()
        call_command("migrate", verbosity=0)
        show_costs(arguments.data)
        show_copying(arguments.data)
        show_speed(arguments.data, arguments.sentences)


if __name__ == "__main__":
    main()
