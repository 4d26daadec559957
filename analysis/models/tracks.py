from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from django.db import models
from django.utils.translation import gettext_lazy as _

from analysis import scoring
from analysis.models.campaigns import Campaign, Phase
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


TRACK_HINTS = {
    "word": _("Find each domain's opinion words and their polarity. Judged from a pool."),
    "sentence": _("Find the sentences that express an opinion, and their polarity."),
    "triple": _("Find each opinion's target, phrase and polarity."),
    "retrieval": _("Find the documents that express an opinion on each topic. Judged from a pool."),
    "emotion": _("Classify the emotion of each sentence."),
}
_SCORING = ("release_id", "training_id", "keep_implicit", "keep_neutral", "depth", "topics")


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
