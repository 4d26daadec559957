from typing import Any

from django.core.paginator import Paginator
from rest_framework import serializers
from rest_framework.response import Response

from annotation.api.absence import absence_explained
from annotation.models import Question
from annotation.services import questions as services
from annotation.services.own_work import assignment_for
from baobian.api.calls import Call
from baobian.api.requests import ApiRequest, endpoint, validated

_PAGE_SIZE = 100


class Page(serializers.Serializer):
    page = serializers.IntegerField(min_value=1, default=1)


class Text(serializers.Serializer):
    text = serializers.CharField(max_length=services.LONGEST_TEXT)


@endpoint(POST=Call("Ask the organizer about an item", Text))
def ask(request: ApiRequest, assignment_id: int) -> Response:
    with absence_explained():
        assignment_for(request.user, assignment_id)
        question = services.ask(request.user, assignment_id, **validated(Text, request.data))
    return Response({"id": question.pk})


@endpoint(GET=Call("List questions, the waiting ones first", query=Page))
def questions(request: ApiRequest, project_id: int) -> Response:
    pages = Paginator(services.list_questions(request.user, project_id), _PAGE_SIZE)
    page = pages.get_page(validated(Page, request.query_params)["page"])
    rows = [_describe(question) for question in page]
    return Response({"count": pages.count, "pages": pages.num_pages, "questions": rows})


@endpoint(POST=Call("Reply to a question", Text))
def reply(request: ApiRequest, question_id: int) -> Response:
    services.question_to_answer(request.user, question_id)
    question = services.reply(request.user, question_id, **validated(Text, request.data))
    return Response(_describe(question))


def _describe(question: Question) -> dict[str, Any]:
    return {
        "id": question.pk,
        "item": question.assignment.item.key,
        "annotator": question.assignment.member.user.username,
        "text": question.text,
        "created_at": question.created_at,
        "reply": question.reply,
        "replied_at": question.replied_at,
    }
