from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def name_corrected_tracks(apps: Any, schema_editor: Any) -> None:
    """A campaign had one track of each kind, so a correction listed kinds."""
    for correction in apps.get_model("analysis", "Correction").objects.all():
        tracks = apps.get_model("analysis", "Track").objects.filter(campaign=correction.campaign_id)
        ids = dict(tracks.values_list("kind", "pk"))
        correction.tracks = [
            {"id": ids.get(kind), "kind": kind, "name": ""} for kind in correction.tracks
        ]
        correction.save(update_fields=["tracks"])


class Migration(migrations.Migration):
    dependencies = [("analysis", "0003_hold_published_results")]

    operations = [
        migrations.RemoveConstraint(model_name="track", name="one_track_a_kind"),
        migrations.AddField(
            model_name="track",
            name="name",
            field=models.CharField(blank=True, db_default="", default="", max_length=100),
        ),
        migrations.AddField(
            model_name="track",
            name="scheme_json",
            field=models.JSONField(db_default={}, default=dict),
        ),
        migrations.AddField(
            model_name="track",
            name="without",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="track",
            name="test_release",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.release",
            ),
        ),
        migrations.AddConstraint(
            model_name="track",
            constraint=models.UniqueConstraint(
                fields=("campaign", "kind", "name"), name="track_name"
            ),
        ),
        migrations.AlterField(model_name="comparison", name="measure", field=models.TextField()),
        migrations.RenameField(model_name="correction", old_name="kinds", new_name="tracks"),
        migrations.RunPython(name_corrected_tracks),
    ]
