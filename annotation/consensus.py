"""From an item's answers to gold, or to the parts that an arbiter must settle."""

import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import combinations
from operator import eq
from typing import Any, NamedTuple, TypeVar

from annotation.kinds import Kind
from annotation.kinds.answers import (
    VOID,
    Answer,
    Mark,
    OptionName,
    Scalar,
    Span,
    SpansKey,
    Values,
    in_reading_order,
    keys_of,
)
from annotation.kinds.fields import CHOICE, NUMBER, Field, as_values

T = TypeVar("T")
Marks = tuple[Mark, ...]
_POLARITY = Field("polarity", CHOICE)


class Difference(NamedTuple):
    """A field on which too few people agree, or one row of a grid, or one option of `choices`."""

    field: str
    cell: OptionName | None
    # By the answer's index. None is a vote for no value; whoever has no vote is left out.
    votes: Mapping[int, Scalar | None]


class Draft(NamedTuple):
    """A mark whose spans are settled. It has the values that are settled too."""

    mark: Mark
    differences: tuple[Difference, ...] = ()


class Group(NamedTuple):
    """Marks that overlap, directly or through a chain. A person's vote is their marks here."""

    # None for marks that have no span.
    span: Span | None
    # One for each answer. A void answer has no vote, which is None.
    votes: tuple[Marks | None, ...]
    # None if the spans are in dispute.
    drafts: tuple[Draft, ...] | None

    @property
    def settled(self) -> Marks | None:
        if self.drafts is None or any(draft.differences for draft in self.drafts):
            return None
        return tuple(draft.mark for draft in self.drafts)


class Outcome(NamedTuple):
    answer: Answer
    basis: str


def settle(kind: Kind, answers: Sequence[Answer], seats: int = 2) -> Outcome | None:
    """`answers` are in seat order, and any after `seats` break a tie. None if not enough."""
    if len(answers) < seats:
        return None
    if seats == 1:
        return Outcome(answers[0], "single")
    if all(agree(kind, *pair) for pair in combinations(answers[:seats], 2)):
        return Outcome(combine(kind, answers[:seats]), "agreed")
    if len(answers) == 2:
        return None
    if most := _agreeing(dict(enumerate(answers)), partial(agree, kind), _majority(answers)):
        others = (answer for index, answer in enumerate(answers) if index != most[0])
        return Outcome(combine(kind, [answers[most[0]], *others]), "majority")
    return Outcome(merged, "merged") if (merged := _merge(kind, answers)) else None


def first_helped(kind: Kind, answers: Sequence[Answer], outcome: Outcome) -> bool:
    """Whether the first answer had a part in this outcome, and was not simply outvoted."""
    if outcome.basis != "majority" or agree(kind, answers[0], outcome.answer):
        return True
    others = dict(enumerate(answers[1:]))
    if not (most := _agreeing(others, partial(agree, kind), _majority(answers))):
        return True
    # An outvoted number still moves the median.
    first = others.pop(most[0])
    return combine(kind, [first, *others.values()]).key != outcome.answer.key


def agree(kind: Kind, one: Answer, other: Answer) -> bool:
    """Whether the answers are equal, but for numbers that are within their tolerance."""
    if one.key == other.key:
        return True
    return (
        _has_numbers(kind)
        and _label_vote(kind, one) == _label_vote(kind, other)
        and _values_agree(kind.fields, one.values, other.values)
        and _votes_agree(kind, one.marks, other.marks)
    )


def combine(kind: Kind, answers: Sequence[Answer]) -> Answer:
    """The first answer, with each number the median of all who gave it: of two, their mean."""
    first = answers[0]
    if not _has_numbers(kind):
        return first
    marks = _with_medians(kind, first.marks, [answer.marks for answer in answers[1:]])
    label = first.label if _label_vote(kind, first) is not None else kind.implied_label(marks)
    values = _medians(kind.fields, [answer.values for answer in answers])
    return Answer(label, marks, first.reason, values)


def settled_label(answers: Sequence[Answer]) -> str | None:
    most = _agreeing(dict(enumerate(answer.label for answer in answers)), eq, _majority(answers))
    return answers[most[0]].label if most else None


def vote_fields(kind: Kind, answers: Sequence[Answer]) -> tuple[Values, tuple[Difference, ...]]:
    """The item's values that are settled, and those that are not."""
    votes = {index: each.values for index, each in enumerate(answers) if each.label != VOID}
    return _vote(kind.fields, votes, _majority(answers))


