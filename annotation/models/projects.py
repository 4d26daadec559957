from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.kinds import RETRIEVAL, Kind, refuse_oversized
from annotation.kinds.answers import NEUTRAL, VOID, Answer
from annotation.kinds.schemes import with_scheme
from annotation.titles import KIND_NAMES, LABEL_NAMES, LABEL_NAMES_IN, REASON_NAMES, scheme_title
from baobian.errors import InputError, gettext_noop
from baobian.models import Job
from corpus.models import Corpus, Subset

MAX_ANSWERS = 9
# The settings that decide which answers count.
WHO_ANSWERS = ("answers", "overlap", "audit_share")
_SHARE = [MinValueValidator(0), MaxValueValidator(1)]


class Project(models.Model):
    class State(models.TextChoices):
        PREPARING = "preparing", _("Preparing")
        OPEN = "open", _("Open")
        PAUSED = "paused", _("Paused")
        ARCHIVED = "archived", _("Archived")

    class Arbitration(models.TextChoices):
        VOTE = "vote", _("A third person answers blind")
        REVIEW = "review", _("An arbiter rules at once")

    class SuggestTo(models.TextChoices):
        FIRST = "first", _("The first annotator only")
        BOTH = "both", _("Both annotators")
        NOBODY = "nobody", _("Nobody")

    name = models.CharField(max_length=200)
    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="projects")
    subset = models.ForeignKey(Subset, models.PROTECT, null=True, related_name="projects")
    # How many of the corpus's documents have been looked at for items. Later ones can be added.
    documents_seen = models.PositiveIntegerField(default=0)
    kind = models.CharField(max_length=20, choices=KIND_NAMES)
    # What the project adds to its kind, as `schemes.scheme_of` writes it.
    scheme_json = models.JSONField(default=dict, db_default={})
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="projects")
    job = models.OneToOneField(Job, models.PROTECT, related_name="project")
    # The last job that added items to the open project. Another starts only once it has ended.
    filler = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+", db_index=False)
    # Whether a word project's items are candidate words, and not whole sentences.
    has_candidates = models.BooleanField(default=False)
    state = models.CharField(max_length=12, choices=State, default=State.PREPARING)
    # How many answer each item before it is judged. The gold follows from this and the next two,
    # so they are fixed once there are answers. `queue.shares` says which items are in a share.
    answers = models.PositiveSmallIntegerField(
        default=2, db_default=2, validators=[MinValueValidator(1), MaxValueValidator(MAX_ANSWERS)]
    )
    # The share of the items that get two answers, if `answers` is 1.
    overlap = models.FloatField(default=0.2, db_default=0.2, validators=_SHARE)
    # The share of the items on which no model's answer counts.
    audit_share = models.FloatField(default=0.1, db_default=0.1, validators=_SHARE)
    # The share of the items that get no suggestion.
    unaided_share = models.FloatField(default=0.1, db_default=0, validators=_SHARE)
    arbitration = models.CharField(max_length=10, choices=Arbitration, default=Arbitration.VOTE)
    suggest_to = models.CharField(max_length=10, choices=SuggestTo, default=SuggestTo.FIRST)
    # An item whose newest suggestion has a lower confidence is assigned without one.
    least_confidence = models.FloatField(default=0, db_default=0)
    # Whether a model has ever chosen which items come first. Its gold is then no random sample.
    was_reordered = models.BooleanField(default=False, db_default=False)
    # Everyone labels the items at positions 1 to this first, and waits until calibration ends.
    calibration = models.PositiveIntegerField(default=50, validators=[MaxValueValidator(1000)])
    # This many items at the start were picked from anywhere in the corpus. The rest are in order.
    picked = models.PositiveIntegerField(default=0, db_default=0)
    calibration_ended = models.BooleanField(default=False)
    # One in this many items is a hidden check, once the organizer has chosen some.
    check_every = models.PositiveIntegerField(default=20, validators=[MaxValueValidator(1000)])
    # Answers store names that never change; these only say which are enabled, and their titles.
    hidden_labels = models.JSONField(default=list)
    added_reasons = models.JSONField(default=list)
    titles = models.JSONField(default=dict)
    narrowed_at = models.DateTimeField(null=True)
    guideline_version = models.PositiveIntegerField(default=1)
    share_duplicates = models.BooleanField(default=True)
    allow_neutral = models.BooleanField(default=False)
    lease_minutes = models.PositiveIntegerField(
        default=30, validators=[MinValueValidator(1), MaxValueValidator(7 * 24 * 60)]
    )
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def scheme(self) -> Kind:
        # An import asks several times for each row. The JSON is replaced, never edited.
        if not (read := self.__dict__.get("_read_scheme")) or read[0] is not self.scheme_json:
            read = self._read_scheme = self.scheme_json, with_scheme(self.kind, self.scheme_json)
        return read[1]

    @property
    def scheme_title(self) -> str:
        return scheme_title(self.scheme)

    @property
    def is_calibrating(self) -> bool:
        return self.calibration > 0 and not self.calibration_ended

    @property
    def third_seat(self) -> int | None:
        """The seat that breaks a tie between two. With more answers, seat 3 is like any other."""
        return 3 if self.answers < 3 else None

    @property
    def has_models(self) -> bool:
        """Removed ones too, since their answers stay."""
        return self.members.filter(role=Member.Role.MODEL).exists()

    @property
    def holds_pairs(self) -> bool:
        """Whether each item is a topic or a word, together with a document."""
        return self.kind == RETRIEVAL.name or self.has_candidates

    @property
    def labels(self) -> list[str]:
        """The enabled labels."""
        return [label for label in self.scheme.labels if label not in self.hidden_labels]

    def still_offers(self, row: Mapping[str, Any]) -> bool:
        """Its label, or neutral marks, may have been disabled since the suggestion was made."""
        if row.get("label") in self.hidden_labels:
            return False
        kind = self.scheme
        return kind.takes_neutral(self.allow_neutral) or all(
            mark.get("polarity") != NEUTRAL for mark in row.get(kind.marks_field or "", ())
        )

    @property
    def reasons(self) -> list[str]:
        return [*REASON_NAMES, *self.added_reasons] if VOID in self.scheme.labels else []

    def title_of(self, name: str) -> str:
        """What people see for a label or a reason for void."""
        own = {label.name: label.title for label in self.scheme.own_labels or ()}
        usual = own.get(name) or LABEL_NAMES_IN.get((self.kind, name)) or LABEL_NAMES.get(name)
        return str(self.titles.get(name) or usual or REASON_NAMES.get(name, name))

    def clean_answer(
        self,
        text: str,
        row: Mapping[str, Any],
        *,
        given_at: datetime | None = None,
        partial: bool = False,
        guess: bool = False,
    ) -> Answer:
        """An item that was assigned before labels were disabled may still use those labels."""
        wider = bool(given_at and self.narrowed_at and given_at < self.narrowed_at)
        kind = self.scheme
        kind.refuse_foreign_marks(row)
        refuse_oversized(row, text)
        answer = kind.clean(
            text,
            row,
            allow_neutral=self.allow_neutral or wider,
            reasons=self.reasons if row.get("reason") else (),
            partial=partial,
            guess=guess,
        )
        if answer.label in self.hidden_labels and not wider:
            raise InputError(
                gettext_noop("“%(label)s” is not a label here. Use one of: %(labels)s."),
                label=answer.label,
                labels=", ".join(self.labels),
            )
        if not wider and (hidden := kind.hidden_in(answer)) is not None:
            raise InputError(gettext_noop("“%(name)s” is hidden in this project."), name=hidden)
        return answer


