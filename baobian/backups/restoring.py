import hashlib
from contextlib import ExitStack
from io import BufferedReader
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import SuspiciousFileOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DataError, IntegrityError, ProgrammingError, connection, transaction

from baobian.backups import schema
from baobian.backups.archive import DAMAGED, NEWER, Manifest, open_checked
from baobian.backups.tables import fields_of, load_rows
from baobian.db import refresh_statistics
from baobian.errors import ConflictError, InputError, gettext_noop, located
from baobian.home import replace_secret_key

# Django or a failed login fills these, so an installation that has nothing else is still empty.
_AUTOMATIC = {
    *("django_content_type", "auth_permission", "django_session"),
    *("baobian_loginattempt", "baobian_submission"),
}
_BAD_ROWS = (
    *(DataError, IntegrityError, ProgrammingError, ValidationError),
    *(ValueError, TypeError, LookupError, OverflowError),
)


def restore(path: Path) -> Manifest:
    """All or nothing. Jobs that were running send no heartbeat, so the sweeper resumes them."""
    _require_empty()
    with located(file=str(path)), open_checked(path) as (archive, manifest), ExitStack() as undo:
        if not schema.are_known(manifest.migrations):
            raise InputError(NEWER)
        try:
            with connection.constraint_checks_disabled(), transaction.atomic():
                _require_empty()
                schema.migrate_to(manifest.migrations)
                _load_files(archive, manifest, undo)
                _load_tables(archive, manifest)
        except _BAD_ROWS as error:
            refusal = gettext_noop("The database refused the backup's rows: %(cause)s")
            raise InputError(refusal, cause=error) from error
        except SuspiciousFileOperation as error:
            raise InputError(DAMAGED) from error
        undo.pop_all()
    replace_secret_key(manifest.secret_key)
    ContentType.objects.clear_cache()
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    return manifest


def _require_empty() -> None:
    migrations = schema.applied_migrations()
    if not schema.are_known(migrations) or any(
        table not in _AUTOMATIC and model._base_manager.exists()
        for table, model in schema.models_after(migrations).items()
    ):
        raise ConflictError(
            gettext_noop(
                "This installation is not empty. Point BAOBIAN_HOME at a new folder, or "
                "DATABASE_URL at a new database."
            )
        )


def _load_tables(archive: ZipFile, manifest: Manifest) -> None:
    models = schema.models_after(manifest.migrations)
    expected = {name: set(fields_of(model)) for name, model in models.items()}
    if expected != {name: set(table.columns) for name, table in manifest.tables.items()}:
        raise InputError(gettext_noop("The backup's tables are not those of this Baobian."))
    with schema.foreign_keys_checked_afterwards(models), connection.cursor() as cursor:
        for name, table in manifest.tables.items():
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")
            entry: Any = archive.open(table.entry)
            with BufferedReader(entry) as lines:
                if load_rows(models[name], table.columns, lines) != table.rows:
                    raise InputError(DAMAGED)
        refresh_statistics(*models.values())
    for name, table in manifest.tables.items():
        schema.continue_ids_after(models[name], table.last_id)


def _load_files(archive: ZipFile, manifest: Manifest, undo: ExitStack) -> None:
    """They are there already when only the database is being moved."""
    for name, stored in manifest.files.items():
        if not default_storage.exists(name):
            undo.callback(default_storage.delete, name)
            with archive.open(stored.entry) as content:
                default_storage.save(name, File(content))
            continue
        present: Any
        with default_storage.open(name) as present:
            if hashlib.file_digest(present, "sha256").hexdigest() != stored.sha256:
                raise ConflictError(
                    gettext_noop("The data folder has a different file named %(name)s."), name=name
                )
