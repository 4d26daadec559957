from rest_framework import serializers
from rest_framework.response import Response

from analysis.method_settings.families import SURVEYS
from analysis.method_settings.services import GREATEST_SEED, describe_method
from analysis.methods import METHODS
from baobian.accounts.access import require_organizer
from baobian.api.endpoints import ApiRequest, endpoint


class NewMethodSettings(serializers.Serializer):
    method = serializers.CharField(required=False)
    parameters = serializers.DictField(required=False)
    seed = serializers.IntegerField(min_value=0, max_value=GREATEST_SEED, required=False)
    lexicons = serializers.ListField(child=serializers.IntegerField(), required=False)


@endpoint(GET="List methods and their parameters")
def methods(request: ApiRequest) -> Response:
    require_organizer(request.user)
    return Response(
        {
            "studies": [
                describe_method(each) | {"family": each.family} for each in SURVEYS.values()
            ],
            "suggestions": [
                describe_method(each) | {"kinds": each.kinds} for each in METHODS.values()
            ],
        }
    )
