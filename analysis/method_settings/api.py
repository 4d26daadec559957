"""The methods and their parameters."""

from rest_framework import serializers
from rest_framework.response import Response

from analysis.method_settings.families import STUDY_METHODS
from analysis.method_settings.services import (
    MAX_LEXICONS,
    MAX_SEED,
    SUGGESTING_METHODS,
    describe_method,
)
from baobian.accounts.access import require_organizer
from baobian.api.endpoints import ApiRequest, endpoint


class NewMethodSettings(serializers.Serializer):
    method = serializers.CharField(required=False, help_text="A name from `GET methods/`.")
    parameters = serializers.DictField(
        required=False, help_text="The method's parameters. Those left out take their defaults."
    )
    seed = serializers.IntegerField(
        min_value=0,
        max_value=MAX_SEED,
        required=False,
        help_text="The same seed gives the same result.",
    )
    lexicons = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        help_text=f"Up to {MAX_LEXICONS} ids. If several have the same word, the last is used.",
    )


@endpoint(GET="List methods and their parameters")
def methods(request: ApiRequest) -> Response:
    """For organizers. Gives the methods for `studies`, each with its `family`, and for
    `suggestions`, each with its `kinds`. Each of their `parameters` has its default and range.
    """
    require_organizer(request.user)
    return Response(
        {
            "studies": [
                describe_method(each) | {"family": each.family} for each in STUDY_METHODS.values()
            ],
            "suggestions": [
                describe_method(each) | {"kinds": each.kinds}
                for each in SUGGESTING_METHODS.values()
            ],
        }
    )
