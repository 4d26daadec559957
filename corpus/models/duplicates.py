from django.db import models

from baobian.models import Job
from corpus.models.documents import Corpus, Document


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
