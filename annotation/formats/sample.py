"""The start of a file, for recognizing its format, and tables read with all their columns."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from annotation.formats.files import filled_lines, json_objects, string
from annotation.kinds import Row
from baobian.errors import InputError, located
from corpus.formats import Options, ReadState, Source
from corpus.formats.columns import ROW_ROLES, Columns
from corpus.formats.limits import MAX_TITLE_LINES
from corpus.formats.readers import TABLE_READERS

_JSON = (".json", ".jsonl", ".ndjson")
_SAMPLE_ROWS = 100
_ROLES: dict[str, Sequence[Collection[str]]] = {
    "id": [*ROW_ROLES["id"], ["index"]],
    "text": ROW_ROLES["text"],
}


class Sample:
    """The start of a file, for recognizing its format. Each view is read once, if at all."""

    def __init__(self, source: Source) -> None:
        self.source, self.suffix = source, source.format

    @cached_property
    def records(self) -> list[Row]:
        """Up to the first fault, as in `table`."""
        rows: list[Row] = []
        if self.suffix in _JSON:
            with suppress(InputError):
                rows.extend(row for _, row in islice(json_objects(self.source), _SAMPLE_ROWS))
        return rows

    @cached_property
    def lines(self) -> list[str]:
        found = filled_lines(self.source) if self.suffix in (".txt", ".tsv") else ()
        return [line for _, line in islice(found, MAX_TITLE_LINES + 1)]

    @cached_property
    def table(self) -> list[dict[str, str]]:
        """Up to the first fault, which is left for the file's reader to name."""
        rows: list[dict[str, str]] = []
        if self.suffix in TABLE_READERS and self.suffix not in _JSON:
            with suppress(InputError):
                rows.extend(cells for _, cells in islice(table_rows(self.source), _SAMPLE_ROWS))
        return rows

    @cached_property
    def has_own_columns(self) -> bool:
        """Whether it is laid out as Baobian's rows, whatever its other columns look like."""
        finder = Columns({"label": ROW_ROLES["label"], "basis": (), "annotator": ()}, ())
        return bool(self.table) and any(map(finder.role_of, self.table[0]))

    def has_columns(self, *names: str) -> bool:
        finder = Columns(dict.fromkeys(names, ()), ())
        return bool(self.table) and set(names) <= set(map(finder.role_of, self.table[0]))


def table_rows(source: Source, names: Iterable[str] = ()) -> Iterator[tuple[int, dict[str, str]]]:
    """Every column. `id`, `text` and `names` are found however the header spells them."""
    finder = Columns({**_ROLES, **dict.fromkeys(names, ())}, ())
    read = TABLE_READERS.get(source.format, TABLE_READERS[".csv"])
    with located(file=source.name):
        for line, record in read(source, ReadState(Options(), finder, has_answers=False)):
            yield line, {name: _cell(value) for name, value in record.items()}


def _cell(value: object) -> str:
    return string(value if isinstance(value, str | None) else str(value))
