"""The calls that an annotator makes for every item."""

from typing import Any, TypedDict

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.response import Response

from annotation import access
from annotation.api.absence import absence_explained
from annotation.api.rows import Row
from annotation.models import Assignment, Member
from annotation.presenting import edition_of, present
from annotation.services import answering, offers
from baobian.api.calls import Call, Shape, optional
from baobian.api.requests import ApiRequest, endpoint, validated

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
    leases = offers.offer_work(member, ahead or 1)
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
        reason = offers.why_no_work(member)
        reply |= {"reason": reason, "message": _MESSAGES[reason]}
        if disputes := offers.count_disputes_for(member):
            reply |= {"disputes": disputes, "message": _RULINGS_WAIT}
    if ahead:
        more = len(sent) < len(leases)
        reply |= {"held": shown, "more": more, "edition": edition_of(member.project)}
    return reply


def _within_reach(leases: list[offers.Lease], known: set[str]) -> list[offers.Lease]:
    """The leases up to the first that would make the reply too long, and always one new one."""
    characters = 0
    for index, held in enumerate(leases):
        if str(held.id) not in known:
            if characters and characters + len(held.text) > _MOST_CHARACTERS:
                return leases[:index]
            characters += len(held.text)
    return leases


def _terms_of(member: Member, held: offers.Lease) -> dict[str, Any]:
    """Calibration is announced. A hidden check must look like any vote."""
    calibration = {"calibration": True} if held.purpose == Assignment.Purpose.CALIBRATION else {}
    return {"suggestion": offers.shown_suggestion(member.project, held), **calibration}
