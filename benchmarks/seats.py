"""What a model in the first seat saves and costs, when real labels go through the queue.

    python -m benchmarks.seats FILE [--model NAME]... [--seed N]

FILE has the CEBaB labels of Calderon, Reichart and Dror (ACL 2025): each row has four `people`'s
labels and some `models`'. An item's people are shuffled, and one is held out. The others answer in
that order, as the queue asks for them. This is done four times, so that each is held out once.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.replay import Row, new_project, throwaway_home

PEOPLE = 4
LABELS = {"positive": "positive", "negative": "negative", "unknown": "none"}


def replay(rows: list[Row], people: dict[str, list[str]], model: str | None) -> Counter[str]:
    """The last of each item's `people` has no vote."""
    from annotation.editor.answering import submit_answer
    from annotation.editor.next_items import next_items
    from annotation.exchange.rows import gold_rows
    from annotation.models import Item

    roles = {"annotators": 3, "models": int(bool(model))}
    project = new_project(rows, roles, kind="sentence", share_duplicates=False)
    by_id, asked = {row["id"]: row for row in rows}, Counter[str]()

    def answer(member: Any) -> bool:
        for held in (leases := next_items(member)):
            if member.role == "model":
                label = by_id[held.key]["models"][model]
            else:
                label = people[held.key][asked[held.key]]
                asked[held.key] += 1
            submit_answer(member.user, held.id, {"label": LABELS[label]})
        return bool(leases)

    for member in project.members.filter(role="model"):
        while answer(member):
            pass
    annotators = list(project.members.filter(role="annotator"))
    while sum(map(answer, annotators)):
        pass
    gold = list(gold_rows(project))
    disputed = project.items.filter(state=Item.State.DISPUTED).count()
    assert len(gold) + disputed == len(rows)
    equal = sum(row["label"] == LABELS[people[row["id"]][-1]] for row in gold)
    return Counter(items=len(rows), answers=asked.total(), disputed=disputed, equal=equal)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", action="append", help="The default is every model in the file.")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.file.read_bytes().splitlines()]
    rows = [row for row in rows if len(row["people"]) == PEOPLE]
    shuffle = random.Random(options.seed).sample
    drawn = {row["id"]: shuffle(list(row["people"].values()), PEOPLE) for row in rows}
    turns = [{key: each[n:] + each[:n] for key, each in drawn.items()} for n in range(PEOPLE)]
    print(f"{len(rows)} items\nfirst seat    human answers  left to rule  gold equals the held out")
    with throwaway_home():
        for model in (None, *(options.model or rows[0]["models"])):
            total = sum((replay(rows, people, model) for people in turns), Counter[str]())
            items, disputed = total["items"], total["disputed"]
            print(
                f"{model or 'a person':14}{total['answers'] / items:<15.3f}"
                f"{disputed / items:<14.3f}{total['equal'] / (items - disputed):.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
