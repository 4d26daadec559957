"""Whether public data sets go in by `labels` and come out by `export` with each value equal.

python -m benchmarks.round_trip DATA [--only NAME]... [--through csv|xlsx]

Each set's train and dev rows are one file, and the commands run as a user would run them.
`--through` exports that format, starts a second project from it, and compares the second's rows.
Published files come out in their own format.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import orjson

from benchmarks.published_files import PUBLISHED

Row = dict[str, Any]
MANAGE = Path(__file__).parent.parent / "manage.py"
# What follows `--new`.
SETS = {
    "triples-cosmetics": ["triple"],
    "triples-restaurant": ["triple"],
    "triples-phone": ["triple"],
    "aspects-restaurant-asap": ["sentence", "--field", "aspects", "--field", "stars"],
    "opinion-weibo-nlpcc2012": ["triple", "--field", "polarity"],
    "emotion-weibo-nlpcc2014": ["emotion", "--field", "label2"],
}


def baobian(*arguments: object) -> bytes:
    done = subprocess.run([sys.executable, MANAGE, *map(str, arguments)], capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())
    return done.stdout


def cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def start_project(file: Path, arguments: Sequence[str]) -> Row:
    """The project's id, and the report's counts."""
    output = baobian("labels", file, "--use", "gold", "--new", *arguments)
    return rows_of(output)[-1]


def rows_of(content: bytes) -> list[Row]:
    return list(map(orjson.loads, content.splitlines()))


def outcomes(given: Row, back: Row | None, *, as_text: bool) -> Iterator[str]:
    """One for each value of the row, and each mark. A table keeps its columns as text."""
    for key, value in given.items():
        if back is None:
            yield "LOST"
        elif key in ("triples", "targets"):
            yield from (_mark_outcome(given["text"], mark, back["triples"]) for mark in value)
            if len(back["triples"]) > len(value):
                yield "ADDED"
        elif value == back.get(key, ()):
            yield "equal"
        elif (as_text or key == "label") and back.get(key, "") == _cell(value):
            yield "equal as text"
        else:
            yield f"DIFFERENT {key}"


def _cell(value: object) -> str:
    return "" if value is None else orjson.dumps(value).decode()


def _mark_outcome(text: str, mark: Row, back: list[Row]) -> str:
    if any(mark.items() <= each.items() for each in back):
        return "equal"
    trimmed = dict(mark)
    for name in ("target", "phrase"):
        if string := mark.get(name):
            trimmed[name] = string.strip()
            if span := mark[f"{name}_span"]:
                start = text.index(string.strip(), span[0])
                trimmed[f"{name}_span"] = [start, start + len(string.strip())]
    is_trimmed = any(trimmed.items() <= each.items() for each in back)
    return "equal without edge spaces" if is_trimmed else "DIFFERENT mark"


def check_rows(data: Path, name: str, folder: Path, through: str | None) -> bool:
    content = b"".join((data / name / f"{part}.jsonl").read_bytes() for part in ("train", "dev"))
    (file := folder / f"{name}.jsonl").write_bytes(content)
    began, report = cpu_seconds(), start_project(file, SETS[name])
    imported, project = cpu_seconds(), report.pop("project")
    if through:
        baobian("export", project, "--as", through, "-o", table := file.with_suffix(f".{through}"))
        project = start_project(table, SETS[name])["project"]
    before = cpu_seconds()
    back = {row["id"]: row for row in rows_of(baobian("export", project, "--as", "jsonl"))}
    times = f"labels {imported - began:.1f} s, export {cpu_seconds() - before:.1f} s of CPU"
    rows = rows_of(content)
    found = Counter(
        each for row in rows for each in outcomes(row, back.get(row["id"]), as_text=bool(through))
    )
    print(f"{name}: {len(rows):,} rows, {times}\n  values: {dict(found)}\n  report: {report}")
    return len(back) == len(rows) and all(each.startswith("equal") for each in found)


def check_published(data: Path, name: str, folder: Path) -> bool:
    """Compares the lines, tuples or sentences of the file and of its export in the same format."""
    published = PUBLISHED[name]
    file = (folder if published.make else data) / published.path
    if published.make:
        file.write_bytes(published.make(data).encode())
    began, report = cpu_seconds(), start_project(file, [published.kind])
    imported = cpu_seconds()
    content = baobian("export", report.pop("project"), "--as", name)
    times = f"labels {imported - began:.1f} s, export {cpu_seconds() - imported:.1f} s of CPU"
    (out := folder / ("out.zip" if content.startswith(b"PK") else "out")).write_bytes(content)
    given, back = Counter(published.values_in(file)), Counter(published.values_in(out))
    print(f"{name}: {(given & back).total():,} of {given.total():,} equal, {times}")
    print(f"  report: {report}")
    for title, differences in (("LOST", given - back), ("ADDED", back - given)):
        for each in list(differences)[:10]:
            print(f"  {title} {each}")
    return given == back


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", action="append", choices=[*SETS, *PUBLISHED])
    parser.add_argument("--through", choices=("csv", "xlsx"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BAOBIAN_HOME"] = folder
        baobian("migrate")
        baobian("createsuperuser", "--noinput", "--username", "admin")
        results = [
            check_rows(options.data, name, Path(folder), options.through)
            if name in SETS
            else check_published(options.data, name, Path(folder))
            for name in options.only or [*SETS, *PUBLISHED]
        ]
    sys.exit(0 if all(results) else "Some values differ.")


if __name__ == "__main__":
    main()
