from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.projects import Member, Project, Topic
from annotation.titles import BASIS_NAMES
from corpus.models import Sentence

# For keys that only the preparation job writes, a row for each sentence. Checking them in the
# database would double its time, and no judgment depends on them alone.
DERIVED: dict[str, Any] = {"db_constraint": False, "db_index": False}


class Item(models.Model):
    """What people label. Only `queue.state.advance` changes its state and gold."""

    class State(models.TextChoices):
        CALIBRATION = "calibration", _("In calibration")
        OPEN = "open", _("Waiting for answers")
        THIRD = "third", _("Waiting for a third answer")
        DISPUTED = "disputed", _("Waiting for a ruling")
        SETTLED = "settled", _("Settled")

    project = models.ForeignKey(Project, models.PROTECT, related_name="items", **DERIVED)
    position = models.PositiveIntegerField()
    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="+")
    key = models.CharField(max_length=220)
    text = models.TextField()
    # `opening_of(text)`, so that a short file of labels need not be matched with every item.
    opening = models.IntegerField(default=0, db_default=0)
    # A retrieval item is a whole document under a topic; `sentence` is the document's first.
    topic = models.ForeignKey(Topic, models.PROTECT, null=True, related_name="items", **DERIVED)
    # The span in `text` of the word to be judged, if the item is a candidate word.
    candidate = models.JSONField(null=True)
    # Its id in the project that its answers were exported from.
    former_id = models.BigIntegerField(null=True)
    is_check = models.BooleanField(default=False, db_default=False)
    state = models.CharField(max_length=12, choices=State, default=State.OPEN)
    round = models.PositiveSmallIntegerField(default=1)
    # When someone last revised their answer too late to change the gold; a ruling clears it.
    flagged_at = models.DateTimeField(null=True)
    gold = models.ForeignKey(
        "Resolution", models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "position"], name="item_position"),
            models.CheckConstraint(
                condition=models.Q(state="settled", gold__isnull=False)
                | ~models.Q(state="settled") & models.Q(gold__isnull=True),
                name="gold_when_settled",
            ),
        ]
        indexes = [
            models.Index(fields=["project", "state", "position"], name="items_by_state"),
            models.Index(
                fields=["project", "position"],
                condition=models.Q(flagged_at__isnull=False),
                name="flagged_items",
            ),
            models.Index(fields=["project"], condition=models.Q(is_check=True), name="check_items"),
        ]

    @property
    def share_key(self) -> int:
        """What `queue.shares` draws on, so that a moved item stays in the same shares."""
        return self.former_id or self.pk

    @property
    def candidate_word(self) -> str:
        return self.text[slice(*self.candidate)] if self.candidate else ""


class Occurrence(models.Model):
    """A sentence that an item stands for. Identical sentences share one item."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="occurrences", **DERIVED)
    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="+", **DERIVED)
    item = models.ForeignKey(Item, models.PROTECT, related_name="occurrences", db_constraint=False)

    class Meta:
        indexes = [models.Index(fields=["project", "sentence"], name="occurrences_in_order")]


class LabelOf(models.Func):
    """Several times quicker on SQLite than Django's look-up, which allows for any type of value."""

    template = "(%(expressions)s ->> 'label')"
    output_field = models.TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "json_extract(%(expressions)s, '$.label')"
        return self.as_sql(compiler, connection, template=template, **context)


class Resolution(models.Model):
    """An item's gold at some time. Appended, never edited."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="resolutions")
    round = models.PositiveSmallIntegerField()
    answer = models.JSONField()
    # See `queue.digests`. Empty if the scheme had no fields.
    digest = models.TextField(default="", db_default="")
    basis = models.CharField(max_length=10, choices=BASIS_NAMES)
    # Whoever fixed it, by ruling, ending calibration or importing. Votes then do not count.
    ruled_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    # The model whose vote helped to make it.
    model = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+", db_index=False)
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["basis", "item"], name="gold_by_basis"),
            models.Index(LabelOf("answer"), models.F("item"), name="gold_by_label"),
            models.Index(
                fields=["model"], condition=models.Q(model__isnull=False), name="gold_by_model"
            ),
        ]

    @property
    def is_from_calibration(self) -> bool:
        """The whole team gave this answer. It is not a ruling by whoever ended calibration."""
        return self.basis == "agreed" and self.ruled_by_id is not None


class Suggestion(models.Model):
    """A method's prediction. Never a vote and never edited; an item's newest is the one shown."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="suggestions")
    method = models.CharField(max_length=40)
    answer = models.JSONField()
    confidence = models.FloatField()
