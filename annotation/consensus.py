"""From two or three answers to gold, or to the parts that an arbiter must settle."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar

from annotation.kinds import Kind
from annotation.kinds.answers import VOID, Answer, Mark, Span, in_reading_order, keys_of

T = TypeVar("T")
Marks = tuple[Mark, ...]


class Group(NamedTuple):
    """Marks that overlap, directly or through a chain. A person's vote is their marks here."""

    span: Span
    # One for each answer. A void answer has no vote, which is None.
    votes: tuple[Marks | None, ...]

    @property
    def settled(self) -> Marks | None:
        return _with_two_votes([vote for vote in self.votes if vote is not None], keys_of)


class Outcome(NamedTuple):
    answer: Answer
    basis: str


def settle(kind: Kind, answers: Sequence[Answer]) -> Outcome | None:
    """`answers` are in seat order. None means that they are not enough."""
    if common := _with_two_votes(answers, lambda answer: answer.key):
        return Outcome(common, "agreed" if answers[0].key == answers[1].key else "majority")
    if len(answers) > 2 and (merged := _merge(kind, answers)):
        return Outcome(merged, "merged")
    return None


def settled_label(answers: Sequence[Answer]) -> str | None:
    return _with_two_votes([answer.label for answer in answers], str)


def group_marks(answers: Sequence[Answer]) -> list[Group]:
    spans: list[Span] = []
    for start, end in sorted(mark.span for answer in answers for mark in answer.marks):
        if spans and start < spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], end)
        else:
            spans.append((start, end))
    return [Group(span, tuple(_within(span, answer) for answer in answers)) for span in spans]


def _merge(kind: Kind, answers: Sequence[Answer]) -> Answer | None:
    """Votes on whole groups. Mark by mark, 清晰, 很清晰 and 画面很清晰 would give nothing."""
    label = settled_label(answers)
    parts = [group.settled for group in group_marks(answers)]
    if label is None or None in parts:
        return None
    marks = in_reading_order(mark for part in parts for mark in part or ())
    if kind.contradicts(label, marks):
        return None
    if not marks and sum(bool(answer.marks) for answer in answers) >= 2:
        return None
    return Answer(label, marks)


def _within(span: Span, answer: Answer) -> Marks | None:
    if answer.label == VOID:
        return None
    return tuple(mark for mark in answer.marks if span[0] <= mark.span[0] < span[1])


def _with_two_votes(votes: Sequence[T], key: Callable[[T], Hashable]) -> T | None:
    """The first vote that another one equals."""
    counts = Counter(map(key, votes))
    return next((vote for vote in votes if counts[key(vote)] >= 2), None)
