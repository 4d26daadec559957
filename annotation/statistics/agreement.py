"""Agreement among the people who gave each item's first answers."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import partial
from itertools import chain, combinations, islice
from math import comb
from typing import Any, NamedTuple

from annotation.agreement import AgreementCounts, cohen_kappa
from annotation.agreement.labels import ratio
from annotation.models import Project
from annotation.statistics.queries import answer_reader, as_text, first_seats, first_votes

# By whether any of the people was shown a suggestion.
GROUPS = {"all": (False, True), "unaided": (False,), "suggested": (True,)}

Pair = tuple[int, int]
# All pairs of 25 people. 200 people would have 19,900 pairs.
MAX_PAIRS = 300


class _Counts(NamedTuple):
    # By whether a suggestion was shown, whether the item is also in `crowds`, and the two members.
    by_pair: dict[tuple[bool, bool, int, int], AgreementCounts]
    # The items with more than two answers, whose α is no sum over their pairs.
    crowds: dict[bool, AgreementCounts]
    voters: set[int]


def agreement_statistics(project: Project) -> dict[str, Any]:
    counts = _count(project)
    members = project.members.order_by("user__username").values_list("pk", "user__username")
    names = {pk: name for pk, name in members if pk in counts.voters}
    return {name: _describe(project, counts, shown, names) for name, shown in GROUPS.items()}


def _count(project: Project) -> _Counts:
    read, empty = answer_reader(project), partial(AgreementCounts, project.scheme)
    counts = _Counts(defaultdict(empty), defaultdict(empty), set())
    for votes in first_votes(project):
        seats: list[dict[int, Any]] = [{} for _ in range(first_seats(project))]
        columns = ("item", "seat", "member", "suggestion", as_text("judgment__answer"))
        aided = set()
        for item, seat, member, suggestion, answer in votes.values_list(*columns):
            seats[seat - 1][item] = member, answer
            if suggestion:
                aided.add(item)
        counts.voters.update(member for seat in seats for member, _ in seat.values())
        items = set().union(*seats)
        by_item = zip(*(map(seat.get, items) for seat in seats), strict=True)
        cases = Counter(zip(map(aided.__contains__, items), by_item, strict=True))
        for (suggested, case), times in cases.items():
            given: Any = case if all(case) else list(filter(None, case))
            if is_crowd := len(given) > 2:
                counts.crowds[suggested].add(*(read(text) for _, text in given), times=times)
            for (first, one), (second, other) in combinations(given, 2):
                pair = counts.by_pair[suggested, is_crowd, first, second]
                pair.add(read(one), read(other), times=times)
    return counts


def _describe(
    project: Project, found: _Counts, shown: tuple[bool, ...], names: Mapping[int, str]
) -> dict[str, Any]:
    kind = project.scheme
    team, order = AgreementCounts(kind), {pk: number for number, pk in enumerate(names)}
    shared: dict[Pair, list[tuple[AgreementCounts, bool]]] = defaultdict(list)
    for suggested in shown:
        team.include(found.crowds[suggested])
    for (suggested, is_crowd, first, second), counts in found.by_pair.items():
        if suggested in shown:
            if not is_crowd:
                team.include(counts)
            # Kappa needs each person's labels on one side, whichever seat they had.
            mirrored = order[first] > order[second]
            shared[(second, first) if mirrored else (first, second)].append((counts, mirrored))

    def counts_of(pair: Pair) -> AgreementCounts:
        both = AgreementCounts(kind)
        for counts, mirrored in shared.get(pair, ()):
            both.include(counts, mirrored=mirrored)
        return both

    def worst_first(pair: Pair) -> tuple[bool, float, int, int]:
        counts = counts_of(pair)
        alike = ratio(counts.identical, counts.items)
        kappa = cohen_kappa(counts.table) if kind.has_labels else alike
        return kappa is None, kappa or 0, order[pair[0]], order[pair[1]]

    unpaired = (pair for pair in combinations(names, 2) if pair not in shared)
    listed = islice(chain(sorted(shared, key=worst_first), unpaired), MAX_PAIRS)
    return team.of_team() | {
        "pairs": [
            {"people": [names[pk] for pk in pair]} | counts_of(pair).of_pair() for pair in listed
        ],
        "pairs_in_all": comb(len(names), 2),
    }
