from typing import Any

from django.db import migrations, models


def mark_unused_accounts(apps: Any, schema_editor: Any) -> None:
    """Someone else made them, and their owners cannot have changed the password yet."""
    people = apps.get_model("baobian", "User").objects
    people.filter(created_by__isnull=False, last_login=None).update(has_handed_password=True)


class Migration(migrations.Migration):
    dependencies = [
        ("baobian", "0002_submission"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="has_handed_password",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.RunPython(mark_unused_accounts, migrations.RunPython.noop),
    ]
