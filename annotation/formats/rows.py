"""Baobian's own rows, in JSON Lines and tables, and tables with a mark on each row."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, cast

import orjson

from annotation.formats.files import shaped
from annotation.formats.interface import LOST, LabelRecord, ReadOptions, Writing
from annotation.formats.layouts import Layout, Layouts
from annotation.formats.marks import spans_of, with_labels
from annotation.formats.offsets import whole
from annotation.formats.sample import Sample
from annotation.kinds import MARK_LISTS, WORD, Row
from annotation.kinds.answers import VOID
from annotation.kinds.fields import CHOICES, GRID, Field, is_blank
from baobian.errors import InputError, gettext_noop
from baobian.writing import MAX_CELL_LENGTH, csv_chunks, jsonl_chunks, xlsx_chunks
from corpus.formats import Options, ReadState, Source
from corpus.formats.cells import ROUNDED_NUMBER, to_number
from corpus.formats.readers import cell_text, read_records
from corpus.formats.rows import ROUNDED_ID, check_storable

_PLAIN = ("domain", "medium", "annotator", "note", "basis", "topic")
_NUMBERS = ("seat", "seconds", "confidence")
_ABSENT = ("", "_", "NULL")
_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls")
_OBJECTS = ("candidate", "suggestion", "model_vote", "who_answers")
_BASES = ("single", "agreed", "majority", "merged", "ruled", "imported")
_AS_TRIPLE = {"word": "phrase", "word_span": "phrase_span"}
_BETWEEN_OPTIONS = re.compile("[,;|，；、]")
_NESTED = re.compile(r"""\s*\[\s*[\[{(]\s*["'\d\[]""")
_MAX_LAYOUTS = 1000
MAX_COLUMNS = 200
_ROWS_SHOWN, _CHARACTERS_SHOWN = 3, 60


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
    layouts = Layouts(options)
    records = list(_filled(source, layouts))
    if records:
        keys = dict.fromkeys(key for _, record in records for key in record)
        columns = options.detected.setdefault("columns", {})
        columns |= dict.fromkeys(islice(keys, MAX_COLUMNS - len(columns)))
        options.detected.setdefault("rows", [_start_of(row) for _, row in records[:_ROWS_SHOWN]])
        is_own = any(_is_exported(record) for _, record in records)
        layouts.survey(keys, is_export=is_own, is_table=source.format in _TABLES)
    entries: list[LabelRecord] = []
    known: dict[tuple[str, ...], Layout] = {}
    marked: dict[tuple[str, ...], list[LabelRecord]] = {}
    for line, record in records:
        with shaped(source, line):
            if not (layout := known.get(names := tuple(record))):
                known = known if len(known) < _MAX_LAYOUTS else {}
                layout = known[names] = layouts.of(names)
                columns |= {key: role for role, key in layout.roles.items() if key in columns}
            entry = _entry(source, line, record, layout, options)
            is_flat = layout.mark is not None and (entry.id or entry.text)
            if is_flat and _add_flat_mark(entry, record, layout, options):
                context = (str(entry.columns.get(name)) for name in options.kind.context)
                identity = entry.id, entry.text, entry.row.get("annotator", ""), *context
                marked.setdefault(identity, []).append(entry)
                if len(marked[identity]) > 1:
                    continue
        entries.append(entry)
    _join_flat_marks(list(marked.values()))
    return iter(entries)


def typed_cell(file: str, cell: object, field: Field | None = None) -> Any:
    """A table's cells are text, in which a list, a grid or a number is written as JSON."""
    if not (isinstance(cell, str) and file.lower().endswith(_TABLES)):
        return cell
    if not cell.strip():
        return None
    if not field or field.type in (CHOICES, GRID):
        with suppress(orjson.JSONDecodeError):
            value = orjson.loads(cell)
            if type(value) in ((list, dict) if field else (list, dict, int, float)):
                return value
    if field and field.type == CHOICES:
        is_one = any(cell.strip() == str(option.name) for option in field.options)
        return [cell] if is_one else [each for each in _BETWEEN_OPTIONS.split(cell) if each.strip()]
    return cell


def _filled(source: Source, layouts: Layouts) -> Iterator[tuple[int, Row]]:
    options = layouts.options
    chosen = Options(
        separator=options.separator, quoting=options.quoting, no_header=options.no_header
    )
    state = ReadState(chosen, layouts.finder, has_answers=False)
    # Said at once, so that a table that cannot be read still gets the choices for one.
    options.detected.setdefault("columns", {})
    for line, record in read_records(source, state):
        if not all(map(is_blank, record.values())):
            check_storable(record, line)
            yield line, record
    for reason, file, number, _, text in state.left_out:
        place = file or source.name
        options.report.add(reason, f"{place}:{number}" if number else place, what=text)
    for sheet in state.passed_over:
        options.report.add("files", source.name, what=sheet)
    found = {"separator": state.separator, "quoting": state.quoting}
    options.detected |= found | {"encoding": min(state.encodings, default="")}


def _start_of(record: Row) -> dict[str, str]:
    cells = islice(record.items(), MAX_COLUMNS)
    return {key: cell_text(cell)[:_CHARACTERS_SHOWN] for key, cell in cells}


def is_export(sample: Sample) -> bool:
    """A corpus's columns may make Baobian's own rows look like another tool's."""
    return any(map(_is_exported, sample.records or sample.table))


def _is_exported(record: Row) -> bool:
    is_answer = "annotator" in record and ("suggested" in record or "counted" in record)
    return (is_answer or record.get("basis") in _BASES) and "id" in record and "text" in record


def _entry(
    source: Source, line: int, record: Row, layout: Layout, options: ReadOptions
) -> LabelRecord:
    given = {role: cell for role, key in layout.roles.items() if not is_blank(cell := record[key])}
    filled = {
        role: cell_text(cell).strip() for role, cell in given.items() if role not in MARK_LISTS
    }
    if "+" in (key := filled.get("id", "")) and ROUNDED_NUMBER.fullmatch(key):
        raise InputError(ROUNDED_ID, id=key, option="id_column")
    if _is_true(filled, "machine_labelled") and not options.wants_predictions:
        raise InputError(
            gettext_noop(
                "These rows are marked as machine-labelled, so they can be imported only as "
                "suggestions."
            )
        )
    row: Row = {name: filled[name] for name in _PLAIN if name in filled}
    for name in (name for name in _NUMBERS if name in filled):
        try:
            row[name] = to_number(filled[name])
        except ValueError:
            options.report.add("numbers", f"{source.name}:{line}", what=f"{name}: {filled[name]}")
    row |= {name: _json(filled[name]) for name in _OBJECTS if name in filled}
    row["suggested"], row["preferred"] = _is_true(filled, "suggested"), "basis" in row
    columns = {name: record[column] for name, column in layout.columns.items()}
    text = cell_text(given.get("text"))
    entry = LabelRecord(source.name, line, key, text, row, columns)
    if filled.get("counted", "").lower() in ("false", "0"):
        options.report.add("uncounted", entry.place)
    else:
        _read_answer(entry, given, filled, layout, options)
        if layout.fields:
            _read_fields(entry, record, layout, options)
    return entry


def _read_answer(
    entry: LabelRecord, given: Row, filled: Mapping[str, str], layout: Layout, options: ReadOptions
) -> None:
    row, columns = entry.row, cast(Row, entry.columns)
    for name in MARK_LISTS:
        if name in given and not _read_marks(entry, name, given[name], layout, options):
            columns[layout.roles[name]] = given[name]
    if options.kind.marks_field and "triples" not in row:
        for name, cell in columns.items():
            if _may_be_marks(cell) and name not in (*options.ignored, *options.kind.context):
                entry.lose("keys", name)
    if label := filled.get("label"):
        if layout.mark is None and layout.roles.keys() & {"polarity", "polarity field"}:
            _compare(label, filled, layout, options)
        with_labels(entry, [label], options)
    if "reason" in filled and row.get("label") == VOID:
        row["reason"] = filled["reason"]
    elif "reason" in filled:
        columns[layout.roles["reason"]] = given["reason"]


def _may_be_marks(cell: object) -> bool:
    """Marks under a name that is not known must not be taken for no marks."""
    if isinstance(cell, str):
        return bool(_NESTED.match(cell))
    return isinstance(cell, list) and any(isinstance(each, list | dict) for each in cell)


def _is_true(filled: Mapping[str, str], name: str) -> bool:
    return name in filled and filled[name].lower() in ("true", "1")


def _compare(label: str, filled: Mapping[str, str], layout: Layout, options: ReadOptions) -> None:
    """Where label 1 means "is an opinion", reading it as positive would be wrong gold."""
    names, polarity = options.names, filled.get("polarity") or filled.get("polarity field")
    if options.kind.own_labels and label in options.kind.labels:
        return
    is_opposite = polarity and names.are_opposite(label, polarity)
    is_code = label.isdecimal() and label not in names.mapping
    if options.infers and is_code and options.kind.name != WORD.name:
        names.keeps |= bool(is_opposite or (label == "0" and not polarity))
    elif is_opposite and "polarity" in layout.roles:
        raise InputError(
            gettext_noop(
                "This row's label is %(label)s but its polarity is %(polarity)s. "
                "Remove or rename the column that is not to be imported."
            ),
            label=label,
            polarity=polarity,
        )


def _read_fields(entry: LabelRecord, record: Row, layout: Layout, options: ReadOptions) -> None:
    fields = {} if options.infers else {field.name: field for field in options.kind.fields}
    values = {
        name: typed_cell(entry.file, record[key], fields.get(name))
        for name, key in layout.fields.items()
    }
    if entry.is_answer or not all(map(is_blank, values.values())):
        entry.row.update(values)


def _read_marks(
    entry: LabelRecord, name: str, cell: Any, layout: Layout, options: ReadOptions
) -> bool:
    """False if the cell is something else under a name that marks may have."""
    is_expected = name == options.kind.marks_field and layout.roles[name].lower() != "targets"
    is_json = isinstance(cell, str) and (is_expected or cell.strip().startswith(("[{", "[]")))
    marks = _json(cell) if is_json else cell
    if not (isinstance(marks, list) and all(isinstance(mark, dict) for mark in marks)):
        if is_expected:
            raise InputError(gettext_noop("“%(field)s” must be a list of objects."), field=name)
        if name == options.kind.marks_field:
            entry.lose("marks", layout.roles[name])
        return False
    if options.kind.marks_field:
        options.kind.refuse_foreign_marks({name: marks})
    if name == "words":
        marks = [{_AS_TRIPLE.get(key, key): value for key, value in m.items()} for m in marks]
    if marks or "triples" not in entry.row:
        entry.row["triples"] = marks
    return True


def _json(cell: str) -> Any:
    try:
        return orjson.loads(cell)
    except orjson.JSONDecodeError:
        raise InputError(gettext_noop("“%(cell)s” is not valid JSON."), cell=cell) from None


def _add_flat_mark(entry: LabelRecord, record: Row, layout: Layout, options: ReadOptions) -> bool:
    def cell(role: str) -> str:
        return cell_text(record[layout.roles[role]]) if role in layout.roles else ""

    fields = {} if options.infers else {field.name: field for field in options.kind.mark_fields}
    mark: Row = {
        name: typed_cell(entry.file, record[key], fields.get(name))
        for name, key in (layout.mark or {}).items()
        if cell_text(record[key]).strip() not in _ABSENT
    }
    name = cell("polarity").strip()
    if not mark and all(
        cell(role).strip() in _ABSENT for role in ("target", "phrase", "phrase_end")
    ):
        if name and "label" not in entry.row:
            with_labels(entry, [name], options)
        return False
    if name:
        mark |= options.names.coded(name)
    elif (options.kind.polarity_from or "valence") not in mark:
        entry.lose("incomplete", "polarity")
        return False
    for part in ("target", "phrase"):
        offsets = [cell(f"{part}_{side}").strip() for side in ("start", "end")]
        start = end = 0
        if set(offsets).isdisjoint((*_ABSENT, "-1")) and offsets != ["0", "0"]:
            with spans_of(entry, options):
                start, end = mark[f"{part}_span"] = list(map(whole, offsets))
        if (string := cell(part)).strip() not in _ABSENT:
            mark[part] = string if len(string) == end - start else string.strip()
    entry.row["triples"] = [mark]
    return True


def _join_flat_marks(sentences: list[list[LabelRecord]]) -> None:
    """A column that differs between the rows of one sentence belongs to its marks."""
    varying = {
        name
        for first, *others in sentences
        for other in others
        for name, cell in other.columns.items()
        if not is_blank(cell) and cell != first.columns.get(name)
    }
    for rows in sentences:
        first, marks = rows[0], []
        for each in rows:
            columns = cast(Row, each.columns)
            more = {n: typed_cell(each.file, columns.pop(n)) for n in list(columns) if n in varying}
            marks.append(more | each.row["triples"][0])
            for code, what in () if each is first else each.row.get(LOST, ()):
                first.lose(code, what)
            for name, value in ({"label": each.row.get("label")} | each.fields).items():
                if not is_blank(value) and first.row.setdefault(name, value) != value:
                    first.lose("contradicted", name)
        first.row["triples"] = marks
