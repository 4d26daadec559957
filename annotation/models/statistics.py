from django.db import models

from annotation.models.projects import Project
from baobian.models import Job


class Snapshot(models.Model):
    """One page's figures as last counted, for a project too large to count on each request."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="snapshots", db_index=False)
    part = models.CharField(max_length=20)
    figures = models.JSONField(null=True)
    # When the count began, and how long it took.
    taken_at = models.DateTimeField(null=True)
    seconds = models.FloatField(default=0)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "part"], name="one_snapshot")]
