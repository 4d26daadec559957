from collections.abc import Iterator
from typing import Any

import orjson
from django.core.files.storage import default_storage
from django.db import models
from django.utils.translation import gettext_lazy as _

from analysis.models.lexicons import LexiconWord, StoredLexicon
from annotation.models import Project
from baobian.models import Job

__all__ = ["LexiconWord", "MethodSettings", "StoredLexicon", "Study"]


class MethodSettings(models.Model):
    """The settings of one use of a method, unaffected by later changes to lexicons or defaults."""

    method = models.CharField(max_length=40)
    parameters = models.JSONField(default=dict)
    seed = models.PositiveIntegerField(default=0)
    # An {id, name} for each. The job adds `revision`, `words` and `checksum` when it reads them.
    lexicons = models.JSONField(default=list)

    class Meta:
        abstract = True

    @property
    def lexicon_ids(self) -> list[int]:
        """The built-in lexicon has no id."""
        return [each["id"] for each in self.lexicons if each["id"]]


class Study(MethodSettings):
    """One run of a study method on a corpus."""

    class Unit(models.TextChoices):
        SENTENCE = "sentence", _("Sentences")
        DOCUMENT = "document", _("Documents")

    # Not foreign keys, which would block deleting the corpus or subset.
    corpus_id = models.BigIntegerField(db_index=True)
    subset_id = models.BigIntegerField(null=True)
    subset_name = models.CharField(max_length=200, blank=True)
    job = models.OneToOneField(Job, models.PROTECT, related_name="study")
    family = models.CharField(max_length=20)
    unit = models.CharField(max_length=10, choices=Unit)
    # The maximum number of texts, the number available, and the number used.
    size = models.PositiveIntegerField()
    available = models.PositiveIntegerField(default=0)
    studied = models.PositiveIntegerField(default=0)
    # JSON as text, since PostgreSQL would put its keys in another order.
    summary = models.TextField(blank=True)
    # The stored file of result rows, in JSON Lines, and their keys.
    rows = models.CharField(max_length=100, blank=True)
    columns = models.JSONField(default=list)
    # The primary keys of the sentences that the summary calls `varied`.
    varied = models.JSONField(default=list)
    # The last project that was created from it.
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")


def study_rows(study: Study) -> Iterator[dict[str, Any]]:
    with default_storage.open(study.rows) as file:
        yield from map(orjson.loads, file)
