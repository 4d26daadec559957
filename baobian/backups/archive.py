"""The archive's layout.

`manifest.json` lists the rest: a JSON Lines file for each table, with a row's values in an array,
and the stored files.
"""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import orjson

from baobian.errors import InputError, gettext_noop

FORMAT = 1
MANIFEST = "manifest.json"
DAMAGED = gettext_noop("This is not a Baobian backup, or it is damaged.")
NEWER = gettext_noop("A newer version of Baobian made this backup. Upgrade, then restore it.")


@dataclass
class ArchivedTable:
    entry: str
    columns: list[str]
    rows: int
    # The highest id ever given out. Logs and links may still name a row that was deleted.
    last_id: int | None


@dataclass
class StoredFile:
    entry: str
    size: int
    sha256: str


@dataclass
class Manifest:
    created_at: str
    migrations: list[tuple[str, str]]
    tables: dict[str, ArchivedTable]
    files: dict[str, StoredFile]
    secret_key: str
    format: int = FORMAT

    @property
    def counts(self) -> dict[str, int]:
        return {"rows": sum(each.rows for each in self.tables.values()), "files": len(self.files)}


@contextmanager
def open_checked(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Reads the whole archive once, so that damage is found before anything is done."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            manifest = _manifest_of(archive)
            for table in manifest.tables.values():
                archive.getinfo(table.entry)
            for stored in manifest.files.values():
                archive.getinfo(stored.entry)
            if archive.testzip():
                raise BadZipFile
        except (
            *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError),  # From the zip,
            *(KeyError, TypeError, ValueError, AttributeError),  # and from the manifest.
        ) as error:
            raise InputError(DAMAGED) from error
        yield archive, manifest


def _manifest_of(archive: ZipFile) -> Manifest:
    fields = orjson.loads(archive.read(MANIFEST))
    if fields["format"] > FORMAT:
        raise InputError(NEWER)
    names = [fields["secret_key"], *chain.from_iterable(fields["migrations"])]
    if not all(isinstance(name, str) and name for name in names):
        raise TypeError
    return Manifest(
        created_at=fields["created_at"],
        migrations=[(app, name) for app, name in fields["migrations"]],
        tables={name: ArchivedTable(**table) for name, table in fields["tables"].items()},
        files={name: StoredFile(**stored) for name, stored in fields["files"].items()},
        secret_key=fields["secret_key"],
    )
