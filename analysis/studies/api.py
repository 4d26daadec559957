from typing import Any

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.response import Response

from analysis.lexicons.api import Named, started
from analysis.method_settings.api import NewMethodSettings
from analysis.method_settings.families import FAMILIES
from analysis.models.studies import Study
from analysis.samples import MOST_TEXTS
from analysis.studies import access, services
from analysis.studies.access import study_for
from annotation.projects.api import NewProject
from baobian.api.endpoints import FILE, STARTED, ApiRequest, Call, endpoint, formats, validated
from baobian.paging import LARGEST_ID
from corpus.access import corpus_for


class NewStudy(NewMethodSettings):
    family = serializers.ChoiceField(list(FAMILIES), required=False)
    subset = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, allow_null=True
    )
    unit = serializers.ChoiceField(Study.Unit.values, required=False)
    size = serializers.IntegerField(min_value=1, max_value=MOST_TEXTS, required=False)


RowChoice = formats(*access.FORMATS)


class StudyProject(NewProject):
    def get_fields(self) -> dict[str, serializers.Field]:
        decided = ("corpus", "subset", "topics", "pairs", "topics_file", "pairs_file", "words_file")
        kept = {name: each for name, each in super().get_fields().items() if name not in decided}
        return kept | {
            "kind": serializers.ChoiceField(services.SENTENCE_KINDS, required=False),
            "words": serializers.IntegerField(
                min_value=1, max_value=services.MOST_WORDS, required=False
            ),
        }


@endpoint(GET="List a corpus's studies", POST=Call("Start a study", NewStudy, reply=STARTED))
def studies(request: ApiRequest, corpus_id: int) -> Response:
    corpus = corpus_for(request.user, corpus_id)
    if request.method == "GET":
        return Response(list(map(access.describe_study, access.studies_on(corpus))))
    study = services.start_study(request.user, corpus_id, **validated(NewStudy, request.data))
    return Response(access.describe_study(study), status=201)


@endpoint(GET="Read a study's state and summary", DELETE="Delete or cancel a study")
def study(request: ApiRequest, study_id: int) -> Response:
    if request.method == "DELETE":
        services.delete_study(request.user, study_id)
        return Response(status=204)
    found = access.study_for(request.user, study_id)
    return Response(access.describe_study(found) | {"summary": access.summary_of(found)})


@endpoint(GET=Call("Download a study's rows", query=RowChoice, reply=FILE))
def rows(request: ApiRequest, study_id: int) -> HttpResponseBase:
    found = access.finished_study(request.user, study_id)
    return access.download_rows(found, validated(RowChoice, request.query_params)["as"])


@endpoint(POST=Call("Start a project from a study", StudyProject, reply=STARTED))
def project(request: ApiRequest, study_id: int) -> Response:
    access.study_for(request.user, study_id)
    made = services.start_project(request.user, study_id, **validated(StudyProject, request.data))
    return Response({"id": made.pk, "job": made.job_id}, status=201)


class Induced(Named):
    domain = serializers.CharField(max_length=100, default="", allow_blank=True)
    least_confidence = serializers.DecimalField(
        None, None, min_value=0, max_value=1, required=False
    )

    def validate_least_confidence(self, value: Any) -> float:
        """As a decimal first, since NaN would pass a float's bounds."""
        return float(value)


@endpoint(POST=Call("Save a study's words as a lexicon", Induced, reply=STARTED))
def from_study(request: ApiRequest, study_id: int) -> Response:
    study_for(request.user, study_id)
    return started(
        services.save_induced(request.user, study_id, **validated(Induced, request.data))
    )
