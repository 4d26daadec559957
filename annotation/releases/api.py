"""Frozen, numbered copies of a project's gold."""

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


def _percent(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=100, required=False, help_text=help_text)


class NewRelease(serializers.Serializer):
    description = serializers.CharField(
        max_length=services.MAX_DESCRIPTION_LENGTH,
        default="",
        allow_blank=True,
        help_text="The first text of the data card. It cannot be changed later.",
    )
    language = serializers.ChoiceField(
        settings.LANGUAGES,
        default="",
        help_text="Of the data card. If left out, the language of the request.",
    )
    seed = serializers.IntegerField(min_value=0, max_value=services.MAX_SEED, required=False)
    dev_percent = _percent("The share of rows in the dev split.")
    test_percent = _percent("The share of rows in the test split.")


class FileQuery(serializers.Serializer):
    file = serializers.CharField(
        default=None, help_text="One of the release's `files`. If left out, the whole zip."
    )


class RowQuery(serializers.Serializer):
    what = serializers.ChoiceField(["gold", "judgments"], default="gold")
    split = serializers.ChoiceField(
        SPLITS, default="", allow_blank=True, help_text="If left out, all splits."
    )
    offsets = serializers.ChoiceField(
        OFFSETS, default="", help_text="The unit of offsets in `doccano` and `uie` files."
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        formats = serializers.ChoiceField(list(FORMATS), default="jsonl", source="format_name")
        return super().get_fields() | {"as": formats}


@endpoint(
    GET=Call(
        "List releases",
        description="Each as `GET projects/{project_id}/releases/{number}/` gives it.",
    ),
    POST=Call(
        "Create a release",
        NewRelease,
        reply=JOB,
        description="""The first release defaults to seed 1, with 10% for dev and 10% for test. A
        later one defaults to the last one's choices, which keep each document in its split. A
        corpus's `split` column is kept, and `summary.given_splits` says for how many rows. The
        reply is 409 if no item is settled, or another release is being created.""",
    ),
)
def releases(request: ApiRequest, project_id: int) -> Response:
    project = project_to_organize(request.user, project_id)
    if request.method == "GET":
        return Response(list(map(reading.describe, project.releases.order_by("number"))))
    job = services.start_release(request.user, project_id, **validated(NewRelease, request.data))
    return Response({"job": job.pk}, status=202)


@endpoint(GET="Read a release")
def release(request: ApiRequest, project_id: int, number: int) -> Response:
    """Replies with its `number`, `sha256`, `size` and `files`, and the data card's statistics as
    `summary`.
    """
    return Response(reading.describe(services.release_for(request.user, project_id, number)))


@endpoint(GET=Call("Download a release, or one of its files", query=FileQuery, reply=FILE))
def archive(request: ApiRequest, project_id: int, number: int) -> HttpResponseBase:
    """Its bytes never change. Only the project's organizer and admins may download it, since it
    contains the test gold.
    """
    found = services.release_for(request.user, project_id, number)
    if (name := validated(FileQuery, request.query_params)["file"]) is None:
        reply = download(reading.archive_chunks(found), f"{found}.zip", CONTENT_TYPES["zip"])
        reply["Content-Length"] = found.size
        return reply
    if name not in reading.file_names(found):
        raise Http404
    return download(reading.file_chunks(found, name), f"{found}-{name}", CONTENT_TYPES["txt"])


@endpoint(GET=Call("Download a release in another format", query=RowQuery, reply=FILE))
def rows(request: ApiRequest, project_id: int, number: int) -> HttpResponseBase:
    """Gold or `judgments`, of one split or all, in any export format that suits the project's
    kind. The file is written for each request, and has no checksum.
    """
    found = services.release_for(request.user, project_id, number)
    choice = validated(RowQuery, request.query_params)
    chunks = reading.release_as(found, **choice)
    stem = "-".join(filter(None, (str(found), choice["what"], choice["split"])))
    suffix = FORMATS[choice["format_name"]].suffix
    return download(chunks, f"{stem}.{suffix}", CONTENT_TYPES[suffix])
