"""Create and change projects, their members and their topics, and read the log."""

from typing import Any

from rest_framework import serializers
from rest_framework.fields import empty
from rest_framework.response import Response

from annotation import access
from annotation.kinds.presets import PRESETS
from annotation.models import Member, Project
from annotation.models.projects import WHO_ANSWERS
from annotation.pairs import MAX_TOPICS, NewTopic, Pair
from annotation.projects import deletion, filling, services, settings
from annotation.projects.filling import with_files_read
from annotation.projects.log import read_log
from annotation.queue.counts import progress_of
from baobian.accounts.access import require_organizer
from baobian.api.endpoints import JOB, STARTED, ApiRequest, Call, endpoint, validated
from baobian.api.paging import Paging
from baobian.errors import InputError, gettext_noop
from baobian.fields import model_field


class TopicRow(serializers.Serializer):
    id = serializers.CharField()
    query = serializers.CharField()
    domain = serializers.CharField(default="", allow_blank=True)
    description = serializers.CharField(default="", allow_blank=True)
    narrative = serializers.CharField(default="", allow_blank=True)
    terms = serializers.ListField(child=serializers.CharField(), default=list)


class Pairs(serializers.Serializer):
    topics = serializers.ListField(
        child=TopicRow(),
        max_length=MAX_TOPICS,
        required=False,
        help_text="For a retrieval project.",
    )
    # `_pair` checks these: a serializer for each row would take minutes over a large pool.
    pairs = serializers.ListField(
        required=False, help_text='For a retrieval project: `[{"topic": "101", "document": "D7"}]`.'
    )
    words = serializers.ListField(
        required=False,
        help_text='Candidates for a word project: `["清晰", {"word": "耐用", "document": "D7"}]`.',
    )
    topics_file = serializers.FileField(
        required=False,
        help_text="TREC topics, classic or XML; lines of id, query and optional domain, separated "
        "by tabs; or a table with the fields of `topics`.",
    )
    pairs_file = serializers.FileField(
        required=False,
        help_text="Lines of topic and document, a TREC run or qrels, or a table with `topic` and "
        "`document`.",
    )
    words_file = serializers.FileField(
        required=False,
        help_text="Lines of a word and an optional document, or a table with `word` and optional "
        "`document`.",
    )
    depth = serializers.IntegerField(
        min_value=1,
        max_value=filling.MAX_DEPTH,
        required=False,
        help_text="How many documents to find for each topic (100 by default) or word (3). With "
        "pairs, the corpus is searched only if you give a depth.",
    )


@endpoint(GET="List a project's topics")
def topics(request: ApiRequest, project_id: int) -> Response:
    """Each is `{id, query, domain, description, narrative, terms, depth, is_unfound}`.
    `is_unfound` says that no document matched it.
    """
    found = access.project_to_organize(request.user, project_id).topics.order_by("pk")
    shown = ("query", "domain", "description", "narrative", "terms", "depth", "is_unfound")
    return Response([{"id": row.pop("key"), **row} for row in found.values("key", *shown)])


@endpoint(POST=Call("Add topics, pairs or candidate words", Pairs, reply=JOB))
def pairs(request: ApiRequest, project_id: int) -> Response:
    """Send rows as JSON, or upload files. Pairs that the project already has are skipped. If a
    named document is not in the corpus or subset, or lacks its word, the job fails with the
    line's number and adds nothing.

    One call takes files of 50 MB, 5,000 topics and 1,000,000 pairs or words at most. A word or a
    topic's id has up to 50 characters, and a query 200. A project runs one addition at a time.
    """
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
    answers = model_field(
        Project,
        "answers",
        help_text="How many answer each item before it is judged. Fixed once an item is answered.",
    )
    overlap = model_field(
        Project,
        "overlap",
        help_text="If `answers` is 1, the share of the items that get two. Fixed with `answers`.",
    )
    audit_share = model_field(
        Project,
        "audit_share",
        help_text="The share of the items for people alone. Fixed once a model has answered.",
    )
    unaided_share = model_field(
        Project, "unaided_share", help_text="The share of the items that get no suggestion."
    )
    arbitration = model_field(Project, "arbitration", help_text="What happens when answers differ.")
    suggest_to = model_field(Project, "suggest_to", help_text="Which annotators see a suggestion.")
    allow_neutral = model_field(
        Project, "allow_neutral", help_text="Whether a mark may have polarity 0."
    )
    lease_minutes = model_field(
        Project, "lease_minutes", help_text="How long an absent person keeps their items."
    )
    check_every = model_field(
        Project,
        "check_every",
        help_text="One item in this many is a hidden check, once you have chosen some. 0 means "
        "none.",
    )


