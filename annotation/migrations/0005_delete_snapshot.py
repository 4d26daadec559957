from django.db import migrations


class Migration(migrations.Migration):
    """Its rows were only a cache. A project's statistics are now cached with its corpus's."""

    dependencies = [("annotation", "0004_bound_project_settings")]

    operations = [migrations.DeleteModel(name="Snapshot")]
