"""Find items, read their history, and change many at once."""

from rest_framework import serializers
from rest_framework.response import Response

from annotation import access
from annotation.items import bulk_changes, services
from annotation.items.filters import FILTER_NAMES, REPEATED_FILTERS, Filters
from annotation.items.history import summaries
from annotation.queue.checks import check_items, checks_left
from baobian.api.endpoints import JOB, ApiRequest, Call, endpoint, validated
from baobian.api.paging import Paging
from baobian.paging import MAX_ID

_FILTER_HELP = {
    "q": "Words that are all in the text, or the id of a sentence or document.",
    "label": "The gold's label.",
    "state": "`calibration`, `open`, `third`, `disputed` or `settled`.",
    "basis": "The gold's basis: `single`, `agreed`, `majority`, `merged`, `ruled` or `imported`.",
    "person": "The user name of someone who answered the item. Their answer is shown with it.",
    "domain": "The topic's domain, or else the document's.",
    "flagged": "Has a revision that came too late to count.",
    "skipped": "Someone skipped it. With `person`, that person did.",
    "stuck": "Nobody is left to ask.",
    "check": "Is a hidden check.",
    "model_vote": "A model's vote helped to make the gold.",
    "field": "A value of the gold: `NAME=OPTION`, `NAME>=NUMBER`, `NAME<=NUMBER`, or for a grid "
    "`NAME.ROW=OPTION`. `NAME` or `NAME.ROW` alone asks for any value. May be repeated.",
    "mark": "Like `field`, for a mark's fields and its `polarity`. One mark must meet them all.",
}


class FilterQuery(serializers.Serializer):
    """For the schema. `Filters` checks them against the project."""

    def get_fields(self) -> dict[str, serializers.Field]:
        fields: dict[str, serializers.Field] = {}
        for name in FILTER_NAMES:
            is_switch = isinstance(getattr(Filters, name), bool)
            field_class = serializers.BooleanField if is_switch else serializers.CharField
            fields[name] = field_class(required=False, help_text=_FILTER_HELP[name])
        for name in REPEATED_FILTERS:
            fields[name] = serializers.ListField(
                child=serializers.CharField(), required=False, help_text=_FILTER_HELP[name]
            )
        return fields


class Selection(serializers.Serializer):
    filters = serializers.DictField(
        required=False,
        help_text='The filters of the item list, such as `{"q": "屏幕", "label": "mixed"}`. An '
        "empty object means every item. An unknown filter is refused.",
    )
    items = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=MAX_ID),
        max_length=10_000,
        required=False,
        help_text="The `id` of each item, instead of `filters`.",
    )


class CheckSelection(Selection):
    check = serializers.BooleanField(help_text="False makes them ordinary items again.")


@endpoint(GET=Call("List and filter items", query=(Paging, FilterQuery)))
def items(request: ApiRequest, project_id: int) -> Response:
    """Lists the items that pass all the filters, as `{items: [{id, item, text, state, round,
    gold, basis, skips, blind}], after}`. Other calls name an item by the number in `id`; `item`
    is the sentence's id. `after` is null on the last page. If the scheme has
    context columns, each item has them as `columns`.

    If you also label in the project, `blind` marks the items on which other people's answers are
    hidden from you.
    """
    paging = validated(Paging, request.query_params)
    filters = {
        name: values if name in REPEATED_FILTERS else values[-1]
        for name, values in request.query_params.lists()
        if name not in paging
    }
    search = services.search_items(request.user, project_id, filters)
    page = search.page(paging["limit"], after=paging["after"])
    rows = summaries(page.rows, search.blindfold, search.filters.person)
    return Response({"items": rows, "after": page.later})


@endpoint(GET="Read an item's history")
def item(request: ApiRequest, item_id: int) -> Response:
    """Replies with the item's row, without `skips`, and with `rounds: [{round, assignments,
    resolutions}]`. Round 0 holds calibration and check answers. Reopening during calibration
    moves its answers to the round that it ends. Gold that was unanimous in calibration has
    `in_calibration`, and no `by`.
    """
    return Response(services.item_history(request.user, item_id)[1])


@endpoint(POST=Call("Reopen items", Selection, reply=JOB))
def reopen(request: ApiRequest, project_id: int) -> Response:
    """Starts a new round for each item. Its gold is dropped; its history and releases stay.
    Unanswered items are left alone. Replies `{job, count}`. It is refused in an archived
    project.
    """
    access.project_to_organize(request.user, project_id)
    choice = validated(Selection, request.data)
    chosen = services.items_to_change(request.user, project_id, "reopen", **choice).ids
    job = bulk_changes.reopen_items(request.user, project_id, chosen)
    return Response({"job": job.pk, "count": len(chosen)}, status=202)


@endpoint(POST=Call("Make items hidden checks, or undo that", CheckSelection))
def checks(request: ApiRequest, project_id: int) -> Response:
    """A hidden check is a settled item that is mixed into the work of people who have not seen
    it. Examples in the guideline cannot be checks.

    Replies `{count, examples, left}`: the items changed, the examples left out, and by user name
    how many of all the checks each member can still get.
    """
    project = access.project_to_organize(request.user, project_id)
    choice = validated(CheckSelection, request.data)
    is_check = choice.pop("check")
    change = "check" if is_check else "uncheck"
    chosen = services.items_to_change(request.user, project_id, change, **choice)
    count = bulk_changes.set_checks(request.user, project_id, chosen.ids, is_check)
    left = checks_left(project, check_items(project))
    return Response(
        {
            "count": count,
            "examples": chosen.examples,
            "left": {member.user.username: each for member, each in left.items()},
        }
    )


class RequeueSelection(serializers.Serializer):
    items = serializers.ListField(
        child=serializers.IntegerField(),
        default=None,
        help_text="The `id` of each item. If left out, all skipped items.",
    )


@endpoint(POST=Call("Requeue skipped items", RequeueSelection, reply=JOB))
def requeue(request: ApiRequest, project_id: int) -> Response:
    """People who skipped an unsettled item may be given it again."""
    item_ids = validated(RequeueSelection, request.data)["items"]
    return Response({"job": bulk_changes.requeue_skipped(request.user, project_id, item_ids).pk})


@endpoint(POST=Call("Withdraw a member's answers", reply=JOB))
def withdraw(request: ApiRequest, project_id: int, username: str) -> Response:
    """The job takes the answers out of gold and agreement, and returns their items to the queue.
    It cannot be undone, and is refused in an archived project.
    """
    return Response({"job": bulk_changes.withdraw_answers(request.user, project_id, username).pk})
