"""What a format declares, and what its reader and writer are given."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotation.formats.label_names import LabelNames
from annotation.formats.report import TransferReport
from annotation.kinds import KINDS, Kind, Row
from corpus.formats import Source

OFFSETS = ("utf16", "codepoints")
UTF16, CODE_POINTS = OFFSETS
SENTENCE_KINDS = ("word", "sentence", "triple", "emotion")


@dataclass
class Writing:
    # None for a corpus, which has no labels.
    kind: Kind | None = None
    # A table's columns, which must be known before its first row.
    columns: Sequence[str] = ()
    offsets: str = ""
    # Whether ids are DOCUMENT-NUMBER.
    numbered: bool = True
    tally: TransferReport = field(default_factory=TransferReport)


@dataclass
class ReadOptions:
    kind: Kind
    names: LabelNames
    offsets: str = ""
    # The key or column that holds the text, where it cannot be detected.
    text_field: str = ""
    wants_predictions: bool = False
    report: TransferReport = field(default_factory=TransferReport)


class LabelRecord(NamedTuple):
    """One answer, or one unlabelled text, as a file gives it.

    `row` has Baobian's shape, but with its marks under `triples` whatever the kind, and none
    of them checked yet. `id` or `text` may be empty, though not both.
    """

    file: str
    line: int
    id: str
    text: str
    row: Row

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def is_labelled(self) -> bool:
        return "label" in self.row or "triples" in self.row


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    suffix: str
    # Marked for translation.
    cannot_hold: str
    write: Callable[[Iterable[Row], Writing], Iterator[bytes]]
    read: Callable[[Source, ReadOptions], Iterator[LabelRecord]] | None = None
    kinds: tuple[str, ...] = tuple(KINDS)
    # Which of a project's exports it takes. A corpus's are `sentences` and `documents`.
    holds: tuple[str, ...] = ("gold", "judgments", "sentences")
