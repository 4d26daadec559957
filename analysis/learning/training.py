"""Fit a project's model, adopt it if it beats the one in use, and suggest for the next items."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from operator import itemgetter
from random import Random
from typing import NamedTuple
from zlib import crc32

from django.core.files.base import ContentFile
from django.urls import reverse

from analysis.learning import priority
from analysis.learning.learners import (
    current_model,
    discard_files,
    is_blank,
    load_lexicons,
    predictor_of,
    revisions_of,
    stored_lexicons,
)
from analysis.learning.retraining import gold_count, needs_predictions, next_gold_after
from analysis.learning.suggesting import store_suggestions
from analysis.methods import LabelledText, Prediction, Predictor, fit_method
from analysis.methods.learned import LEARNED, blank_model, dump_model, informativeness, quality
from analysis.methods.lexicon import LEXICON
from analysis.methods.resources import Lexicon
from analysis.methods.schemes import added_parts, as_suggestion, context_of, needs_examples
from analysis.models.learning import Fit, Learner
from analysis.progress import ProgressReporter
from analysis.samples import DEFAULT_TEXTS, item_rows, rows_of, sample
from annotation.formats.offsets import without_spaces
from annotation.models import Item, Project
from annotation.queue.counts import item_count
from baobian.batching import batches
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.attempt import Attempt
from baobian.models import Job
from baobian.uploads import stored
from corpus.text.folding import fold

_HELD_SHARE, MAX_HELD_OUT, _MIN_HELD = 0.2, 1000, 5
_HASH_BUCKETS = 1 << 16

# This many reserves are prepared at once, and a job is needed only when one is left.
RESERVES = 4
# Active ordering considers this many candidates for each item that it puts first.
_CANDIDATES_AN_ITEM = 5
_ITEMS_PER_STEP = 100
_REMEMBERED = 2000


class GoldExample(NamedTuple):
    item: int
    resolution: int
    example: LabelledText


def learner_of(attempt: Attempt, *, locked: bool = False) -> Learner:
    learners = Learner.objects.select_for_update(no_key=True) if locked else Learner.objects.all()
    if not (learner := learners.filter(pk=attempt.job.parameters["project"]).first()):
        raise ConflictError(gettext_noop("The project has been deleted."))
    return learner


def fingerprint(text: str) -> int:
    """The same for texts that differ only in spacing, width, case or script."""
    return crc32(without_spaces(fold(text)).encode())


def _item_print(text: str) -> int:
    """A text in another context is another item."""
    return fingerprint("".join((*context_of(text), text)))


def settled_gold(project: Project, progress: ProgressReporter) -> list[GoldExample]:
    """All of it, or a sample of a large project's. Answers that are not gold are never read."""
    columns = ("text", "gold__answer", "pk", "gold")
    rows = item_rows(project, *columns, progress=progress.pulse, gold__isnull=False)
    labels, load = project.labels, project.scheme.load
    return [
        GoldExample(item, resolution, LabelledText(text, load(answer)))
        for text, answer, item, resolution in sample(rows, itemgetter(0), DEFAULT_TEXTS, 0)[0]
        if answer.get("label") in (*labels, None)
    ]


def some_texts(project: Project, progress: ProgressReporter) -> list[str]:
    rows = item_rows(project, "text", progress=progress.pulse)
    return [text for (text,) in sample(rows, itemgetter(0), DEFAULT_TEXTS, 0)[0]]


def learning_page(job: Job) -> str:
    return reverse("learning", args=[job.parameters["project"]])


