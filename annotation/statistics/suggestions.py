"""How suggestions affect people's first answers: acceptance rate, time and anchoring bias."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import sqrt
from statistics import median
from typing import Any, NamedTuple

from annotation.agreement.labels import ratio
from annotation.consensus import agree
from annotation.kinds import Kind
from annotation.kinds.answers import Answer, Values
from annotation.kinds.fields import Field
from annotation.models import Project
from annotation.statistics.queries import answer_reader, as_text, first_votes

# With fewer items, the margin of error is not reliable.
_MIN_PAIRS_FOR_MARGIN = 30
_Z_95 = 1.96


class _Vote(NamedTuple):
    answer: Answer
    suggestion: Answer | None
    gold: Answer | None
    seconds: float | None


class _SuggestionCounts:
    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.counts: Counter[str] = Counter()
        self.seconds: dict[str, array] = defaultdict(lambda: array("d"))

    def add(self, votes: list[_Vote]) -> None:
        aided = [vote for vote in votes if vote.suggestion]
        unaided = [vote for vote in votes if not vote.suggestion]
        self.counts["shown"] += len(aided)
        self.counts["accepted"] += sum(
            self._follows(vote.answer, vote.suggestion) for vote in aided
        )
        for name, group in (("with", aided), ("without", unaided)):
            self.seconds[name].extend(vote.seconds for vote in group if vote.seconds is not None)
        if aided and unaided:
            self._add_pair(aided[0], unaided[0])

    def _add_pair(self, aided: _Vote, unaided: _Vote) -> None:
        """The person without a suggestion shows how often the same answer is given anyway."""
        counts, suggestion = self.counts, aided.suggestion
        followed, anyway = (self._follows(vote.answer, suggestion) for vote in (aided, unaided))
        counts["pairs"] += 1
        counts["aided"] += followed
        counts["unaided"] += anyway
        counts["split"] += followed != anyway
        if aided.gold:
            counts["settled"] += 1
            counts["gold"] += self._follows(aided.gold, suggestion)
            counts["settled unaided"] += anyway
        if aided.seconds is not None and unaided.seconds is not None:
            self.seconds["paired with"].append(aided.seconds)
            self.seconds["paired without"].append(unaided.seconds)

    def _follows(self, answer: Answer, suggestion: Answer | None) -> bool:
        """Filling in a field that the suggestion left open is no departure from it."""
        if not suggestion:
            return False
        if self.kind.fields or self.kind.mark_fields:
            given = [each for mark in suggestion.marks for each in mark.values]
            marks = tuple(
                mark._replace(values=_suggested(self.kind.mark_fields, mark.values, given))
                for mark in answer.marks
            )
            values = _suggested(self.kind.fields, answer.values, suggestion.values)
            answer = answer._replace(marks=marks, values=values)
        return agree(self.kind, answer, suggestion)

    def time(self, name: str) -> dict[str, Any]:
        taken = self.seconds[name]
        return {"n": len(taken), "median": round(median(taken), 2) if taken else None}


def _suggested(
    fields: Iterable[Field], values: Values, given: Iterable[tuple[str, object]]
) -> Values:
    left_open = {field.name for field in fields if field.required} - dict(given).keys()
    return tuple(each for each in values if each[0] not in left_open)


def suggestion_statistics(project: Project) -> dict[str, Any]:
    read, totals = answer_reader(project), _SuggestionCounts(project.scheme)
    columns = map(as_text, ("judgment__answer", "suggestion__answer", "item__gold__answer"))
    columns_in_order: tuple[Any, ...] = ("item", "judgment__seconds", *columns)
    for votes in first_votes(project):
        by_item = defaultdict(list)
        for item, seconds, *answers in votes.values_list(*columns_in_order):
            answer, suggestion, gold = (text and read(text) for text in answers)
            by_item[item].append(_Vote(answer, suggestion, gold, seconds))
        for given in by_item.values():
            totals.add(given)
    counts = totals.counts
    return {
        "accepted": {"n": counts["shown"], "share": ratio(counts["accepted"], counts["shown"])},
        "seconds": {name: totals.time(name) for name in ("with", "without")},
        "paired_seconds": {name: totals.time(f"paired {name}") for name in ("with", "without")},
        "sway": _anchoring(counts),
        "gold": {
            "n": counts["settled"],
            "same": ratio(counts["gold"], counts["settled"]),
            "unaided": ratio(counts["settled unaided"], counts["settled"]),
        },
    }


def _anchoring(counts: Counter[str]) -> dict[str, Any]:
    """A difference between paired proportions, with its Wald margin of error."""
    n, difference = counts["pairs"], counts["aided"] - counts["unaided"]
    margin = (
        _Z_95 * sqrt(counts["split"] - difference**2 / n) / n
        if n >= _MIN_PAIRS_FOR_MARGIN
        else None
    )
    return {
        "n": n,
        "aided": ratio(counts["aided"], n),
        "unaided": ratio(counts["unaided"], n),
        "difference": ratio(difference, n),
        "margin": margin,
        "is_clear": margin is not None and difference / n > margin,
    }
