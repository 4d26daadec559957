import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpus", "0001_initial")]

    operations = [
        migrations.AddField("corpus", "column_names", models.JSONField(default=list)),
        migrations.AddField("import", "validators", models.JSONField(default=dict)),
        # The next addition to each corpus makes its fingerprints again.
        migrations.DeleteModel("Fingerprint"),
        migrations.CreateModel(
            name="Fingerprint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("key", models.BigIntegerField()),
                ("text", models.BigIntegerField()),
                ("row", models.BigIntegerField()),
                (
                    "corpus",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="fingerprints",
                        to="corpus.corpus",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["key"], name="print_key"),
                    models.Index(fields=["row"], name="print_row"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("corpus", "position"), name="one_print")
                ],
            },
        ),
    ]
