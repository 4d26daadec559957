from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from analysis.models.campaigns import Phase, Team
from analysis.models.tracks import Track
from annotation.models.releases import Release
from baobian.models import Job


class Submission(models.Model):
    """A team's run or a baseline. Its job only checks it, and never reads any test gold."""

    class State(models.TextChoices):
        CHECKING = "checking", _("Being checked")
        ACCEPTED = "accepted", _("Accepted")
        REFUSED = "refused", _("Refused")
        FAILED = "failed", _("Failed")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    track = models.ForeignKey(Track, models.PROTECT, related_name="submissions")
    phase = models.ForeignKey(Phase, models.PROTECT, related_name="submissions")
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="submissions")
    # Set for a baseline, which has no team.
    method = models.CharField(max_length=40, blank=True)
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    job = models.OneToOneField(Job, models.PROTECT, related_name="submission")
    name = models.CharField(max_length=100)
    file_name = models.CharField(max_length=255)
    size = models.BigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, blank=True)
    # Names in storage of the uploaded file and of its parsed form.
    upload = models.CharField(max_length=100, blank=True)
    parsed = models.CharField(max_length=100, blank=True)
    rows = models.PositiveIntegerField(default=0)
    errors = models.JSONField(default=list)
    warnings = models.JSONField(default=list)
    is_accepted = models.BooleanField(default=False)
    is_withdrawn = models.BooleanField(default=False)
    # Chosen by its team as official. If a team chooses none, its latest runs are official.
    is_chosen = models.BooleanField(default=False)
    # False if a team submitted it after the gold was published. It is then scored but not ranked.
    is_blind = models.BooleanField(default=True)
    received_at = models.DateTimeField(default=timezone.now)

    @property
    def state(self) -> "Submission.State":
        if self.is_withdrawn:
            return self.State.WITHDRAWN
        if self.is_accepted:
            return self.State.ACCEPTED
        if self.job.is_active:
            return self.State.CHECKING
        return self.State.REFUSED if self.errors else self.State.FAILED


class Score(models.Model):
    """A run's latest scores, or its published ones, or both."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="scores")
    is_current = models.BooleanField(default=True)
    is_published = models.BooleanField(default=False)
    release = models.ForeignKey(Release, models.PROTECT, related_name="+")
    # Identifies the other inputs of the scores. When it changes, the run is scored again.
    stamp = models.CharField(max_length=200)
    summary = models.JSONField()
    # Names in storage. The mistakes are listed only on request.
    units = models.CharField(max_length=100)
    mistakes = models.CharField(max_length=100, blank=True)
    mistake_counts = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["submission"], condition=models.Q(is_current=True), name="one_current_score"
            )
        ]


class Board(models.Model):
    """A leaderboard: the official runs of a track and phase, scored against one release."""

    track = models.ForeignKey(Track, models.CASCADE, related_name="boards", db_index=False)
    phase = models.ForeignKey(Phase, models.CASCADE, related_name="boards")
    # Publishing makes a copy, which no job changes.
    is_published = models.BooleanField(default=False)
    # The latest job. An earlier one that is still running writes nothing more.
    job = models.ForeignKey(Job, models.PROTECT, related_name="+")
    release = models.ForeignKey(Release, models.PROTECT, null=True, related_name="+")
    entries = models.JSONField(default=list)
    # Entries for the runs that were not blind.
    unranked = models.JSONField(default=list)
    # How many test items have gold in the release, and how many lack it.
    judged = models.PositiveIntegerField(default=0)
    unjudged = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["track", "phase", "is_published"], name="one_board")
        ]


class Comparison(models.Model):
    """Intervals and tests for one measure: overall, as a macro average, or in a domain."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="comparisons")
    measure = models.TextField()
    domain = models.CharField(max_length=100, blank=True)
    is_macro = models.BooleanField(default=False)
    # By run id: `low`, `high`, `beats`, `level_with` and `p_values`.
    standings = models.JSONField()
