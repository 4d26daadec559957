from collections.abc import Iterable
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.response import Response

from annotation import access
from annotation.consensus import group_marks, settled_label
from annotation.editor import next_items
from annotation.editor.api import Row, absence_explained
from annotation.editor.presentation import document_around, edition_of, present
from annotation.items import disputes as rulings
from annotation.kinds import Kind
from annotation.kinds.answers import Mark
from annotation.models import Item
from annotation.rulings import services
from baobian.api.endpoints import ApiRequest, Call, endpoint, validated


class Window(serializers.Serializer):
    after = serializers.IntegerField(min_value=0, default=0)
    limit = serializers.IntegerField(min_value=1, max_value=50, default=5)
    item = serializers.IntegerField(min_value=1, max_value=2**63 - 1, default=None)


class RulingDetails(serializers.Serializer):
    stamp = serializers.CharField(max_length=100)
    note = serializers.CharField(max_length=2000, default="", allow_blank=True)
    override = serializers.BooleanField(
        default=None, allow_null=True, help_text="If false, a label against the marks is refused."
    )


@endpoint(GET=Call("List disputes", query=Window))
def disputes(request: ApiRequest, project_id: int) -> Response:
    with absence_explained():
        project = access.project_to_rule(request.user, project_id)
    window = validated(Window, request.query_params)
    if chosen := window.pop("item"):
        found = [services.dispute_for(request.user, project, chosen)]
    else:
        found = services.list_disputes(request.user, project, **window)
    rows = zip(found, present([dispute.item for dispute in found]), strict=True)
    return Response(
        {
            "count": rulings.count_disputes(request.user, project),
            "third_answers": next_items.count_third_answers(request.user, project),
            "edition": edition_of(project),
            "disputes": [_describe(project.scheme, dispute) | row for dispute, row in rows],
        }
    )


@endpoint(GET="Read the document round a dispute")
def document(request: ApiRequest, item_id: int) -> Response:
    project = access.project_to_rule(request.user, get_object_or_404(Item, pk=item_id).project_id)
    return Response(document_around(services.dispute_for(request.user, project, item_id).item))


@endpoint(POST=Call("Rule on an item", (Row, RulingDetails)))
def ruling(request: ApiRequest, item_id: int) -> Response:
    with absence_explained():
        services.rule(request.user, item_id, request.data, **validated(RulingDetails, request.data))
    return Response({"basis": "ruled"})


def _describe(kind: Kind, dispute: services.Dispute) -> dict[str, Any]:
    def rows(marks: Iterable[Mark]) -> list[dict[str, Any]]:
        return [kind.dump_mark(mark) for mark in marks]

    item, shown = dispute.item, [] if dispute.is_blind else dispute.judgments
    answers = [kind.load(judgment.answer) for judgment in shown]
    return {
        "id": item.pk,
        "state": item.state,
        "flagged": item.flagged_at is not None,
        "stamp": dispute.stamp,
        "gold": item.gold and item.gold.answer,
        "answers": [judgment.answer | {"note": judgment.note} for judgment in shown],
        "label": settled_label(answers),
        "groups": [
            {
                "span": group.span,
                "votes": [rows(vote or ()) for vote in group.votes],
                "settled": None if group.settled is None else rows(group.settled),
            }
            for group in group_marks(answers)
        ],
    }
