"""A file to be read, and what can be refused before reading it."""

import io
import re
import zipfile
from collections.abc import Collection, Iterable
from os import PathLike
from pathlib import Path, PurePath
from typing import IO, NamedTuple, Self, TextIO

from baobian.errors import InputError, gettext_noop, located
from corpus.formats.decoding import detect_encoding, open_text
from corpus.formats.limits import MAX_FILE_BYTES, size_error

SUFFIXES = (
    *(".txt", ".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".jsonl", ".ndjson", ".json"),
    *(".xml", ".rss", ".atom", ".html", ".htm", ".zip"),
)
EXCEL_SUFFIXES = (".xlsx", ".xlsm", ".xls")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")

_OLE = b"\xd0\xcf\x11\xe0"
_START_BYTES = 100_000
_BYTE_ORDER_MARK = b"\xef\xbb\xbf\xff\xfe"
# How each format starts. Weibo text may start with [哈哈] or {捂脸}, and COAE's with <DOC1>.
_STARTS = {
    ".jsonl": re.compile(rb'\s*\{\s*"[^"\n]*"\s*:[^\n]*\n(?<=[}\r]\n)\s*\{'),
    ".json": re.compile(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:'),
    ".html": re.compile(rb"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html[\s>])", re.IGNORECASE),
    ".xml": re.compile(rb"\s*<\?xml\s"),
}


class Source(NamedTuple):
    name: str
    data: bytes
    # One of ENCODINGS, if the user or the server has said which.
    encoding: str = ""
    # The one to assume if the bytes leave a doubt, such as that of a zip's other files.
    expected_encoding: str = ""

    @classmethod
    def from_path(cls, path: str | PathLike[str], suffixes: Collection[str] = SUFFIXES) -> Self:
        """A folder is packed, and so read as a zip of it would be."""
        file = Path(path)
        if file.is_dir():
            found = (entry for entry in file.rglob("*") if entry.is_file())
            named = ((entry.relative_to(file).as_posix(), entry) for entry in found)
            files = ((name, entry.open("rb")) for name, entry in named if not is_junk(name))
            return cls(f"{file.resolve().name}.zip", pack(files))
        check_source(str(file), file.stat().st_size, suffixes)
        return cls(str(file), file.read_bytes())

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    @property
    def format(self) -> str:
        """The suffix that the content should have."""
        suffix, data = self.suffix, self.data
        if suffix not in (".txt", ".csv", ".tsv", *EXCEL_SUFFIXES):
            return suffix
        if data.startswith(b"PK\x03\x04") and b"xl/workbook" in data[-_START_BYTES:]:
            return ".xlsx"
        if data.startswith((_OLE, b"PK\x03\x04")):
            return ".xls" if data.startswith(_OLE) else suffix
        # Without NULs, ASCII signs are the same in every encoding that is read.
        start = data[:_START_BYTES].lstrip(_BYTE_ORDER_MARK).replace(b"\0", b"")
        if suffix in EXCEL_SUFFIXES:
            # Many sites' "export to Excel" is a table in plain text. Excel 4's files start with 9.
            is_other = data.startswith(b"\x09") or start.lstrip().startswith(b"<")
            return suffix if is_other or b"\n" not in start else ".tsv"
        return next((found for found, signs in _STARTS.items() if signs.match(start)), suffix)

    def find_encoding(self) -> str:
        expected = "utf-8" if self.format in JSON_SUFFIXES else self.expected_encoding
        return self.encoding or detect_encoding(self.data, expected)

    def open(self) -> TextIO:
        with located(file=self.name):
            return open_text(self.data, self.find_encoding(), is_chosen=bool(self.encoding))


def check_source(name: str, size: int, suffixes: Collection[str] = SUFFIXES) -> None:
    if suffix_of(name) not in suffixes:
        raise InputError(
            gettext_noop("This type of file cannot be read. Save it as one of: %(suffixes)s."),
            suffixes=", ".join(suffixes),
            file=name,
        )
    if size == 0:
        raise InputError(gettext_noop("The file is empty. Choose one that holds text."), file=name)
    if size > MAX_FILE_BYTES:
        raise size_error(name)


def pack(files: Iterable[tuple[str, IO[bytes]]]) -> bytes:
    """A zip of these files, which are read in turn and closed."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, file in files:
            with file:
                data = file.read(MAX_FILE_BYTES + 1)
            if packed.tell() + len(data) > MAX_FILE_BYTES:
                raise size_error(name)
            # Names that a Windows zip left on disk are GBK bytes.
            raw = name.encode(errors="surrogateescape")
            archive.writestr(name if name.isprintable() else raw.decode("gb18030", "replace"), data)
    return packed.getvalue()


def suffix_of(name: str) -> str:
    return PurePath(name).suffix.lower()


def is_junk(path: str) -> bool:
    """Hidden, or left behind by macOS, Windows or Office."""
    return any(
        part.lower() in ("__macosx", "thumbs.db", "desktop.ini")
        or (part.startswith((".", "~$")) and part not in (".", ".."))
        for part in path.split("/")
    )
