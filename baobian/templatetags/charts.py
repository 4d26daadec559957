"""Charts drawn on the server, with no script. Each one also gives its numbers as text.

A page links `{% static 'baobian/charts.css' %}`, says `{% load charts %}`, and then:

    {% bar_chart rows %}            rows of (label, value) or (label, value, tone)
    {% stacked_bars rows series %}  rows of (label, [values]); series of name or (name, tone)
    {% column_chart rows %}         rows of (label, value), for histograms and days
    {% line_chart series %}         series of (name, [(x, y), ...]) or (name, points, tone)

Values are not negative, and None is a missing one. A line's x are numbers, drawn to scale, or
anything else, spaced evenly in the order met. A tone is one of `TONES`; any other gives the next
plain colour, so a label's name will do as its tone.

Every chart takes `title="…"`, its name for screen readers, and `percent=True` to show 0.25 as
25%. `most=1` fixes the end of the scale. `stacked_bars` takes `shares=True` to give every row the
full width.
"""

from collections.abc import Iterable, Sequence
from math import ceil, floor, log10
from typing import Any

from django import template

register = template.Library()

TONES = ("positive", "negative", "neutral", "mixed", "none", "void", "warning", "accent")
_PLAIN_TONES = 8
_DASHES = 4
_MAX_LABELS = 14
_TICKS = 4

Rows = Iterable[Sequence[Any]]
Context = dict[str, Any]


@register.inclusion_tag("baobian/charts/bars.html")
def bar_chart(rows: Rows, title: str = "", percent: bool = False, most: float = 0) -> Context:
    rows = list(rows)
    most = most or _largest(row[1] for row in rows)
    bars = [
        {
            "label": label,
            "value": _shown(value, percent),
            "width": _share(value, most),
            "tone": _tone(tone, 0),
        }
        for label, value, *tone in rows
    ]
    return {"title": title, "bars": bars}


@register.inclusion_tag("baobian/charts/stacks.html")
def stacked_bars(
    rows: Rows,
    series: Iterable[Any],
    title: str = "",
    percent: bool = False,
    most: float = 0,
    shares: bool = False,
) -> Context:
    named = [each if isinstance(each, tuple | list) else (each,) for each in series]
    filled = [(label, [value or 0 for value in values]) for label, values in rows]
    most = most or _largest(sum(values) for _, values in filled)
    stacks = []
    for label, values in filled:
        scale = sum(values) if shares else most
        parts = [
            {
                "name": name,
                "tone": _tone(tone, index),
                "value": _shown(value, percent),
                "x": _share(sum(values[:index]), scale),
                "width": _share(value, scale),
            }
            for index, ((name, *tone), value) in enumerate(zip(named, values, strict=True))
            if value
        ]
        stacks.append({"label": label, "total": _shown(sum(values), percent), "parts": parts})
    return {"title": title, "stacks": stacks}


@register.inclusion_tag("baobian/charts/plot.html")
def column_chart(rows: Rows, title: str = "", percent: bool = False, most: float = 0) -> Context:
    rows = list(rows)
    values = [row[1] for row in rows]
    top, count = most or _round_top(values), len(rows)
    width = min(0.8, count / 12)
    columns = [
        {
            "label": label,
            "value": _shown(value, percent),
            "tone": _tone(tone, 0),
            "x": _share(index + (1 - width) / 2, count),
            "y": _share(top - (value or 0), top),
            "width": _share(width, count),
            "height": _share(value, top),
        }
        for index, (label, value, *tone) in enumerate(rows)
    ]
    return {
        "title": title,
        "columns": columns,
        "ticks": _ticks(top, percent),
        "labels": _labels({(index + 0.5) / count: row[0] for index, row in enumerate(rows)}),
        "table": [(column["label"], [column["value"]]) for column in columns],
    }


@register.inclusion_tag("baobian/charts/plot.html")
def line_chart(series: Rows, title: str = "", percent: bool = False, most: float = 0) -> Context:
    curves = [(name, dict(points), tone) for name, points, *tone in series]
    places = _places([x for _, points, _ in curves for x in points])
    top = most or _round_top([y for _, points, _ in curves for y in points.values()])
    lines = []
    for index, (name, points, tone) in enumerate(curves):
        dots = [
            (_share(place, 1), _share(top - points[x], top))
            for x, place in places.items()
            if points.get(x) is not None
        ]
        lines.append(
            {"name": name, "tone": _tone(tone, index), "dash": index % _DASHES, "dots": dots}
        )
    names = {x: _shown(x, False) if isinstance(x, int | float) else x for x in places}
    return {
        "title": title,
        "lines": lines,
        "ticks": _ticks(top, percent),
        "labels": _labels({place: names[x] for x, place in places.items()}),
        "table": [
            (names[x], [_shown(points.get(x), percent) for _, points, _ in curves]) for x in places
        ],
    }


def _places(xs: list[Any]) -> dict[Any, float]:
    """Where each x lies across the plot, from left to right, with a margin for its label."""
    xs = list(dict.fromkeys(xs))
    to_scale = all(isinstance(x, int | float) for x in xs)
    along = {x: x for x in sorted(xs)} if to_scale else {x: index for index, x in enumerate(xs)}
    low, high = min(along.values(), default=0), max(along.values(), default=0)
    return {
        x: 0.05 + 0.9 * (at - low) / (high - low) if high > low else 0.5 for x, at in along.items()
    }


def _labels(by_place: dict[float, Any]) -> list[tuple[str, Any]]:
    """As many as have room."""
    longest = max((len(str(label)) for label in by_place.values()), default=0)
    gap = max(longest / 45, 1 / _MAX_LABELS)
    labels, last = [], -1.0
    for place, label in by_place.items():
        if place - last >= gap:
            labels.append((_share(place, 1), label))
            last = place
    return labels


def _round_top(values: Sequence[float | None]) -> float:
    """An end for the scale that gives round ticks, and whole ones for counts."""
    step = (_largest(values) or 1) / _TICKS
    unit = 10.0 ** floor(log10(step))
    step = next(unit * size for size in (1, 2, 2.5, 3, 4, 5, 6, 8, 10) if unit * size >= step)
    return _TICKS * (ceil(step) if all(isinstance(v, int | None) for v in values) else step)


def _ticks(top: float, percent: bool) -> list[tuple[str, str]]:
    return [
        (_share(_TICKS - tick, _TICKS), _shown(top * tick / _TICKS, percent))
        for tick in range(_TICKS + 1)
    ]


def _largest(values: Iterable[float | None]) -> float:
    return max((value or 0 for value in values), default=0)


def _share(value: float | None, whole: float) -> str:
    """Text, so that no locale rewrites a coordinate."""
    return f"{min(max(100 * (value or 0) / whole, 0), 100):.2f}" if whole else "0"


def _shown(value: float | None, percent: bool) -> str:
    if value is None:
        return "–"
    digits = f"{100 * value:,.1f}" if percent else f"{value:,.3f}"
    return digits.rstrip("0").rstrip(".") + "%" * percent


def _tone(given: Sequence[Any], index: int) -> str:
    return f"tone-{given[0] if given and given[0] in TONES else index % _PLAIN_TONES}"
