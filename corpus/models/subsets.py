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
