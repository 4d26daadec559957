import hashlib
import os
import posixpath
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import orjson
from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import Model
from django.utils import timezone

from baobian.backups import schema
from baobian.backups.archive import MANIFEST, ArchivedTable, Manifest, StoredFile
from baobian.backups.tables import dump_rows, fields_of
from baobian.errors import InputError, gettext_noop
from baobian.snapshots import snapshot


def back_up(path: Path) -> Manifest:
    """Write the installation as it is at one moment, while people go on working."""
    if path.exists():
        raise InputError(gettext_noop("This file exists. Choose another name."), file=str(path))
    if path.resolve().is_relative_to(settings.MEDIA_ROOT):
        raise InputError(gettext_noop("A backup cannot be kept among the files that it holds."))
    if not (migrations := schema.applied_migrations()):
        raise InputError(gettext_noop("There is nothing to back up: the database is not set up."))
    if not schema.are_known(migrations):
        raise InputError(gettext_noop("A newer version of Baobian has used this database."))
    models = schema.models_after(migrations)
    with _finished_or_absent(path) as out, ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as zip_:
        # A job deletes its upload as it ends, maybe just after the moment that the rows show. So
        # files are copied beforehand, and only the few that have come since are copied after.
        files: dict[str, StoredFile] = {}
        _copy_files(zip_, "files", files)
        with snapshot():
            moment = timezone.now().isoformat()
            _copy_files(zip_, "late-files", files)
            tables = {name: _copy_table(zip_, model) for name, model in sorted(models.items())}
        manifest = Manifest(moment, migrations, tables, files, settings.SECRET_KEY)
        zip_.writestr(MANIFEST, orjson.dumps(manifest, option=orjson.OPT_INDENT_2))
    return manifest


@contextmanager
def _finished_or_absent(path: Path) -> Iterator[IO[bytes]]:
    """Only its owner can ever read the file, and it gets its name once it is all on disk."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=".baobian-", suffix=".part")
    try:
        with os.fdopen(handle, "wb") as draft:
            yield draft
            draft.flush()
            os.fsync(handle)
        Path(name).rename(path)
    finally:
        Path(name).unlink(missing_ok=True)


def _copy_table(archive: ZipFile, model: type[Model]) -> ArchivedTable:
    entry = f"tables/{model._meta.db_table}.jsonl"
    with archive.open(entry, "w", force_zip64=True) as out:
        rows = dump_rows(model, out)
    return ArchivedTable(entry, list(fields_of(model)), rows, schema.last_id(model))


def _copy_files(archive: ZipFile, folder: str, copied: dict[str, StoredFile]) -> None:
    """Stored files never change, but one may have been half written when it was first copied."""
    for name in list(_stored_names("")):
        with suppress(FileNotFoundError):
            if name not in copied or copied[name].size != default_storage.size(name):
                copied[name] = _copy_file(archive, name, f"{folder}/{name}")


def _copy_file(archive: ZipFile, name: str, entry: str) -> StoredFile:
    digest, size = hashlib.sha256(), 0
    with default_storage.open(name) as file, archive.open(entry, "w", force_zip64=True) as out:
        for chunk in file.chunks():
            digest.update(chunk)
            size += out.write(chunk)
    return StoredFile(entry, size, digest.hexdigest())


def _stored_names(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, names = default_storage.listdir(folder)
        yield from (posixpath.join(folder, name) for name in names)
        for inner in folders:
            yield from _stored_names(posixpath.join(folder, inner))
