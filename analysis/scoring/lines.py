"""COAE-style lines, TREC runs and qrels, as rows like those of a JSON run."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile
from typing import Any

from analysis.scoring.tracks import TrackType
from annotation.formats.coae import NULL, label_of, parse_line
from baobian.errors import InputError, gettext_noop
from corpus.formats.cells import SEPARATORS, SPACES, find_separator, has_content, split_line

Line = tuple[int, str]
# A row, or what is wrong with its line.
Record = tuple[int, dict[str, Any] | InputError]

LAYOUTS = {
    "1": "1, run-tag, doc-id, word, context, polarity",
    "2": "2, run-tag, doc-id, sentence-no, polarity",
    "3": "3, run-tag, doc-id, sentence-no, target, phrase, polarity",
    "4": "4, run-tag, topic-id, doc-id, rank, score, polarity",
}
# Set on the rows of COAE-style lines; empty where a line only says that a sentence was read.
# No column can have this name, since columns' names are stripped.
TASK = " task"
COAE_START = re.compile(rf'\s*"?[1-4](?:\.0)?"?([{SEPARATORS} ])(?:.*?\1){{3}}')
TREC_RUN, _QRELS = "topic, Q0, doc-id, rank, score, run-tag", "topic, 0, doc-id, grade"
_FILLERS = ("Q0", "q0", "0")
_GRADE = re.compile(r"[+-]?[0-9]{1,4}(?:\.0+)?")
_NUMBER = re.compile(r'(?<![^\s,;|"])[+-]?\d+(?:\.\d+)?(?![^\s,;|"])')
# One key serves both sentences and triples.
_COMPANION_TASKS = {"2": "3", "3": "2"}


def read_lines(track: TrackType, lines: Iterable[Line], is_gold: bool) -> Iterator[Record]:
    """Lines above the first that holds a number are titles."""
    filled = ((n, line) for n, line in lines if has_content(line) and line[:2] != "# ")
    rest = dropwhile(lambda line: _is_title(line[1]), filled)
    if not (first := next(rest, None)):
        return
    separator, has_own, other_tasks = _separator(first[1]), False, []
    for number, line in chain([first], rest):
        try:
            row = _read_cells(track, _split(line, separator), is_gold)
        except InputError as error:
            yield number, error
            continue
        if row.get(TASK, track.task) == track.task:
            has_own = True
            yield number, row
            continue
        other_tasks.append((number, row[TASK]))
        if track.has_marks:
            yield (
                number,
                {"id": row["id"], "first": row["first"], "verdict": row["label"], TASK: ""},
            )
    if not has_own:
        yield from ((number, _task_error(track, task)) for number, task in other_tasks)


def _is_title(line: str) -> bool:
    return not _NUMBER.search(line.replace(_separator(line), " "))


def _separator(first: str) -> str:
    """Tabs are usual, but spreadsheets save other separators. A line has at least four fields."""
    separator = find_separator([first], times=3)
    # Commas and the like after a space belong to the text of a line that spaces separate.
    is_text = separator != "\t" and " " in first.partition(separator)[0].strip()
    return SPACES if is_text else separator


def _split(line: str, separator: str) -> list[str]:
    line = line.strip(" \r\n").rstrip(separator)
    # Between tabs, quotation marks are text unless a spreadsheet quoted every cell.
    cells = split_line(line, separator, quoted=separator != "\t" or line[0] == '"')
    return cells if len(cells) > 1 else line.split()


def _read_cells(track: TrackType, cells: list[str], is_gold: bool) -> dict[str, Any]:
    task = cells[0].removesuffix(".0") if cells else ""
    # The second field of qrels may be any round of judging, and no COAE-style hit is so short.
    is_qrels = is_gold and len(cells) in (3, 4)
    is_trec = len(cells) > 1 and (task not in LAYOUTS or cells[1] in _FILLERS)
    if track.has_topics and (is_qrels or is_trec or (len(cells) == 6 and task != track.task)):
        return _read_trec(cells, is_gold)
    if task in LAYOUTS and task not in (track.task, _COMPANION_TASKS.get(track.task)):
        raise _task_error(track, task)
    cells[:1] = [task]
    if task == "1" and len(cells) > 4:  # Separators may have split the context, or it is missing.
        cells[4:-1] = [" ".join(cells[4:-1])]
    if task not in LAYOUTS or not (row := parse_line(cells)) or row.get("confidence") == "":
        raise _layout_error(LAYOUTS[track.task])
    if "number" in row:
        document, number = row["id"], row.pop("number").removesuffix(".0").lstrip("0")
        if not number.isdecimal():
            raise InputError(gettext_noop("Sentences are numbered 1, 2, 3 and so on."))
        # `first` is the id that the sentence has if its document was not split.
        row["id"], row["first"] = f"{document}-{number}", document if number == "1" else ""
    if "label" in row:
        row["label"] = label_of(row["label"]) or row["label"]
    elif task == "3" and row["target"].upper() == NULL:
        row["target"] = ""
    row[TASK] = task
    return row


def _read_trec(cells: list[str], is_gold: bool) -> dict[str, Any]:
    if is_gold:
        if len(cells) not in (3, 4) or (grade := grade_of(cells[-1])) is None:
            raise _layout_error(_QRELS)
        return {"topic": cells[0], "id": cells[-2], "grade": grade}
    if len(cells) < 6 or not cells[4]:
        raise _layout_error(TREC_RUN)
    return {"topic": cells[0], "id": cells[2], "confidence": cells[4]}


def grade_of(cell: object) -> int | None:
    return int(float(given)) if _GRADE.fullmatch(given := str(cell).strip()) else None


def _layout_error(layout: str) -> InputError:
    return InputError(
        gettext_noop("Give these fields, with a tab between them: %(layout)s."), layout=layout
    )


def _task_error(track: TrackType, task: str) -> InputError:
    return InputError(
        gettext_noop("This line is for task %(found)s, but the track is task %(wanted)s."),
        found=task,
        wanted=track.task,
    )
