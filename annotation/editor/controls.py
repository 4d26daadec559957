"""How each field is asked for: its buttons and their keys. `control.html` draws the result."""

import math
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from annotation.kinds.answers import NEGATIVE, NEUTRAL, POSITIVE
from annotation.kinds.fields import NUMBER, Field, Option, SpanField
from annotation.titles import POLARITY_NAMES, field_title, option_title

Shown = dict[str, Any]

POLARITIES: list[Shown] = [
    {"value": POSITIVE, "tone": "positive", "sign": "+", "title": POLARITY_NAMES[POSITIVE]},
    {"value": NEGATIVE, "tone": "negative", "sign": "−", "title": POLARITY_NAMES[NEGATIVE]},
    {"value": NEUTRAL, "tone": "neutral", "sign": "○", "title": POLARITY_NAMES[NEUTRAL]},
]
# More options than this are searched for.
NUMBER_KEYS = 9
# A grid with more options than this has no buttons in its rows.
_MOST_IN_ROW = 4
_ELEVENTH_KEY = "Backslash"


def describe(part: Field | SpanField) -> Shown:
    shown = {"name": part.name, "title": field_title(part), "description": part.description}
    if isinstance(part, SpanField):
        return shown | {"hidden": part.hidden, "outside": part.outside}
    return shown | {
        "required": part.is_needed,
        "options": [_option(part, each) for each in part.options],
        "rows": [_option(part, each) for each in part.rows],
        **{
            key: getattr(part, key) for key in ("type", "hidden", "min", "max", "step", "tolerance")
        },
    }


def _option(field: Field, option: Option) -> Shown:
    title = option_title(field, option)
    shown = {"name": option.name, "title": title, "description": option.description}
    for polarity in POLARITIES:
        if (polarity["value"], polarity["title"]) == (option.name, title):
            shown |= {"tone": polarity["tone"], "sign": polarity["sign"]}
    return shown | {"hidden": option.hidden}


def form_of(fields: Sequence[Shown], first: str = "") -> Shown:
    """Exactly two numbers share a plane. The number `first` makes a mark, so it is asked first."""
    numbers = [field for field in fields if field["type"] == NUMBER and not field["hidden"]]
    pair = sorted(numbers, key=lambda field: field["name"] != first) if len(numbers) == 2 else []
    leading = pair or [field for field in numbers if field["name"] == first]
    if first:
        fields = [*leading, *(field for field in fields if field not in leading)]
    return {"controls": [_control(field) for field in fields], "pair": pair}


def _control(field: Shown) -> Shown:
    if field["type"] == NUMBER:
        stops = stops_of(field["min"], field["max"], field["step"])
        steps = (field["max"] - field["min"]) / field["step"]
        return field | {"stops": stops, "is_fine": steps > len(stops) - 1 + 1e-9}
    options = field["options"]
    letters = ascii_uppercase * len(field["rows"])
    return field | {
        "is_searched": sum(not option["hidden"] for option in options) > NUMBER_KEYS,
        "lettered_rows": list(zip(field["rows"], letters, strict=False)),
        "in_row": options if len(options) <= _MOST_IN_ROW else [],
    }


def stops_of(low: float, high: float, step: float) -> list[tuple[str, str]]:
    """The numbers that have a button, each with its key: if possible, the number itself."""

    def snapped(number: float) -> float:
        return min(round(low + round((number - low) / step) * step, 9), high)

    steps = math.ceil((high - low) / step - 1e-9)
    whole = [number for number in range(11) if low <= number and snapped(number) == number]
    numbers: Sequence[float]
    # Whole numbers from 1 to past 100 are a count or an order, in which the first are the usual.
    is_count = (low, step) == (1, 1) and high > 100
    if is_count or (len(whole) > 2 and low >= 0 and high <= 10):
        numbers = whole
        keys = [str(each) if each < 10 else _ELEVENTH_KEY if 0 in whole else "0" for each in whole]
    else:
        gap = max(step, (high - low) / 10)
        numbers = [*(snapped(low + at * gap) for at in range(min(steps, 10))), high]
        keys = [*"0123456789", _ELEVENTH_KEY][steps < NUMBER_KEYS :]
    return [(f"{number:.12g}", key) for number, key in zip(numbers, keys, strict=False)]
