"""The gold statistics of a scheme's fields and further spans, as rows for charts."""

from collections.abc import Iterator
from typing import Any

from annotation.documents.gold_statistics import POLARITY_KEYS
from annotation.kinds import Kind
from annotation.kinds.fields import GRID, NUMBER, Field
from annotation.titles import field_title, option_title
from corpus.documents.statistics_cache import Statistics


def field_charts(kind: Kind, statistics: Statistics) -> Iterator[dict[str, Any]]:
    """A stored count lacks the fields that were added since."""
    for key, fields in (("fields", kind.fields), ("mark_fields", kind.mark_fields)):
        for field in fields:
            if figures := statistics.get(key, {}).get(field.name):
                yield {"title": field_title(field)} | _chart(field, figures)
    for span in kind.further_spans:
        if rows := statistics.get("spans", {}).get(span.name):
            yield {"title": field_title(span), "bars": rows}


def _chart(field: Field, figures: Statistics) -> dict[str, Any]:
    if field.type == NUMBER:
        bins = [(f"{start:.12g}", count) for start, count in figures["bins"]]
        return {"bins": bins, "mean": figures["mean"]}
    options = {option.name: option_title(field, option) for option in field.options}
    if field.type != GRID:
        counts = sorted(figures["options"], key=lambda each: -each[1])
        return {"bars": [(options.get(name, name), count) for name, count in counts if count]}
    rows = {row.name: option_title(field, row) for row in field.rows}
    tones: dict[Any, str] = POLARITY_KEYS if options.keys() <= POLARITY_KEYS.keys() else {}
    return {
        "series": [(title, tones.get(name, name)) for name, title in options.items()],
        "stacks": [
            (rows.get(row, row), [dict(counts).get(name, 0) for name in options])
            for row, counts in figures["rows"]
        ],
    }
