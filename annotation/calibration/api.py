"""Review the calibration items, and open the project."""

from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from annotation import access
from annotation.calibration import services
from baobian.api.endpoints import ApiRequest, Call, endpoint, validated


class Adoption(serializers.Serializer):
    judgment = serializers.IntegerField(
        help_text="The `judgment` of an answer in the list of calibration items."
    )


@endpoint(GET="List the calibration items and their answers")
def meeting(request: ApiRequest, project_id: int) -> Response:
    """Replies `{calibrating, done, items}`. `done` counts each member's finished items, by user
    name. Each item has its `disagreement` (the share of pairs of people whose answers differ),
    its `gold` and its distinct `answers`, each with a `judgment` id and its `annotators`.
    Answers whose numbers are all within the tolerance are listed once, with the medians.
    """
    project = access.project_to_organize(request.user, project_id)
    done = services.calibration_progress(project)
    return Response(
        {
            "calibrating": project.is_calibrating,
            "done": {member.user.username: count for member, count in done},
            "items": [_describe(case) for case in services.calibration_cases(project)],
        }
    )


@endpoint(POST=Call("Adopt an answer as gold", Adoption))
def adopt(request: ApiRequest, project_id: int) -> Response:
    """Replies `{id, gold}`. After calibration has ended, this replaces the item's gold. The
    reply is 409 if the answer is no longer anyone's current answer, or the project is archived.
    """
    access.project_to_organize(request.user, project_id)
    item = services.adopt(request.user, project_id, validated(Adoption, request.data)["judgment"])
    return Response({"id": item.pk, "gold": item.gold and item.gold.answer})


@endpoint(POST="End calibration")
def end(request: ApiRequest, project_id: int) -> Response:
    """Opens the project, and replies `{calibrating: false}`. Repeating it changes nothing, and
    calibration cannot be started again.

    Items that you ruled on keep their gold. Items with two or more answers that all agree
    become gold. The rest join the queue.
    """
    project = services.end_calibration(request.user, project_id)
    return Response({"calibrating": project.is_calibrating})


def _describe(case: services.Case) -> dict[str, Any]:
    item = case.item
    return {
        "id": item.pk,
        "item": item.key,
        "text": item.text,
        "disagreement": case.disagreement,
        "gold": item.gold and item.gold.answer,
        "answers": [
            group.first.answer
            | {
                "judgment": group.first.pk,
                "annotators": [user.username for user, _ in group.voices],
            }
            for group in case.groups
        ],
    }
