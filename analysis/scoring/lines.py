"""COAE-style lines, TREC runs and qrels, as rows like those of a JSON run."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, dropwhile
from typing import Any

from analysis.scoring.tracks import Track
from annotation.formats.coae import CODES
from baobian.errors import InputError, gettext_noop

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
COAE_START = re.compile(r'\s*"?[1-4](?:\.0)?"?([\t,;| ])(?:.*?\1){3}')
TREC_RUN, _QRELS = "topic, Q0, doc-id, rank, score, run-tag", "topic, 0, doc-id, grade"
_FILLERS = ("Q0", "q0", "0")
_LABELS = {code: label for label, code in CODES.items()}
_NUMBER = re.compile(r'(?<![^\s,;|"])[+-]?\d+(?:\.\d+)?(?![^\s,;|"])')
# One key serves both sentences and triples.
_COMPANIONS = {"2": "3", "3": "2"}


def read_lines(track: Track, lines: Iterable[Line], is_gold: bool) -> Iterator[Record]:
    """Lines above the first that holds a number are titles."""
    filled = ((n, line) for n, line in lines if line.strip(' \t\r\n,;"\u3000') and line[:2] != "# ")
    rest = dropwhile(lambda line: not _NUMBER.search(line[1]), filled)
    if not (first := next(rest, None)):
        return
    split, has_own, strangers = _splitter(first[1]), False, []
    for number, line in chain([first], rest):
        try:
            cells = split(line)
            row = _read_cells(track, cells, is_gold)
        except InputError as error:
            yield number, error
            continue
        if row.get(TASK, track.task) == track.task:
            has_own = True
            yield number, row
            continue
        strangers.append((number, row[TASK]))
        if track.has_marks:
            yield (
                number,
                {"id": row["id"], "first": row["first"], "verdict": row["label"], TASK: ""},
            )
    if not has_own:
        yield from ((number, _other_task(track, task)) for number, task in strangers)


def _splitter(first: str) -> Callable[[str], list[str]]:
    """Tabs as a rule. Spreadsheets save other separators, and quote cells."""
    separator = next((each for each in "\t,;|" if first.count(each) >= 3), None)
    if separator is None or (separator != "\t" and " " in first.partition(separator)[0].strip()):
        return str.split

    def split(line: str) -> list[str]:
        line = line.strip(" \r\n").rstrip(separator)
        cells = line.split(separator)
        if '"' in line and (separator != "\t" or line[0] == '"'):
            try:
                cells = next(csv.reader([line], delimiter=separator))
            except csv.Error as error:
                raise InputError(gettext_noop("This line cannot be split into fields.")) from error
        return list(map(str.strip, cells)) if len(cells) > 1 else line.split()

    return split


def _read_cells(track: Track, cells: list[str], is_gold: bool) -> dict[str, Any]:
    task = cells[0].removesuffix(".0") if cells else ""
    if track.has_topics and len(cells) > 1 and (task not in LAYOUTS or cells[1] in _FILLERS):
        return _read_trec(cells, is_gold)
    if task in LAYOUTS and task not in (track.task, _COMPANIONS.get(track.task)):
        raise _other_task(track, task)
    match [task, *cells[1:]]:
        case ["1", _, document, word, *context, code]:
            row = {"id": document, "word": word, "context": " ".join(context), "polarity": code}
        case ["2", _, document, number, code]:
            row = {**_sentence(document, number), "label": _label(code)}
        case ["3", _, document, number, target, phrase, code]:
            row = _sentence(document, number)
            row["target"] = "" if target.upper() == "NULL" else target
            row["phrase"], row["polarity"] = phrase, code
        case ["4", _, topic, document, _, score, code] if score:
            row = {"id": document, "topic": topic, "confidence": score, "label": _label(code)}
        case _:
            raise _misshapen(LAYOUTS[track.task])
    row[TASK] = task
    return row


def _read_trec(cells: list[str], is_gold: bool) -> dict[str, Any]:
    if is_gold:
        if len(cells) != 4 or not re.fullmatch(r"[+-]?[0-9]{1,4}", cells[3]):
            raise _misshapen(_QRELS)
        return {"topic": cells[0], "id": cells[2], "grade": int(cells[3])}
    if len(cells) < 6 or not cells[4]:
        raise _misshapen(TREC_RUN)
    return {"topic": cells[0], "id": cells[2], "confidence": cells[4]}


def _sentence(document: str, number: str) -> dict[str, str]:
    """`first` is the id that the sentence has if its document was not split."""
    number = number.removesuffix(".0").lstrip("0")
    if not number.isdecimal():
        raise InputError(gettext_noop("Sentences are numbered 1, 2, 3 and so on."))
    return {"id": f"{document}-{number}", "first": document if number == "1" else ""}


def _label(code: str) -> str:
    return _LABELS.get(code.removeprefix("+").removesuffix(".0"), code)


def _misshapen(layout: str) -> InputError:
    return InputError(
        gettext_noop("Give these fields, with a tab between them: %(layout)s."), layout=layout
    )


def _other_task(track: Track, task: str) -> InputError:
    return InputError(
        gettext_noop("This line is for task %(found)s, but the track is task %(wanted)s."),
        found=task,
        wanted=track.task,
    )
