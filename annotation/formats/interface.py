"""What a format declares, and what its reader and writer are given."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

from annotation.formats.holding import Part, parts_of
from annotation.formats.label_names import LabelNames
from annotation.formats.losses import LOSSES, sentence_of
from annotation.formats.report import TransferReport
from annotation.formats.sample import Sample
from annotation.kinds import KINDS, VOID_REASONS, Kind, Row
from annotation.kinds.presets import PRESETS
from baobian.errors import InputError
from corpus.formats import Source
from corpus.formats.source import EXCEL_SUFFIXES

OFFSETS = ("utf16", "codepoints")
UTF16, CODE_POINTS = OFFSETS
SENTENCE_KINDS = ("word", "sentence", "triple", "emotion")
# The kinds and presets that a labelled file can start a project of.
STARTS = tuple(name for name, each in PRESETS.items() if each.kind.name in SENTENCE_KINDS)
# The key under which a row lists what its reader could not take, as (code, what) pairs.
LOST = "(lost)"
# The keys of a record's row that say who answered, how and about what. The rest are the answer.
ABOUT_KEYS = frozenset(
    {"annotator", "file_owner", "seat", "seconds", "note", "confidence", "basis", "preferred"}
    | {"suggested", "suggestion", "reason", "strings", "other_id", "topic", "candidate"}
    | {"domain", "medium", "model_vote", "who_answers"}
)
_NOT_FIELDS = ABOUT_KEYS | {"label", "triples", LOST}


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
    # What the project allows, for a tool's configuration. Its texts alone have a scheme too.
    scheme: Kind | None = None
    reasons: Sequence[str] = VOID_REASONS
    allow_neutral: bool = True

    @property
    def context(self) -> tuple[str, ...]:
        kind = self.kind or self.scheme
        return kind.context if kind else ()


@dataclass
class ReadOptions:
    kind: Kind
    names: LabelNames
    offsets: str = ""
    # The key or column that holds the text, where it cannot be detected.
    text_field: str = ""
    wants_predictions: bool = False
    report: TransferReport = field(default_factory=TransferReport)
    # Whether `kind` is only a start, from which the file's own scheme is worked out.
    infers: bool = False
    label_column: str = ""
    id_column: str = ""
    # How a table is laid out, where it cannot be detected.
    separator: str = ""
    quoting: str = ""
    no_header: bool = False
    # Filled in by the reader of rows: the columns, with their roles, and how it read the table.
    detected: Row = field(default_factory=dict)
    # Keys of a row that are fields, beside those of `kind`.
    fields: Collection[str] = ()
    # Keys, and codes of the report, that the user chose to do without.
    ignored: Collection[str] = ()
    # Whether a phrase that no relation joins to a target takes the one in its clause.
    pair_in_clause: bool = False

    def adopt(self, format: "Format") -> None:
        """Start from the preset whose shape the format has, unless the user chose a scheme."""
        if self.infers and format.preset and PRESETS[format.preset].kind.base == self.kind:
            self.kind = self.names.kind = PRESETS[format.preset].kind


class LabelRecord(NamedTuple):
    """One answer, or one unlabelled text, as a file gives it.

    `row` has Baobian's shape, but with its marks under `triples` whatever the kind, and none
    of them checked yet. Further spans and fields are under their own names. `columns` belong
    to the document, and hold the context. `id` or `text` may be empty, though not both.
    """

    file: str
    line: int
    id: str
    text: str
    row: Row
    columns: Mapping[str, Any] = MappingProxyType({})

    @property
    def place(self) -> str:
        if "sheet" in self.columns and self.file.lower().endswith(EXCEL_SUFFIXES):
            return f"{self.file} [{self.columns['sheet']}]:{self.line}"
        return f"{self.file}:{self.line}"

    @property
    def is_labelled(self) -> bool:
        return not self.row.keys() <= ABOUT_KEYS

    @property
    def is_answer(self) -> bool:
        """Even with every field empty, a row that says whose or on what basis is an answer."""
        return self.is_labelled or bool(self.row.get("basis") or self.row.get("annotator"))

    @property
    def fields(self) -> Row:
        """The values for the whole item, whether or not the scheme has them."""
        return {key: value for key, value in self.row.items() if key not in _NOT_FIELDS}

    def lose(self, code: str, what: str = "") -> None:
        """Part of the answer cannot be read. It is reported, and the row cannot become gold."""
        self.row.setdefault(LOST, []).append((code, what))

    def fail(self, code: str, error: InputError, report: TransferReport) -> None:
        """A fault in one row's answer costs only that row."""
        error.file, error.line = error.file or self.file, error.line or self.line
        report.fault = report.fault or error
        shown = (error.values.get(name) for name in ("string", "span", "labels", "value"))
        self.lose(code, " ".join(filter(None, shown)))


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    suffix: str
    # What it cannot store beside `loses`. Marked for translation.
    remark: str
    write: Callable[[Iterable[Row], Writing], Iterator[bytes]]
    read: Callable[[Source, ReadOptions], Iterator[LabelRecord]] | None = None
    kinds: tuple[str, ...] = tuple(KINDS)
    # Which of a project's exports it takes. A corpus's are `sentences` and `documents`.
    holds: tuple[str, ...] = ("gold", "judgments", "sentences")
    # The preset whose shape it has.
    preset: str = ""
    # What it holds of a scheme, as `Part.is_among` reads it.
    parts: tuple[str, ...] = ()
    # Keys of `LOSSES`.
    loses: tuple[str, ...] = ()
    # Whether the scheme has what the format is for.
    suits: Callable[[Kind], bool] = lambda kind: True
    recognizes: Callable[[Sample], bool] = lambda sample: False
    # Whether its reader takes a whole zip, because texts and labels are in separate files.
    reads_folder: bool = False
    # Whether it comes with something that follows from a scheme, which a corpus lacks.
    needs_scheme: bool = False
    # How to load it into its tool. Marked for translation.
    advice: Callable[[Kind], str] = lambda kind: ""

    @property
    def marks_models(self) -> bool:
        """Whether it can say that an answer is a model's, as only Baobian's own rows can."""
        return "everything" in self.holds

    @property
    def cannot_hold(self) -> str:
        return self.cannot_store(LOSSES)

    def cannot_store(self, among: Collection[str], translate: Callable[[str], str] = str) -> str:
        listed = sentence_of([name for name in self.loses if name in among], translate)
        return f"{listed} {self.remark and translate(self.remark)}".strip()

    def lacks(self, kind: Kind) -> list[Part]:
        return [part for part in parts_of(kind) if not part.is_among(self.parts)]
