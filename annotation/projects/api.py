from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from annotation import access
from annotation.models import Member, Project
from annotation.pairs import MOST_TOPICS, NewTopic, Pair
from annotation.projects import deletion, filling, services, settings
from annotation.projects.filling import with_files_read
from annotation.projects.log import read_log
from annotation.queue.counts import progress_of
from baobian.accounts.access import require_organizer
from baobian.api.endpoints import JOB, STARTED, ApiRequest, Call, endpoint, validated
from baobian.errors import InputError, gettext_noop
from baobian.fields import model_field
from baobian.paging import Paging


class TopicRow(serializers.Serializer):
    id = serializers.CharField()
    query = serializers.CharField()
    domain = serializers.CharField(default="", allow_blank=True)
    description = serializers.CharField(default="", allow_blank=True)
    narrative = serializers.CharField(default="", allow_blank=True)
    terms = serializers.ListField(child=serializers.CharField(), default=list)


class Pairs(serializers.Serializer):
    topics = serializers.ListField(child=TopicRow(), max_length=MOST_TOPICS, required=False)
    # Checked by hand: a serializer for each row would take minutes over a large pool.
    pairs = serializers.ListField(required=False)
    words = serializers.ListField(required=False)
    topics_file = serializers.FileField(required=False)
    pairs_file = serializers.FileField(required=False)
    words_file = serializers.FileField(required=False)
    depth = serializers.IntegerField(min_value=1, max_value=filling.DEEPEST, required=False)


@endpoint(GET="List a project's topics")
def topics(request: ApiRequest, project_id: int) -> Response:
    found = access.project_to_organize(request.user, project_id).topics.order_by("pk")
    shown = ("query", "domain", "description", "narrative", "terms", "depth", "is_unfound")
    return Response([{"id": row.pop("key"), **row} for row in found.values("key", *shown)])


@endpoint(POST=Call("Add topics, pairs or candidate words", Pairs, reply=JOB))
def add(request: ApiRequest, project_id: int) -> Response:
    access.project_to_organize(request.user, project_id)
    job = filling.add_pairs(request.user, project_id, **values_with_pairs(Pairs, request))
    return Response({"job": job.pk}, status=202)


def values_with_pairs(shape: type[Pairs], request: ApiRequest) -> dict[str, Any]:
    values = validated(shape, request.data)
    words = ({"word": row} if isinstance(row, str) else row for row in values.pop("words", ()))
    values["topics"] = [NewTopic(**row) for row in values.get("topics", ())]
    values["pairs"] = [
        *(_pair(row, "topic") for row in values.get("pairs", ())),
        *(_pair(row, "word") for row in words),
    ]
    return with_files_read(values)


def _pair(row: object, field: str) -> Pair:
    if isinstance(row, dict):
        subject, document = row.get(field), row.get("document", "")
        if type(subject) in (str, int) and type(document) in (str, int):
            return Pair(str(subject).strip(), str(document).strip())
    raise InputError(
        gettext_noop("%(row)s is not an object with “%(field)s” and “document”."),
        row=row,
        field=field,
    )


def _names(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), max_length=2000, **options)


class Workflow(serializers.Serializer):
    name = model_field(Project, "name")
    arbitration = model_field(Project, "arbitration")
    suggest_to = model_field(Project, "suggest_to")
    allow_neutral = model_field(Project, "allow_neutral")
    lease_minutes = model_field(Project, "lease_minutes")
    check_every = model_field(Project, "check_every")


class NewProject(Workflow, Pairs):
    corpus = serializers.IntegerField()
    subset = serializers.IntegerField(required=False, allow_null=True)
    kind = model_field(Project, "kind")
    annotators = _names()
    arbiters = _names(required=False)
    calibration = model_field(Project, "calibration")
    share_duplicates = model_field(Project, "share_duplicates")


