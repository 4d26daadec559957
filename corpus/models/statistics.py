from django.db import models

from baobian.models import Job
from corpus.models.documents import Corpus


class Tally(models.Model):
    """Statistics that take too long to count for each visit."""

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="tallies", db_index=False)
    # Empty for the corpus's own, a project's id for its gold, or "id:part" for one of its pages.
    subject = models.CharField(max_length=40, blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="tallies")
    figures = models.JSONField(null=True)
    # When the count began, and when what it counts was last edited.
    counted_at = models.DateTimeField(null=True)
    edited_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "subject"], name="one_tally")]

    @property
    def active_job(self) -> Job | None:
        return self.job if self.job and self.job.is_active else None

    @property
    def is_stopped(self) -> bool:
        """Whether the last count failed or was cancelled."""
        return bool(self.job and self.job.state in (Job.State.FAILED, Job.State.CANCELLED))
