"""The tables as the database's own migrations left them, which may be behind the code."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import AutoField, Model

Step = tuple[str, str]


def applied_migrations() -> list[Step]:
    return sorted(MigrationLoader(connection).applied_migrations)


def are_known(migrations: Collection[Step]) -> bool:
    return set(migrations) <= set(MigrationLoader(None).disk_migrations)


def models_after(migrations: Collection[Step]) -> dict[str, type[Model]]:
    """By table name, many-to-many tables included."""
    graph = MigrationLoader(None).graph
    nodes = [step for step in migrations if step in graph.nodes]
    models = graph.make_state(nodes).apps.get_models(include_auto_created=True)
    stored = (model for model in models if model._meta.managed and not model._meta.proxy)
    return {model._meta.db_table: model for model in stored}


def migrate_to(migrations: Collection[Step]) -> None:
    for backwards in (True, False):
        executor = MigrationExecutor(connection)
        applied, graph = executor.loader.applied_migrations, executor.loader.graph
        ordered = [each for each, _ in executor.migration_plan(graph.leaf_nodes(), True)]
        plan = [
            (each, backwards)
            for each in (reversed(ordered) if backwards else ordered)
            if ((step := (each.app_label, each.name)) in applied) == backwards
            and (step in migrations) != backwards
        ]
        if plan:
            executor.migrate(None, plan)


@contextmanager
def foreign_keys_checked_afterwards(tables: Collection[str]) -> Iterator[None]:
    """Tables point at each other in circles, and one check of each is far quicker than one a row.

    The caller is in a transaction, begun with `constraint_checks_disabled` for SQLite's sake.
    """
    if connection.vendor != "postgresql":
        yield
        connection.check_constraints(list(tables))
        return
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT conrelid::regclass::text, conname, pg_get_constraintdef(oid) FROM pg_constraint"
            " WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])",
            [[quote(table) for table in tables]],
        )
        keys = cursor.fetchall()
        for table, name, _ in keys:
            cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {quote(name)}")
        yield
        for table, name, definition in keys:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {quote(name)} {definition}")


def last_id(model: type[Model]) -> int | None:
    if not isinstance(field := model._meta.pk, AutoField):
        return None
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))",
                [connection.ops.quote_name(table), field.column],
            )
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        found: int | None = cursor.fetchone()[0]
    return found


def continue_ids_after(model: type[Model], last: int | None) -> None:
    if not (last and isinstance(field := model._meta.pk, AutoField)):
        return
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)",
                [connection.ops.quote_name(table), field.column, last],
            )
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
