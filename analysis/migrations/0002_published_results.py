import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0001_initial"),
        ("annotation", "0002_tune_ticket_vacuum"),
        ("baobian", "0002_submission"),
    ]

    operations = [
        migrations.CreateModel(
            name="Correction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("kinds", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.RemoveConstraint(
            model_name="board",
            name="one_board",
        ),
        migrations.AddField(
            model_name="board",
            name="is_published",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="board",
            name="judged",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="board",
            name="unjudged",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="board",
            name="unranked",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="campaign",
            name="was_published",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="score",
            name="is_current",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="score",
            name="is_published",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="submission",
            name="is_blind",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="track",
            name="published_scoring",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="score",
            name="submission",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="scores",
                to="analysis.submission",
            ),
        ),
        migrations.AddConstraint(
            model_name="board",
            constraint=models.UniqueConstraint(
                fields=("track", "phase", "is_published"), name="one_board"
            ),
        ),
        migrations.AddConstraint(
            model_name="score",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_current", True)),
                fields=("submission",),
                name="one_current_score",
            ),
        ),
        migrations.AddField(
            model_name="correction",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="corrections",
                to="analysis.campaign",
            ),
        ),
    ]
