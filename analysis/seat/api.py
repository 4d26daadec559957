"""Built-in methods in the model's seat."""

from rest_framework import serializers
from rest_framework.response import Response

from analysis.llm.api import Consent
from analysis.seat import services
from annotation.access import project_to_organize
from baobian.api.endpoints import ApiRequest, Call, endpoint, validated


class SeatedMethod(Consent):
    method = serializers.CharField(help_text="One of the `methods` that GET gives.")


@endpoint(
    GET=Call(
        "List the built-in methods in the model's seat",
        description="""Gives the `methods` that can take it, and those `seated`. Each of these has
        its `method`, its member's `username`, the numbers `answered` and `failed`, and its last
        `job`. `may_answer` is false while `llm` lacks an address or your consent.
        """,
    ),
    POST=Call(
        "Put a built-in method in the model's seat",
        SeatedMethod,
        description="""It answers ahead of the annotators until you remove its member. Posting it
        again restarts a job that has failed. Replies as GET does.
        """,
    ),
)
def seat(request: ApiRequest, project_id: int) -> Response:
    project = project_to_organize(request.user, project_id)
    if request.method == "POST":
        services.seat_method(request.user, project_id, **validated(SeatedMethod, request.data))
    seated = services.describe_seated(request.user, project_id)
    return Response({"methods": list(services.methods_for(project)), "seated": seated})
