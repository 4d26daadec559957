"""Failures that neither the request nor the code caused: outages, and concurrent deletions."""

import errno

from django.core.exceptions import ObjectDoesNotExist
from django.db import InterfaceError, OperationalError

from baobian.errors import UserError, gettext_noop

_SQLITE_FULL, _POSTGRES_FULL = "SQLITE_FULL", "53100"
_SQLITE_FOREIGN_KEY, _POSTGRES_FOREIGN_KEY = "SQLITE_CONSTRAINT_FOREIGNKEY", "23503"


def is_disk_full(error: BaseException) -> bool:
    cause = error.__cause__
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(cause, "sqlite_errorname", None) == _SQLITE_FULL
        or getattr(cause, "sqlstate", None) == _POSTGRES_FULL
    )


def explain_outage(error: BaseException) -> UserError | None:
    if is_disk_full(error):
        return UserError(gettext_noop("The server's disk is full. Tell an admin, then try again."))
    if isinstance(error, OperationalError | InterfaceError):
        return UserError(gettext_noop("The database is not available. Try again in a moment."))
    return None


def explain_deletion(error: BaseException) -> UserError | None:
    """A row that was read, or that a new one points at, has been deleted by someone else."""
    cause = error.__cause__
    if (
        isinstance(error, ObjectDoesNotExist)
        or getattr(cause, "sqlite_errorname", None) == _SQLITE_FOREIGN_KEY
        or getattr(cause, "sqlstate", None) == _POSTGRES_FOREIGN_KEY
    ):
        return UserError(gettext_noop("Something that this needs was deleted in the meantime."))
    return None
