"""The documents that a label file brings with it, for a new corpus."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from annotation.formats.interface import LabelRecord
from annotation.formats.matching import ProjectSentence, ProjectText, context_of
from annotation.formats.offsets import without_spaces
from annotation.formats.report import TransferReport
from annotation.kinds import Row
from annotation.kinds.fields import is_blank


class NewTexts(NamedTuple):
    # Rows for the corpus import, with their columns.
    documents: list[Row]
    # The records, each with the id of its document.
    records: list[LabelRecord]


def new_texts(
    records: Iterable[LabelRecord], report: TransferReport, context: Sequence[str] = ()
) -> NewTexts:
    """A document keeps its id unless another text, or the same in another context, has taken it.

    Rows without an id share a document only if they are different people's.
    """
    named: dict[str, Row] = {}
    copies: dict[Hashable, list[Row]] = defaultdict(list)
    used: Counter[Hashable] = Counter()
    documents: list[Row] = []
    homes: list[tuple[LabelRecord, Row | None]] = []
    for record in records:
        if not (text := without_spaces(record.text)):
            homes.append((record, None))
            continue
        row = {"id": record.id.strip(), "text": record.text}
        row |= {key: record.row[key] for key in ("domain", "medium") if record.row.get(key)}
        row |= {name: record.row[name] for name in context if name in record.row}
        row |= {_free(name): value for name, value in record.columns.items()}
        identity = text, context_of(row, context)
        home = named.setdefault(row["id"], row) if row["id"] else None
        if home is None or (home is not row and _identity(home, context) != identity):
            person = record.row.get("annotator") or record.row.get("file_owner")
            key = identity, person, record.is_labelled and bool(person)
            if used[key] == len(copies[identity]):
                copies[identity].append(row)
            home, used[key] = copies[identity][used[key]], used[key] + 1
        if home is row:
            documents.append(row)
        else:
            _merge(home, row, record, report)
        homes.append((record, home))
    for number, row in enumerate(documents, 1):
        if named.get(row["id"]) is not row:
            row["id"] = str(number)
            while row["id"] in named:
                row["id"] += "_"
    return NewTexts(documents, list(_housed(homes, named, report)))


def _housed(
    homes: list[tuple[LabelRecord, Row | None]], ids: Container[str], report: TransferReport
) -> Iterator[LabelRecord]:
    """A row without a text may still be about the one that another row gives its id."""
    for record, home in homes:
        if home:
            yield record._replace(id=home["id"])
        elif record.id.strip() in ids:
            yield record
        else:
            report.add("empty", record.place)


def as_wholes(documents: Sequence[Row], context: Sequence[str] = ()) -> list[ProjectText]:
    """As a project would hold them, with their numbers for items."""
    return [
        ProjectText(
            *(row["id"], row["text"], [ProjectSentence(number, row["text"])]),
            context=context_of(row, context),
        )
        for number, row in enumerate(documents)
    ]


def _identity(row: Row, context: Sequence[str]) -> Hashable:
    return without_spaces(row["text"]), context_of(row, context)


def _free(name: str) -> str:
    """Another column may have been chosen for the text."""
    is_taken = name.lower() in ("id", "text", "domain", "medium")
    return f"corpus_{name}" if is_taken else name


def _merge(home: Row, row: Row, record: LabelRecord, report: TransferReport) -> None:
    for name, value in row.items():
        if name not in ("id", "text") and not is_blank(value):
            if is_blank(home.get(name)):
                home[name] = value
            report.add("columns", record.place, home[name] != value, what=name)
