from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    """An admin is a superuser. Annotator and arbiter are roles within a project."""

    is_organizer = models.BooleanField(
        _("organizer"),
        default=False,
        help_text=_("May import corpora, create accounts and run projects."),
    )
    real_name = models.CharField(
        _("real name"), max_length=150, blank=True, default="", db_default=""
    )
    # The organizer or admin who made the account, or sent the invitation.
    created_by = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    # Someone else knows it too, so its owner replaces it at their next login in a browser.
    has_handed_password = models.BooleanField(default=False, db_default=False)

    REQUIRED_FIELDS = []

    @property
    def title(self) -> str:
        """User names are often student numbers, which tell an organizer little."""
        if self.real_name in ("", self.username):
            return self.username
        return f"{self.real_name} ({self.username})"

    @property
    def organizes(self) -> bool:
        return self.is_superuser or self.is_organizer


class Token(models.Model):
    """An API key. Only its digest is kept, so a copy of the database lets nobody in."""

    digest = models.CharField(max_length=64, primary_key=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    password_stamp = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)


class LoginAttempt(models.Model):
    """A recent failed login, stored as digests of the user name and the network address."""

    name = models.CharField(max_length=64, db_index=True)
    address = models.CharField(max_length=64, db_index=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)


class Submission(models.Model):
    """A form that was sent recently, and its encrypted reply once it has been handled."""

    digest = models.CharField(max_length=64, primary_key=True)
    reply = models.BinaryField(null=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)


class Job(models.Model):
    """The record of background work. A broker message only says to look at this row."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    ACTIVE = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=40)
    owner = models.ForeignKey(User, models.PROTECT, related_name="jobs")
    subject = models.CharField(max_length=255)
    parameters = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    progress = models.FloatField(default=0)
    cursor = models.BigIntegerField(default=0)
    # The unfinished shares of a job that several workers can do together.
    shares = models.JSONField(null=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    error = models.JSONField(null=True)
    # False until the job has ended and its temporary data has been deleted.
    is_closed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    touched_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["touched_at"], condition=Q(is_closed=False), name="open_jobs")
        ]

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE


class Action(models.Model):
    """A line of the audit log. The message is translated when it is read."""

    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    project_id = models.BigIntegerField(null=True, db_index=True)
    message = models.TextField()
    values = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(gettext(self.message) % self.values)
