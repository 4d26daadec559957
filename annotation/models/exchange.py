from django.conf import settings
from django.db import models
from django.utils import timezone

from annotation.models.projects import Project
from baobian.models import Job


class Transfer(models.Model):
    """An export or an import of labels, and its report. Only an import has a job."""

    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="transfers")
    # No foreign key, since any from here would keep the corpus from being deleted.
    corpus_id = models.BigIntegerField(null=True, db_index=True)
    job = models.OneToOneField(Job, models.CASCADE, null=True, related_name="transfer")
    file_name = models.CharField(max_length=255)
    # A `TransferReport`. An export has none until its last byte has been sent.
    report = models.JSONField(null=True)
    # The columns, label names and people that the file holds, and a preview's `proposal`.
    found = models.JSONField(default=dict)
    # Stored files, which a failed import keeps for a day so that it can be tried again.
    uploads = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)


class ReportPage(models.Model):
    """Part of the list of everything that an import left out, as a `Listing` gives it."""

    transfer = models.ForeignKey(Transfer, models.CASCADE, related_name="pages")
    lines = models.JSONField()
