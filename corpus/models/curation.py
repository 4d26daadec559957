from django.db import models
from django.utils import timezone

from baobian.models import Job
from corpus.models.documents import Corpus, Document


class Subset(models.Model):
    """A named sample of a corpus's documents. It never changes, because projects depend on it."""

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="subsets")
    name = models.CharField(max_length=200)
    documents = models.ManyToManyField(Document, related_name="subsets")
    # How it was drawn: `size` documents from each domain or medium, or from all if `by` is empty.
    by = models.CharField(max_length=10, blank=True)
    size = models.PositiveIntegerField(default=0)
    seed = models.BigIntegerField(default=0)
    # A {name, available, drawn} for each.
    strata = models.JSONField(default=list)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="subset")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def document_count(self) -> int:
        return sum(stratum["drawn"] for stratum in self.strata)

    @property
    def short_strata(self) -> list[str]:
        return [stratum["name"] for stratum in self.strata if stratum["drawn"] < self.size]


class DuplicateScan(models.Model):
    """One search for near-duplicates. Its results are valid only when its job is done."""

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="scans")
    job = models.OneToOneField(Job, models.PROTECT, related_name="scan")
    threshold = models.FloatField()
    # The corpus's size at the time.
    document_count = models.PositiveIntegerField()
    group_count = models.PositiveIntegerField(default=0)
    copy_count = models.PositiveIntegerField(default=0)
    identical_count = models.PositiveIntegerField(default=0)


class NearCopy(models.Model):
    """A document that resembles an earlier one. The copies of one original are a group."""

    scan = models.ForeignKey(DuplicateScan, models.PROTECT, related_name="copies", db_index=False)
    # Groups count from 1, the largest first. Their copies count from 1, the least similar first.
    group = models.PositiveIntegerField()
    number = models.PositiveIntegerField()
    group_size = models.PositiveIntegerField()
    original = models.ForeignKey(Document, models.PROTECT, related_name="+")
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    similarity = models.FloatField()
    is_identical = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scan", "group", "number"], name="one_copy")]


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
