from typing import Any
from zlib import crc32

from django.db import migrations, models


def fill(apps: Any, schema_editor: Any) -> None:
    items, last = apps.get_model("annotation", "Item").objects.order_by("pk"), 0
    while rows := list(items.filter(pk__gt=last).values_list("pk", "text")[:5000]):
        openings = [
            (crc32("".join(text.replace("▁", "").split())[:32].encode()) >> 1, pk)
            for pk, text in rows
        ]
        with schema_editor.connection.cursor() as cursor:
            cursor.executemany("UPDATE annotation_item SET opening = %s WHERE id = %s", openings)
        last = rows[-1][0]


class Migration(migrations.Migration):
    dependencies = [("annotation", "0008_report_pages")]

    operations = [
        migrations.AddField("item", "opening", models.IntegerField(db_default=0, default=0)),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
