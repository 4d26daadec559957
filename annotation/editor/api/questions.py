"""Annotators' questions, and the organizer's replies."""

from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from annotation.editor import history as own_work
from annotation.editor import questions as services
from annotation.editor.api import explain_not_found
from annotation.models import Question
from baobian.api.endpoints import ApiRequest, Call, endpoint, validated
from baobian.api.paging import page_field
from baobian.paging import numbered_page

_PAGE_SIZE = 100


class QuestionQuery(serializers.Serializer):
    page = page_field()


class Text(serializers.Serializer):
    text = serializers.CharField(max_length=services.MAX_TEXT_LENGTH)


@endpoint(POST=Call("Ask the organizer about an item", Text))
def ask(request: ApiRequest, assignment_id: int) -> Response:
    """Replies `{id}`. Sending the same text again changes nothing. Other annotators see neither
    the question nor its reply.
    """
    with explain_not_found():
        own_work.assignment_for(request.user, assignment_id)
        question = services.ask(request.user, assignment_id, **validated(Text, request.data))
    return Response({"id": question.pk})


@endpoint(GET=Call("List questions, unanswered ones first", query=QuestionQuery))
def questions(request: ApiRequest, project_id: int) -> Response:
    """For organizers. Replies `{count, pages, questions}`, 100 to a page. Each question is `{id,
    item, annotator, text, created_at, reply, replied_at}`.
    """
    number = validated(QuestionQuery, request.query_params)["page"]
    page = numbered_page(services.list_questions(request.user, project_id), _PAGE_SIZE, number)
    rows = [_describe_question(question) for question in page]
    return Response({"count": page.count, "pages": page.page_count, "questions": rows})


@endpoint(POST=Call("Reply to a question", Text))
def reply(request: ApiRequest, question_id: int) -> Response:
    """For organizers. Replies with the question. A second reply replaces the first."""
    services.question_to_answer(request.user, question_id)
    question = services.reply(request.user, question_id, **validated(Text, request.data))
    return Response(_describe_question(question))


def _describe_question(question: Question) -> dict[str, Any]:
    return {
        "id": question.pk,
        "item": question.assignment.item.key,
        "annotator": question.assignment.member.user.username,
        "text": question.text,
        "created_at": question.created_at,
        "reply": question.reply,
        "replied_at": question.replied_at,
    }
