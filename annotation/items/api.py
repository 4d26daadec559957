from rest_framework import serializers
from rest_framework.response import Response

from annotation import access
from annotation.items import rework, services
from annotation.items.filters import FILTER_NAMES, Filters
from annotation.items.history import summaries
from annotation.queue.checks import check_items, checks_left
from baobian.api.endpoints import JOB, ApiRequest, Call, endpoint, validated
from baobian.paging import LARGEST_ID, Paging


class FilterQuery(serializers.Serializer):
    """For the schema. `Filters` checks them against the project."""

    def get_fields(self) -> dict[str, serializers.Field]:
        types = {bool: serializers.BooleanField}
        return {
            name: types.get(type(getattr(Filters, name)), serializers.CharField)(required=False)
            for name in FILTER_NAMES
        }


class Choice(serializers.Serializer):
    filters = serializers.DictField(required=False)
    items = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=LARGEST_ID),
        max_length=10_000,
        required=False,
    )


class CheckChoice(Choice):
    check = serializers.BooleanField()


@endpoint(GET=Call("List and filter items", query=(Paging, FilterQuery)))
def items(request: ApiRequest, project_id: int) -> Response:
    paging = validated(Paging, request.query_params)
    filters = {name: value for name, value in request.query_params.items() if name not in paging}
    search = services.search_items(request.user, project_id, filters)
    page = search.page(paging["limit"], after=paging["after"])
    rows = summaries(page.rows, search.blindfold, search.filters.person)
    return Response({"items": rows, "after": page.later})


@endpoint(GET="Read an item's history")
def item(request: ApiRequest, item_id: int) -> Response:
    return Response(services.item_history(request.user, item_id)[1])


@endpoint(POST=Call("Reopen items", Choice, reply=JOB))
def reopen(request: ApiRequest, project_id: int) -> Response:
    access.project_to_organize(request.user, project_id)
    choice = validated(Choice, request.data)
    chosen = services.items_to_change(request.user, project_id, "reopen", **choice).ids
    job = rework.reopen_items(request.user, project_id, chosen)
    return Response({"job": job.pk, "count": len(chosen)}, status=202)


@endpoint(POST=Call("Make items hidden checks, or undo that", CheckChoice))
def checks(request: ApiRequest, project_id: int) -> Response:
    project = access.project_to_organize(request.user, project_id)
    choice = validated(CheckChoice, request.data)
    is_check = choice.pop("check")
    change = "check" if is_check else "uncheck"
    chosen = services.items_to_change(request.user, project_id, change, **choice)
    count = rework.set_checks(request.user, project_id, chosen.ids, is_check)
    left = checks_left(project, check_items(project))
    return Response(
        {
            "count": count,
            "examples": chosen.examples,
            "left": {member.user.username: each for member, each in left.items()},
        }
    )


class RequeueChoice(serializers.Serializer):
    items = serializers.ListField(child=serializers.IntegerField(), default=None)


@endpoint(POST=Call("Offer skipped items again", RequeueChoice, reply=JOB))
def requeue(request: ApiRequest, project_id: int) -> Response:
    item_ids = validated(RequeueChoice, request.data)["items"]
    return Response({"job": rework.requeue_skipped(request.user, project_id, item_ids).pk})


@endpoint(POST=Call("Withdraw a member's answers", reply=JOB))
def withdraw(request: ApiRequest, project_id: int, username: str) -> Response:
    return Response({"job": rework.withdraw_answers(request.user, project_id, username).pk})
