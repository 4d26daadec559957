"""Create, edit, rename and delete lexicons. One kind of job fills every new lexicon."""

from collections import Counter
from collections.abc import Sequence
from os.path import commonprefix
from pathlib import PurePath
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from analysis.lexicons.access import lexicon_or_builtin, lock_lexicon
from analysis.lexicons.words import Row, count_categories, row_of
from analysis.methods.wordlists import (
    LEXICON_SUFFIXES,
    MAX_LEXICON_BYTES,
    builtin_lexicon,
    may_be_list,
    table_rows,
)
from analysis.methods.wordlists.entries import LexiconBuilder
from analysis.methods.wordlists.tables import COLUMNS, read_records
from analysis.models.lexicons import StoredLexicon
from annotation.access import project_to_organize
from annotation.kinds import WORD
from baobian.accounts.access import require_organizer
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User
from baobian.uploads import store_upload
from corpus.formats import check_source
from corpus.formats.limits import size_error
from corpus.formats.source import pack

MAKE_JOB = "lexicon"
MAX_WORDS, MAX_NAME_LENGTH = 300_000, 200
_SHORTEST_JOINT_NAME = 4

DELETE_JOB = "delete-lexicon"


def upload_lexicon(
    actor: User, file: Sequence[File], *, name: str = "", holds: str = ""
) -> StoredLexicon:
    """Several files are combined into one lexicon, like a zip file."""
    require_organizer(actor)
    names = [PurePath(each.name or "").name.encode(errors="replace").decode() for each in file]
    if sum(each.size for each in file) > MAX_LEXICON_BYTES:
        raise size_error(names[0], MAX_LEXICON_BYTES)
    upload, file_name = file[0], names[0]
    if len(file) > 1:
        upload = ContentFile(pack(zip(names, file, strict=True)))
        file_name = f"{_joint_name(names, file)}.zip"
    check_source(file_name, upload.size, LEXICON_SUFFIXES)
    source = {"upload": store_upload(upload), "file_name": file_name, "holds": holds}
    return start_lexicon(actor, name or PurePath(file_name).stem, "upload", **source)


def copy_lexicon(actor: User, lexicon_id: int | None, *, name: str = "") -> StoredLexicon:
    original = (lexicon_or_builtin(actor, lexicon_id) or builtin_lexicon()).name
    default = f"{original[: MAX_NAME_LENGTH - 4]} (2)"
    return start_lexicon(
        actor, name or default, "copy", original=lexicon_id, original_name=original
    )


def save_gold(actor: User, project_id: int, *, name: str = "") -> StoredLexicon:
    project = project_to_organize(actor, project_id)
    if project.kind != WORD.name:
        raise InputError(gettext_noop("Only the gold of a word project can be saved as a lexicon."))
    return start_lexicon(actor, name or project.name, "gold", from_project=project.pk)


def _joint_name(names: Sequence[str], files: Sequence[File]) -> str:
    """The common prefix of the file names, or else the name of the largest list."""
    by_size = sorted(zip(names, files, strict=True), key=lambda each: -each[1].size)
    stems = [PurePath(name).stem for name, _ in by_size if may_be_list(name)] or [names[0]]
    shared = commonprefix(stems).rstrip(" _-.")  # noqa: RUF071
    if len(stems) == 1 or len(shared) >= _SHORTEST_JOINT_NAME:
        return shared
    return f"{stems[0]} +{len(stems) - 1}"


@transaction.atomic
def start_lexicon(actor: User, name: str, source: str, **details: Any) -> StoredLexicon:
    name = name[:MAX_NAME_LENGTH]
    job = start_job(actor, MAKE_JOB, name, source=source, **details)
    record(actor, gettext_noop("Added the lexicon “%(name)s”."), name=name)
    return StoredLexicon.objects.create(name=name, owner=actor, job=job)


@transaction.atomic
def save_word(actor: User, lexicon_id: int, word: str, *, replaces: str = "", **cells: Any) -> Row:
    """Omitted columns are unchanged. `replaces` is the word's old spelling."""
    lexicon = lock_lexicon(actor, lexicon_id)
    old = row_of(lexicon, replaces or word)
    row = _checked({**(old or {}), **cells, "word": word})
    if (taken := row_of(lexicon, row["word"])) and taken != old:
        message = gettext_noop("“%(word)s” is already in the lexicon. Correct it there.")
        raise ConflictError(message, word=row["word"])
    _replace_word(lexicon, old, row)
    message = gettext_noop("Saved “%(word)s” in the lexicon “%(name)s”.")
    record(actor, message, word=row["word"], name=lexicon)
    return row


@transaction.atomic
def remove_word(actor: User, lexicon_id: int, word: str) -> None:
    lexicon = lock_lexicon(actor, lexicon_id)
    if old := row_of(lexicon, word):
        _replace_word(lexicon, old, None)
        message = gettext_noop("Removed “%(word)s” from the lexicon “%(name)s”.")
        record(actor, message, word=old["word"], name=lexicon)


@transaction.atomic
def rename_lexicon(actor: User, lexicon_id: int, name: str) -> StoredLexicon:
    lexicon = lock_lexicon(actor, lexicon_id)
    record(
        actor, gettext_noop("Renamed the lexicon “%(old)s” to “%(name)s”."), old=lexicon, name=name
    )
    lexicon.name = name
    lexicon.save(update_fields=["name"])
    return lexicon


@transaction.atomic
def delete_lexicon(actor: User, lexicon_id: int) -> Job:
    """The lexicon is hidden at once, and a job deletes its rows."""
    lexicon = lock_lexicon(actor, lexicon_id)
    lexicon.is_ready = False
    lexicon.save(update_fields=["is_ready"])
    record(actor, gettext_noop("Deleted the lexicon “%(name)s”."), name=lexicon)
    return start_job(actor, DELETE_JOB, lexicon.name, lexicon=lexicon.pk)


def _checked(cells: Row) -> Row:
    """Validate the cells as a row of an uploaded table."""
    entries = LexiconBuilder()
    written = {column: str(cell) for column, cell in cells.items() if cell is not None}
    read_records([(0, written)], entries)
    return dict.fromkeys(COLUMNS) | next(table_rows(entries.lexicon("")))


def _replace_word(lexicon: StoredLexicon, old: Row | None, new: Row | None) -> None:
    counts = Counter(lexicon.counts)
    if old:
        lexicon.words.filter(word=old["word"]).delete()
        counts -= count_categories([old])
    if new:
        lexicon.words.create(**new)
        counts += count_categories([new])
    lexicon.counts, lexicon.changed_at = dict(counts), timezone.now()
    lexicon.revision += old != new
    lexicon.save(update_fields=["counts", "changed_at", "revision"])
