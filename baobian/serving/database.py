"""Make sure that no process uses tables from another version of Baobian."""

import logging
import time

from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

logger = logging.getLogger(__name__)


def migrate() -> None:
    try:
        is_behind = _is_behind()
    except OperationalError as error:
        raise CommandError(f"Cannot open the database: {error}") from error
    if is_behind:
        call_command("migrate", interactive=False, verbosity=0)


def wait_until_migrated() -> None:
    """So the processes of an installation can be started in any order."""
    told = None
    while cause := _reason_to_wait():
        if cause != told:
            logger.warning("Waiting for the database: %s", told := cause)
        time.sleep(1)


def _reason_to_wait() -> str | None:
    try:
        return "run `baobian migrate` once." if _is_behind() else None
    except OperationalError as error:
        return str(error)
    finally:
        connection.close()


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    if set(executor.loader.applied_migrations) - set(executor.loader.disk_migrations):
        raise CommandError("A newer version of Baobian has used this database. Upgrade this one.")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
