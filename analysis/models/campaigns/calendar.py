from datetime import datetime
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.names import KIND_NAMES

USUAL_TIME_ZONE = "Asia/Shanghai"


class Campaign(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        OPEN = "open", _("Under way")
        PUBLISHED = "published", _("Results published")

    name = models.CharField(max_length=200)
    # Both in Markdown.
    description = models.TextField(blank=True)
    terms = models.TextField(blank=True)
    time_zone = models.CharField(max_length=64, default=USUAL_TIME_ZONE)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="campaigns")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    takes_teams = models.BooleanField(default=True)
    # Hiding the results again takes back no gold that teams have downloaded.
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
    """A change to published results, shown beside them for good."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="corrections")
    reason = models.TextField(blank=True)
    # Of the tracks that changed.
    kinds = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    @property
    def titles(self) -> list[str]:
        return [str(KIND_NAMES[kind]) for kind in self.kinds]


class Phase(models.Model):
    """A time for uploads. Each limit is for one team in one track."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="phases")
    name = models.CharField(max_length=100)
    opens_at = models.DateTimeField()
    # The whole of this second is still in time.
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
