from django.db import models

from analysis.models.studies import MethodSettings
from annotation.models import Project
from baobian.models import Job


class Preannotation(MethodSettings):
    """One pass of a method over a project's open items."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="preannotations")
    job = models.OneToOneField(Job, models.PROTECT, related_name="preannotation")
    suggested = models.PositiveIntegerField(default=0)
    # The scheme's fields and spans that its model left empty, by name.
    not_predicted = models.JSONField(default=list, db_default=[])
