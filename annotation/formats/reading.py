"""Any label file as a scheme and clean rows. Imports, training and scoring all start here."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from annotation.formats.checking import Fitter
from annotation.formats.inference import (
    column_values,
    field_for,
    has_neutral_marks,
    infer_kind,
    usual_fields,
)
from annotation.formats.interface import ABOUT_KEYS, LabelRecord, ReadOptions
from annotation.formats.label_names import LabelNames
from annotation.formats.matching import ProjectSentence, ProjectText
from annotation.formats.registry import FORMATS, LABEL_SUFFIXES, format_of, read_labels
from annotation.formats.report import TransferReport
from annotation.formats.rows import typed_cell
from annotation.formats.sample import Sample
from annotation.kinds import SENTENCE, TRIPLE, Kind, Row
from annotation.kinds.answers import Answer
from annotation.kinds.fields import GRID, Names, is_blank
from annotation.kinds.presets import PRESETS
from annotation.kinds.schemes import scheme_of, with_scheme
from baobian.errors import InputError, gettext_noop, located
from corpus.formats import Source, unpack


class LabelFile(NamedTuple):
    kind: Kind
    allow_neutral: bool
    records: list[LabelRecord]
    report: TransferReport
    # The fields that would otherwise have been columns.
    chosen_fields: Collection[str] = ()


class CleanRow(NamedTuple):
    file: str
    line: int
    id: str
    text: str
    # None if the row is unlabelled, or lost part of its answer.
    answer: Answer | None
    about: Row
    columns: Mapping[str, Any]


def read_file(
    source: Source,
    kind: Kind,
    *,
    infer: bool = True,
    format: str = "",
    mapping: Mapping[str, str] | None = None,
    guess_fields: bool = False,
    context: Collection[str] = (),
    met: dict[str, Any] | None = None,
    own_labels: bool = False,
    **choices: Any,
) -> LabelFile:
    """With `infer`, `kind` is only the start of the file's own scheme.

    `choices` are those of `ReadOptions`. `guess_fields` also takes as fields the grids, and the
    keys that a preset has. A caller that passes `met` is given the file's label names in it, even
    if reading fails, and must itself ask for those that have no meaning.
    """
    names = LabelNames(kind, mapping, may_keep=infer, keeps=own_labels)
    options = ReadOptions(kind, names, report=TransferReport(lists=True), infers=infer, **choices)
    try:
        records = list(read_labels(source, format, options))
        if infer and (labels := names.own_labels()):
            with located(file=source.name):
                kind = with_scheme(kind.name, scheme_of(options.kind) | {"labels": labels})
            names = LabelNames(kind, mapping, may_keep=True)
            options = replace(options, kind=kind, names=names, report=TransferReport(lists=True))
            records = list(read_labels(source, format, options))
        names.doubt_codes()
    finally:
        if met is not None:
            met.update(names.met)
    if met is None:
        with located(file=source.name):
            names.require_all()
    elif names.unknown:
        return LabelFile(kind, True, records, options.report)
    if options.ignored:
        records = [_without(each, options) for each in records]
    if not (infer and records):
        return LabelFile(kind, True, records, options.report)
    with located(file=source.name):
        records = _with_keys(records, [*options.fields, *context])
        fields = [*options.fields, *(_guessed(options.kind, records) if guess_fields else ())]
        fields = [name for name in fields if any(name in each.columns for each in records)]
        records = _with_fields(records, fields)
        kind = infer_kind(options.kind, records, context)
        records = _with_keys(records, kind.context)
    usual = kind.takes_neutral(kind.preset in PRESETS and PRESETS[kind.preset].allow_neutral)
    allow_neutral = bool(usual) or has_neutral_marks(kind, records)
    return LabelFile(kind, allow_neutral, records, options.report, fields)


def likely_kind(source: Source, format: str = "", **choices: Any) -> Kind:
    """The kind of a published format, or else triples if the file has marks, or else sentences."""
    names = LabelNames(TRIPLE, may_keep=True)
    options = ReadOptions(TRIPLE, names, infers=True, **choices)
    with located(file=source.name):
        file = next((each for each in unpack(source) if each.suffix in LABEL_SUFFIXES), None)
    if file and (preset := (FORMATS[format] if format else format_of(file)).preset):
        return PRESETS[preset].kind.base
    # The usual case is told without reading the whole file twice.
    if file and any(record.get("triples") for record in Sample(file).records):
        return TRIPLE
    has_marks = any(each.row.get("triples") for each in read_labels(source, format, options))
    has_spans = any("phrase" in meanings for _, meanings in names.met.values())
    return TRIPLE if has_marks or has_spans else SENTENCE


def labelled(
    records: list[LabelRecord], report: TransferReport, code: str = "unlabelled"
) -> list[LabelRecord]:
    """The others are reported, unless another row has an answer for their text."""
    kept = [each for each in records if each.is_labelled]
    if len(kept) < len(records):
        answered = {(each.id, each.text) for each in kept}
        for each in records:
            if (each.id, each.text) not in answered and each.place not in report.unanswered:
                report.add(code, each.place)
    return kept


def identified(records: list[LabelRecord], report: TransferReport) -> list[LabelRecord]:
    """A row with no text and no id is about nothing, and is reported."""
    kept = []
    for each in records:
        if each.id or each.text.strip():
            kept.append(each)
        else:
            report.add("empty", each.place)
    return kept


def report_columns(records: list[LabelRecord], kind: Kind, report: TransferReport) -> None:
    """Each at its first value. Only a new corpus takes columns."""
    known = set(kind.context)
    for record in records:
        for name, value in record.columns.items():
            if name not in known and not is_blank(value):
                known.add(name)
                report.add("columns", record.place, what=name)


def clean_rows(
    file: LabelFile, *, texts: Mapping[str, str] | None = None, partial: bool = False
) -> list[CleanRow]:
    """`texts` are by id, for rows that have none. What is lost is added to `file.report`.

    Nothing is stored, so a kind takes the labels or words alone from a file that has more.
    """
    kind, rows = file.kind, []
    fitter = Fitter(kind, file.allow_neutral, file.report, partial, ("marks", "sentence_labels"))
    for number, record in enumerate(file.records, 1):
        text, answer = record.text or (texts or {}).get(record.id, ""), None
        if record.is_labelled:
            whole = ProjectText(record.id, text, [ProjectSentence(number, text)])
            with located(file=record.file, line=record.line):
                for _, row in fitter.fit(record, whole):
                    if row is not None:
                        reasons = [row["reason"]]
                        answer = kind.clean(
                            text, row, allow_neutral=True, reasons=reasons, partial=partial
                        )
        about = {key: value for key, value in record.row.items() if key in ABOUT_KEYS}
        key = record.id or str(number)
        rows.append(CleanRow(record.file, record.line, key, text, answer, about, record.columns))
    if file.report.fault and not any(row.answer for row in rows):
        raise file.report.fault
    return rows


def possible_fields(file: LabelFile) -> dict[str, Row | None]:
    """The field that each column would become, if it can be one."""
    return {
        name: field_for(name, [typed_cell(file.records[0].file, value) for value in values])
        for name, values in column_values(file.records).items()
    }


def _guessed(kind: Kind, records: list[LabelRecord]) -> list[str]:
    found = possible_fields(LabelFile(kind, False, records, TransferReport()))
    usual = usual_fields(kind)
    return [
        name for name, field in found.items() if field and (name in usual or field["type"] == GRID)
    ]


def _with_fields(records: list[LabelRecord], names: Collection[str]) -> list[LabelRecord]:
    """Any format's columns can be fields. An empty one does not make its row an answer."""
    if not names:
        return records
    moved = []
    for each in records:
        given = {n: typed_cell(each.file, each.columns[n]) for n in names if n in each.columns}
        if each.is_answer or not all(map(is_blank, given.values())):
            each.row.update(given)
        moved.append(each._replace(columns=_except(each.columns, given)))
    return moved


def _with_keys(records: list[LabelRecord], names: Collection[str]) -> list[LabelRecord]:
    """Some row must have each name. A table may write it in another case."""
    for name in names:
        if any(name in each.columns or name in each.row for each in records):
            continue
        if (key := Names(found := column_values(records)).find(name)) is None:
            raise InputError(
                gettext_noop('No column or key is named "%(name)s". Found: %(columns)s.'),
                name=name,
                columns=", ".join(found),
            )
        records = [
            each._replace(columns={name if k == key else k: v for k, v in each.columns.items()})
            for each in records
        ]
    return records


def _without(record: LabelRecord, options: ReadOptions) -> LabelRecord:
    keys = {key for name in options.ignored for key in (name, f"{name}_span")}
    marks = record.row.get("triples", ())
    for key in {key for part in (record.row, record.columns, *marks) for key in part} & keys:
        options.report.add("chosen", record.place, key in options.ignored, what=key)
    row = record.row | ({"triples": [_except(mark, keys) for mark in marks]} if marks else {})
    return record._replace(row=_except(row, keys), columns=_except(record.columns, keys))


def _except(row: Mapping[str, Any], keys: Collection[str]) -> Row:
    return {key: value for key, value in row.items() if key not in keys}
