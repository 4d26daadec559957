"""Zip files. They are read in memory, so no name in one ever becomes a path on disk."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from baobian.errors import InputError, gettext_noop, located
from corpus.formats.decoding import detect_encoding
from corpus.formats.limits import (
    ALWAYS_UNPACKED_BYTES,
    MAX_FILE_BYTES,
    MAX_PACKED_FILES,
    MAX_UNPACKED_BYTES,
    MAX_UNPACKED_RATIO,
    MEGABYTE,
    size_error,
)
from corpus.formats.source import Source, is_junk, suffix_of

_SAMPLED_FILES, _START_BYTES = 200, 10_000
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
# The other methods cannot be stopped at the size that an entry declares.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


def unpack(source: Source) -> Iterator[Source]:
    """A zip's files in order of name, each named by its path inside. Any other yields itself.

    Hidden files, and what macOS, Windows and Office leave behind, are left out. The files may be
    empty, and of any type but zip.
    """
    if source.suffix != ".zip":
        yield source
        return
    with located(file=source.name):
        archive = Archive(source)
        for name in archive.names:
            yield archive.read(name)


class Archive:
    def __init__(self, source: Source) -> None:
        self._encoding = source.encoding
        with reporting_damage():
            self._zip = open_zip(source.data)
        entries = [(_name_of(entry), entry) for entry in self._zip.infolist()]
        entries = [pair for pair in entries if not (pair[0].endswith("/") or is_junk(pair[0]))]
        self._entries = dict(entries)
        self.names = sorted(self._entries)
        if len(self._entries) < len(entries):
            raise InputError(gettext_noop("Two files in the zip have one name. Rename one."))
        for name, entry in entries:
            if name.startswith("/") or ".." in name.split("/"):
                message = gettext_noop("The path “%(path)s” leads out of the zip. Pack it again.")
                raise InputError(message, path=name)
            if suffix_of(name) == ".zip":
                message = gettext_noop("The zip holds another zip, “%(path)s”. Unpack that first.")
                raise InputError(message, path=name)
            if entry.file_size > MAX_FILE_BYTES:
                raise size_error(name)

    def read(self, name: str) -> Source:
        entry = self._entries[name]
        with reporting_damage(), self._zip.open(entry) as file:
            data = file.read(entry.file_size + 1)
        return Source(name, data, self._encoding, self._usual_encoding)

    @cached_property
    def _usual_encoding(self) -> str:
        """That of the text files taken together."""
        texts = [name for name in self.names if suffix_of(name) == ".txt"][:_SAMPLED_FILES]
        with suppress(InputError):
            starts = b"\n".join(map(self._start, texts))
            return "" if starts.isascii() else detect_encoding(starts)
        return ""

    def _start(self, name: str) -> bytes:
        with reporting_damage(), self._zip.open(self._entries[name]) as file:
            return file.read(_START_BYTES)


def open_zip(data: bytes) -> zipfile.ZipFile:
    """Refuse by the declared sizes, which reading never goes beyond."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    entries = archive.infolist()
    if len(entries) > MAX_PACKED_FILES:
        message = gettext_noop("There are more than %(limit)s files. Import them in parts.")
        raise InputError(message, limit=MAX_PACKED_FILES)
    if (size := sum(entry.file_size for entry in entries)) > MAX_UNPACKED_BYTES:
        message = gettext_noop("Unpacked, this is larger than %(limit)s MB. Import it in parts.")
        raise InputError(message, limit=MAX_UNPACKED_BYTES // MEGABYTE)
    if size > max(ALWAYS_UNPACKED_BYTES, MAX_UNPACKED_RATIO * len(data)):
        message = gettext_noop(
            "Unpacked, this is over %(limit)s times as large, which real text never is. "
            "Save it as plain files."
        )
        raise InputError(message, limit=MAX_UNPACKED_RATIO)
    if any(entry.flag_bits & _ENCRYPTED for entry in entries):
        raise InputError(gettext_noop("The zip has a password. Pack it again without one."))
    if any(entry.compress_type not in _METHODS for entry in entries):
        raise InputError(
            gettext_noop("The zip uses an unusual compression. Pack it again with Deflate.")
        )
    return archive


@contextmanager
def reporting_damage() -> Iterator[None]:
    try:
        yield
    except _ZIP_ERRORS:
        raise InputError(
            gettext_noop("The file is damaged, or is not what its suffix says. Save it again.")
        ) from None


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Without the flag, macOS writes UTF-8 and Chinese Windows GBK. zipfile assumes CP437."""
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        for codec in ("gb18030", "utf-8"):
            with suppress(UnicodeError):
                decoded = entry.orig_filename.encode("cp437").decode(codec)
                # Short GBK names can be valid UTF-8, but then as letters of other alphabets.
                if codec == "gb18030" or max(decoded, default="") >= "\u2e80":
                    name = decoded
    return name.replace("\\", "/").replace("\0", "")
