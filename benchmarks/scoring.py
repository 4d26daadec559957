"""Time checking, scoring and comparing runs: python benchmarks/scoring.py DATA

DATA holds `triples-*/train.jsonl`, whose sentences are repeated under new ids, and `trec-eval`,
the files of trec_eval's own test. The runs are simulated: the gold, with random faults.
"""

import argparse
import random
import resource
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson

from analysis.scoring import TRACKS, check_run, compare, read_gold, score, write_run
from analysis.scoring.offline import OfflineScorer, open_file
from annotation.kinds import EMOTION

Row = dict[str, Any]
DOMAINS = ("digital", "entertainment", "finance")
SENTENCES_PER_DOCUMENT, POOL, TOPICS = 8, 7500, 20
chance = random.Random(0)


def gold_sentences(data: Path, count: int) -> list[Row]:
    files = sorted(data.glob("triples-*/train.jsonl"))
    rows = [orjson.loads(line) for file in files for line in file.read_bytes().splitlines()]
    rows = [row for row in rows if row["triples"] and all(t["phrase"] for t in row["triples"])]
    chance.shuffle(rows)
    names = ("target", "target_span", "phrase", "phrase_span", "polarity")
    return [
        {
            "id": f"D{n // SENTENCES_PER_DOCUMENT}-{n % SENTENCES_PER_DOCUMENT + 1}",
            "text": row["text"],
            "domain": DOMAINS[n // SENTENCES_PER_DOCUMENT % 3],
            "triples": [{name: triple[name] for name in names} for triple in row["triples"]],
        }
        for n, row in enumerate(islice(cycle(rows), count))
    ]


def with_faults(gold: Iterable[Row], share: float) -> Iterator[Row]:
    for row in gold:
        triples = [dict(triple) for triple in row["triples"]]
        for triple in triples:
            if chance.random() < share:
                if len(triple["phrase"]) > 1 and triple["phrase"][1:].strip():
                    triple.update(phrase=triple["phrase"][1:], phrase_span=None)
                else:
                    triple["polarity"] *= -1
        yield {**row, "triples": triples, "confidence": round(chance.random(), 6)}


def with_values(rows: list[Row]) -> list[Row]:
    def valued(mark: Row) -> Row:
        valence = 5 + mark["polarity"] * chance.uniform(0.6, 4)
        category, arousal = f"C{chance.randrange(100)}", chance.uniform(1, 9)
        return mark | {"category": category, "valence": valence, "arousal": arousal}

    return [row | {"triples": list(map(valued, row["triples"]))} for row in rows]


def cases(gold: list[Row]) -> Iterator[tuple[str, str, Iterable[Row | str], Iterable[Row | str]]]:
    """Each case's track and title, and the lines of its run and of its gold."""
    run, size = list(with_faults(gold, 0.4)), len(gold)
    marks = [(*row["id"].split("-"), row, each) for row in run for each in row["triples"]][:size]
    yield "triple", "JSONL", run, gold
    yield "triple", "JSONL, dimensional", with_values(run), with_values(gold)
    triple_lines = (
        f"3\tx\t{key}\t{number}\t{t['target'] or 'NULL'}\t{t['phrase']}\t{t['polarity']}"
        for key, number, _, t in marks
    )
    yield "triple", "COAE-style", triple_lines, gold
    yield "sentence", "COAE-style", (f"2\tx\t{r['id'].replace('-', chr(9))}\t1" for r in run), gold
    labelled = [
        [{"id": row["id"], "label": chance.choice(EMOTION.labels)} for row in gold] for _ in "ab"
    ]
    yield "emotion", "JSONL", labelled[0], labelled[1]
    pool = (
        {
            **row,
            "domain": DOMAINS[0],
            "triples": None,
            "candidate": row["triples"][0]["phrase_span"],
            "words": [{"word": t["phrase"], "polarity": t["polarity"]} for t in row["triples"][:1]],
        }
        for row in chance.sample(gold, min(POOL, size))
    )
    word_lines = (f"1\tx\t{key}\t{t['phrase'][:50]}\t…\t{t['polarity']}" for key, _, _, t in marks)
    yield "word", "COAE-style", word_lines, pool
    hits = [(n % TOPICS, n // TOPICS) for n in range(size)]
    qrels = (f"{topic} 0 D{key} {chance.randrange(3)}" for topic, key in hits[::5])
    yield "retrieval", "TREC", (f"{t} Q0 D{key} 1 {chance.random()} x" for t, key in hits), qrels


def write(path: Path, lines: Iterable[Row | str]) -> Path:
    encoded = (line.encode() if isinstance(line, str) else orjson.dumps(line) for line in lines)
    path.write_bytes(b"\n".join(encoded))
    return path


def time_tracks(gold: list[Row], folder: Path) -> None:
    print(f"| Track | Run | MB | Check and score | Whole command |\n|{' --- |' * 5}")
    for name, title, run_lines, gold_lines in cases(gold):
        run, key = write(folder / "run.txt", run_lines), write(folder / "gold.txt", gold_lines)
        offline = OfflineScorer(TRACKS[name])
        judged, started = offline.read_gold(key), time.process_time()
        score(offline.check(open_file(run), judged).parsed(), judged)
        inside, before = time.process_time() - started, children_time()
        command: list[str | Path] = [
            Path(sys.executable).with_name("baobian"),
            "score",
            name,
            run,
            key,
            "--json",
        ]
        subprocess.run(command, check=True, capture_output=True)
        megabytes, whole = run.stat().st_size / 2**20, children_time() - before
        print(f"| {name} | {title} | {megabytes:.0f} | {inside:.1f} s | {whole:.1f} s |")


def children_time() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def time_comparing(gold: list[Row], runs: int) -> None:
    """One sentence stands for each document, since only their number matters."""
    track, rows = TRACKS["triple"], gold[::SENTENCES_PER_DOCUMENT][:6000]
    judged, units = read_gold(track, rows), {}
    for number in range(runs):
        source = write_run(with_faults(rows, 0.2 + number / 200))
        units[str(number)] = score(
            check_run(track, source, judged.collection()).parsed(), judged
        ).units
    started = time.process_time()
    compare(track, units)
    print(
        f"\nComparing {runs} runs on {len(rows)} documents: {time.process_time() - started:.1f} s"
    )


def check_trec_eval(folder: Path) -> None:
    offline, compared = OfflineScorer(TRACKS["retrieval"]), 0
    gold = offline.read_gold(folder / "qrels.test")
    for run, output in [("results.test", "out.test.a"), ("results.trunc", "out.test.aqc")]:
        ours = score(offline.check(open_file(folder / run), gold).parsed(), gold).summary["overall"]
        for name, topic, value in map(str.split, (folder / output).read_text().splitlines()):
            if topic == "all" and name in ours:
                compared += 1
                if f"{ours[name]:.4f}" != value:
                    sys.exit(f"{output}: {name} is {ours[name]:.4f}, not {value}.")
    print(f"All {compared} values equal trec_eval's expected output.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=60)
    options = parser.parse_args()
    check_trec_eval(options.data / "trec-eval")
    gold = gold_sentences(options.data, options.lines)
    with TemporaryDirectory() as folder:
        time_tracks(gold, Path(folder))
    time_comparing(gold, options.runs)


if __name__ == "__main__":
    main()
