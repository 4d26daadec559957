"""Count a project's gold: labels, fields, and the most common spans by polarity."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import ceil
from typing import Any

import orjson
from django.db.models import TextField
from django.db.models.functions import Cast

from annotation.kinds.answers import Values
from annotation.kinds.fields import GRID, NUMBER, Field
from annotation.models import Project
from annotation.queue.counts import item_count
from baobian.db import BATCH
from corpus.documents.statistics import commonest
from corpus.documents.statistics_cache import Report, Statistics

_TOP_COUNT = 20
_MAX_BINS = 20
POLARITY_KEYS = {1: "positive", -1: "negative", 0: "neutral"}


def count_gold(project: Project, report: Report = lambda done: None) -> Statistics:
    """Identical sentences that share an item count once."""
    labels: Counter[str] = Counter()
    targets: dict[int, Counter[str]] = defaultdict(Counter)
    opinions: dict[int, Counter[str]] = defaultdict(Counter)
    kind, total = project.scheme, item_count(project)
    values, mark_values = _Values(kind.fields), _Values(kind.mark_fields)
    spans: dict[str, Counter[str]] = {span.name: Counter() for span in kind.further_spans}
    for first in range(1, total + 1, BATCH):
        window = project.items.filter(position__range=(first, first + BATCH - 1))
        for stored in window.values_list(Cast("gold__answer", TextField()), flat=True):
            if stored:
                answer = kind.load(orjson.loads(stored))
                labels[answer.label] += 1
                values.add(answer.values)
                for mark in answer.marks:
                    mark_values.add(mark.values)
                    for span in mark.spans:
                        spans[span.name][span.text] += 1
                    if mark.text:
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
        "fields": values.figures(),
        "mark_fields": mark_values.figures(),
        "spans": {name: commonest(counts, _TOP_COUNT) for name, counts in spans.items()},
    }


class _Values:
    def __init__(self, fields: Sequence[Field]) -> None:
        self.fields = {field.name: field for field in fields}
        self.counts: dict[str, Counter[Any]] = {name: Counter() for name in self.fields}

    def add(self, values: Values) -> None:
        for name, value in values:
            self.counts[name].update(value if isinstance(value, tuple) else [value])

    def figures(self) -> Statistics:
        return {name: _figures(field, self.counts[name]) for name, field in self.fields.items()}


def _figures(field: Field, counts: Counter[Any]) -> Statistics:
    options = [option.name for option in field.options]
    if field.type == GRID:
        rows = (row.name for row in field.rows)
        return {"rows": [[row, [[each, counts[row, each]] for each in options]] for row in rows]}
    if field.type != NUMBER:
        return {"options": [[each, counts[each]] for each in options]}
    step = field.step * ceil((field.max - field.min) / field.step / _MAX_BINS)
    bins: Counter[int] = Counter()
    for number, count in counts.items():
        bins[_bin(field, step, number)] += count
    return {
        "n": (total := counts.total()),
        "mean": sum(number * count for number, count in counts.items()) / total if total else None,
        "bins": [
            [float(f"{field.min + index * step:.12g}"), bins[index]]
            for index in range(_bin(field, step, field.max) + 1)
        ],
    }


def _bin(field: Field, step: float, number: float) -> int:
    # 0.3 / 0.1 is a little under 3.
    return int((number - field.min) / step + 1e-9)
