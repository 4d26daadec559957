"""Reading a project in batches must not read the whole project for each batch."""

import pytest
from django.db import connection

from annotation.exchange.rows import EXPORTS
from annotation.statistics import PARTS, queries
from baobian.db import BATCH
from tests.annotation.statistics.helpers import label, sentences

ITEMS = 10 * BATCH


def rows_read(plan):
    own = (plan["Actual Rows"] + plan.get("Rows Removed by Filter", 0)) * plan["Actual Loops"]
    return own * ("Relation Name" in plan) + sum(map(rows_read, plan.get("Plans", ())))


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no merge joins")
def test_batches_of_a_barely_labelled_project_read_few_rows(db, monkeypatch):
    monkeypatch.setattr(queries, "BATCH_SIZE", BATCH)
    team = sentences(ITEMS)
    for user in team.annotators:
        label(user, team, "+" * 10)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    read = []

    def explain(execute, sql, values, many, context):
        if "annotation_assignment" in sql:
            with context["cursor"].connection.cursor() as cursor:
                cursor.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {sql}", values)
                read.append(rows_read(cursor.fetchone()[0][0]["Plan"]))
        return execute(sql, values, many, context)

    totals = {}
    for name in ("judgments", "history", "agreement", "people", "assistance"):
        read.clear()
        with connection.execute_wrapper(explain):
            assert list((EXPORTS | PARTS)[name](team.project))
        totals[name] = sum(read)
    assert all(0 < total < ITEMS for total in totals.values()), totals
