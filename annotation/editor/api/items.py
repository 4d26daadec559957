"""Get the next items, and answer or skip them."""

from typing import Any, TypedDict

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.response import Response

from annotation import access
from annotation.editor import answering, next_items
from annotation.editor.api import Row, explain_not_found, note_field
from annotation.editor.presentation import edition_of, present
from annotation.models import Assignment, Member
from baobian.api.endpoints import ApiRequest, Call, Shape, endpoint, optional, validated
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


class Texts(serializers.Serializer):
    texts = serializers.ListField(
        child=serializers.CharField(max_length=5000, trim_whitespace=False), max_length=32
    )


@endpoint(POST=Call("Split texts into words", Texts))
def words(request: ApiRequest, project_id: int) -> Response:
    """Replies `{ends}`: for each text, the offset at which each word ends. jieba splits them,
    with the dictionary of the project's corpus.
    """
    project = access.project_for(request.user, project_id)
    texts = validated(Texts, request.data)["texts"]
    return Response({"ends": word_ends(texts, project.corpus.dictionary)})
