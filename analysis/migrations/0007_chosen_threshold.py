from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0006_language_model"),
    ]

    operations = [
        migrations.AddField(
            model_name="learner",
            name="has_threshold",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
