"""Count a project's gold: labels, and the most common targets and opinion words by polarity."""

from collections import Counter, defaultdict

import orjson
from django.db.models import TextField
from django.db.models.functions import Cast

from annotation.models import Project
from annotation.queue.counts import item_count
from baobian.db import BATCH
from corpus.documents.statistics import commonest
from corpus.documents.statistics_cache import Report, Statistics

_TOP_COUNT = 20
POLARITY_KEYS = {1: "positive", -1: "negative", 0: "neutral"}


def count_gold(project: Project, report: Report = lambda done: None) -> Statistics:
    """Identical sentences that share an item count once."""
    labels: Counter[str] = Counter()
    targets: dict[int, Counter[str]] = defaultdict(Counter)
    opinions: dict[int, Counter[str]] = defaultdict(Counter)
    kind, total = project.scheme, item_count(project)
    for first in range(1, total + 1, BATCH):
        window = project.items.filter(position__range=(first, first + BATCH - 1))
        for stored in window.values_list(Cast("gold__answer", TextField()), flat=True):
            if stored:
                answer = kind.load(orjson.loads(stored))
                labels[answer.label] += 1
                for mark in answer.marks:
                    opinions[mark.polarity][mark.text] += 1
                    targets[mark.polarity][mark.target or ""] += 1
        report(first / total)
    overall = sum(targets.values(), Counter[str]())
    del overall[""]
    return {
        "items": total,
        "settled": labels.total(),
        "labels": [[label, labels[label]] for label in kind.labels],
        "targets": [
            [target, {side: targets[polarity][target] for polarity, side in POLARITY_KEYS.items()}]
            for target, _ in commonest(overall, _TOP_COUNT)
        ],
        "opinions": {
            side: commonest(opinions[polarity], _TOP_COUNT)
            for polarity, side in POLARITY_KEYS.items()
        },
    }
