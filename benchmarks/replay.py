"""How much the queue settles with no ruling, when it is fed real crowd workers' answers.

    python benchmarks/replay.py FOLDER [--seed N]

FOLDER holds train.jsonl and dev.jsonl of the crowd-OEI data (Zhang et al., ACL 2022), whose rows
have each worker's phrases under `annotators` and the `expert`'s. Three workers are drawn for each
sentence, and their answers go through a project in a throwaway data folder.
"""

import argparse
import json
import os
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import django
from django.core.files.base import ContentFile
from django.core.management import call_command

from baobian.home import prepare_home

Row = dict[str, Any]


@contextmanager
def throwaway_home() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(BAOBIAN_HOME=home, DJANGO_SETTINGS_MODULE="baobian.settings")
        for name in ("DATABASE_URL", "CELERY_BROKER_URL"):
            os.environ.pop(name, None)
        prepare_home()
        django.setup()
        call_command("migrate", verbosity=0)
        yield


def new_project(rows: list[Row], roles: dict[str, int], **settings: Any) -> Any:
    """An open project with an item for each row, and so many new accounts in each role."""
    from annotation.projects.services import create_project
    from baobian.jobs.runner import run_job
    from baobian.models import User
    from corpus.imports.services import import_corpus

    def account(**fields: Any) -> User:
        return User.objects.create_user(f"user{User.objects.count()}", **fields)

    admin = account(is_superuser=True)
    lines = "\n".join(json.dumps({"id": row["id"], "text": row["text"]}) for row in rows)
    file = ContentFile(lines.encode(), "rows.jsonl")
    corpus = import_corpus(admin, file=file, name="replay", split="none")
    run_job(corpus.job_id)
    settings |= {role: [account().username for _ in range(count)] for role, count in roles.items()}
    project = create_project(admin, name="replay", corpus=corpus.pk, calibration=0, **settings)
    run_job(project.job_id)
    project.refresh_from_db()
    return project


def replay(rows: list[Row], seed: int) -> list[Row]:
    from annotation.editor import answering, next_items
    from annotation.exchange.rows import gold_rows

    project = new_project(rows, {"annotators": 2, "arbiters": 1}, kind="triple")
    draw = random.Random(seed).sample
    said = {row["id"]: draw(list(row["annotators"].values()), 3) for row in rows}
    for seat, member in enumerate(project.members.order_by("pk")):
        while held := next_items.next_items(member):
            answering.submit_answer(member.user, held[0].id, {"triples": said[held[0].key][seat]})
    return list(gold_rows(project))


def marks(phrases: list[Row]) -> set[tuple[int, ...]]:
    return {(*phrase["phrase_span"], phrase["polarity"]) for phrase in phrases}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    files = [options.folder / name for name in ("train.jsonl", "dev.jsonl")]
    rows = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    rows = [row for row in rows if len(row["annotators"]) >= 3]
    with throwaway_home():
        gold = replay(rows, options.seed)
    expert = {row["id"]: marks(row["expert"]) for row in rows}
    same = Counter(row["basis"] for row in gold if marks(row["triples"]) == expert[row["id"]])
    for basis, count in Counter(row["basis"] for row in gold).items():
        print(f"{basis:9}{count / len(rows):6.1%}, equal to the expert's {same[basis] / count:.1%}")
    print(f"{len(gold) / len(rows):.1%} of {len(rows)} sentences settled with no ruling")


if __name__ == "__main__":
    main()
