"""Each model's agreement with people, its audit, the answers it saved, and whether it passes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import orjson
from django.db.models import Count

from annotation.agreement import AgreementCounts
from annotation.agreement.alternative import EPSILONS, MIN_ITEMS, AlternativeTest
from annotation.agreement.audit import Audit
from annotation.agreement.labels import ratio
from annotation.consensus import settle
from annotation.kinds.answers import Answer
from annotation.models import Assignment, Item, Member, Project
from annotation.queue.shares import seats_of
from annotation.statistics.queries import answer_reader, as_text, first_seats, votes_in_batches

State, Purpose = Assignment.State, Assignment.Purpose
_CATEGORIES = {
    "counted": State.COUNTED,
    "stored": State.NOTED,
    "late": State.LATE,
    "failed": State.SKIPPED,
    "withdrawn": State.WITHDRAWN,
}
_MAX_SOURCES = 10


class _Vote(NamedTuple):
    seat: int | None
    member: int
    purpose: str
    state: str
    suggestion: int | None
    answer: str
    source: str | None


class _Item(NamedTuple):
    """Items that are alike are counted together, so it has no id."""

    seats: int
    state: str
    gold: str | None
    helped_by: int | None
    votes: tuple[_Vote, ...]


class _ModelCounts:
    def __init__(self, project: Project, names: Mapping[int, str]) -> None:
        self.project, self.kind, self.names = project, project.scheme, names
        self.read = answer_reader(project)
        self.agreement, self.audit = AgreementCounts(self.kind), Audit(self.kind)
        self.test = AlternativeTest(self.kind)
        self.sources: Counter[str] = Counter()
        self.helped = 0

    def add(self, item: _Item, own: _Vote, people: Sequence[_Vote], times: int) -> None:
        self.sources[own.source or "{}"] += times
        self.helped += times * (item.helped_by == own.member)
        # A third person answers only after a disagreement, and a suggestion may be this model's.
        blind = {
            self.names[vote.member]: self.read(vote.answer)
            for vote in people
            if (vote.seat or 0) <= first_seats(self.project) and not vote.suggestion
        }
        model = self.read(own.answer)
        for answer in blind.values():
            self.agreement.add(model, answer, times=times)
        self.test.add(model, blind, times)
        if own.state == State.NOTED and len(blind) == item.seats > 1:
            answers, gold = list(blind.values()), self.read(item.gold) if item.gold else None
            self.audit.add(model, answers, gold, self._replay(model, answers), times)

    def _replay(self, model: Answer, people: Sequence[Answer]) -> Answer | None:
        """The model takes the first seat. Of two people, the one who lost it answers third."""
        votes_decide = self.project.arbitration == Project.Arbitration.VOTE
        third = people[:1] if votes_decide and self.project.third_seat else ()
        outcome = settle(self.kind, [model, *people[1:], *third], len(people))
        return outcome.answer if outcome and (votes_decide or outcome.basis == "agreed") else None

    def result(self) -> dict[str, Any]:
        sources = self.sources.most_common(_MAX_SOURCES)
        return {
            "sources": [{"source": orjson.loads(each), "answers": n} for each, n in sources],
            "gold_helped": self.helped,
            "agreement": self.agreement.of_pair(),
            "audit": self.audit.result(),
            "test": {name: self.test.result(epsilon) for name, epsilon in EPSILONS.items()},
        }


def model_statistics(project: Project) -> dict[str, Any]:
    """For every model, also those that were removed."""
    members = project.members.select_related("user").order_by("-is_active", "user__username")
    if not (models := [each for each in members if each.role == Member.Role.MODEL]):
        return {"models": []}
    names = {each.pk: each.user.username for each in members}
    counts = {each.pk: _ModelCounts(project, names) for each in models}
    # By the seated model, or None: the items by how many answers they took from people.
    costs: dict[int | None, Counter[int]] = defaultdict(Counter)
    for item, times in _items(project):
        people = [v for v in item.votes if v.purpose == Purpose.VOTE and v.state == State.COUNTED]
        seated = None
        for vote in item.votes:
            if vote.purpose == Purpose.MODEL and vote.member in counts:
                counts[vote.member].add(item, vote, people, times)
                seated = vote.member if vote.seat else seated
        if len(people) + bool(seated) >= item.seats > 1:
            costs[seated][len(people) + (item.state == Item.State.THIRD)] += times
    return {
        "models": [
            {"username": each.user.username, "is_active": each.is_active, "answers": _answers(each)}
            | counts[each.pk].result()
            | {"saved": _saved(costs[each.pk], costs[None], first_seats(project))}
            for each in models
        ]
    }


def _items(project: Project) -> Iterator[tuple[_Item, int]]:
    columns = (
        *("item", "item__former_id", "item__state"),
        *(as_text("item__gold__answer"), "item__gold__model"),
        *("seat", "member", "purpose", "state", "suggestion"),
        *(as_text("judgment__answer"), as_text("judgment__source")),
    )
    for votes in votes_in_batches(project, (State.COUNTED, State.NOTED, State.LATE)):
        by_item = defaultdict(list)
        for row in votes.values_list(*columns):
            by_item[row[:5]].append(_Vote(*row[5:]))
        yield from Counter(
            _Item(seats_of(project, former or pk), state, gold, helped_by, _in_seat_order(given))
            for (pk, former, state, gold, helped_by), given in by_item.items()
        ).items()


def _in_seat_order(votes: list[_Vote]) -> tuple[_Vote, ...]:
    return tuple(sorted(votes, key=lambda vote: vote.seat or 0))


def _answers(model: Member) -> dict[str, int]:
    found = dict(model.assignments.values_list("state").annotate(Count("pk")))
    return {name: found.get(state, 0) for name, state in _CATEGORIES.items()}


def _saved(beside: Counter[int], alone: Counter[int], seats: int) -> dict[str, Any]:
    """Until enough items had people alone, those are taken to need no third answer."""
    n, spent = beside.total(), _sum(beside)
    usual = _sum(alone) / alone.total() if alone.total() >= MIN_ITEMS else seats
    return {
        "n": n,
        "answers": round(usual * n - spent),
        "with_model": ratio(spent, n),
        "people_alone": usual,
        "is_measured": alone.total() >= MIN_ITEMS,
    }


def _sum(counts: Counter[int]) -> int:
    return sum(value * count for value, count in counts.items())
