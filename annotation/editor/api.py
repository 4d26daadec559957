"""Get items, answer them, and ask the organizer about them."""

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
from annotation.editor import questions as services
from annotation.editor.presentation import document_around, edition_of, present
from annotation.kinds import Kind
from annotation.models import Assignment, Member, Question
from baobian.api.endpoints import ApiRequest, Call, Shape, endpoint, optional, validated
from baobian.api.paging import cursor_field, limit_field, page_field
from baobian.api.parameters import OpenSerializer
from baobian.paging import numbered_page
from corpus.text.tokens import word_ends

# A reply must arrive within the editor's time limit, also on a slow connection.
_MAX_CHARACTERS = 30_000
_MESSAGES = {
    "finished": _("The project is finished: every item is settled."),
    "waiting": _("Nothing for you now. The remaining items are with other people."),
    "third_needed": _("Nothing for you now. A third person is needed where two answers differ."),
    "preparing": _("The project is still being prepared."),
    "calibrating": _(
        "You have finished the calibration items. Work continues when the organizer "
        "opens the project."
    ),
    "paused": _("The organizer has paused the project. Your answers are kept."),
    "archived": _("The project is archived, and gives out no more items."),
    "removed": _("You were removed from this project. The answers that you gave are kept."),
}
_RULINGS_WAIT = _("Nothing to label now, but there are disputes for you to rule on.")

_EXCERPT = 200
_MAX_QUESTIONS = 100
_PAGE_SIZE = 100


@contextmanager
def explain_not_found() -> Iterator[None]:
    """An open page shows this message when its project is deleted or its user is removed."""
    try:
        yield
    except Http404:
        raise NotFound(
            gettext(
                "This has been deleted, or you are not a member of its project. Ask the organizer."
            )
        ) from None


def _span() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(min_value=0),
        min_length=2,
        max_length=2,
        required=False,
        allow_null=True,
        help_text="Code points, end excluded. Without it, the string is placed nearest the "
        "mark's other spans. A lone string that occurs twice needs it.",
    )


class Word(serializers.Serializer):
    word = serializers.CharField()
    word_span = _span()
    polarity = serializers.ChoiceField(
        [1, -1, 0], help_text="0 only if the project allows neutral marks."
    )


class Triple(serializers.Serializer):
    target = serializers.CharField(
        required=False, allow_null=True, help_text="Null for an implicit target."
    )
    target_span = _span()
    phrase = serializers.CharField(
        required=False, allow_null=True, help_text="Needed, unless the scheme makes it optional."
    )
    phrase_span = _span()
    polarity = serializers.ChoiceField(
        [1, -1, 0], help_text="0 only if the project allows neutral marks."
    )


class Row(OpenSerializer):
    # Only for the schema. The project's kind checks an answer, against the item's text.
    label = serializers.CharField(required=False, help_text="If left out, the marks imply it.")  # type: ignore[assignment]
    triples = Triple(many=True, required=False)
    words = Word(many=True, required=False)
    reason = serializers.CharField(required=False, help_text="Why the item is void.")


def note_field() -> serializers.CharField:
    return serializers.CharField(max_length=2000, default="", allow_blank=True)


class Lookahead(serializers.Serializer):
    ahead = serializers.IntegerField(
        min_value=1, max_value=16, help_text="Hold up to this many items, and list them in `held`."
    )
    have = serializers.RegexField(
        r"^[0-9,]*$",
        max_length=1000,
        default="",
        allow_blank=True,
        help_text="With `ahead`: the assignment ids that you already have, separated by commas. "
        "`held` gives only their ids.",
    )


class AnswerDetails(serializers.Serializer):
    note = note_field()
    seconds = serializers.FloatField(
        min_value=0, default=None, allow_null=True, help_text="How long the item was on screen."
    )
    revise = serializers.BooleanField(
        default=False, help_text="Needed to change an earlier answer."
    )
    guideline_version = serializers.IntegerField(
        min_value=1,
        default=None,
        allow_null=True,
        help_text="The version of the guideline that you saw.",
    )


class Skip(serializers.Serializer):
    reason = serializers.CharField(max_length=500)


class Assigned(TypedDict, total=False):
    id: int
    item: str
    text: str
    columns: dict[str, Any]
    suggestion: dict[str, Any] | None


class NextItem(TypedDict, total=False):
    """With no assignment, `reason` and `message` say why."""

    assignment: Assigned | None
    reason: str
    message: str
    disputes: int
    revision: str


def _call_with_next_item(summary: str, *body: Shape) -> Call:
    return Call(summary, body, query=optional(Lookahead), reply=NextItem)


