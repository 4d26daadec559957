"""Make the front of the queue ready: its order, if the model chooses that, and its suggestions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from random import Random

from analysis.jobs.learning.work import fingerprint, learner_of
from analysis.jobs.reporting import Reporter
from analysis.methods import Predictor
from analysis.methods.learned import informativeness
from analysis.models.learning import Fit, Learner
from analysis.services.learning import front
from analysis.services.learning.offering import store_suggestions
from analysis.services.learning.upkeep import has_use_for_predictions
from annotation.models import Item, Project
from annotation.progress import item_count
from baobian.batching import batches
from baobian.jobs.attempt import Attempt

# So many reserves are made ready at once, and a job is needed only when one is left.
RESERVES = 4
# Active ordering chooses among so many times the items that it puts first.
_CHOICE = 5
_ITEMS_A_STEP = 100
_REMEMBERED = 2000


class _SwitchedError(Exception):
    """The organizer has changed a switch. The sweep starts another job if one is wanted."""


class Server:
    def __init__(self, attempt: Attempt, fit: Fit, predictor: Predictor, progress: float) -> None:
        self._attempt, self._fit, self._predictor = attempt, fit, predictor
        self._progress = Reporter(attempt, progress, progress)
        self._learner = learner_of(attempt)
        self._project = self._learner.project

    def serve(self) -> None:
        learner, project = self._learner, self._project
        if not has_use_for_predictions(learner):
            return
        depth, served = RESERVES * front.reserve_of(project), set(learner.served)
        with suppress(_SwitchedError):
            if learner.orders_actively:
                self._reorder(depth)
            coming = front.coming_items(project, depth)
            if project.suggest_to != Project.SuggestTo.NOBODY:
                self._suggest([item for item in coming if item not in served])
            ahead = set(coming)
            behind = [item for item in learner.served if item not in ahead][-_REMEMBERED:]
            with self._step():
                Learner.objects.filter(pk=learner.pk).update(served=behind + coming)

    def _suggest(self, item_ids: Sequence[int]) -> None:
        # On a text that it was taught, such as a reopened item's, it would repeat someone's answer.
        taught = set(self._fit.taught)
        for batch in batches(item_ids, _ITEMS_A_STEP):
            texts = {pk: text for pk, text in _texts(batch) if fingerprint(text) not in taught}
            predictions = self._predictor.predict(list(texts.values()))
            by_item = dict(zip(texts, predictions, strict=True))
            with self._step():
                store_suggestions(self._project, self._fit.method, by_item, gives_way=True)

    def _reorder(self, depth: int) -> None:
        project, worth = self._project, dict[int, float]()
        before = front.promoted_items(project)
        for batch in batches(list({*before, *self._candidates(depth)}), _ITEMS_A_STEP):
            self._progress.pulse()
            texts = dict(_texts(batch))
            worth.update(
                zip(texts, informativeness(self._predictor, [*texts.values()]), strict=True)
            )
        best = sorted(worth, key=lambda item: (-worth[item], item))[:depth]
        positions = {item: rank - len(best) for rank, item in enumerate(best)}
        for batch in batches(best, _ITEMS_A_STEP):
            with self._step(reorders=True):
                front.promote({item: positions[item] for item in batch})
        for batch in batches([item for item in before if item not in positions], _ITEMS_A_STEP):
            with self._step():
                front.demote(batch)

    def _candidates(self, depth: int) -> Iterator[int]:
        """Drawn from the whole project. The next in order make up for what is done already."""
        project, size = self._project, _CHOICE * depth
        in_order = front.untouched(project).order_by("position").values_list("item", flat=True)
        first = list(in_order[: size + 1])
        if len(first) <= size:
            yield from first
            return
        yield from first[:depth]
        positions = range(1, item_count(project) + 1)
        for batch in batches(Random().sample(positions, size), _ITEMS_A_STEP):
            drawn = project.items.filter(position__in=batch)
            rows = drawn.values_list("pk", "ticket__seat", "ticket__lane")
            yield from (pk for pk, seat, lane in rows if (seat, lane) == (1, ""))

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


def _texts(item_ids: Sequence[int]) -> list[tuple[int, str]]:
    return list(Item.objects.filter(pk__in=item_ids).values_list("pk", "text"))