class Changes(Workflow):
    state = serializers.ChoiceField(["open", "paused", "archived"])
    labels = _names()
    reasons = serializers.ListField(child=serializers.CharField(max_length=settings.LONGEST_TITLE))
    titles = serializers.DictField(
        child=serializers.CharField(max_length=settings.LONGEST_TITLE, allow_blank=True)
    )


class NewMember(serializers.Serializer):
    username = serializers.CharField()
    role = serializers.ChoiceField(Member.Role.choices, required=False)


@endpoint(GET="List your projects", POST=Call("Make a project", NewProject, reply=STARTED))
def projects(request: ApiRequest) -> Response:
    if request.method == "GET":
        return Response(
            [_describe(each) for each in access.projects_of(request.user).order_by("pk")]
        )
    require_organizer(request.user)
    project = services.create_project(request.user, **values_with_pairs(NewProject, request))
    return Response(_describe(project), status=201)


@endpoint(
    GET="Read a project's settings, people and progress",
    PATCH=Call("Change a project", Changes),
    DELETE="Delete a project, or archive it if it has answers",
)
def project(request: ApiRequest, project_id: int) -> Response:
    found = access.project_to_organize(request.user, project_id)
    if request.method == "PATCH":
        return _change(request, project_id)
    if request.method == "DELETE":
        job = deletion.delete_project(request.user, project_id)
        return Response({"deleted": bool(job), "archived": not job})
    members = found.members.filter(is_active=True).order_by("pk")
    return Response(
        _describe(found)
        | {"items": progress_of(found).by_state, "new_documents": filling.new_document_count(found)}
        | {
            f"{role}s": list(members.filter(role=role).values_list("user__username", flat=True))
            for role in Member.Role.values
        }
    )


@endpoint(POST=Call("Add the corpus's new documents", reply=JOB))
def new_documents(request: ApiRequest, project_id: int) -> Response:
    return Response({"job": filling.add_new_documents(request.user, project_id).pk}, status=202)


@endpoint(POST=Call("Add a member, or change their role", NewMember))
def members(request: ApiRequest, project_id: int) -> Response:
    found = access.project_to_organize(request.user, project_id)
    given = validated(NewMember, request.data)
    known = found.members.filter(user__username=given["username"]).first()
    given.setdefault("role", known.role if known else Member.Role.ANNOTATOR)
    member = services.add_member(request.user, project_id, **given)
    return Response({"username": member.user.username, "role": member.role})


@endpoint(DELETE="Remove a member")
def member(request: ApiRequest, project_id: int, username: str) -> Response:
    services.remove_member(request.user, project_id, username)
    return Response(status=204)


def _change(request: ApiRequest, project_id: int) -> Response:
    changes = Changes(data=request.data, partial=True)
    changes.is_valid(raise_exception=True)
    if fixed := {name.partition(".")[0] for name in request.data} - set(changes.fields):
        raise InputError(gettext_noop("“%(field)s” cannot be changed."), field=min(fixed))
    changed, job = settings.change_settings(request.user, project_id, **changes.validated_data)
    return Response(_describe(changed) | {"rejudging": job and job.pk})


def _describe(project: Project) -> dict[str, Any]:
    shown = (
        *("name", "kind", "state", "calibration", "arbitration", "suggest_to", "check_every"),
        *("share_duplicates", "allow_neutral", "lease_minutes", "labels", "reasons", "titles"),
        *("has_candidates", "guideline_version"),
    )
    ids = {
        "id": project.pk,
        "job": project.job_id,
        "corpus": project.corpus_id,
        "subset": project.subset_id,
    }
    return ids | {name: getattr(project, name) for name in shown}


@endpoint(GET=Call("Read the audit log", query=Paging))
def log(request: ApiRequest, project_id: int | None = None) -> Response:
    paging = validated(Paging, request.query_params)
    found = read_log(request.user, project_id, paging["limit"], after=paging["after"] or None)
    return Response({"actions": found.rows, "after": found.later})
