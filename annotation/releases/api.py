from django.conf import settings
from django.http import Http404, HttpResponseBase
from rest_framework import serializers
from rest_framework.response import Response

from annotation.access import project_to_organize
from annotation.formats import FORMATS, OFFSETS
from annotation.releases import reading, services
from annotation.releases.splits import SPLITS
from baobian.api.endpoints import FILE, JOB, ApiRequest, Call, endpoint, validated
from baobian.downloads import CONTENT_TYPES, download


class NewRelease(serializers.Serializer):
    description = serializers.CharField(
        max_length=services.LONGEST_DESCRIPTION, default="", allow_blank=True
    )
    language = serializers.ChoiceField(settings.LANGUAGES, default="")
    seed = serializers.IntegerField(required=False)
    dev_percent = serializers.IntegerField(required=False)
    test_percent = serializers.IntegerField(required=False)


class FileChoice(serializers.Serializer):
    file = serializers.CharField(default=None)


class RowChoice(serializers.Serializer):
    what = serializers.ChoiceField(["gold", "judgments"], default="gold")
    split = serializers.ChoiceField(SPLITS, default="", allow_blank=True)
    offsets = serializers.ChoiceField(OFFSETS, default="")

    def get_fields(self) -> dict[str, serializers.Field]:
        formats = serializers.ChoiceField(list(FORMATS), default="jsonl", source="format_name")
        return super().get_fields() | {"as": formats}


@endpoint(GET="List releases", POST=Call("Make a release", NewRelease, reply=JOB))
def releases(request: ApiRequest, project_id: int) -> Response:
    project = project_to_organize(request.user, project_id)
    if request.method == "GET":
        return Response(list(map(reading.describe, project.releases.order_by("number"))))
    job = services.start_release(request.user, project_id, **validated(NewRelease, request.data))
    return Response({"job": job.pk}, status=202)


@endpoint(GET="Read a release's record")
def release(request: ApiRequest, project_id: int, number: int) -> Response:
    return Response(reading.describe(services.release_for(request.user, project_id, number)))


@endpoint(GET=Call("Download a release, or one of its files", query=FileChoice, reply=FILE))
def archive(request: ApiRequest, project_id: int, number: int) -> HttpResponseBase:
    found = services.release_for(request.user, project_id, number)
    if (name := validated(FileChoice, request.query_params)["file"]) is None:
        reply = download(reading.archive_chunks(found), f"{found}.zip", CONTENT_TYPES["zip"])
        reply["Content-Length"] = found.size
        return reply
    if name not in reading.file_names(found):
        raise Http404
    return download(reading.file_chunks(found, name), f"{found}-{name}", CONTENT_TYPES["txt"])


@endpoint(GET=Call("Download a release in another format", query=RowChoice, reply=FILE))
def rows(request: ApiRequest, project_id: int, number: int) -> HttpResponseBase:
    found = services.release_for(request.user, project_id, number)
    choice = validated(RowChoice, request.query_params)
    chunks = reading.release_as(found, **choice)
    stem = "-".join(filter(None, (str(found), choice["what"], choice["split"])))
    suffix = FORMATS[choice["format_name"]].suffix
    return download(chunks, f"{stem}.{suffix}", CONTENT_TYPES[suffix])
