"""Read your own progress, answers and assignments."""

from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from annotation import access
from annotation.editor import history as own_work
from annotation.editor import questions as services
from annotation.editor.presentation import document_around, present
from annotation.kinds import Kind
from baobian.api.endpoints import ApiRequest, Call, endpoint, validated
from baobian.api.paging import cursor_field, limit_field

_EXCERPT = 200
_MAX_QUESTIONS = 100


class HistoryQuery(serializers.Serializer):
    before = cursor_field("An assignment's id, to get the answers that came before it.")
    search = serializers.CharField(max_length=220, default="", allow_blank=True)
    limit = limit_field(30, 100)


@endpoint(GET="Read your progress and questions")
def summary(request: ApiRequest, project_id: int) -> Response:
    """Replies with your counts `answered`, `today` and `skipped`, and up to 100 of your
    `questions`, those with the latest replies first.
    """
    member = access.member_for(request.user, project_id)
    asked = [
        {
            "id": question.pk,
            "assignment": question.assignment_id,
            "item": question.assignment.item.key,
            "text": question.text,
            "reply": question.reply,
            "replied_at": question.replied_at,
        }
        for question in services.asked_by(member)[:_MAX_QUESTIONS]
    ]
    return Response(own_work.progress_of(member) | {"questions": asked})


@endpoint(GET=Call("List your answers, newest first", query=HistoryQuery))
def history(request: ApiRequest, project_id: int) -> Response:
    """Replies `{answers: [{assignment, answer}]}`. `answer` is null for a skip. An assignment
    marked `partial` has only the start of its text.
    """
    member = access.member_for(request.user, project_id)
    found = own_work.history_of(member, **validated(HistoryQuery, request.query_params))
    rows = _describe(member.project.scheme, found)
    if not member.project.scheme.marks_field:
        for shown in (row["assignment"] for row in rows):
            if len(shown["text"]) > _EXCERPT:
                shown |= {"text": shown["text"][:_EXCERPT], "partial": True}
    return Response({"answers": rows})


@endpoint(GET="Read one of your assignments")
def assignment(request: ApiRequest, assignment_id: int) -> Response:
    """Replies `{assignment, answer}`, as in the list of your answers, with the whole text."""
    own = own_work.assignment_for(request.user, assignment_id)
    entry = own_work.HistoryEntry(own, own.judgments.order_by("pk").last())
    return Response(_describe(own.member.project.scheme, [entry])[0])


@endpoint(GET="Read the document around your item")
def document(request: ApiRequest, assignment_id: int) -> Response:
    """Replies `{id, text, span}`, where `span` is the item's place in the document."""
    return Response(document_around(own_work.assignment_for(request.user, assignment_id).item))


def _describe(kind: Kind, found: list[own_work.HistoryEntry]) -> list[dict[str, Any]]:
    shown = present([each.assignment.item for each in found], kind)
    return [
        {
            "assignment": {"id": own.pk} | row,
            "answer": judgment and judgment.answer | {"note": judgment.note},
        }
        for (own, judgment), row in zip(found, shown, strict=True)
    ]
