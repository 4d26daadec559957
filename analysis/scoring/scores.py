"""Count a run's matches with the gold, and turn the counts into measures."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, filterfalse, repeat
from operator import itemgetter
from statistics import fmean
from typing import Any, NamedTuple

from analysis.scoring.claims import ID, SCORE, SUBJECT, Claim
from analysis.scoring.gold import Gold
from analysis.scoring.matching import Matches, match
from analysis.scoring.measures import (
    COAE,
    COUNTED,
    ITEMS,
    MARKS,
    Array,
    Criterion,
    Key,
    Keys,
    cutoff,
)
from analysis.scoring.partial_credit import partial_matches
from analysis.scoring.ranking import UNJUDGED, rank_measures
from analysis.scoring.runs import ParsedRun
from analysis.scoring.tallies import MarkKeys, Sides
from analysis.scoring.units import COUNTS, TOPICS, UnitCounts, share, value_of
from baobian.batching import without_garbage_collection

_pair = itemgetter(ID, SUBJECT)
# The run's and the gold's.
Claims = tuple[Sequence[Claim], Sequence[Claim]]


class Scores(NamedTuple):
    summary: dict[str, Any]
    units: UnitCounts


def score(
    run: ParsedRun, gold: Gold, *, keep_implicit: bool = False, keep_neutral: bool = False
) -> Scores:
    with without_garbage_collection():
        scorer = _Scorer(run, gold, scored_claims(run, gold, keep_implicit, keep_neutral))
        for criterion in gold.track.criteria:
            scorer.add(criterion)
        domains = {name: scorer.measures(name) for name in sorted(scorer.domain_numbers) if name}
        overall = scorer.measures(None)
        parts = list(domains.values()) or [overall]
        summary: dict[str, Any] = {
            "overall": overall,
            "macro": {name: fmean(part[name] for part in parts) for name in overall},
            "domains": domains,
            "counts": _counts(run, gold),
        }
    if gold.track.key_measures:
        summary["main"] = gold.track.primary
    return Scores(summary, scorer.units)


def scored_claims(
    run: ParsedRun, gold: Gold, keep_implicit: bool, keep_neutral: bool
) -> dict[str, Claims]:
    """By what a criterion reads. What is outside a pool stays, and is wrong, as in trec_eval."""
    track, given = gold.track, run.claims
    if run.track_name != track.name:
        raise ValueError(f"A {run.track_name} run cannot be scored on {track.name} gold.")
    if track.has_topics:
        given = [claim for claim in given if claim[SUBJECT] in gold.domains]
    if gold.is_pooled:
        given = [claim for claim in given if _pair(claim) not in gold.unresolved]
        if not track.has_topics:
            domains, known = set(gold.domains.values()), gold.domains
            given = [c for c in given if c[ID] in known or run.domains.get(c[ID]) in domains]
    elif not gold.lists_only_opinions:
        given = [claim for claim in given if claim[ID] in gold.texts]
    keep = keep_implicit, keep_neutral
    found = {COAE: (track.counted(given, *keep), track.counted(gold.claims, *keep))}
    if track.scheme and track.has_marks:
        found[MARKS] = given, gold.claims
    if track.item_reader:
        judged = set(map(_pair, gold.items))
        found[ITEMS] = [claim for claim in run.items if _pair(claim) in judged], gold.items
    return found


class _Scorer:
    def __init__(self, run: ParsedRun, gold: Gold, claims: Mapping[str, Claims]) -> None:
        import numpy as np

        self.gold, self.track, self.wanted = gold, gold.track, claims[COAE][1]
        given = claims.get(MARKS, claims[COAE])[0]
        self.key_of: Callable[[Any], str] = itemgetter(SUBJECT if self.track.has_topics else ID)
        domains = dict(gold.domains)
        for place in filterfalse(domains.__contains__, map(self.key_of, given)):
            domains[place] = run.domains.get(place, "")
        # A unit has one domain, even if a file spreads a document's sentences over several.
        units = list(zip(map(gold.documents.get, domains, domains), domains.values(), strict=True))
        numbers = {unit: number for number, unit in enumerate(dict.fromkeys(units))}
        self.unit_of = dict(zip(domains, map(numbers.__getitem__, units), strict=True))
        self.units = UnitCounts(
            [name for name, _ in numbers], [domain for _, domain in numbers], {}
        )
        self.domain_numbers = {name: n for n, name in enumerate(dict.fromkeys(domains.values()))}
        self.unit_domains = np.array([self.domain_numbers[d] for d in self.units.domains], int)
        if self.track.has_topics:
            self.units.columns[TOPICS] = np.ones(len(numbers))
        # The number of each unit's ranking: a topic has its own, and documents their domain's.
        self.unit_lists = np.arange(len(numbers)) if self.track.has_topics else self.unit_domains
        self.lists = len(numbers if self.track.has_topics else self.domain_numbers)
        # For each ranking measure, each ranking's value and its weight in the micro average.
        self.ranked: dict[str, tuple[Array, Array]] = {}
        self.found: dict[tuple[Keys, Keys], Matches] = {}
        if MARKS in claims:
            # Ranking scattered the run's marks in memory. A sentence's own keep their order.
            order = np.argsort(self._units(given), kind="stable").tolist()
            claims = {**claims, MARKS: ([given[n] for n in order], claims[MARKS][1])}
        keys = {MARKS: MarkKeys(self.track.row_kind)}
        self.sides = {
            name: Sides(run_side, gold_side, self._units, len(numbers), keys.get(name))
            for name, (run_side, gold_side) in claims.items()
        }

    def add(self, criterion: Criterion) -> None:
        if criterion.tally:
            columns = criterion.tally(self.sides[criterion.reads])
        else:
            columns = self._count(criterion, criterion.keys) if criterion.keys else {}
        self.units.columns |= {criterion.measure(name): each for name, each in columns.items()}

    def _count(self, criterion: Criterion, keys: Keys) -> dict[str, Array]:
        import numpy as np

        found, size = self._find(criterion, keys), len(self.units.names)
        matched = np.bincount(found.given_units[found.is_right], minlength=size).astype(float)
        if criterion.similarity:
            wrong, missed = found.given[~found.is_right], found.wanted[~found.is_found]
            near = list(partial_matches(wrong, missed, criterion.similarity))
            credits = [credit for *_, credit in near]
            matched += np.bincount(self._units([key for key, *_ in near]), credits, size)
        sides = (np.bincount(u, minlength=size) for u in (found.given_units, found.wanted_units))
        if "map" in criterion.statistics:
            self._rank(criterion, found)
        return dict(zip(COUNTS, (matched, *sides), strict=True))

    def measures(self, domain: str | None) -> dict[str, float]:
        number = self.domain_numbers.get(domain) if domain else None
        chosen = slice(None) if number is None else self.unit_domains == number
        sums = {name: column[chosen].sum(axis=0) for name, column in self.units.columns.items()}
        values = {}
        for name, measure in self.track.measures.items():
            if measure.is_testable:
                values[name] = float(value_of(measure.criterion, measure.statistic, sums))
            elif number is None:
                each, weights = self.ranked[name]
                values[name] = float(share(each @ weights, weights.sum()))
            else:
                values[name] = float(self.ranked[name][0][number])
        return values

    def _find(self, criterion: Criterion, keys: Keys) -> Matches:
        rules, sides = (keys, criterion.gold_keys or keys), self.sides[criterion.reads]
        if rules not in self.found:
            self.found[rules] = match(rules[0](sides.given), rules[1](sides.wanted), self._units)
        return self.found[rules]

    def _units(self, keys: Iterable[Key]) -> Array:
        import numpy as np

        return np.fromiter(map(self.unit_of.__getitem__, map(self.key_of, keys)), int)

    def _rank(self, criterion: Criterion, found: Matches) -> None:
        import numpy as np

        statistics = criterion.statistics[len(COUNTED) :]
        given_lists, wanted_lists = (
            self.unit_lists[u] for u in (found.given_units, found.wanted_units)
        )
        if self.gold.is_pooled:
            grades, others = self._pooled_grades(criterion, found)
        else:
            grades = found.is_right.astype(int)
            missed = np.bincount(wanted_lists[~found.is_found], minlength=self.lists).tolist()
            others = {number: [1] * count for number, count in enumerate(missed)}
        lengths = np.bincount(given_lists, minlength=self.lists)
        rankings = np.split(grades[np.argsort(given_lists, kind="stable")], lengths.cumsum())
        values = [
            rank_measures(statistics, rankings[number].tolist(), others.get(number, ()))
            for number in range(self.lists)
        ]
        sizes = np.bincount(wanted_lists, minlength=self.lists)
        for statistic in statistics:
            name, each = criterion.measure(statistic), np.array([v[statistic] for v in values])
            if self.track.has_topics:
                self.units.columns[name] = each
            else:
                weights = lengths if statistic == "judged" else sizes
                self.ranked[name] = each, np.ones(self.lists) if cutoff(statistic) else weights

    def _pooled_grades(
        self, criterion: Criterion, found: Matches
    ) -> tuple[Array, Mapping[int, list[int]]]:
        """The grades of the run's keys, and for each ranking those of its other judged items."""
        import numpy as np

        gains: dict[Key, int] = dict.fromkeys(found.wanted, 1)
        if self.track.has_topics and not criterion.name:
            gains = {_pair(claim): int(claim[SCORE]) for claim in self.wanted if claim[SCORE]}
        judged, given = self.gold.texts, set(found.given)
        grades = [gains.get(key) or (0 if key[:2] in judged else UNJUDGED) for key in found.given]
        taken = {key[:2] for key in chain(given, gains)}
        rejected = zip(filterfalse(taken.__contains__, judged), repeat(0))
        others, lists = defaultdict(list), self.unit_lists.tolist()
        for key, grade in chain(gains.items(), rejected):
            if key not in given:
                others[lists[self.unit_of[self.key_of(key)]]].append(grade)
        return np.array(grades, int), others


def _counts(run: ParsedRun, gold: Gold) -> dict[str, int]:
    items = set(map(_pair, run.claims)) - gold.unresolved if gold.is_pooled else set(run.answered)
    answered = len(gold.texts.keys() & items)
    counts = {
        "gold": len(gold.texts),
        "answered": answered,
        "omitted": len(gold.texts) - answered,
        "unjudged": len(items) - answered,
        "unresolved": len(gold.unresolved),
    }
    if gold.track.has_topics:
        omitted = gold.domains.keys() - set(map(itemgetter(SUBJECT), run.claims))
        counts |= {"topics": len(gold.domains), "omitted_topics": len(omitted)}
    return counts