@endpoint(POST=_call_with_next_item("Get your next item, the same one until it is answered"))
def next_item(request: ApiRequest, project_id: int) -> Response:
    """Replies `{assignment: {id, item, text, suggestion}}`. An item also has `topic` in a
    retrieval project, `candidate`, a span, if it is a candidate word, and `columns` if the scheme
    has `context`. Only calibration items have `calibration`. A suggestion may lack required values.

    With no work, the reply is `{assignment: null, reason, message}`, and `disputes` counts any
    that wait for your ruling. `reason` is one of:

    - `finished`: every item is settled.
    - `waiting`: the remaining items are with other people.
    - `third_needed`: items wait for a third person, who cannot be you.
    - `calibrating`: you have done the calibration items, and the project has not opened yet.
    - `preparing`, `paused`, `archived`: the project is in that state.
    - `removed`: you were removed from the project. Only the reply to an answer or a skip says
      this.

    With `ahead`, the reply also has:

    - `held`: your items, each with the text `before` and `after` it.
    - `more`: whether some were left out, to keep the new text under 30,000 characters.
    - `edition`: a value that changes when the scheme, the labels or the guideline change.
    """
    with explain_not_found():
        member = access.member_for(request.user, project_id)
        return Response(_next_item_reply(member, **_lookahead(request)))


@endpoint(POST=_call_with_next_item("Answer, and get your next item", Row, AnswerDetails))
def answer(request: ApiRequest, assignment_id: int) -> Response:
    """Send a row's `label`, and its `triples` or `words`. Spans must agree with their strings.
    A scheme's fields and further spans go under their own names, on the row or the mark. Any
    other key gets 400, except those that Baobian gives out with a row, such as `id` and `text`.
    The labels 1 and -1 are read as `positive` and `negative`, and 0 is refused. An answer has
    200 marks at most, whose words, targets and phrases add up to 20,000 characters at most. The
    reply is what `POST projects/{project_id}/next/` would now give.

    The same answer again changes nothing, so it is safe to resend. A different one gets 409
    unless `revise` is true. The reply's `revision` then says what happened to it:

    - `replaced`: it replaced your answer.
    - `flagged`: a third person has answered or an arbiter has ruled, so it goes to an arbiter.
    - `uncounted`: it is kept and does not count, as after a reopening or a withdrawal.

    A revision gets 409 if you were removed or the project is archived, but a first answer is
    still stored. An answer to an item that you skipped is refused.
    """
    lookahead, details = _lookahead(request), validated(AnswerDetails, request.data)
    with explain_not_found():
        receipt = answering.submit_answer(request.user, assignment_id, request.data, **details)
    revision = {"revision": receipt.revision.value} if receipt.revision else {}
    return Response(_next_item_reply(receipt.member, **lookahead) | revision)


@endpoint(POST=_call_with_next_item("Skip, and get your next item", Skip))
def skip(request: ApiRequest, assignment_id: int) -> Response:
    """The item goes to someone else. The reply is what `POST projects/{project_id}/next/` would
    now give.
    """
    lookahead, details = _lookahead(request), validated(Skip, request.data)
    with explain_not_found():
        member = answering.skip(request.user, assignment_id, **details)
    return Response(_next_item_reply(member, **lookahead))


def _lookahead(request: ApiRequest) -> dict[str, Any]:
    return validated(Lookahead, request.query_params) if "ahead" in request.query_params else {}


def _next_item_reply(member: Member, ahead: int = 0, have: str = "") -> dict[str, Any]:
    leases = next_items.next_items(member, ahead or 1)
    known = set(have.split(","))
    sent = _that_fit_in_reply(leases if ahead else leases[:1], known)
    new = [held for held in sent if str(held.id) not in known]
    rows = {
        held.id: row | _assignment_details(member, held)
        for held, row in zip(
            new, present(new, member.project.scheme, in_context=bool(ahead)), strict=True
        )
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


def _that_fit_in_reply(leases: list[next_items.Lease], known: set[str]) -> list[next_items.Lease]:
    """The leases up to the first that would make the reply too long, and always one new one."""
    characters = 0
    for index, held in enumerate(leases):
        if str(held.id) not in known:
            if characters and characters + len(held.text) > _MAX_CHARACTERS:
                return leases[:index]
            characters += len(held.text)
    return leases


def _assignment_details(member: Member, held: next_items.Lease) -> dict[str, Any]:
    """Calibration is announced. A hidden check must look like any vote."""
    calibration = {"calibration": True} if held.purpose == Assignment.Purpose.CALIBRATION else {}
    return {"suggestion": next_items.shown_suggestion(member.project, held), **calibration}


class HistoryQuery(serializers.Serializer):
    before = cursor_field("An assignment's id, to get the answers that came before it.")
    search = serializers.CharField(max_length=220, default="", allow_blank=True)
    limit = limit_field(30, 100)


class Texts(serializers.Serializer):
    texts = serializers.ListField(
        child=serializers.CharField(max_length=5000, trim_whitespace=False), max_length=32
    )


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


@endpoint(POST=Call("Split texts into words", Texts))
def words(request: ApiRequest, project_id: int) -> Response:
    """Replies `{ends}`: for each text, the offset at which each word ends. jieba splits them,
    with the dictionary of the project's corpus.
    """
    project = access.project_for(request.user, project_id)
    texts = validated(Texts, request.data)["texts"]
    return Response({"ends": word_ends(texts, project.corpus.dictionary)})


def _describe(kind: Kind, found: list[own_work.HistoryEntry]) -> list[dict[str, Any]]:
    shown = present([each.assignment.item for each in found], kind)
    return [
        {
            "assignment": {"id": own.pk} | row,
            "answer": judgment and judgment.answer | {"note": judgment.note},
        }
        for (own, judgment), row in zip(found, shown, strict=True)
    ]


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
