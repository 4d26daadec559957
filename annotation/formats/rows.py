"""Baobian's own rows, in JSON Lines and tables, and tables with a mark on each row."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson

from annotation.formats.files import shaped
from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.marks import as_triple, with_labels
from annotation.formats.offsets import whole
from annotation.kinds import Row
from baobian.errors import InputError, gettext_noop
from baobian.writing import MAX_CELL_LENGTH, csv_chunks, jsonl_chunks, unescape_formula, xlsx_chunks
from corpus.formats import Source, read_table
from corpus.formats.columns import ROW_ROLES

_COLUMNS: dict[str, Sequence[str]] = {
    **{role: ranks[0] for role, ranks in ROW_ROLES.items()},
    "polarity": [*ROW_ROLES["label"][1], "polarities"],
    "triples": [*ROW_ROLES["triples"][0], "phrases"],
    "annotator": ["标注员", "标注者", "标注人"],
    "note": ["备注"],
    "target": ["aspectterms", "aspectterm", "评价对象"],
    "target_start": ["astart"],
    "target_end": ["aend"],
    "phrase": ["opinionterms", "opinionterm", "word", "评价短语"],
    "phrase_start": ["ostart", "wordstart"],
    "phrase_end": ["oend", "wordend"],
    **dict.fromkeys(("reason", "basis", "topic", "candidate", "seat", "seconds", "counted"), ()),
    **dict.fromkeys(("suggested", "suggestion"), ()),
    "machine": ["machinelabelled"],
}
# Less usual names, tried only if no column has a usual one.
_FALLBACKS = {"other_text": ROW_ROLES["text"][1], "other_id": ROW_ROLES["id"][1]}
_PLAIN = ("domain", "medium", "annotator", "note", "reason", "basis", "topic")
_NUMBERS = ("seat", "seconds", "confidence")
_ABSENT = ("", "_", "NULL")


def write_jsonl(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    return jsonl_chunks(rows)


def write_csv(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    return csv_chunks(writing.columns, (list(map(row.get, writing.columns)) for row in rows))


def write_xlsx(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    def cells() -> Iterator[list[Any]]:
        for row in rows:
            line = [
                orjson.dumps(cell).decode() if isinstance(cell, list | dict) else cell
                for cell in map(row.get, writing.columns)
            ]
            if any(isinstance(cell, str) and len(cell) > MAX_CELL_LENGTH for cell in line):
                writing.tally.add("long", row["id"])
            else:
                yield line

    return xlsx_chunks(writing.columns, cells())


def read(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    columns = {**_COLUMNS, **_FALLBACKS}
    if options.text_field:
        columns |= {"chosen text": [options.text_field]}
    entries: list[LabelRecord] = []
    marked: dict[tuple[str, ...], LabelRecord] = {}
    for line, cells in read_table(source, columns, ["chosen text"] if options.text_field else []):
        if source.suffix == ".csv":
            cells = {key: unescape_formula(cell) for key, cell in cells.items()}
        with shaped(source, line):
            entry = _entry(source, line, cells, options)
            if mark := _mark(cells, options):
                identity = entry.id, entry.text, cells["annotator"]
                first = marked.setdefault(identity, entry)
                first.row.setdefault("triples", []).append(mark)
                first.row["strings"] = True
                if first is not entry:
                    continue
            elif _has_mark(cells):
                options.report.add("marks", entry.place)
        entries.append(entry)
    return iter(entries)


def _entry(source: Source, line: int, cells: dict[str, str], options: ReadOptions) -> LabelRecord:
    key = (cells["id"] or cells["other_id"]).strip()
    text = cells.get("chosen text") or cells["text"] or cells["other_text"]
    if not (key or text.strip()):
        raise InputError(gettext_noop("This row has no “id” and no “text”. Give it either."))
    filled = {name: cell.strip() for name, cell in cells.items() if cell and not cell.isspace()}
    if filled.get("machine", "").lower() in ("true", "1") and not options.wants_predictions:
        raise InputError(
            gettext_noop(
                "These rows are marked as machine-labelled, so they can be imported only as "
                "suggestions."
            )
        )
    row: Row = {name: filled[name] for name in _PLAIN if name in filled}
    row |= {name: float(filled[name]) for name in _NUMBERS if name in filled}
    row |= {name: _json(filled[name]) for name in ("candidate", "suggestion") if name in filled}
    row["suggested"] = filled.get("suggested", "").lower() in ("true", "1")
    row["preferred"] = "basis" in row
    entry = LabelRecord(source.name, line, key, text if text.strip() else "", row)
    if filled.get("counted", "").lower() in ("false", "0"):
        options.report.add("uncounted", entry.place)
        return entry
    _read_marks(entry, filled, options)
    polarity = None if _has_mark(cells) else filled.get("polarity")
    label = filled.get("label") or polarity
    if polarity and options.names.are_opposite(label, polarity):
        # Where label 1 means "is an opinion", reading it as positive would be wrong gold.
        raise InputError(
            gettext_noop(
                "This row's label is %(label)s but its polarity is %(polarity)s. "
                "Remove or rename the column that is not to be imported."
            ),
            label=label,
            polarity=polarity,
        )
    return with_labels(entry, [] if label is None else [label], options)


def _read_marks(entry: LabelRecord, filled: dict[str, str], options: ReadOptions) -> None:
    for field in ("words", "triples"):
        if field not in filled:
            continue
        if field != options.kind.marks_field and not filled[field].startswith(("[{", "[]")):
            options.report.add("marks", entry.place)
            continue
        marks = _json(filled[field])
        if options.kind.marks_field:
            options.kind.refuse_foreign_marks({field: marks})
        if not (isinstance(marks, list) and all(isinstance(mark, dict) for mark in marks)):
            raise InputError(gettext_noop("“%(field)s” must be a list of objects."), field=field)
        if marks or "triples" not in entry.row:
            entry.row["triples"] = list(map(as_triple, marks)) if field == "words" else marks


def _json(cell: str) -> Any:
    try:
        return orjson.loads(cell)
    except orjson.JSONDecodeError:
        raise InputError(gettext_noop("“%(cell)s” is not valid JSON."), cell=cell) from None


def _has_mark(cells: dict[str, str]) -> bool:
    return any(cells[name].strip() not in _ABSENT for name in ("target", "phrase", "phrase_end"))


def _mark(cells: dict[str, str], options: ReadOptions) -> Row | None:
    if not (_has_mark(cells) and (name := cells["polarity"].strip())):
        return None
    mark: Row = options.names.coded(name)
    for field in ("target", "phrase"):
        offsets = [cells[f"{field}_{side}"].strip() for side in ("start", "end")]
        start = end = 0
        if set(offsets).isdisjoint((*_ABSENT, "-1")) and offsets != ["0", "0"]:
            start, end = mark[f"{field}_span"] = list(map(whole, offsets))
        if (string := cells[field]).strip() not in _ABSENT:
            mark[field] = string if len(string) == end - start else string.strip()
    return mark
