import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0003_note_unseated_third_answers"),
    ]

    operations = [
        migrations.AlterField(
            model_name="project",
            name="calibration",
            field=models.PositiveIntegerField(
                default=50, validators=[django.core.validators.MaxValueValidator(1000)]
            ),
        ),
        migrations.AlterField(
            model_name="project",
            name="check_every",
            field=models.PositiveIntegerField(
                default=20, validators=[django.core.validators.MaxValueValidator(1000)]
            ),
        ),
        migrations.AlterField(
            model_name="project",
            name="lease_minutes",
            field=models.PositiveIntegerField(
                default=30,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(10080),
                ],
            ),
        ),
    ]
