"""The rows of a run or a gold file, whichever format holds them."""

from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath
from typing import Any

from analysis.scoring.lines import COAE_START, Line, Record, read_lines
from analysis.scoring.tracks import TrackType
from baobian.errors import InputError, gettext_noop, located
from corpus.formats import Options, ReadState, Source, unpack
from corpus.formats.cells import possible_names
from corpus.formats.columns import ROW_ROLES, Columns
from corpus.formats.limits import MAX_TITLE_LINES, MEGABYTE, size_error
from corpus.formats.readers import TABLE_READERS
from corpus.formats.source import EXCEL_SUFFIXES, JSON_SUFFIXES

MAX_RUN_BYTES = 200 * MEGABYTE

_DOCUMENT = ["document", "doc", "docno", "corpusid", "文档"]
_ROLES = {
    **ROW_ROLES,
    "id": [*ROW_ROLES["id"], _DOCUMENT],
    "text": ROW_ROLES["text"][:1],
    "confidence": [*ROW_ROLES["confidence"], ["score", "得分", "分数"]],
    "topic": [["qid", "topicid", "queryid", "主题", "主题编号"]],
    "word": [["词语"]],
    "target": [["评价对象"]],
    "phrase": [["评价短语"]],
    "rank": [["排名"]],
}
# In BEIR's qrels, the score is the grade.
_GRADED = {"confidence": ROW_ROLES["confidence"], "grade": [["relevance", "rel", "score"]]}


def check_run_size(name: str, size: int) -> None:
    if not size:
        raise InputError(gettext_noop("The file is empty. Choose one that holds text."), file=name)
    if size > MAX_RUN_BYTES:
        raise size_error(name, MAX_RUN_BYTES)


def only_file(source: Source) -> Source:
    """The source itself, or what it holds besides a README if it is a zip."""
    check_run_size(source.name, len(source.data))
    if source.suffix != ".zip":
        return source
    packed = (file for file in unpack(source) if PurePath(file.name).stem.lower() != "readme")
    if len(files := list(islice(packed, 2))) != 1:
        raise InputError(gettext_noop("The zip must hold exactly one file."), file=source.name)
    return only_file(files[0])


def read_records(track: TrackType, source: Source, *, is_gold: bool = False) -> Iterator[Record]:
    """An error in one line is yielded in place of its row. An error in the file is raised."""
    reading = ReadState(Options(), Columns(_roles(track, is_gold), ["id"]))
    with located(file=source.name):
        if source.format in (*EXCEL_SUFFIXES, *JSON_SUFFIXES):
            yield from TABLE_READERS[source.format](source, reading)
            return
        stream = reading.open(source)
        filled = (pair for pair in enumerate(stream, 1) if not pair[1].isspace())
        top = list(islice(filled, MAX_TITLE_LINES + 1))
        stream.seek(0)
        if top and top[0][1].lstrip().startswith(("{", "[")):
            yield from TABLE_READERS[".jsonl"](source, reading)
        elif track.task and not _has_header(top, reading.columns):
            yield from read_lines(track, enumerate(stream, 1), is_gold)
        else:
            reader = TABLE_READERS[".csv" if source.suffix == ".csv" else ".tsv"]
            yield from reader(source, reading)


def _roles(track: TrackType, is_gold: bool) -> dict[str, list[Any]]:
    """A field keeps its name, even if that is another name of a role, such as `score`."""
    kind = track.row_kind
    own = {field.name.lower() for field in (*kind.fields, *kind.mark_fields)}
    return {
        role: [[name for name in names if name not in own] for names in ranks]
        for role, ranks in (_ROLES | (_GRADED if is_gold and track.has_topics else {})).items()
    }


def _has_header(top: list[Line], columns: Columns) -> bool:
    """COAE-style lines may have a header too, but are read by position."""
    for (_, line), (_, following) in zip(top, [*top[1:], (0, "")], strict=False):
        if COAE_START.match(line):
            break
        roles = [columns.role_of(cell) for cell in possible_names(line)]
        if len(set(roles) - {None}) > 1:
            return roles[0] is not None or not COAE_START.match(following)
    return False
