from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.kinds import Kind
from annotation.kinds.schemes import with_scheme
from annotation.models.projects import Project
from baobian.models import Job


class Release(models.Model):
    """A project's gold at one moment. The row is written once its archive is, and never edited.

    The archive holds the rows themselves, so no later change to the data or the code alters it.
    """

    project = models.ForeignKey(Project, models.PROTECT, related_name="releases", db_index=False)
    number = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.PROTECT, related_name="release")
    description = models.TextField(blank=True)
    seed = models.PositiveIntegerField()
    dev_percent = models.PositiveSmallIntegerField()
    test_percent = models.PositiveSmallIntegerField()
    # The zip file's name in storage, its size and its checksum.
    archive = models.CharField(max_length=100)
    size = models.BigIntegerField()
    sha256 = models.CharField(max_length=64)
    # The name, size and checksum of each file in it.
    files = models.JSONField()
    # The facts for the data card.
    summary = models.JSONField()
    # By member id. Each release takes over the last one's, and none publishes them.
    pseudonyms = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="release_number")]

    def __str__(self) -> str:
        return f"{self.summary['name']}-v{self.number}"

    @property
    def scheme(self) -> Kind:
        """As it was at the release. Those of version 0.1.0 have none."""
        return with_scheme(self.summary["kind"], self.summary.get("scheme"))

    @property
    def folder(self) -> str:
        """The archive's one folder. A project's name might not unpack on every system."""
        return f"release-{self.number}"


class ProjectExport(Project):
    """A project, under the name by which Django's admin offers its exports."""

    class Meta:
        proxy = True
        verbose_name = _("export")
        verbose_name_plural = _("Exports")
