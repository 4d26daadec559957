"""The files of a source, each with its reader."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

from baobian.errors import InputError, gettext_noop
from corpus.formats.archives import Archive
from corpus.formats.columns import Records
from corpus.formats.options import ReadState
from corpus.formats.plain import has_coae_name, read_plain, read_whole, starts_with_header
from corpus.formats.readers import TABLE_READERS, Reader
from corpus.formats.source import Source, check_source, suffix_of
from corpus.formats.web import is_feed, read_feed, read_page
from corpus.formats.weibo_xml import read_published


def _read_xml(source: Source, state: ReadState) -> Records:
    stream = state.open(source)
    if is_feed(stream.read(2000)):
        return read_feed(source, state)
    stream.seek(0)
    return read_published(stream, state)


_READERS: dict[str, Reader] = {
    **TABLE_READERS,
    ".txt": read_plain,
    ".xml": _read_xml,
    ".rss": read_feed,
    ".atom": read_feed,
    ".html": read_page,
    ".htm": read_page,
}


def read_parts(source: Source, state: ReadState) -> Iterator[tuple[str, Records]]:
    """The name and records of each file: of the source itself, unless it is a zip."""
    check_source(source.name, len(source.data))
    if source.suffix != ".zip":
        state.lines = source.data.count(b"\n") + 1
        yield source.name, _reader(source, state, among_texts=False)(source, state)
        return
    archive = Archive(source)
    names = _readable(archive.names, state)
    among_texts = sum(suffix_of(name) in (".txt", ".ann") for name in archive.names) > 1
    stems = Counter(PurePosixPath(name).stem for name in names)
    has_folders = len({PurePosixPath(name).parent for name in names}) > 1

    def records(name: str) -> Records:
        """Nothing is read until they are asked for, so that any fault is this file's own."""
        part, path = archive.read(name), PurePosixPath(name)
        state.lines = part.data.count(b"\n") + 1
        reader = _reader(part, state, among_texts)
        extra = {"folder": str(path.parent)} if has_folders else {}
        extra |= {"id": str(path.with_suffix(""))} if stems[path.stem] > 1 else {}
        if reader is read_page:
            yield from read_page(part, state, extra)
        elif reader is read_whole:
            yield from ((line, record | extra) for line, record in reader(part, state))
        elif part.data:
            yield from reader(part, state)
        else:
            state.passed_over.append(name)

    for done, name in enumerate(names):
        state.files_done, state.files = done, len(names)
        yield name, records(name)


def _reader(source: Source, state: ReadState, among_texts: bool) -> Reader:
    unit = state.options.unit
    if source.suffix != ".txt" or (source.format != ".txt" and not unit):
        return _READERS[source.format]
    is_whole = among_texts or has_coae_name(source.name)
    state.unit = unit or ("file" if is_whole and not starts_with_header(source, state) else "line")
    return read_whole if state.unit == "file" else read_plain


def _readable(names: list[str], state: ReadState) -> list[str]:
    # A browser saves the pictures and frames of a.html in a_files.
    pages = {name.rpartition(".")[0] for name in names if suffix_of(name) in (".html", ".htm")}
    readable = []
    for name in names:
        page, beside, _ = name.rpartition("_files/")
        if suffix_of(name) in _READERS and not (beside and page in pages):
            readable.append(name)
        else:
            state.passed_over.append(name)
    if not readable:
        message = gettext_noop("None of these files can be read. Use one of: %(suffixes)s.")
        raise InputError(message, suffixes=", ".join(_READERS))
    return readable