def group_marks(kind: Kind, answers: Sequence[Answer]) -> list[Group]:
    """In reading order, then the marks that have no span, by their strings."""
    anchors = _anchors(mark for answer in answers for mark in answer.marks)
    spans: list[Span] = []
    members: list[set[SpansKey]] = []
    for (start, end), key in sorted(
        ((span, key) for key, span in anchors.items() if span), key=lambda each: each[0]
    ):
        if spans and start < spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], end)
            members[-1].add(key)
        else:
            spans.append((start, end))
            members.append({key})
    found: list[tuple[Span | None, set[SpansKey]]] = [*zip(spans, members, strict=True)]
    found += [(None, {key}) for key, span in anchors.items() if not span]
    return [_group(kind, span, keys, answers) for span, keys in found]


def _merge(kind: Kind, answers: Sequence[Answer]) -> Answer | None:
    """Votes on whole groups. Mark by mark, 清晰, 很清晰 and 画面很清晰 would give nothing."""
    needed = _majority(answers)
    most = _agreeing({i: _label_vote(kind, answer) for i, answer in enumerate(answers)}, eq, needed)
    values, differences = vote_fields(kind, answers)
    parts = [group.settled for group in group_marks(kind, answers)]
    if not most or differences or None in parts:
        return None
    marks = in_reading_order(mark for part in parts for mark in part or ())
    label = _label_vote(kind, answers[most[0]])
    label = kind.implied_label(marks) if label is None else label
    if kind.contradicts(label, marks):
        return None
    if not marks and sum(bool(answer.marks) for answer in answers) >= needed:
        return None
    return Answer(label, marks, values=values)


def _anchors(marks: Iterable[Mark]) -> dict[SpansKey, Span | None]:
    """Marks without a phrase are compared by their strings, so any mention is one place."""
    anchors: dict[SpansKey, Span | None] = {}
    for mark in marks:
        anchors[mark.spans_key] = anchors.get(mark.spans_key) or mark.anchor
    return anchors


def _group(kind: Kind, span: Span | None, keys: set[SpansKey], answers: Sequence[Answer]) -> Group:
    votes = tuple(
        None if each.label == VOID else tuple(m for m in each.marks if m.spans_key in keys)
        for each in answers
    )
    voters = {index: vote for index, vote in enumerate(votes) if vote is not None}
    if most := _agreeing(voters, partial(_votes_agree, kind), _majority(answers)):
        others = [vote for index, vote in voters.items() if index != most[0]]
        return Group(span, votes, tuple(map(Draft, _with_medians(kind, voters[most[0]], others))))
    return Group(span, votes, _drafts(kind, voters, _majority(answers)))


def _drafts(kind: Kind, voters: Mapping[int, Marks], needed: int) -> tuple[Draft, ...] | None:
    """Where most people marked the same spans, each field is voted on by itself."""
    if not any(mark.values for vote in voters.values() for mark in vote):
        return None
    by_spans = {index: {mark.spans_key: mark for mark in vote} for index, vote in voters.items()}
    # Two marks on the same spans cannot be told apart field by field.
    clear = {i: marks for i, marks in by_spans.items() if len(marks) == len(keys_of(voters[i]))}
    if not (most := _agreeing(clear, lambda one, other: one.keys() == other.keys(), needed)):
        return None
    fields = kind.mark_fields if kind.polarity_from else (_POLARITY, *kind.mark_fields)
    drafts = []
    for key, mark in clear[most[0]].items():
        given = {index: marks[key] for index, marks in clear.items() if key in marks}
        votes = {i: (("polarity", each.polarity), *each.values) for i, each in given.items()}
        values, differences = _vote(fields, votes, needed)
        settled: dict[str, Any] = dict(values)
        draft = mark._replace(polarity=settled.pop("polarity", mark.polarity))
        drafts.append(Draft(_with_values(kind, draft, as_values(settled)), differences))
    return tuple(drafts)


