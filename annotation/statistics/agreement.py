"""Agreement between each item's first two answers."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain, combinations, islice
from math import comb
from typing import Any

from annotation.agreement import AgreementCounts, cohen_kappa
from annotation.agreement.labels import ratio
from annotation.models import Project
from annotation.statistics.queries import answer_reader, as_text, votes_in_batches

# By whether either person was shown a suggestion.
GROUPS = {"all": (False, True), "unaided": (False,), "suggested": (True,)}

# The key is whether a suggestion was shown, and the members in the first and second seats.
CountsByPair = Mapping[tuple[bool, int, int], AgreementCounts]
Pair = tuple[int, int]
# All pairs of 25 people. 200 people would have 19,900 pairs.
MAX_PAIRS = 300


def agreement_statistics(project: Project) -> dict[str, Any]:
    by_pair, voters = _count(project)
    members = project.members.order_by("user__username").values_list("pk", "user__username")
    names = {pk: name for pk, name in members if pk in voters}
    return {name: _describe(project, by_pair, shown, names) for name, shown in GROUPS.items()}


def _count(project: Project) -> tuple[CountsByPair, set[int]]:
    read, kind = answer_reader(project), project.scheme
    by_pair: dict[tuple[bool, int, int], AgreementCounts] = defaultdict(
        lambda: AgreementCounts(kind)
    )
    voters = set()
    for votes in votes_in_batches(project):
        seats: dict[int | None, dict[int, tuple[int, int | None, str]]] = {1: {}, 2: {}}
        rows = votes.filter(seat__lte=2).values_list(
            "item", "seat", "member", "suggestion", as_text("judgment__answer")
        )
        for item, seat, member, suggestion, answer in rows:
            seats[seat][item] = member, suggestion, answer
            voters.add(member)
        both = ((one, seats[2][item]) for item, one in seats[1].items() if item in seats[2])
        cases = Counter(
            (bool(shown or also_shown), first, second, answer, other_answer)
            for (first, shown, answer), (second, also_shown, other_answer) in both
        )
        for (suggested, first, second, answer, other_answer), times in cases.items():
            by_pair[suggested, first, second].add(read(answer), read(other_answer), times=times)
    return by_pair, voters


def _describe(
    project: Project, by_pair: CountsByPair, shown: tuple[bool, ...], names: Mapping[int, str]
) -> dict[str, Any]:
    kind = project.scheme
    team, order = AgreementCounts(kind), {pk: number for number, pk in enumerate(names)}
    shared: dict[Pair, list[tuple[AgreementCounts, bool]]] = defaultdict(list)
    for (suggested, first, second), counts in by_pair.items():
        if suggested in shown:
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
        alike = ratio(counts.identical, counts.table.total())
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
