from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from analysis.models.tracks import Track
from annotation.models import Project
from baobian.models import Job


class Usage(models.Model):
    """A project's or a track's use of the language model: the consent, the limits and the cost."""

    project = models.OneToOneField(Project, models.CASCADE, null=True, related_name="+")
    track = models.OneToOneField(Track, models.CASCADE, null=True, related_name="+")
    # Where the organizer agreed to send the texts, and the ids of corpora that may go there too.
    address = models.TextField(blank=True)
    corpora = models.JSONField(default=list)
    calls_at_once = models.PositiveSmallIntegerField(
        default=16, validators=[MinValueValidator(1), MaxValueValidator(64)]
    )
    token_budget = models.BigIntegerField(
        default=20_000_000, validators=[MinValueValidator(1), MaxValueValidator(10**12)]
    )
    tokens_spent = models.BigIntegerField(default=0)


class PromptVersion(models.Model):
    """Appended, never edited."""

    usage = models.ForeignKey(Usage, models.CASCADE, related_name="prompts", db_index=False)
    version = models.PositiveIntegerField()
    instructions = models.TextField(blank=True, max_length=10_000)
    examples = models.PositiveSmallIntegerField(
        default=8, validators=[MinValueValidator(0), MaxValueValidator(50)]
    )
    reply_tokens = models.PositiveIntegerField(
        default=2048, validators=[MinValueValidator(1), MaxValueValidator(100_000)]
    )
    guideline_version = models.PositiveIntegerField()
    # The part that every item's prompt starts with, as it was sent.
    system = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["usage", "version"], name="prompt_version")]


class StoredReply(models.Model):
    usage = models.ForeignKey(Usage, models.CASCADE, related_name="replies", db_index=False)
    key = models.CharField(max_length=64)
    reply = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["usage", "key"], name="reply_key")]


class Trial(models.Model):
    """A prompt, tried on a few items. `rows` and `summary` are empty until its job is done."""

    prompt = models.ForeignKey(PromptVersion, models.CASCADE, related_name="trials")
    job = models.OneToOneField(Job, models.PROTECT, related_name="trial")
    rows = models.JSONField(default=list)
    summary = models.JSONField(default=dict)


class Failure(models.Model):
    """An item, or a corpus's sentence, for which a job's method gave no usable answer."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.CASCADE, related_name="failures")
    key = models.CharField(max_length=220)
    error = models.JSONField()
