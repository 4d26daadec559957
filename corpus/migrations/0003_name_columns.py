from typing import Any

from django.db import migrations

from corpus.columns import merge_names


def name_columns(apps: Any, schema_editor: object) -> None:
    """PostgreSQL has not kept the files' order, so there the names come in its own."""
    for corpus in apps.get_model("corpus", "Corpus").objects.only("document_count"):
        documents = corpus.documents.filter(position__lt=corpus.document_count)
        names: list[str] = []
        last = None
        for columns in documents.order_by("position").values_list("columns", flat=True).iterator():
            if (keys := tuple(columns)) != last:
                merge_names(names, last := keys)
        own = [name for name in ("domain", "medium") if documents.exclude(**{name: ""}).exists()]
        corpus.column_names = list(dict.fromkeys(own + names))
        corpus.save(update_fields=["column_names"])


class Migration(migrations.Migration):
    dependencies = [("corpus", "0002_column_names")]

    operations = [migrations.RunPython(name_columns, migrations.RunPython.noop)]