class Guideline(models.Model):
    """One version, in Markdown, by language code. Appended, never edited."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="guidelines", db_index=False)
    version = models.PositiveIntegerField()
    texts = models.JSONField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "version"], name="one_version")]


class Topic(models.Model):
    """What a retrieval project's documents are judged against."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="topics", db_index=False)
    key = models.CharField(max_length=200)
    query = models.TextField()
    # The parts of the query to highlight.
    terms = models.JSONField(default=list)
    description = models.TextField(blank=True)
    narrative = models.TextField(blank=True)
    domain = models.CharField(max_length=100, blank=True)
    # How many documents a search finds for it; 0 if they are all named in pairs.
    depth = models.PositiveIntegerField(default=0)
    is_unfound = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="topic_key")]


class SoughtWord(models.Model):
    """A candidate that came with no document. It is looked for again when the corpus grows."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="words", db_index=False)
    word = models.CharField(max_length=200)
    depth = models.PositiveIntegerField()
    is_unfound = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "word"], name="sought_once")]


class Member(models.Model):
    """Someone who leaves is made inactive, and their answers stay."""

    class Role(models.TextChoices):
        ANNOTATOR = "annotator", _("Annotator")
        ARBITER = "arbiter", _("Arbiter")
        MODEL = "model", _("Model")

    PEOPLE = [(role.value, role.label) for role in (Role.ANNOTATOR, Role.ARBITER)]

    project = models.ForeignKey(Project, models.PROTECT, related_name="members", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    # The built-in method that answers as this model. Empty if its account does.
    method = models.CharField(max_length=40, blank=True, default="", db_default="")
    is_active = models.BooleanField(default=True)
    is_calibrated = models.BooleanField(default=False)
    # For a model, the position up to which no audit item lacks a model's answer.
    audited_to = models.IntegerField(default=0, db_default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]
