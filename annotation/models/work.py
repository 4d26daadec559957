from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.items import DERIVED, Item, Suggestion
from annotation.models.projects import MAX_ANSWERS, Member, Project

_SEATED = Q(purpose="vote", state__in=["leased", "counted"])
_MODEL_SEATED = Q(purpose="model", state="counted")


class Ticket(models.Model):
    """Exists only while its item waits for someone, so finding work never scans what is done."""

    item = models.OneToOneField(
        Item, models.PROTECT, primary_key=True, related_name="ticket", db_constraint=False
    )
    project = models.ForeignKey(Project, models.PROTECT, related_name="tickets", **DERIVED)
    # One of the stages in `queue.seats`: whom the item waits for.
    seat = models.PositiveSmallIntegerField()
    # The excluded members, who may not take it. One index seek skips all tickets with one value.
    lane = models.TextField(blank=True)
    # The item's own, or below zero while a model has put it at the front of the queue.
    position = models.IntegerField()

    class Meta:
        indexes = [models.Index(fields=["project", "seat", "lane", "position"], name="ticket_seek")]


class Assignment(models.Model):
    """One member's work on one item in one round."""

    class State(models.TextChoices):
        LEASED = "leased"
        COUNTED = "counted"
        LATE = "late"  # Answered, but with no seat free.
        SKIPPED = "skipped"
        EXPIRED = "expired"
        WITHDRAWN = "withdrawn"
        NOTED = "noted"  # No seat is meant for it: calibration, a check, or a model's audit answer.

    class Purpose(models.TextChoices):
        VOTE = "vote"
        CALIBRATION = "calibration"
        CHECK = "check"
        MODEL = "model"  # It takes the first seat only once it is answered, so nobody waits for it.

    item = models.ForeignKey(Item, models.PROTECT, related_name="assignments", db_index=False)
    member = models.ForeignKey(Member, models.PROTECT, related_name="assignments", db_index=False)
    purpose = models.CharField(
        max_length=12, choices=Purpose, default=Purpose.VOTE, db_default="vote"
    )
    # 0 for a check, and for calibration unless the item has been reopened since.
    round = models.PositiveSmallIntegerField()
    state = models.CharField(max_length=10, choices=State)
    seat = models.PositiveSmallIntegerField(null=True)
    leased_at = models.DateTimeField()
    expires_at = models.DateTimeField(null=True, db_index=True)
    suggestion = models.ForeignKey(
        Suggestion, models.PROTECT, null=True, related_name="+", db_index=False
    )
    # The answer that votes. A revision that came too late is stored without moving this.
    judgment = models.ForeignKey(
        "Judgment", models.PROTECT, null=True, related_name="+", db_index=False
    )
    skip_reason = models.TextField(blank=True)
    # When this third answer lost its seat, since one of the first two was withdrawn.
    unseated_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "round", "member"], name="one_answer_each"),
            models.UniqueConstraint(fields=["item", "round", "seat"], name="one_person_a_seat"),
            models.CheckConstraint(
                condition=Q(_SEATED, seat__isnull=False, seat__range=(1, MAX_ANSWERS))
                | Q(_MODEL_SEATED, seat__isnull=False, seat=1)
                | Q(~_SEATED, ~_MODEL_SEATED, seat__isnull=True),
                name="seated_when_leased_or_counted",
            ),
        ]
        indexes = [
            # It covers the queries over all of one person's work.
            models.Index(
                fields=["member", "state", "leased_at", "judgment", "item"],
                name="assignments_by_member",
            ),
            models.Index(fields=["member"], condition=Q(state="skipped"), name="skips"),
        ]

    @property
    def is_model(self) -> bool:
        return self.purpose == self.Purpose.MODEL

    def move_to(self, state: State, seat: int | None = None) -> None:
        """End the lease, in memory. Only `queue.state.advance` saves it."""
        self.state, self.seat, self.expires_at = state, seat, None


class Judgment(models.Model):
    """A member's answer. Appended, never edited: a correction is another row."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="judgments")
    answer = models.JSONField()
    note = models.TextField(blank=True)
    seconds = models.FloatField(null=True)
    # For a model's answer, what gave it: any of `method`, `model` and `prompt`.
    source = models.JSONField(null=True)
    guideline_version = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)


class Question(models.Model):
    """An annotator's question about an item. Only they and the organizers see it."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="questions")
    project = models.ForeignKey(Project, models.PROTECT, related_name="questions")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    reply = models.TextField(blank=True)
    replied_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    replied_at = models.DateTimeField(null=True)
