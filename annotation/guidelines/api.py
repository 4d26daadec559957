"""Read and change a project's guideline."""

from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from annotation import access
from annotation.guidelines import guideline_html, guideline_texts, services
from annotation.models import Project
from baobian.api.endpoints import ApiRequest, Call, endpoint, validated


class Version(serializers.Serializer):
    version = serializers.CharField(
        default="",
        allow_blank=True,
        help_text="A version's number. If left out, the current version.",
    )


class NewVersion(serializers.Serializer):
    texts = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        help_text="Markdown of up to 50,000 characters for each language: `zh-hans` and `en`.",
    )
    based_on = serializers.IntegerField(help_text="The version that you edited.")


class Example(serializers.Serializer):
    item = serializers.IntegerField(source="item_id", help_text="The item's numeric `id`.")
    comment = serializers.CharField(
        max_length=1000, default="", allow_blank=True, help_text="Why the gold is right."
    )


@endpoint(
    GET=Call(
        "Read the guideline",
        query=Version,
        description="For members too. Replies `{version, texts, html}`.",
    ),
    POST=Call(
        "Save a version of the guideline",
        NewVersion,
        description="Replies as `GET` does, or 409 if there is a newer version than `based_on`.",
    ),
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
    """Saves a version with the item's gold as an example, and replies `{version, texts, html}`.
    Adding an item again updates its example. A hidden check is refused.
    """
    access.project_to_organize(request.user, project_id)
    saved = services.add_example(request.user, project_id, **validated(Example, request.data))
    return Response(_describe(saved.project, saved.version))


def _describe(project: Project, version: int) -> dict[str, Any]:
    return {
        "version": version,
        "texts": guideline_texts(project, version),
        "html": guideline_html(project, version),
    }