class Trainer:
    """Holds the model in use, and replaces it when a new one scores higher."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        learner = learner_of(attempt)
        self._project = learner.project
        chosen = stored_lexicons(learner.lexicons)
        self._revisions, self._lexicons = revisions_of(chosen), load_lexicons(chosen)
        self.fit, self.predictor = _in_use(learner) or self._begin()

    def improve(self) -> bool:
        """Returns whether the model has changed."""
        attempt, project, progress = (
            self._attempt,
            self._project,
            ProgressReporter(self._attempt, 0.3, 0.9),
        )
        if (count := gold_count(project)) < learner_of(attempt).next_gold:
            return False
        examples = [gold.example for gold in settled_gold(project, progress)]
        # The share only shrinks, so what is held out now was held out from the model in use too.
        share = min(self.fit.held_share, MAX_HELD_OUT / max(count, 1))
        held = [each for each in examples if split_value(each.text) < share]
        rest = [each for each in examples if split_value(each.text) >= share]
        schedule = {"next_gold": next_gold_after(project, count), "count_at": 0}
        if len(held) < _MIN_HELD or not rest:
            with attempt.step(cursor=0, progress=progress.reached):
                Learner.objects.filter(pk=project.pk).update(**schedule)
            return False
        predictor = _fit(project, rest, self._lexicons, progress)
        score, rival_score = quality(predictor, held), quality(self.predictor, held)
        fit = self._draft(LEARNED.name, len(rest), share)
        fit.held_out, fit.score, fit.rival_score = len(held), score, rival_score
        if score <= rival_score:
            with attempt.step(cursor=0, progress=progress.reached):
                learner_of(attempt, locked=True)
                fit.save()
                Learner.objects.filter(pk=project.pk).update(**schedule)
            return False
        fit.taught = list({_item_print(each.text) for each in rest})
        self._adopt(fit, predictor, progress.reached, schedule)
        self.fit, self.predictor = fit, predictor
        return True

    def _begin(self) -> tuple[Fit, Predictor]:
        """With no gold, `learned` answers as `lexicon` does, and can be stored."""
        progress = ProgressReporter(self._attempt, 0, 0.2)
        project = self._project
        if needs_examples(project.scheme):
            predictor = blank_model(project.scheme, project.labels)
        else:
            predictor = _fit(project, (), self._lexicons, progress)
        fit = self._draft(LEXICON.name, 0, _HELD_SHARE)
        self._adopt(fit, predictor, progress.reached, {"next_gold": 0, "count_at": 0})
        return fit, predictor

    def _draft(self, method: str, trained_on: int, share: float) -> Fit:
        return Fit(
            learner_id=self._project.pk,
            method=method,
            labels=self._project.labels,
            lexicons=self._revisions,
            trained_on=trained_on,
            held_share=share,
        )

    def _adopt(
        self, fit: Fit, predictor: Predictor, progress: float, schedule: dict[str, int]
    ) -> None:
        with (
            stored(ContentFile(dump_model(predictor))) as name,
            self._attempt.step(cursor=0, progress=progress),
        ):
            learner = learner_of(self._attempt, locked=True)
            discard_files(learner.fits.all())
            learner.fits.exclude(file="").update(file="", taught=[])
            fit.file, fit.is_adopted = name, True
            parts = added_parts(predictor.kind)
            fit.predicts = [part.name for part in parts if part not in predictor.left_out]
            fit.save()
            Learner.objects.filter(pk=learner.pk).update(fit=fit, served=[], **schedule)


def _in_use(learner: Learner) -> tuple[Fit, Predictor] | None:
    """A model that no longer fits, or that an upgrade has outdated, is made again."""
    if fit := current_model(learner):
        with suppress(InputError):
            return fit, predictor_of(fit, learner.project.scheme)
    return None


def split_value(text: str) -> float:
    """From 0 to 1. It depends on the text, so a copy of a held-out sentence is held out too."""
    return fingerprint(text) % _HASH_BUCKETS / _HASH_BUCKETS


def _fit(
    project: Project,
    examples: Sequence[LabelledText],
    lexicons: Sequence[Lexicon],
    progress: ProgressReporter,
) -> Predictor:
    return fit_method(
        LEARNED.name,
        project.scheme,
        texts=some_texts(project, progress),
        examples=examples,
        labels=project.labels,
        lexicons=lexicons,
        dictionary=project.corpus.dictionary,
        progress=progress,
        allow_neutral=project.allow_neutral,
    )


class _SwitchedError(Exception):
    """The organizer has changed a setting. The sweep starts another job if one is wanted."""


class Suggester:
    """Prepares the next items: their order, if the model chooses it, and their suggestions."""

    def __init__(self, attempt: Attempt, fit: Fit, predictor: Predictor, progress: float) -> None:
        self._attempt, self._fit, self._predictor = attempt, fit, predictor
        self._progress = ProgressReporter(attempt, progress, progress)
        self._learner = learner_of(attempt)
        self._project = self._learner.project

    def serve(self) -> None:
        learner, project = self._learner, self._project
        if not needs_predictions(learner):
            return
        depth, served = RESERVES * priority.reserve_of(project), set(learner.served)
        with suppress(_SwitchedError):
            answers = not is_blank(self._fit, project.scheme)
            if answers and learner.orders_actively:
                self._reorder(depth)
            coming = priority.coming_items(project, depth)
            if answers and project.suggest_to != Project.SuggestTo.NOBODY:
                self._suggest([item for item in coming if item not in served])
            ahead = set(coming)
            behind = [item for item in learner.served if item not in ahead][-_REMEMBERED:]
            with self._step():
                Learner.objects.filter(pk=learner.pk).update(served=behind + coming)

    def _suggest(self, item_ids: Sequence[int]) -> None:
        # On a training text, such as a reopened item's, the model would repeat someone's answer.
        taught = set(self._fit.taught)
        kind, allow_neutral = self._project.scheme, self._project.allow_neutral
        for batch in batches(item_ids, _ITEMS_PER_STEP):
            texts = {pk: text for pk, text in self._texts(batch) if _item_print(text) not in taught}
            predictions = self._predictor.predict(list(texts.values()))
            by_item = {
                pk: Prediction(as_suggestion(kind, answer, allow_neutral=allow_neutral), confidence)
                for pk, (answer, confidence) in zip(texts, predictions, strict=True)
            }
            with self._step():
                store_suggestions(self._project, self._fit.method, by_item, gives_way=True)

    def _reorder(self, depth: int) -> None:
        project, scores = self._project, dict[int, float]()
        before = priority.promoted_items(project)
        for batch in batches(list({*before, *self._candidates(depth)}), _ITEMS_PER_STEP):
            self._progress.pulse()
            texts = dict(self._texts(batch))
            scores.update(
                zip(texts, informativeness(self._predictor, [*texts.values()]), strict=True)
            )
        best = sorted(scores, key=lambda item: (-scores[item], item))[:depth]
        positions = {item: rank - len(best) for rank, item in enumerate(best)}
        for batch in batches(best, _ITEMS_PER_STEP):
            with self._step(reorders=True):
                priority.set_priority(project, {item: positions[item] for item in batch})
        for batch in batches([item for item in before if item not in positions], _ITEMS_PER_STEP):
            with self._step():
                priority.demote(project, batch)

    def _candidates(self, depth: int) -> Iterator[int]:
        """A random sample of the project, and the next items in case most of it is done."""
        project, size = self._project, _CANDIDATES_AN_ITEM * depth
        in_order = (
            priority.unassigned_tickets(project).order_by("position").values_list("item", flat=True)
        )
        first = list(in_order[: size + 1])
        if len(first) <= size:
            yield from first
            return
        yield from first[:depth]
        positions = range(1, item_count(project) + 1)
        for batch in batches(Random().sample(positions, size), _ITEMS_PER_STEP):
            drawn = project.items.filter(position__in=batch)
            rows = drawn.values_list("pk", "ticket__seat", "ticket__lane")
            yield from (pk for pk, *ticket in rows if ticket == [1, ""])

    @contextmanager
    def _step(self, *, reorders: bool = False) -> Iterator[None]:
        with self._attempt.step(cursor=0, progress=self._progress.reached):
            if reorders:  # A project is locked before its learner.
                unmarked = Project.objects.filter(pk=self._project.pk, was_reordered=False)
                unmarked.update(was_reordered=True)
            now = learner_of(self._attempt, locked=True)
            if not now.is_on or now.orders_actively != self._learner.orders_actively:
                raise _SwitchedError
            yield

    def _texts(self, item_ids: Sequence[int]) -> list[tuple[int, str]]:
        rows = rows_of(self._project, Item.objects.filter(pk__in=item_ids), "text", "pk")
        return [(pk, text) for text, pk in rows]