class NewProject(Workflow, Pairs):
    corpus = serializers.IntegerField(help_text="The corpus's id.")
    subset = serializers.IntegerField(
        required=False,
        allow_null=True,
        help_text="The id of one of its subsets, to label only that.",
    )
    kind = model_field(Project, "kind", required=False, help_text="Not needed with `preset`.")
    preset = serializers.ChoiceField(
        list(PRESETS), required=False, help_text="A kind with a ready scheme and guideline."
    )
    scheme = serializers.JSONField(
        required=False,
        allow_null=True,
        help_text="What an answer holds beyond its kind: `labels`, `fields`, `spans`, "
        "`mark_fields`, `polarity_from` and `context`. Each key replaces the preset's.",
    )
    copy_from = serializers.IntegerField(
        required=False,
        help_text="The id of a project that you organize, in place of a kind or preset. Its "
        "scheme, label settings and guideline are copied.",
    )
    allow_neutral = model_field(
        Project,
        "allow_neutral",
        required=False,
        default=empty,
        help_text="Whether a mark may have polarity 0. If left out, as the preset has it.",
    )
    annotators = _names(help_text="User names.")
    arbiters = _names(required=False, help_text="User names.")
    models = _names(required=False, help_text="User names of accounts that answer as models.")
    calibration = model_field(
        Project,
        "calibration",
        help_text="How many items everyone labels first. 0 skips calibration.",
    )
    share_duplicates = model_field(
        Project, "share_duplicates", help_text="Whether identical sentences are labelled only once."
    )


