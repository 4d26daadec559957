from django.conf import settings
from django.db import models
from django.utils import timezone

from baobian.models import Job


class StoredLexicon(models.Model):
    name = models.CharField(max_length=200)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="lexicons")
    job = models.OneToOneField(Job, models.PROTECT, related_name="lexicon")
    # False while its job fills it, and again once it has been deleted.
    is_ready = models.BooleanField(default=False)
    # Increases with each edit.
    revision = models.PositiveIntegerField(default=1)
    # The number of words in total and in each category.
    counts = models.JSONField(default=dict)
    changed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class LexiconWord(models.Model):
    """A row of a lexicon's table. Missing values are null."""

    lexicon = models.ForeignKey(StoredLexicon, models.PROTECT, related_name="words", db_index=False)
    word = models.CharField(max_length=200)
    polarity = models.SmallIntegerField(null=True)
    strength = models.FloatField(null=True)
    emotion = models.CharField(max_length=20, null=True)  # noqa: DJ001
    emotion_strength = models.FloatField(null=True)
    stop = models.SmallIntegerField(null=True)
    senses = models.TextField(null=True)  # noqa: DJ001

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lexicon", "word"], name="listed_once")]
