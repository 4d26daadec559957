"""Time every page, API call, command and job on installations of several sizes.

It uses SQLite, or new databases beside the one that DATABASE_URL names. It fails if a call fails,
or if a URL, a command or a kind of job has no figure. See docs/results/speed.md.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

from benchmarks.wide.figures import print_table
from benchmarks.wide.installations import ENGINE, Installation
from benchmarks.wide.part import ON_A_COPY, PARTS

_NO_OPINION = {"label": "none", "triples": []}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.wide", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="holds the sets triples-*, polarity-*, film-* and finance-*")
    add("--items", type=int, nargs="+", default=[1000, 100_000, 1_000_000], metavar="N")
    add("--keep", type=Path, metavar="FOLDER", help="keep installations and figures, and use again")
    add("--parts", nargs="*", choices=PARTS, default=list(PARTS), help="none: only the table")
    add("--only", default="", metavar="PATTERN", help="time only what has this in its name")
    add("--slowest", type=int, default=20, metavar="N", help="requests in the table")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = (
            options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        ).resolve()
        stand_in = import_module("tests.llm_stand_in").StandIn(lambda request: _NO_OPINION)
        os.environ.update(stack.enter_context(stand_in).environment)
        results, failed = folder / f"{ENGINE}.jsonl", False

        def run(part: str, items: int, place: Installation) -> bool:
            print(f"\n{part}: {items:,} items on {ENGINE}", flush=True)
            given = map(str, (part, options.data, items, results, options.only))
            command = [sys.executable, "-m", "benchmarks.wide.part", *given]
            return subprocess.run(command, env=place.environment, check=False).returncode == 0

        for items in options.items:
            (kept := Installation(folder, str(items))).create()
            if not options.keep:
                stack.callback(kept.remove)
            if "build" in options.parts and not run("build", items, kept):
                sys.exit(1)
            if parts := [part for part in ON_A_COPY if part in options.parts]:
                with kept.copy() as copy:
                    for part in parts:
                        failed |= not run(part, items, copy)
        print_table(results, options.items, options.slowest)
        if "coverage" in options.parts:
            failed |= not run("coverage", items, kept)
    sys.exit(failed)


main()