class Changes(Workflow):
    state = serializers.ChoiceField(
        ["open", "paused", "archived"],
        help_text="`paused` gives out no items. `archived` also leaves the project list, and "
        "refuses revisions, rulings, reopening and withdrawing. Both still accept first "
        "answers to items that were given out.",
    )
    scheme = serializers.JSONField(
        help_text="The whole new scheme. Once there are answers, gold or suggestions, you may only "
        "add options and optional fields, and retitle, describe, reorder or hide. `context` "
        "never changes."
    )
    labels = _names(
        help_text="The enabled labels. Items already given out may still get the others. Triple "
        "and word projects can disable only `void`."
    )
    reasons = serializers.ListField(
        child=serializers.CharField(max_length=settings.MAX_TITLE_LENGTH),
        help_text="Reasons for void to add, up to 20 in all. A reason can be renamed, but not "
        "removed.",
    )
    titles = serializers.DictField(
        child=serializers.CharField(max_length=settings.MAX_TITLE_LENGTH, allow_blank=True),
        help_text='What people see for a label or reason: `{"advert": "推广"}`. An empty title '
        "restores the default. No two may be equal in either language. Exports keep the "
        "stored names.",
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        # A setting that is left out stays as it is, so the schema must not show a default.
        fields = super().get_fields()
        for field in fields.values():
            field.default = empty
        return fields


class NewMember(serializers.Serializer):
    username = serializers.CharField()
    role = serializers.ChoiceField(
        Member.Role.choices,
        required=False,
        help_text="If left out, a member keeps their role, and a new member is an annotator.",
    )


@endpoint(
    GET=Call(
        "List your projects",
        description="Each project has its `id`, `job`, `corpus`, `subset`, `kind`, `scheme` "
        "and settings.",
    ),
    POST=Call(
        "Create a project",
        NewProject,
        reply=STARTED,
        description="""For organizers. Replies with the project, which opens when its `job` is
        done. Excluded documents are left out. A retrieval project needs topics, and a word
        project may have candidate words, within the limits of `POST
        projects/{project_id}/pairs/`.""",
    ),
)
def projects(request: ApiRequest) -> Response:
    if request.method == "GET":
        return Response(
            [_describe(each) for each in access.projects_of(request.user).order_by("pk")]
        )
    require_organizer(request.user)
    project = services.create_project(request.user, **values_with_pairs(NewProject, request))
    return Response(_describe(project), status=201)


@endpoint(
    GET=Call(
        "Read a project's settings, people and progress",
        description="""Replies with the project as in the list, its `annotators`, `arbiters` and
        `models`, the count of its `items` by state, and the count of the corpus's
        `new_documents`.""",
    ),
    PATCH=Call(
        "Change a project",
        Changes,
        description="""Changes the fields that you send, and refuses any other field. No change
        alters an answer, and each goes into the log. Replies with the project. If `arbitration`
        changed, `rejudging` is the job that redirects the waiting disagreements.""",
    ),
    DELETE=Call(
        "Delete a project, or archive it if it has answers",
        description="""Deletes a project that has no answers or gold, and on which nothing
        depends, such as a release or a scored run. Any other is archived. The reply says which
        happened: `{deleted, archived}`. Deleting is refused while items are being added or
        labels imported, and cancels the project's other jobs.""",
    ),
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
    """The job creates items for the documents that were added to the corpus, and searches again
    for topics and words. A project on a subset does not grow. A project runs one addition at a
    time, and a cancelled one keeps the items that it has created.
    """
    return Response({"job": filling.add_new_documents(request.user, project_id).pk}, status=202)


@endpoint(POST=Call("Add a member, or change their role", NewMember))
def members(request: ApiRequest, project_id: int) -> Response:
    """Also restores a member who was removed. Replies `{username, role}`.

    A `model` uses `next/` and `answer/` as a person does. An organizer of the project cannot be
    one, and a member who has been given items cannot change between a person and a model.
    """
    found = access.project_to_organize(request.user, project_id)
    given = validated(NewMember, request.data)
    known = found.members.filter(user__username=given["username"]).first()
    given.setdefault("role", known.role if known else Member.Role.ANNOTATOR)
    member = services.add_member(request.user, project_id, **given)
    return Response({"username": member.user.username, "role": member.role})


@endpoint(DELETE="Remove a member")
def member(request: ApiRequest, project_id: int, username: str) -> Response:
    """Their answers stay and still count, and the items that they hold go back to the queue.
    Replies 204.
    """
    services.remove_member(request.user, project_id, username)
    return Response(status=204)


def _change(request: ApiRequest, project_id: int) -> Response:
    changes = Changes(data=request.data, partial=True)
    changes.is_valid(raise_exception=True)
    changed, job = settings.change_settings(request.user, project_id, **changes.validated_data)
    return Response(_describe(changed) | {"rejudging": job and job.pk})


def _describe(project: Project) -> dict[str, Any]:
    shown = (
        *("name", "kind", "state", "calibration", "arbitration", "suggest_to", "check_every"),
        *("share_duplicates", "allow_neutral", "lease_minutes", "labels", "reasons", "titles"),
        *("has_candidates", "guideline_version", *WHO_ANSWERS, "unaided_share"),
    )
    ids = {
        "id": project.pk,
        "job": project.job_id,
        "corpus": project.corpus_id,
        "subset": project.subset_id,
    }
    scheme = {"preset": project.scheme.preset or None, "scheme": project.scheme_json}
    return ids | {name: getattr(project, name) for name in shown} | scheme


@endpoint(GET=Call("Read the audit log", query=Paging))
def log(request: ApiRequest, project_id: int | None = None) -> Response:
    """Replies `{actions: [{id, at, username, project, message}], after}`, newest first. `after`
    is null on the last page. A project's log is for its organizer, and the whole site's for
    admins.
    """
    paging = validated(Paging, request.query_params)
    found = read_log(request.user, project_id, paging["limit"], after=paging["after"] or None)
    return Response({"actions": found.rows, "after": found.later})
