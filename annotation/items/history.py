"""Items as rows for the page and the API, without the answers that the viewer must not see."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from annotation.items.blindness import HiddenItems
from annotation.models import Assignment, Item, Member, Resolution, Suggestion
from baobian.models import User
from corpus.queries import columns_of

Row = dict[str, Any]
_MAX_SENTENCES = 100


def summaries(items: Sequence[Item], blindfold: HiddenItems, person: Member | None) -> list[Row]:
    """With a `person`, each row also has their answer."""
    rows: dict[int, Row] = {row["id"]: row | {"skips": []} for row in _summaries(items, blindfold)}
    skips = Assignment.objects.filter(item__in=rows, state=Assignment.State.SKIPPED)
    for skip in skips.select_related("member__user").order_by("pk"):
        rows[skip.item_id]["skips"].append(_person(skip.member.user) | {"reason": skip.skip_reason})
    if person:
        answered = Assignment.objects.filter(item__in=rows).exclude(judgment=None)
        answers = answered.order_by("judgment").values_list("item", "member", "judgment__answer")
        for item_id, member_id, answer in answers:
            if member_id == person.pk and (
                person == blindfold.member or not rows[item_id]["blind"]
            ):
                rows[item_id]["answer"] = answer
    return list(rows.values())


def history(item: Item, blindfold: HiddenItems) -> Row:
    """Round 0 holds the answers given in calibration and to hidden checks."""
    blind, document = blindfold.covers(item), item.sentence.document
    rounds: dict[int, Row] = defaultdict(lambda: {"assignments": [], "resolutions": []})
    assignments = item.assignments.select_related("member__user", "suggestion").order_by("pk")
    for each in assignments.prefetch_related("judgments", "questions__replied_by"):
        hidden = blind and each.member != blindfold.member
        rounds[each.round]["assignments"].append(_assignment(each, hidden=hidden))
    if not blind:
        for resolution in item.resolutions.select_related("ruled_by", "model__user").order_by("pk"):
            rounds[resolution.round]["resolutions"].append(_resolution(resolution, item))
    sentences = item.occurrences.order_by("sentence").values_list("sentence__key", flat=True)
    return next(_summaries([item], blindfold)) | {
        "document": document.key,
        "domain": (item.topic and item.topic.domain) or document.domain,
        "sentences": list(sentences[:_MAX_SENTENCES]),
        "suggestion": None if blind else _suggestion(item.suggestions.order_by("pk").last()),
        "rounds": [{"round": number} | rounds[number] for number in sorted(rounds)],
    }


def _summaries(items: Sequence[Item], blindfold: HiddenItems) -> Iterator[Row]:
    columns = columns_of((item.sentence_id for item in items), blindfold.project.scheme.context)
    for item in items:
        yield _summary(item, blindfold) | (
            {"columns": columns[item.sentence_id]} if columns else {}
        )


def _summary(item: Item, blindfold: HiddenItems) -> Row:
    blind = blindfold.covers(item)
    gold = None if blind else item.gold
    return {
        "id": item.pk,
        "item": item.key,
        "position": item.position,
        "text": item.text,
        "topic": item.topic and item.topic.query,
        "candidate": item.candidate and item.text[slice(*item.candidate)],
        "state": item.state,
        "round": item.round,
        "check": item.is_check,
        "flagged": item.flagged_at is not None,
        "blind": blind,
        "gold": gold and gold.answer,
        "basis": gold and gold.basis,
        "model_vote": bool(gold and gold.model_id),
    }


def _assignment(assignment: Assignment, *, hidden: bool) -> Row:
    judgments = () if hidden else sorted(assignment.judgments.all(), key=lambda each: each.pk)
    questions = () if hidden else sorted(assignment.questions.all(), key=lambda each: each.pk)
    return _person(assignment.member.user) | {
        "purpose": assignment.purpose,
        "state": assignment.state,
        "seat": assignment.seat,
        "unseated": assignment.state == Assignment.State.LATE and bool(assignment.unseated_at),
        "given_at": assignment.leased_at,
        "skip_reason": assignment.skip_reason,
        "suggestion": None if hidden else _suggestion(assignment.suggestion),
        "answers": [
            {
                "answer": judgment.answer,
                "note": judgment.note,
                "source": judgment.source,
                "seconds": judgment.seconds,
                "guideline_version": judgment.guideline_version,
                "at": judgment.created_at,
                "standing": _answer_status(judgment.pk, assignment.judgment_id or 0),
            }
            for judgment in judgments
        ],
        "questions": [
            {
                "text": question.text,
                "at": question.created_at,
                "reply": question.reply,
                "replied_by": question.replied_by and _person(question.replied_by),
            }
            for question in questions
        ],
    }


def _answer_status(judgment_id: int, voting_id: int) -> str:
    if judgment_id == voting_id:
        return "current"
    return "replaced" if judgment_id < voting_id else "too_late"


def _resolution(resolution: Resolution, item: Item) -> Row:
    by = None if resolution.is_from_calibration else resolution.ruled_by
    return {
        "answer": resolution.answer,
        "basis": resolution.basis,
        "by": by and _person(by),
        "model": resolution.model and _person(resolution.model.user),
        "in_calibration": resolution.is_from_calibration,
        "note": resolution.note,
        "at": resolution.created_at,
        "is_gold": resolution.pk == item.gold_id,
    }


def _suggestion(suggestion: Suggestion | None) -> Row | None:
    if not suggestion:
        return None
    return {name: getattr(suggestion, name) for name in ("method", "answer", "confidence")}


def _person(user: User) -> Row:
    return {"username": user.username, "real_name": user.real_name}
