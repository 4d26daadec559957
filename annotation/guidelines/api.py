from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from annotation import access
from annotation.guidelines import guideline_html, guideline_texts, services
from annotation.models import Project
from baobian.api.endpoints import ApiRequest, Call, endpoint, validated


class Version(serializers.Serializer):
    version = serializers.CharField(default="", allow_blank=True)


class NewVersion(serializers.Serializer):
    texts = serializers.DictField(child=serializers.CharField(allow_blank=True))
    based_on = serializers.IntegerField()


class Example(serializers.Serializer):
    item = serializers.IntegerField(source="item_id")
    comment = serializers.CharField(max_length=1000, default="", allow_blank=True)


@endpoint(
    GET=Call("Read the guideline", query=Version),
    POST=Call("Save a version of the guideline", NewVersion),
)
def guideline(request: ApiRequest, project_id: int) -> Response:
    if request.method == "GET":
        asked = validated(Version, request.query_params)["version"]
        return Response(_describe(*services.version_to_read(request.user, project_id, asked)))
    access.project_to_organize(request.user, project_id)
    saved = services.save_guideline(request.user, project_id, **validated(NewVersion, request.data))
    return Response(_describe(saved.project, saved.version))


@endpoint(POST=Call("Add an item to the guideline as an example", Example))
def examples(request: ApiRequest, project_id: int) -> Response:
    access.project_to_organize(request.user, project_id)
    saved = services.add_example(request.user, project_id, **validated(Example, request.data))
    return Response(_describe(saved.project, saved.version))


def _describe(project: Project, version: int) -> dict[str, Any]:
    return {
        "version": version,
        "texts": guideline_texts(project, version),
        "html": guideline_html(project, version),
    }
