"""Scores as tables: for the terminal, a spreadsheet or a paper."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import mul
from statistics import median
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from analysis.scoring.measures import Criterion, Translate, statistic_title
from analysis.scoring.tracks import TrackType
from baobian.errors import gettext_noop
from baobian.writing import csv_chunks

Summary = Mapping[str, Any]
Cell = str | int | float | None

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    # After a row's \\, a bracket or a star would be read as its option.
    | {sign: f"{{{sign}}}" for sign in "[*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


class ScoreTable(NamedTuple):
    """Strings stay text in every format. Fractions get four places, and None is an empty cell."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def csv(self) -> bytes:
        rows = ([round(c, 4) if isinstance(c, float) else c for c in row] for row in self.rows)
        return b"".join(csv_chunks(self.columns, rows))

    def markdown(self) -> str:
        head, *body = self._texts(lambda text: _PUNCTUATION.sub(r"\\\g<0>", text))
        rule = ["---:" if is_number else "---" for is_number in self._numeric()]
        return "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *body))

    def latex(self) -> str:
        head, *body = (" & ".join(row) + r" \\" for row in self._texts(_for_latex))
        sides = "".join("r" if is_number else "l" for is_number in self._numeric())
        lines = [rf"\begin{{tabular}}{{{sides}}}", r"\hline", head, r"\hline", *body, r"\hline"]
        return "\n".join([*lines, r"\end{tabular}", ""])

    def plain(self) -> str:
        rows = list(self._texts(str))
        widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
        return "\n".join(
            "  ".join(
                cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
            ).rstrip()
            for row in rows
        )

    def _texts(self, escape: Translate) -> Iterator[list[str]]:
        for row in (self.columns, *self.rows):
            yield [_text(cell, escape) for cell in row]

    def _numeric(self) -> list[bool]:
        return [
            any(isinstance(row[index], int | float) for row in self.rows)
            for index in range(len(self.columns))
        ]


def parts_of(summary: Summary, translate: Translate = str) -> list[tuple[str, Mapping[str, float]]]:
    """The title and measures of the whole, of the macro average, and of each domain."""
    parts = [(translate(gettext_noop("Overall")), summary["overall"])]
    if len(summary["domains"]) > 1:
        parts.append((translate(gettext_noop("Macro average")), summary["macro"]))
    return parts + sorted(summary["domains"].items())


def statistics_of(criteria: Iterable[Criterion]) -> list[str]:
    return list(dict.fromkeys(name for criterion in criteria for name in criterion.statistics))


def criteria_in_tables(track: TrackType) -> list[list[Criterion]]:
    """Criteria share a table if they start with the same statistic."""
    tables = defaultdict(list)
    for criterion in track.criteria:
        tables[criterion.statistics[0]].append(criterion)
    return list(tables.values())


def score_table(criteria: Sequence[Criterion], summary: Summary) -> ScoreTable:
    statistics = statistics_of(criteria)
    rows: list[list[Cell]] = [
        [
            "" if index else title,
            criterion.name or criterion.title.lower(),
            *(values.get(criterion.measure(statistic)) for statistic in statistics),
        ]
        for title, values in parts_of(summary)
        for index, criterion in enumerate(criteria)
    ]
    return ScoreTable(["Domain", "Criterion", *map(statistic_title, statistics)], rows)


def overview(
    tasks: Iterable[tuple[str, TrackType, Sequence[Summary]]], translate: Translate = str
) -> ScoreTable:
    """The best and the median of each measure among a task's runs, for each domain."""
    scored = [task for task in tasks if task[2]]
    statistics = list(dict.fromkeys(name for _, track, _ in scored for name in track.headlines))
    rows: list[Sequence[Cell]] = []
    for title, track, summaries in scored:
        for parts in zip(*(parts_of(summary, translate) for summary in summaries), strict=True):
            for criterion in track.criteria:
                shown = set(track.headlines) & set(criterion.statistics)
                found: list[Any] = [
                    [part[criterion.measure(name)] for _, part in parts] if name in shown else None
                    for name in statistics
                ]
                head: list[Cell] = [title, parts[0][0], translate(criterion.title), len(parts)]
                if shown:
                    best = [
                        v and max(v, key=partial(mul, track.measures[criterion.measure(name)].sign))
                        for name, v in zip(statistics, found, strict=True)
                    ]
                    middle = [v and median(v) for v in found]
                    rows.append([*head, translate(gettext_noop("Best")), *best])
                    rows.append([*head, translate(gettext_noop("Median")), *middle])
    columns = [translate(name) for name in _OVERVIEW_COLUMNS]
    return ScoreTable(columns + [statistic_title(name, translate) for name in statistics], rows)


_OVERVIEW_COLUMNS = (
    gettext_noop("Track"),
    gettext_noop("Domain"),
    gettext_noop("Scored as"),
    gettext_noop("Runs"),
    gettext_noop("Value"),
)


def _text(cell: Cell, escape: Translate) -> str:
    if isinstance(cell, str):
        # A name is users' text, and may hold line breaks or terminal escapes.
        return escape("".join(letter if letter.isprintable() else " " for letter in cell))
    return f"{cell:.4f}" if isinstance(cell, float) else "" if cell is None else str(cell)


def _for_latex(text: str) -> str:
    return text.translate(_LATEX)


def _width(text: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)