def _vote(
    fields: Iterable[Field], votes: Mapping[int, Values], needed: int
) -> tuple[Values, tuple[Difference, ...]]:
    values, differences = {}, []
    given = {index: dict(vote) for index, vote in votes.items()}
    for field in fields:
        cells = {index: field.cells(vote.get(field.name)) for index, vote in given.items()}
        settled = {}
        for name in field.cell_names:
            cast = {index: each.get(name) for index, each in cells.items()}
            if not (most := _agreeing(cast, field.agrees, needed)):
                if any(vote is not None for vote in cast.values()):
                    differences.append(Difference(field.name, name, cast))
            elif (winner := cast[most[0]]) is not None:
                settled[name] = _median(cast.values()) if field.type == NUMBER else winner
        values[field.name] = field.join(settled)
    return as_values(values), tuple(differences)


def _votes_agree(kind: Kind, one: Marks, other: Marks) -> bool:
    if keys_of(one) == keys_of(other):
        return True
    if not _has_numbers(kind):
        return False
    ours, theirs = _by_identity(kind, one), _by_identity(kind, other)
    return ours.keys() == theirs.keys() and all(
        _values_agree(kind.mark_fields, mark.values, theirs[key].values)
        for key, mark in ours.items()
    )


def _values_agree(fields: Iterable[Field], one: Values, other: Values) -> bool:
    ours, theirs = dict(one), dict(other)
    return all(field.agrees(ours.get(field.name), theirs.get(field.name)) for field in fields)


def _with_medians(kind: Kind, marks: Marks, others: Sequence[Marks]) -> Marks:
    if not _has_numbers(kind):
        return marks
    known = [_by_identity(kind, vote) for vote in others]
    changed = {}
    for key, mark in _by_identity(kind, marks).items():
        values = [mark.values, *(each[key].values for each in known if key in each)]
        changed[mark.key] = _medians(kind.mark_fields, values)
    return in_reading_order(_with_values(kind, mark, changed[mark.key]) for mark in marks)


def _by_identity(kind: Kind, marks: Marks) -> dict[tuple[object, int], Mark]:
    """Marks by all but their numbers. Those that differ in nothing else are counted off."""
    numbers = {field.name for field in kind.mark_fields if field.type == NUMBER}
    found: dict[tuple[object, int], Mark] = {}
    distinct = {mark.key: mark for mark in marks}.values()
    for mark in sorted(distinct, key=lambda m: [each for each in m.values if each[0] in numbers]):
        choices = tuple(each for each in mark.values if each[0] not in numbers)
        identity = mark.spans_key, None if kind.polarity_from else mark.polarity, choices
        count = 0
        while (identity, count) in found:
            count += 1
        found[identity, count] = mark
    return found


def _medians(fields: Iterable[Field], votes: Sequence[Values]) -> Values:
    values, given = dict(votes[0]), [dict(vote) for vote in votes]
    for field in fields:
        if field.type == NUMBER and field.name in values:
            values[field.name] = _median(vote.get(field.name) for vote in given)
    return as_values(values)


def _median(votes: Iterable[Any]) -> float:
    numbers = [vote for vote in votes if vote is not None]
    middle: float = statistics.median(numbers)
    # The mean of 0.1 and 0.2 is 0.15, not 0.15000000000000002.
    return middle if middle in numbers else float(f"{middle:.15g}")


def _with_values(kind: Kind, mark: Mark, values: Values) -> Mark:
    implied = kind.implied_polarity(values)
    return mark._replace(values=values, polarity=mark.polarity if implied is None else implied)


def _label_vote(kind: Kind, answer: Answer) -> str | None:
    """None is a vote for whatever follows from the marks, whose mean may change polarity."""
    follows = kind.polarity_from and answer.marks and kind.fixed_labels
    return None if follows and not kind.contradicts(answer.label, answer.marks) else answer.label


def _has_numbers(kind: Kind) -> bool:
    return any(field.type == NUMBER for field in (*kind.fields, *kind.mark_fields))


def _majority(answers: Sequence[Answer]) -> int:
    """More than half of all who answered, and never one person alone."""
    return max(2, len(answers) // 2 + 1)


def _agreeing(
    votes: Mapping[int, T], agrees: Callable[[T, T], bool], needed: int
) -> tuple[int, ...] | None:
    """The first `needed` voters who all agree with each other."""
    pairs = {pair for pair in combinations(votes, 2) if agrees(votes[pair[0]], votes[pair[1]])}
    groups = combinations(votes, needed)
    return next((group for group in groups if pairs.issuperset(combinations(group, 2))), None)
