from copy import copy
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any, Self
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.signing import Signer
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from analysis import scoring
from annotation.kinds import Kind
from annotation.kinds.schemes import with_scheme
from annotation.models import Project
from annotation.models.releases import Release
from annotation.releases.splits import TEST
from annotation.titles import FIELD_NAMES, KIND_NAMES, field_title
from baobian.models import Job
from corpus.models import Corpus, Subset

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


DEFAULT_TIME_ZONE = "Asia/Shanghai"

TRACK_HINTS = {
    "word": _("Find each domain's opinion words and their polarity. Judged from a pool."),
    "sentence": _("Find the sentences that express an opinion, and their polarity."),
    "triple": _("Find each opinion's target, phrase and polarity."),
    "retrieval": _("Find the documents that express an opinion on each topic. Judged from a pool."),
    "emotion": _("Classify the emotion of each sentence."),
}
_SCORING = ("release_id", "training_id", "keep_implicit", "keep_neutral", "depth", "topics")

__all__ = [
    "Announcement",
    "Board",
    "Campaign",
    "Comparison",
    "Correction",
    "Extension",
    "Phase",
    "Score",
    "Submission",
    "Team",
    "Teammate",
    "Track",
]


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


class Track(models.Model):
    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="tracks", db_index=False)
    kind = models.CharField(max_length=20)
    # Without one, the track has its kind's title.
    name = models.CharField(max_length=100, blank=True, default="", db_default="")
    # The scheme of its gold, and the names of the fields and spans that it does not score.
    scheme_json = models.JSONField(default=dict, db_default={})
    without = models.JSONField(default=list, db_default=[])
    # The test texts are fixed when the track is created: the corpus's first `document_count`
    # documents, within the subset if there is one, without those that were excluded at that time.
    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="tracks")
    subset = models.ForeignKey(Subset, models.PROTECT, null=True, related_name="tracks")
    document_count = models.PositiveIntegerField()
    left_out = models.JSONField(default=list)
    # If set, they are only the rows of this release's test split.
    test_release = models.ForeignKey(Release, models.PROTECT, null=True, related_name="+")
    # Each has the fields of a `NewTopic`.
    topics = models.JSONField(default=list)
    # Where the test gold is made, and the release of it that runs are scored against.
    project = models.ForeignKey(Project, models.PROTECT, null=True, related_name="tracks")
    release = models.ForeignKey(Release, models.PROTECT, null=True, related_name="tracks")
    follows_releases = models.BooleanField(default=True)
    # Teams get its train split, and a development phase is scored on its dev split.
    training = models.ForeignKey(Release, models.PROTECT, null=True, related_name="+")
    keep_implicit = models.BooleanField(default=False)
    keep_neutral = models.BooleanField(default=False)
    # The last pooling job, the depth and runs of the last successful one, and the cost by depth.
    pool_job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    depth = models.PositiveIntegerField(default=0)
    pooled_runs = models.JSONField(default=list)
    pool_costs = models.JSONField(default=list)
    # Its `scoring` when the results were last published.
    published_scoring = models.JSONField(default=dict)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "kind", "name"], name="track_name")
        ]

    @property
    def scheme(self) -> Kind:
        return with_scheme(self.kind, self.scheme_json)

    @property
    def task(self) -> scoring.TrackType:
        return scoring.track_type(self.kind, self.scheme, self.without)

    @property
    def scored_scheme(self) -> Kind:
        """What a run holds."""
        if not (task := self.task).scheme:
            return self.scheme
        return (
            task.row_kind if task.has_marks else replace(self.scheme, fields=task.row_kind.fields)
        )

    @property
    def split(self) -> str | None:
        return TEST if self.test_release_id else None

    @property
    def title(self) -> "StrOrPromise":
        return self.name or KIND_NAMES[self.kind]

    @property
    def hint(self) -> "StrOrPromise":
        if not self.scheme_json:
            return TRACK_HINTS[self.kind]
        kind = self.scored_scheme
        names = [field_title(span) for span in kind.mark_spans if not span.hidden]
        if kind.marks_field and not kind.polarity_from:
            names.append(str(FIELD_NAMES["polarity"]))
        names += map(field_title, kind.mark_fields)
        if kind.has_labels and not kind.fixed_labels:
            names.append(str(_("Label")))
        names += map(field_title, kind.fields)
        return _("To predict: %(parts)s") % {"parts": " · ".join(names)}

    @property
    def options(self) -> dict[str, bool]:
        return {"keep_implicit": self.keep_implicit, "keep_neutral": self.keep_neutral}

    @property
    def scoring(self) -> dict[str, Any]:
        """The settings that its results depend on."""
        return {name: getattr(self, name) for name in _SCORING}

    def as_published(self) -> Self:
        """A read-only copy with the published settings. Never save it."""
        track = copy(self)
        for name, value in self.published_scoring.items():
            setattr(track, name, value)
        return track

    def release_for(self, phase: Phase) -> Release | None:
        return self.training if phase.is_development else self.release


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
