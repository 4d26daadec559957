"""Find marks of any shape with models that know only phrases and their targets.

A finder sees two of a mark's spans, its `lead` as the phrase and its `second` as the target.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from analysis.methods.interface import LabelledText, Model, Task
from analysis.methods.learned.training import MIN_MARKS
from analysis.methods.schemes import plain_labels
from annotation.kinds import Kind
from annotation.kinds.answers import NO_SPAN, VOID, Answer, Mark, MarkedSpan, Span

_MIN_SPANS = 3


class Roles(NamedTuple):
    lead: str
    second: str = ""
    # It only adds its `second` to the marks that the first finder found.
    attaches: bool = False


class Finder(NamedTuple):
    roles: Roles
    model: Model


def placed_spans(kind: Kind, mark: Mark) -> dict[str, tuple[str, Span]]:
    """The spans that stand in the text, in the scheme's order."""
    found = {each.name: (each.text, each.span) for each in mark.spans}
    found[kind.span_field] = mark.text, mark.span if mark.text else None
    found["target"] = mark.target or "", mark.target_span
    named = ((part.name, *found.get(part.name, ("", None))) for part in kind.mark_spans)
    return {name: (text, span) for name, text, span in named if span}


def plan_finders(kind: Kind, answers: Iterable[Answer]) -> list[Roles]:
    """One for each span that leads enough marks, the commonest first."""
    if not kind.marks_field:
        return [Roles("")] if kind.has_labels else []
    shapes = [list(placed_spans(kind, mark)) for answer in answers for mark in answer.marks]
    leads = Counter(shape[0] for shape in shapes if shape).most_common()
    plan: list[Roles] = []
    for lead in [name for name, count in leads if count >= MIN_MARKS]:
        others = Counter(name for shape in shapes if shape[:1] == [lead] for name in shape[1:])
        names = [name for name, count in others.most_common() if count >= _MIN_SPANS]
        if lead == kind.span_field:
            names = ["target", *(name for name in names if name != "target")]
        attached = [] if plan else [Roles(lead, name, attaches=True) for name in names[1:]]
        plan += [Roles(lead, names[0] if names else ""), *attached]
    return plan or [Roles(kind.span_field, "target")]


def finder_task(task: Task, roles: Roles, examples: Sequence[LabelledText]) -> Task:
    kind = task.kind
    if not kind.marks_field:
        plain = [LabelledText(text, answer._replace(values=())) for text, answer in examples]
        return replace(task, examples=plain)
    return replace(
        task,
        kind=kind.base,
        labels=plain_labels(kind, task.labels),
        examples=[LabelledText(text, _as_plain(kind, roles, answer)) for text, answer in examples],
        allow_neutral=kind.takes_neutral(task.allow_neutral),
        ignores_lexicon=roles != (kind.span_field, "target", False),
    )


def _as_plain(kind: Kind, roles: Roles, answer: Answer) -> Answer:
    if answer.label == VOID or (not answer.marks and answer.label in kind.fixed_labels):
        return answer._replace(values=())
    marks = []
    for mark in answer.marks:
        if next(iter(spans := placed_spans(kind, mark)), None) == roles.lead:
            second = spans.get(roles.second, (None, None))
            marks.append(Mark(*spans[roles.lead], mark.polarity, *second))
    return Answer(kind.base.implied_label(marks), tuple(dict.fromkeys(marks)))


def merge_marks(kind: Kind, found: Iterable[tuple[Roles, Answer]]) -> list[Mark]:
    """A later finder's mark is dropped where an earlier one's stands."""
    marks: list[Mark] = []
    for roles, answer in found:
        if roles.attaches:
            marks = [_attached(kind, mark, roles, answer.marks) for mark in marks]
            continue
        taken = [span for mark in marks for _, span in placed_spans(kind, mark).values()]
        for each in answer.marks:
            if not any(_overlap(each.span, span) for span in taken):
                mark = _with_span(kind, Mark("", NO_SPAN, each.polarity), roles.lead, *each[:2])
                marks.append(_with_span(kind, mark, roles.second, each.target, each.target_span))
    return marks


def shape_of(mark: Mark) -> str | None:
    """All that there is to a mark with no span in the text, but for its values."""
    strings = [[each.name, each.text] for each in mark.spans]
    return None if mark.anchor else json.dumps([mark.polarity, mark.target, strings])


def mark_of(shape: str) -> Mark:
    polarity, target, strings = json.loads(shape)
    spans = tuple(MarkedSpan(name, text, None) for name, text in strings)
    return Mark("", NO_SPAN, polarity, target, None, spans)


def _attached(kind: Kind, mark: Mark, roles: Roles, found: Iterable[Mark]) -> Mark:
    own = placed_spans(kind, mark)[roles.lead][1]
    same = next((each for each in found if each.target and _overlap(each.span, own)), None)
    return _with_span(kind, mark, roles.second, same.target, same.target_span) if same else mark


def _with_span(kind: Kind, mark: Mark, name: str, text: str | None, span: Span | None) -> Mark:
    if not (name and text and span):
        return mark
    if name == kind.span_field:
        return mark._replace(text=text, span=span)
    if name == "target":
        return mark._replace(target=text, target_span=span)
    return mark._replace(spans=tuple(sorted([*mark.spans, MarkedSpan(name, text, span)])))


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
