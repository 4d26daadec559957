from django.db import models
from django.utils import timezone

from annotation.models import Item, Project, Resolution
from baobian.models import Job


class Learner(models.Model):
    """A project's learning settings and retraining state. Lock it before any item."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    is_on = models.BooleanField(default=False)
    orders_actively = models.BooleanField(default=False)
    # Tells a threshold of 0 from one that was never set.
    has_threshold = models.BooleanField(default=False, db_default=False)
    # Lexicon ids. Later ones override earlier ones, and deleted ones are ignored.
    lexicons = models.JSONField(default=list)
    fit = models.ForeignKey("Fit", models.SET_NULL, null=True, related_name="+")
    # The number of settled items needed for the next training.
    next_gold = models.PositiveIntegerField(default=0)
    # Until a resolution has this id there cannot be enough gold, so counting is skipped.
    count_at = models.BigIntegerField(default=0)
    # The items that the current model predicted most recently.
    served = models.JSONField(default=list)
    # The latest retraining job and the latest error search.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    doubting = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")


class Fit(models.Model):
    """A trained model, and a point of the learning curve.

    Only the one in use keeps its `file` and `taught`.
    """

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="fits")
    method = models.CharField(max_length=40)
    labels = models.JSONField()
    # An [id, revision] for each lexicon. The model is invalid with any others.
    lexicons = models.JSONField(default=list)
    trained_on = models.PositiveIntegerField()
    # Texts whose hash is below this share were held out. It never grows in later fits.
    held_share = models.FloatField()
    held_out = models.PositiveIntegerField(default=0)
    # Its own score and that of the model then in use, on the same held-out gold.
    score = models.FloatField(null=True)
    rival_score = models.FloatField(null=True)
    # The scheme's fields and spans that it predicts, by name.
    predicts = models.JSONField(default=list, db_default=[])
    is_adopted = models.BooleanField(default=False)
    file = models.CharField(max_length=100, blank=True)
    # A fingerprint of each text that it trained on.
    taught = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)


class Doubt(models.Model):
    """A suspected error. It is open while `gold` is the item's gold, and reviewed after that."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="doubts")
    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    gold = models.ForeignKey(Resolution, models.CASCADE, related_name="+")
    answer = models.JSONField()
    strength = models.FloatField()


class Labelling(models.Model):
    """A corpus labelled by a project's model, or by the language model under its prompt."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="labellings")
    # Not a foreign key, which would block deleting the corpus. A sweep removes orphans.
    corpus_id = models.BigIntegerField()
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    fit = models.ForeignKey(Fit, models.CASCADE, null=True, related_name="+")
    # Null unless the language model made it. Then it has `method`, `model` and `prompt`.
    source = models.JSONField(null=True)
    file = models.CharField(max_length=100, blank=True)
    rows = models.PositiveIntegerField(default=0)
