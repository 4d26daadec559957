"""The calls that the editor makes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypedDict

from django.http import Http404
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.response import Response

from annotation import access
from annotation.editor import answering, next_items
from annotation.editor import history as own_work
from annotation.editor import questions as editor_questions
from annotation.editor import questions as services
from annotation.editor.history import assignment_for
from annotation.editor.presentation import document_around, edition_of, present
from annotation.models import Assignment, Member, Question
from baobian.api.endpoints import ApiRequest, Call, Shape, endpoint, optional, validated
from baobian.paging import numbered_page
from corpus.text.tokens import word_ends

# A reply must arrive within the editor's time limit, on a poor link too.
_MOST_CHARACTERS = 30_000
_MESSAGES = {
    "finished": _("The project is finished: every item is settled."),
    "waiting": _("Nothing for you now. What is left is with other people."),
    "third_needed": _("Nothing for you now. A third person is needed where two answers differ."),
    "preparing": _("The project is still being prepared."),
    "calibrating": _(
        "You have finished the calibration items. Work goes on when the organizer opens the "
        "project."
    ),
    "paused": _("The organizer has paused the project. Your answers are kept."),
    "archived": _("The project is archived, and gives out no more items."),
    "removed": _("You were removed from this project. The answers that you gave are kept."),
}
_RULINGS_WAIT = _("Nothing to label now, but there are disputes for you to rule on.")

_EXCERPT = 200
_MOST_QUESTIONS = 100

_PAGE_SIZE = 100


# An open page shows these words to someone whose project has gone from under them.


@contextmanager
def absence_explained() -> Iterator[None]:
    try:
        yield
    except Http404:
        raise NotFound(
            gettext(
                "This has been deleted, or you are not a member of its project. Ask the organizer."
            )
        ) from None


# An answer's shape, for the schema. The project's kind checks it, against the item's text.


def _span() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(min_value=0),
        min_length=2,
        max_length=2,
        required=False,
        allow_null=True,
        help_text="Code points, end excluded. A string that occurs once needs none.",
    )


class Word(serializers.Serializer):
    word = serializers.CharField()
    word_span = _span()
    polarity = serializers.ChoiceField([1, -1, 0])


class Triple(serializers.Serializer):
    target = serializers.CharField(required=False, allow_null=True)
    target_span = _span()
    phrase = serializers.CharField()
    phrase_span = _span()
    polarity = serializers.ChoiceField([1, -1, 0])


class Row(serializers.Serializer):
    label = serializers.CharField(required=False, help_text="Left out, it follows from the marks.")  # type: ignore[assignment]
    triples = Triple(many=True, required=False)
    words = Word(many=True, required=False)
    reason = serializers.CharField(required=False, help_text="Why the item is void.")


# The calls that an annotator makes for every item.


class Lookahead(serializers.Serializer):
    ahead = serializers.IntegerField(min_value=1, max_value=16)
    # Assignments that the caller has already. They are named in the reply by id alone.
    have = serializers.RegexField(r"^[0-9,]*$", max_length=1000, default="", allow_blank=True)


class AnswerDetails(serializers.Serializer):
    note = serializers.CharField(max_length=2000, default="", allow_blank=True)
    seconds = serializers.FloatField(min_value=0, default=None, allow_null=True)
    revise = serializers.BooleanField(default=False)
    guideline_version = serializers.IntegerField(min_value=1, default=None, allow_null=True)


class Skip(serializers.Serializer):
    reason = serializers.CharField(max_length=500)


class Offered(TypedDict, total=False):
    id: int
    item: str
    text: str
    suggestion: dict[str, Any] | None


class Offer(TypedDict, total=False):
    """With no assignment, `reason` and `message` say why."""

    assignment: Offered | None
    reason: str
    message: str
    disputes: int
    revision: str


def _offering(summary: str, *body: Shape) -> Call:
    return Call(summary, body, query=optional(Lookahead), reply=Offer)


@endpoint(POST=_offering("Get your next item, the same one until it is answered"))
def next_item(request: ApiRequest, project_id: int) -> Response:
    with absence_explained():
        member = access.member_for(request.user, project_id)
        return Response(_offer(member, **_lookahead(request)))


@endpoint(POST=_offering("Answer, and get your next item", Row, AnswerDetails))
def answer(request: ApiRequest, assignment_id: int) -> Response:
    lookahead, details = _lookahead(request), validated(AnswerDetails, request.data)
    with absence_explained():
        receipt = answering.submit_answer(request.user, assignment_id, request.data, **details)
    revision = {"revision": receipt.revision.value} if receipt.revision else {}
    return Response(_offer(receipt.member, **lookahead) | revision)


@endpoint(POST=_offering("Skip, and get your next item", Skip))
def skip(request: ApiRequest, assignment_id: int) -> Response:
    lookahead, details = _lookahead(request), validated(Skip, request.data)
    with absence_explained():
        member = answering.skip(request.user, assignment_id, **details)
    return Response(_offer(member, **lookahead))


def _lookahead(request: ApiRequest) -> dict[str, Any]:
    return validated(Lookahead, request.query_params) if "ahead" in request.query_params else {}


def _offer(member: Member, ahead: int = 0, have: str = "") -> dict[str, Any]:
    leases = next_items.next_items(member, ahead or 1)
    known = set(have.split(","))
    sent = _within_reach(leases if ahead else leases[:1], known)
    new = [held for held in sent if str(held.id) not in known]
    rows = {
        held.id: row | _terms_of(member, held)
        for held, row in zip(new, present(new, in_context=bool(ahead)), strict=True)
    }
    shown = [{"id": held.id} | rows.get(held.id, {}) for held in sent]
    reply: dict[str, Any] = {"assignment": shown[0] if shown else None}
    if not leases:
        reason = next_items.why_no_work(member)
        reply |= {"reason": reason, "message": _MESSAGES[reason]}
        if disputes := next_items.count_disputes_for(member):
            reply |= {"disputes": disputes, "message": _RULINGS_WAIT}
    if ahead:
        more = len(sent) < len(leases)
        reply |= {"held": shown, "more": more, "edition": edition_of(member.project)}
    return reply


def _within_reach(leases: list[next_items.Lease], known: set[str]) -> list[next_items.Lease]:
    """The leases up to the first that would make the reply too long, and always one new one."""
    characters = 0
    for index, held in enumerate(leases):
        if str(held.id) not in known:
            if characters and characters + len(held.text) > _MOST_CHARACTERS:
                return leases[:index]
            characters += len(held.text)
    return leases


def _terms_of(member: Member, held: next_items.Lease) -> dict[str, Any]:
    """Calibration is announced. A hidden check must look like any vote."""
    calibration = {"calibration": True} if held.purpose == Assignment.Purpose.CALIBRATION else {}
    return {"suggestion": next_items.shown_suggestion(member.project, held), **calibration}


# What the editor asks for in the background or on demand, off the path of an answer.


class HistoryWindow(serializers.Serializer):
    before = serializers.IntegerField(min_value=0, max_value=2**63 - 1, default=0)
    search = serializers.CharField(max_length=220, default="", allow_blank=True)
    limit = serializers.IntegerField(min_value=1, max_value=100, default=30)


class Texts(serializers.Serializer):
    texts = serializers.ListField(
        child=serializers.CharField(max_length=5000, trim_whitespace=False), max_length=32
    )


@endpoint(GET="Read your progress and questions")
def summary(request: ApiRequest, project_id: int) -> Response:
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
        for question in editor_questions.asked_by(member)[:_MOST_QUESTIONS]
    ]
    return Response(own_work.progress_of(member) | {"questions": asked})


@endpoint(GET=Call("List your answers, newest first", query=HistoryWindow))
def history(request: ApiRequest, project_id: int) -> Response:
    member = access.member_for(request.user, project_id)
    found = own_work.history_of(member, **validated(HistoryWindow, request.query_params))
    rows = _describe(found)
    if not member.project.scheme.marks_field:
        for shown in (row["assignment"] for row in rows):
            if len(shown["text"]) > _EXCERPT:
                shown |= {"text": shown["text"][:_EXCERPT], "partial": True}
    return Response({"answers": rows})


@endpoint(GET="Read one of your assignments")
def assignment(request: ApiRequest, assignment_id: int) -> Response:
    own = own_work.assignment_for(request.user, assignment_id)
    return Response(_describe([own_work.Done(own, own.judgments.order_by("pk").last())])[0])


@endpoint(GET="Read the document round your item")
def document(request: ApiRequest, assignment_id: int) -> Response:
    return Response(document_around(own_work.assignment_for(request.user, assignment_id).item))


@endpoint(POST=Call("Split texts into words", Texts))
def words(request: ApiRequest, project_id: int) -> Response:
    """Where each word of each text ends, by the dictionary of the project's corpus."""
    project = access.project_for(request.user, project_id)
    texts = validated(Texts, request.data)["texts"]
    return Response({"ends": word_ends(texts, project.corpus.dictionary)})


def _describe(found: list[own_work.Done]) -> list[dict[str, Any]]:
    shown = present([each.assignment.item for each in found])
    return [
        {
            "assignment": {"id": own.pk} | row,
            "answer": judgment and judgment.answer | {"note": judgment.note},
        }
        for (own, judgment), row in zip(found, shown, strict=True)
    ]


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
    number = validated(Page, request.query_params)["page"]
    page = numbered_page(services.list_questions(request.user, project_id), _PAGE_SIZE, number)
    rows = [_describe_question(question) for question in page]
    return Response({"count": page.count, "pages": page.page_count, "questions": rows})


@endpoint(POST=Call("Reply to a question", Text))
def reply(request: ApiRequest, question_id: int) -> Response:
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
