from datetime import datetime
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.signing import Signer
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.titles import KIND_NAMES

DEFAULT_TIME_ZONE = "Asia/Shanghai"


class Campaign(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        OPEN = "open", _("Under way")
        PUBLISHED = "published", _("Results published")

    name = models.CharField(max_length=200)
    # Both in Markdown.
    description = models.TextField(blank=True)
    terms = models.TextField(blank=True)
    time_zone = models.CharField(max_length=64, default=DEFAULT_TIME_ZONE)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="campaigns")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    takes_teams = models.BooleanField(default=True)
    # Stays true when results are hidden again, because teams may have downloaded the gold.
    was_published = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def is_published(self) -> bool:
        return self.state == self.State.PUBLISHED

    @property
    def is_registering(self) -> bool:
        return self.state == self.State.OPEN and self.takes_teams

    def show_time(self, moment: datetime) -> str:
        """With its offset, since an abbreviation such as CST names several zones."""
        written = moment.astimezone(self.zone).isoformat(" ", "seconds")
        return f"{written[:19]} UTC{written[19:]}"


class Announcement(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="announcements")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)


class Correction(models.Model):
    """A change to published results, which is shown with them permanently."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="corrections")
    reason = models.TextField(blank=True)
    # The id, kind and name of each track that changed.
    tracks = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    @property
    def titles(self) -> list[str]:
        return [track["name"] or str(KIND_NAMES[track["kind"]]) for track in self.tracks]

    @property
    def track_ids(self) -> list[int]:
        return [track["id"] for track in self.tracks]


class Phase(models.Model):
    """A period for uploading runs. Each limit applies to one team in one track."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="phases")
    name = models.CharField(max_length=100)
    opens_at = models.DateTimeField()
    # Uploads are accepted until the end of this second.
    closes_at = models.DateTimeField()
    daily_quota = models.PositiveIntegerField(default=5)
    total_quota = models.PositiveIntegerField(default=20)
    official_runs = models.PositiveIntegerField(default=2)
    # Scored at once on the training release's dev split, and never on the test gold.
    is_development = models.BooleanField(default=False)
    has_live_board = models.BooleanField(default=True)

    class Meta:
        ordering = ["opens_at", "pk"]

    def __str__(self) -> str:
        return self.name


class Team(models.Model):
    class State(models.TextChoices):
        PENDING = "pending", _("Waiting for approval")
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Declined")

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="teams", db_index=False)
    name = models.CharField(max_length=60)
    affiliation = models.CharField(max_length=200, blank=True)
    contact = models.CharField(max_length=200, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    # The exact text, so that changed terms must be accepted again.
    accepted_terms = models.TextField(blank=True)
    # Increasing it invalidates the link for joining the team.
    link_version = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "name"], name="team_name")]

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def signer() -> Signer:
        return Signer(salt="analysis.team", sep=".")

    @property
    def key(self) -> str:
        return self.signer().sign(f"{self.pk}-{self.link_version}")

    @property
    def is_approved(self) -> bool:
        return self.state == self.State.APPROVED

    @property
    def has_accepted_terms(self) -> bool:
        return self.campaign.terms in ("", self.accepted_terms)


class Teammate(models.Model):
    """A member who leaves a team with runs becomes inactive, and still may not judge them."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="teammates", db_index=False)
    team = models.ForeignKey(Team, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="teams")
    is_active = models.BooleanField(default=True)
    # Whether the account was made for this campaign.
    has_signed_up = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_team_each")]


class Extension(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="extensions", db_index=False)
    phase = models.ForeignKey(Phase, models.CASCADE, related_name="extensions")
    closes_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "phase"], name="one_extension")]
