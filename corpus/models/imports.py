from django.db import models

from baobian.models import Job
from corpus.models.documents import Corpus


class Import(models.Model):
    """One file, push or pull. A corpus's imports run one at a time, in primary key order."""

    FILE, PUSH, PULL = "file", "push", "pull"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="imports")
    job = models.OneToOneField(Job, models.PROTECT, related_name="intake")
    origin = models.CharField(max_length=10)
    # The file's name, or the address without its query.
    source = models.CharField(max_length=255)
    address_digest = models.CharField(max_length=64, blank=True)
    # By which the next pull asks the server whether the file has changed.
    validators = models.JSONField(default=dict)
    document_count = models.PositiveIntegerField(default=0)
    sentence_count = models.PositiveIntegerField(default=0)
    # How many were left out, by the reasons of `corpus.imports.filters`.
    dropped = models.JSONField(default=dict)

    @property
    def is_unchanged(self) -> bool:
        """Whether the server answered a pull by saying so, and sent no file."""
        return bool(self.job.parameters.get("unchanged"))


class Dropped(models.Model):
    """What an import left out. A pull only counts the documents that the corpus already had."""

    intake = models.ForeignKey(Import, models.CASCADE, related_name="drops", db_index=False)
    number = models.PositiveIntegerField()
    reason = models.CharField(max_length=20)
    file = models.TextField()
    line = models.PositiveIntegerField(null=True)
    key = models.CharField(max_length=200)
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["intake", "number"], name="dropped_number")]


class Fingerprint(models.Model):
    """Digests by which a later import recognizes a document.

    They are created when first needed, because their indexes would slow every first import.
    """

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="fingerprints", db_index=False)
    position = models.PositiveIntegerField()
    key = models.BigIntegerField()
    text = models.BigIntegerField()
    # Of the text together with the columns.
    row = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "position"], name="one_print")]
        indexes = [
            models.Index(fields=["key"], name="print_key"),
            models.Index(fields=["row"], name="print_row"),
        ]
