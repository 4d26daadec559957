from django.conf import settings
from django.db import models
from django.db.models.functions import Substr
from django.utils import timezone

from baobian.models import Job


class Corpus(models.Model):
    name = models.CharField(max_length=200)
    credit = models.TextField(blank=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="corpora")
    split = models.CharField(max_length=10)
    # Words for jieba, one a line.
    dictionary = models.TextField(blank=True)
    # The documents' columns in the files' order, which PostgreSQL's JSON objects do not keep.
    column_names = models.JSONField(default=list)
    is_archived = models.BooleanField(default=False)
    job = models.OneToOneField(Job, models.PROTECT, related_name="corpus")
    is_ready = models.BooleanField(default=False)
    document_count = models.PositiveIntegerField(default=0)
    sentence_count = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Document(models.Model):
    """Its text never changes, since sentences and answers are offsets into it."""

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="documents", db_index=False)
    position = models.PositiveIntegerField()
    key = models.CharField(max_length=200)
    text = models.TextField()
    domain = models.CharField(max_length=100, blank=True)
    medium = models.CharField(max_length=100, blank=True, db_default="")
    # Excluded, for example as a near-duplicate. New projects and subsets leave it out.
    is_excluded = models.BooleanField(default=False, db_default=False)
    columns = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "position"], name="document_position"),
        ]
        indexes = [
            models.Index(
                fields=["corpus", "position"],
                condition=models.Q(is_excluded=True),
                name="documents_aside",
            )
        ]


class Sentence(models.Model):
    document = models.ForeignKey(Document, models.PROTECT, related_name="sentences", db_index=False)
    number = models.PositiveIntegerField()
    key = models.CharField(max_length=220)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()

    TEXT = Substr("document__text", models.F("start") + 1, models.F("end") - models.F("start"))

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "number"], name="sentence_number")
        ]
