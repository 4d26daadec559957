"""What a release holds, read from its archive. The caller has checked permission."""

from collections.abc import Collection, Iterator
from io import BufferedReader
from sys import intern
from typing import Any
from zipfile import ZipFile

import orjson
from django.core.files.storage import default_storage

from annotation.formats import Format, Writing, formats_for, write_rows
from annotation.kinds import Kind
from annotation.kinds.schemes import scheme_of
from annotation.models.releases import Release
from annotation.releases.columns import gold_columns, judgment_columns
from annotation.releases.splits import SPLITS
from baobian.errors import InputError, gettext_noop

Row = dict[str, Any]
GOLD, JUDGMENTS = "data", "judgments"
UNRESOLVED, DOCUMENTS = "unresolved.jsonl", "documents.jsonl"
CHANGES, TOPICS = "changes.jsonl", "topics.jsonl"
SCHEME, OVERLAPS = "scheme.json", "overlaps.jsonl"
_CHUNK = 2**16


def release_rows(release: Release, *splits: str) -> Iterator[Row]:
    """The gold of these splits, or all of it. Each row names its `document` and `split`.

    The withheld rows are also gold, but overlap held-out rows. So may those of a given split.
    """
    return _rows_of_splits(release, GOLD, splits)


def release_judgments(release: Release, *splits: str) -> Iterator[Row]:
    """The counted answers for those rows, under pseudonyms."""
    return _rows_of_splits(release, JUDGMENTS, splits)


def unresolved_rows(release: Release) -> Iterator[Row]:
    """Each has `id`, `document` and `state`, and any `topic`, or `candidate` and `word`."""
    return file_rows(release, UNRESOLVED)


def document_splits(release: Release) -> dict[str, str]:
    return {row["document"]: intern(row["split"]) for row in file_rows(release, DOCUMENTS)}


def describe(release: Release) -> Row:
    """A release as the API and the command return it."""
    plain = ("number", "description", "seed", "dev_percent", "test_percent", "size", "sha256")
    return {
        "project": release.project_id,
        **{name: getattr(release, name) for name in (*plain, "files", "summary")},
        "created_at": release.created_at.isoformat(),
    }


def scheme_file(kind: Kind) -> str:
    """As `POST projects/` takes them."""
    content = {"kind": kind.name, "scheme": scheme_of(kind)}
    return orjson.dumps(content, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def split_file(folder: str, split: str) -> str:
    return f"{folder}/{split}.jsonl"


def file_rows(release: Release, name: str) -> Iterator[Row]:
    if name in file_names(release):
        with default_storage.open(release.archive) as stored, ZipFile(stored) as archive:
            entry: Any = archive.open(f"{release.folder}/{name}")
            yield from map(orjson.loads, BufferedReader(entry, _CHUNK))


def file_names(release: Release) -> list[str]:
    return [file["name"] for file in release.files]


def file_chunks(release: Release, name: str) -> Iterator[bytes]:
    with default_storage.open(release.archive) as stored, ZipFile(stored) as archive:
        entry = archive.open(f"{release.folder}/{name}")
        yield from iter(lambda: entry.read(_CHUNK), b"")


def archive_chunks(release: Release) -> Iterator[bytes]:
    with default_storage.open(release.archive) as stored:
        yield from stored.chunks(_CHUNK)


def _rows_of_splits(release: Release, folder: str, splits: Collection[str]) -> Iterator[Row]:
    if unknown := set(splits) - set(SPLITS):
        raise ValueError(f"No such split: {unknown}")
    for split in splits or SPLITS:
        yield from file_rows(release, split_file(folder, split))


_PARTS = {"gold": (release_rows, gold_columns), "judgments": (release_judgments, judgment_columns)}


def formats_of(release: Release, what: str = "gold") -> list[Format]:
    return formats_for(what, release.scheme, candidates=release.summary["has_candidates"])


def release_as(
    release: Release, format_name: str, *, what: str = "gold", split: str = "", offsets: str = ""
) -> Iterator[bytes]:
    """A release's rows in another format. Only the archive is guaranteed to keep its bytes."""
    if format_name not in (names := [each.name for each in formats_of(release, what)]):
        raise InputError(
            gettext_noop("These rows can be written only as: %(formats)s."),
            formats=", ".join(names),
        )
    summary, (read, columns_of) = release.summary, _PARTS[what]
    kind = release.scheme
    columns = list(columns_of(kind, summary["has_candidates"], bool(summary.get("models"))))
    # A release's rows have every column. An export's rows omit the empty ones.
    rows = (
        {name: value for name, value in row.items() if value not in (None, "")}
        for row in read(release, *filter(None, [split]))
    )
    return write_rows(format_name, rows, Writing(kind, columns, offsets, summary["numbered"]))
