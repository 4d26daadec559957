"""Rule on disputed items."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.response import Response

from annotation import access
from annotation.consensus import Difference, Group, group_marks, settled_label, vote_fields
from annotation.editor import next_items
from annotation.editor.api import Row, explain_not_found, note_field
from annotation.editor.presentation import document_around, edition_of, present
from annotation.items import disputes as rulings
from annotation.kinds import Kind
from annotation.kinds.answers import Mark
from annotation.kinds.fields import dump_values
from annotation.models import Item
from annotation.rulings import services
from baobian.api.endpoints import ApiRequest, Call, endpoint, validated
from baobian.api.paging import cursor_field, limit_field


class DisputeQuery(serializers.Serializer):
    after = cursor_field("The last `id` of the previous reply, to get the next page.")
    limit = limit_field(5, 50)
    skip = cursor_field("Leave out this many disputes, to work apart from another arbiter.", 10_000)
    item = serializers.IntegerField(
        min_value=1,
        max_value=2**63 - 1,
        default=None,
        help_text="Get only the item with this `id`. An organizer may get any item; an arbiter, "
        "one that waits for a ruling or that they ruled on last.",
    )


class RulingDetails(serializers.Serializer):
    stamp = serializers.CharField(
        max_length=100, help_text="The dispute's `stamp`, from the list of disputes."
    )
    note = note_field()
    override = serializers.BooleanField(
        default=None,
        allow_null=True,
        help_text="If false, a label that contradicts the marks gets 400.",
    )


@endpoint(GET=Call("List disputes", query=DisputeQuery))
def disputes(request: ApiRequest, project_id: int) -> Response:
    """For arbiters and organizers. Replies with the `count` of disputes, a page of `disputes`,
    the number of `third_answers` that you may give, and the `edition` of the labels and
    guideline. Each dispute has its `stamp`, its `answers` without names, and their overlapping
    marks in `groups`. If one answer is a model's, they are shuffled, so its place does not show.

    `label` and `values` are what a majority agrees on. `differences` lists the rest as `{field,
    cell, votes: [{answer, value}]}`. `cell` is a grid's row, or an option of `choices` (whose value
    is 1 if chosen), and `answer` is an index into `answers`. If a majority marked the same spans in
    a group, its `drafts` are `{mark, differences}`: the mark with its settled values, and the rest,
    which may include `polarity`. `same_spans` says that everyone did.
    """
    with explain_not_found():
        project = access.project_to_rule(request.user, project_id)
    query = validated(DisputeQuery, request.query_params)
    if chosen := query.pop("item"):
        found = [services.dispute_for(request.user, project, chosen)]
    else:
        found = services.list_disputes(request.user, project, **query)
    rows = zip(found, present([dispute.item for dispute in found], project.scheme), strict=True)
    return Response(
        {
            "count": rulings.count_disputes(request.user, project),
            "third_answers": next_items.count_third_answers(request.user, project),
            "edition": edition_of(project),
            "disputes": [_describe(project.scheme, dispute) | row for dispute, row in rows],
        }
    )


@endpoint(GET="Read the document around a dispute")
def document(request: ApiRequest, item_id: int) -> Response:
    """For an item that you may rule on. Replies `{id, text, span}`, where `span` is the item's
    place in the document.
    """
    project = access.project_to_rule(request.user, get_object_or_404(Item, pk=item_id).project_id)
    return Response(document_around(services.dispute_for(request.user, project, item_id).item))


@endpoint(POST=Call("Rule on an item", (Row, RulingDetails)))
def ruling(request: ApiRequest, item_id: int) -> Response:
    """Send an answer, as an annotator would. It becomes gold, with the basis `ruled`. The reply
    is 409 if the item has changed since the `stamp`, or the project is archived.
    """
    with explain_not_found():
        services.rule(request.user, item_id, request.data, **validated(RulingDetails, request.data))
    return Response({"basis": "ruled"})


def _describe(kind: Kind, dispute: services.Dispute) -> dict[str, Any]:
    item, shown = dispute.item, [] if dispute.is_blind else dispute.judgments
    answers = [kind.load(judgment.answer) for judgment in shown]
    values, differences = vote_fields(kind, answers)
    return {
        "id": item.pk,
        "state": item.state,
        "flagged": item.flagged_at is not None,
        "stamp": dispute.stamp,
        "gold": item.gold and kind.dump(kind.load(item.gold.answer)),
        "answers": [
            kind.dump(answer) | {"note": judgment.note}
            for answer, judgment in zip(answers, shown, strict=True)
        ],
        "label": settled_label(answers) or None,
        "values": dump_values(kind.fields, values),
        "differences": _differences(differences),
        "groups": [_group(kind, group) for group in group_marks(kind, answers)],
    }


def _group(kind: Kind, group: Group) -> dict[str, Any]:
    def rows(marks: Iterable[Mark]) -> list[dict[str, Any]]:
        return [kind.dump_mark(mark) for mark in marks]

    drafts = [
        {"mark": kind.dump_mark(mark), "differences": _differences(differences)}
        for mark, differences in group.drafts or ()
    ]
    spans = [
        Counter({mark.key: mark.spans_key for mark in vote}.values())
        for vote in group.votes
        if vote is not None
    ]
    return {
        "span": group.span,
        "votes": [rows(vote or ()) for vote in group.votes],
        "settled": None if group.settled is None else rows(group.settled),
        "drafts": None if group.drafts is None else drafts,
        "same_spans": all(each == spans[0] for each in spans),
    }


def _differences(differences: Iterable[Difference]) -> list[dict[str, Any]]:
    return [
        {
            "field": field,
            "cell": cell,
            "votes": [{"answer": index, "value": value} for index, value in votes.items()],
        }
        for field, cell, votes in differences
    ]
