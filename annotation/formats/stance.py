"""NLPCC 2016's stance table. Tabs separate its cells, and quotation marks are text."""

from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile

from annotation.formats.files import filled_lines, flatten, line_chunks, on_one_line, shaped
from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.marks import count_lost, with_labels
from annotation.formats.published import others
from annotation.formats.sample import Sample, table_rows
from annotation.kinds import Kind, Row
from baobian.errors import InputError, gettext_noop
from corpus.formats import Source

_HEADER = ("id", "target", "text", "stance")
_STANCES = {"favor": "FAVOR", "against": "AGAINST", "neither": "NONE"}
_LABELS = {stance: label for label, stance in _STANCES.items()}
# What the test file has in place of a stance.
_UNKNOWN = ("", "UNKNOWN")


def recognizes(sample: Sample) -> bool:
    is_table = sample.has_columns(*_HEADER[1:]) and not sample.has_own_columns
    return is_table or any(map(_header, sample.lines))


def suits(kind: Kind) -> bool:
    return bool(kind.context) and {"favor", "against"} <= set(kind.labels)


def _header(line: str) -> list[str]:
    names = [name.strip() for name in line.rstrip().split("\t")]
    names = [name.lower() if name.lower() in _HEADER else name for name in names]
    return names if set(_HEADER[1:]) <= set(names) else []


def read(source: Source, options: ReadOptions) -> Iterator[LabelRecord]:
    is_raw = any(map(_header, Sample(source).lines))
    context = next(iter(options.kind.context), "target")
    for line, cells in _raw_rows(source) if is_raw else table_rows(source, ("target", "stance")):
        with shaped(source, line):
            columns = {context: cells["target"].strip()} | others(cells, *_HEADER)
            key, stance = cells.get("id", "").strip(), cells["stance"].strip()
            entry = LabelRecord(source.name, line, key, cells["text"], {}, columns)
            if stance.upper() not in _UNKNOWN:
                with_labels(entry, [stance], options, _LABELS.get(stance.upper()))
        yield entry


def _raw_rows(source: Source) -> Iterator[tuple[int, dict[str, str]]]:
    lines = dropwhile(lambda each: not _header(each[1]), filled_lines(source))
    names = _header(next(lines)[1])
    for line, content in lines:
        cells = content.split("\t")
        if len(cells) < len(names) or any(map(str.strip, cells[len(names) :])):
            raise InputError(
                gettext_noop("This line has %(found)s cells between tabs, not %(expected)s."),
                found=len(cells),
                expected=len(names),
                file=source.name,
                line=line,
            )
        yield line, dict(zip(names, cells, strict=False))


def write(rows: Iterable[Row], writing: Writing) -> Iterator[bytes]:
    context = writing.kind.context if writing.kind else ()
    first, *rest = context or ("target",)

    def lines() -> Iterator[str]:
        for row in rows:
            count_lost(row, writing, "note")
            if not (stance := _STANCES.get(row.get("label") or "")):
                writing.tally.add("labels", row["id"])
                continue
            cells = [row["id"], row.get(first), on_one_line(row, writing), stance]
            cells += map(row.get, rest)
            yield "\t".join("" if cell is None else flatten(cell) for cell in cells)

    header = "\t".join([*map(str.upper, _HEADER), *rest])
    return line_chunks(chain([header], lines()))
