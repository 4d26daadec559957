"""One pass over a file: what the user chose, and what the readers found out."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TextIO

from corpus.formats.cells import SEPARATOR_NAMES
from corpus.formats.columns import ROW_ROLES, Columns
from corpus.formats.decoding import decode_page, encoding_named, open_text
from corpus.formats.source import Source

UNITS = ("line", "file")
_CHARSET = re.compile(rb"""<meta\b[^<>]{0,200}?charset\s*=\s*["']?([\w-]{1,20})""", re.IGNORECASE)
_HEAD_BYTES = 16_000
_OWN_ROLES = ("text", "id", "domain", "medium")
# Why a reader leaves something out: an earlier row has its id and text; a row above the header; a
# last row of sums; a key or element outside the row's own columns; a bad file in a zip.
DUPLICATE, TITLE, TOTAL, KEY, UNREADABLE = "duplicate", "title", "total", "key", "unreadable"
# A table's header again, as a crawler writes it each time that it adds to the file.
HEADER = "header"
# Of a web page: a passage in no review and not in the article; its menus, buttons and the like.
PAGE_TEXT, PAGE_PARTS = "page_text", "page_parts"


class LeftOut(NamedTuple):
    """A row of the report. `text` is the row, the key's name, or what is wrong with the file."""

    reason: str
    file: str
    line: int | None
    id: str
    text: str


class Options(NamedTuple):
    """An option that is left empty is detected from the file."""

    encoding: str = ""
    text_column: str = ""
    id_column: str = ""
    domain_column: str = ""
    medium_column: str = ""
    no_header: bool = False
    sheet: str = ""
    # What makes a document in a .txt file: one of UNITS.
    unit: str = ""
    # For the documents that state none.
    domain: str = ""
    medium: str = ""
    # Whether the file was written here, so that every column keeps its name.
    exact_names: bool = False
    # A key of SEPARATOR_NAMES, and one of QUOTINGS.
    separator: str = ""
    quoting: str = ""
    # Whether a zip's unreadable files go to the report, instead of stopping the import.
    skip_bad_files: bool = False
    # The reviews of a web page, as a CSS selector.
    selector: str = ""

    @property
    def chosen_columns(self) -> dict[str, str]:
        return {role: name for role in _OWN_ROLES if (name := getattr(self, f"{role}_column"))}


@dataclass
class Pages:
    """What the web pages of one source have given so far."""

    count: int = 0
    has_reviews: bool = False
    ids: set[str] = field(default_factory=set)
    outlines_wanted: int = 0
    outlines: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class ReadState:
    options: Options
    columns: Columns
    has_answers: bool = True
    # Put before the number of a row that has no id.
    id_prefix: str = ""
    encodings: set[str] = field(default_factory=set)
    sheets: list[str] = field(default_factory=list)
    # The sheet being read, where a workbook has several.
    sheet: str = ""
    # Sheets, and files in a zip, that were skipped because they hold no documents.
    passed_over: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    # Puts the causes in `left_out` into the user's language.
    translate: Callable[[str], str] = str
    # The file being read.
    file: str = ""
    # How the last table was read, as the options would say it.
    separator: str = ""
    quoting: str = ""
    # How .txt files were read: one of UNITS.
    unit: str = ""
    is_feed: bool = False
    pages: Pages = field(default_factory=Pages)
    files: int = 1
    files_done: int = 0
    lines: int = 1
    _keys_left_out: set[tuple[str, str]] = field(default_factory=set)

    @classmethod
    def of_documents(cls, options: Options, required: str = "text") -> Self:
        roles = {role: [] for role in _OWN_ROLES} if options.exact_names else ROW_ROLES
        return cls(options, Columns(roles, [required], options.chosen_columns))

    def progress(self, line: int) -> float:
        """About how much has been read on reaching this line of the present file."""
        return (self.files_done + min(1, line / self.lines)) / self.files

    def leave_out(self, reason: str, line: int | None, text: str, key: str = "") -> None:
        storable = text.replace("\0", "\ufffd")
        self.left_out.append(LeftOut(reason, self.file, line, key, storable))

    def leave_out_keys(self, keys: Iterable[str], line: int) -> None:
        """Each is reported once for a file, at the first line that has it."""
        for key in keys:
            if (self.file, key) not in self._keys_left_out:
                self._keys_left_out.add((self.file, key))
                self.leave_out(KEY, line, key)

    def note_layout(self, separator: str, *, quoted: bool) -> None:
        self.separator = {sign: name for name, sign in SEPARATOR_NAMES.items()}.get(separator, "")
        self.quoting = "csv" if quoted else "none"

    def open(self, source: Source) -> TextIO:
        encoding, is_chosen = self._encoding(source)
        return open_text(source.data, encoding, is_chosen=is_chosen)

    def read_page(self, source: Source) -> str:
        # A page that was saved again still declares its old encoding, so that only settles a doubt.
        declared = _CHARSET.search(source.data, 0, _HEAD_BYTES)
        if expected := encoding_named(declared[1].decode() if declared else ""):
            source = source._replace(expected_encoding=expected)
        encoding, is_chosen = self._encoding(source)
        return decode_page(source.data, encoding, is_chosen=is_chosen)

    def _encoding(self, source: Source) -> tuple[str, bool]:
        encoding = self.options.encoding or source.find_encoding()
        self.encodings.add(encoding)
        self.file = source.name
        return encoding, bool(self.options.encoding or source.encoding)
