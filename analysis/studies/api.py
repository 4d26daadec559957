"""Run a method over a corpus, and read its results."""

from typing import Any

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.response import Response

from analysis.lexicons.api import OptionalName, started_reply
from analysis.method_settings.api import NewMethodSettings
from analysis.method_settings.families import FAMILIES
from analysis.models.studies import Study
from analysis.samples import DEFAULT_TEXTS, MAX_TEXTS
from analysis.studies import access, services
from annotation.projects.api import NewProject
from baobian.api.endpoints import FILE, STARTED, ApiRequest, Call, endpoint, formats, validated
from baobian.fields import model_field
from baobian.paging import MAX_ID
from corpus.access import corpus_for


class NewStudy(NewMethodSettings):
    family = serializers.ChoiceField(
        list(FAMILIES), required=False, help_text="Run this family's default method."
    )
    subset = serializers.IntegerField(
        min_value=1, max_value=MAX_ID, required=False, allow_null=True
    )
    unit = model_field(
        Study, "unit", required=False, help_text="The default depends on the family."
    )
    size = serializers.IntegerField(
        min_value=1,
        max_value=MAX_TEXTS,
        required=False,
        help_text=f"The most texts to study, {DEFAULT_TEXTS:,} by default. More are sampled.",
    )


class StudyProject(NewProject):
    kind = serializers.ChoiceField(
        services.SENTENCE_KINDS, required=False, help_text="For clusters. By default `triple`."
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        words = serializers.IntegerField(
            min_value=1,
            max_value=services.MAX_WORDS,
            required=False,
            help_text=f"For word polarity: words to check, {services.DEFAULT_WORDS} by default.",
        )
        decided = ("corpus", "subset", "topics", "pairs", "topics_file", "pairs_file", "words_file")
        kept = {name: each for name, each in super().get_fields().items() if name not in decided}
        return kept | {"words": words}


class InducedLexicon(OptionalName):
    domain = serializers.CharField(
        max_length=100, default="", allow_blank=True, help_text="Save only this domain's words."
    )
    least_confidence = serializers.DecimalField(
        None,
        None,
        min_value=0,
        max_value=1,
        required=False,
        help_text="Leave out words with a lower confidence.",
    )

    def validate_least_confidence(self, value: Any) -> float:
        """It is read as a decimal first, because NaN would pass the bounds of a float."""
        return float(value)


_RowFormat = formats(*access.FORMATS)


@endpoint(
    GET=Call(
        "List a corpus's studies",
        description="Gives each study as `GET studies/ID/` does, without its `summary`.",
    ),
    POST=Call(
        "Start a study",
        NewStudy,
        reply=STARTED,
        description="Give a `method` or a `family`. Replies with the study.",
    ),
)
def studies(request: ApiRequest, corpus_id: int) -> Response:
    corpus = corpus_for(request.user, corpus_id)
    if request.method == "GET":
        return Response(list(map(access.describe_study, access.studies_on(corpus))))
    study = services.start_study(request.user, corpus_id, **validated(NewStudy, request.data))
    return Response(access.describe_study(study), status=201)


@endpoint(
    GET=Call(
        "Read a study's state and summary",
        description="""Gives its `state`, `error` and `summary`, its `method`, `parameters`, `seed`
        and `lexicons`, and how many texts were `available` and `studied`.
        """,
    ),
    DELETE=Call(
        "Delete or cancel a study", description="Replies 204. A running study is cancelled."
    ),
)
def study(request: ApiRequest, study_id: int) -> Response:
    if request.method == "DELETE":
        services.delete_study(request.user, study_id)
        return Response(status=204)
    found = access.study_for(request.user, study_id)
    return Response(access.describe_study(found) | {"summary": access.summary_of(found)})


@endpoint(GET=Call("Download a study's rows", query=_RowFormat, reply=FILE))
def rows(request: ApiRequest, study_id: int) -> HttpResponseBase:
    """Gives 409 until the study has a result."""
    found = access.finished_study(request.user, study_id)
    return access.download_rows(found, validated(_RowFormat, request.query_params)["as"])


@endpoint(POST=Call("Start a project from a study", StudyProject, reply=STARTED))
def project(request: ApiRequest, study_id: int) -> Response:
    """Takes the fields of `POST projects/`, without the corpus. A study of word polarity makes a
    word project, and takes `words` and `depth`. A study of sentence clusters makes a project that
    is calibrated on their exemplars, and takes `kind`.
    """
    access.study_for(request.user, study_id)
    made = services.start_project(request.user, study_id, **validated(StudyProject, request.data))
    return Response({"id": made.pk, "job": made.job_id}, status=201)


@endpoint(POST=Call("Save a study's words as a lexicon", InducedLexicon, reply=STARTED))
def save_lexicon(request: ApiRequest, study_id: int) -> Response:
    """For a study of word polarity. The lexicon is ready when the job is done."""
    access.study_for(request.user, study_id)
    return started_reply(
        services.save_induced(request.user, study_id, **validated(InducedLexicon, request.data))
    )
