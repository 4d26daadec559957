"""The model that learns from a project's gold, and its suspected errors."""

from django.http import HttpResponseBase
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.response import Response

from analysis.learning import labellings as labelling
from analysis.learning import services, suggesting, suspected_errors
from analysis.llm.api import Consent
from annotation.access import project_to_organize
from baobian.api.endpoints import FILE, JOB, STARTED, ApiRequest, Call, endpoint, formats, validated

_RowFormat = formats(*labelling.FORMATS)


class LearningSettings(serializers.Serializer):
    # Null also means no change. Otherwise a posted form would turn off what it leaves out.
    on = serializers.BooleanField(required=False, allow_null=True)
    threshold = serializers.FloatField(
        required=False, help_text="From 0 to 1. A suggestion with a lower confidence is not shown."
    )
    active_ordering = serializers.BooleanField(
        required=False,
        allow_null=True,
        help_text="Assign the most uncertain items first. Learning must be on.",
    )
    lexicons = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        help_text="The ids of lexicons to use on top of the built-in one.",
    )


class NewLabelling(Consent):
    corpus = serializers.IntegerField(min_value=1, max_value=2**63 - 1)
    method = serializers.ChoiceField(
        ["learned", "llm"], required=False, help_text="By default `learned`, the project's model."
    )


class OutsideSuggestions(serializers.Serializer):
    method = serializers.CharField(
        max_length=40, default="outside", help_text="A name that no built-in method has."
    )
    rows = serializers.ListField(
        child=serializers.JSONField(allow_null=True),
        min_length=1,
        max_length=suggesting.MAX_ROWS,
        help_text="Rows with a sentence's `id` and an optional `confidence`, which is 1 by "
        "default.",
    )
    skip_invalid = serializers.BooleanField(
        default=False, help_text="Store the valid rows even if others are invalid."
    )


@endpoint(
    GET=Call(
        "Read the state of a project's model",
        description="""Gives the settings `on`, `threshold`, `active_ordering` and `lexicons`. Also
        gives the `model` in use, the learning `curve`, the number of settled items for the next
        training (`next_fit_at`), `was_reordered` and the last `job`. `not_predicted` names the
        scheme's fields and spans that the model in use leaves empty.
        """,
    ),
    POST=Call(
        "Turn learning on or off, or change its settings",
        LearningSettings,
        description="Send only the settings to change. Replies as GET does.",
    ),
)
def learning(request: ApiRequest, project_id: int) -> Response:
    project_to_organize(request.user, project_id)
    if request.method == "POST":
        services.change_learning(
            request.user, project_id, **validated(LearningSettings, request.data)
        )
    return Response(services.describe_learning(request.user, project_id))


@endpoint(POST=Call("Train the model now", reply=JOB))
def train(request: ApiRequest, project_id: int) -> Response:
    """Trains on the settled gold without waiting for it to grow, such as after corrections."""
    return Response({"job": services.train_now(request.user, project_id).pk}, status=202)


@endpoint(
    GET=Call(
        "List suspected errors in the gold",
        description="""Arbiters may call this too. Gives `{doubts}`, each with `id`, `item`, `text`,
        `gold`, `basis`, the `model`'s answer and the `strength` of the disagreement.
        """,
    ),
    POST=Call(
        "Look for errors in the gold",
        reply=JOB,
        description="Each settled item is checked by a model that was not trained on it.",
    ),
)
def errors(request: ApiRequest, project_id: int) -> Response:
    if request.method == "POST":
        return Response(
            {"job": suspected_errors.look_for_errors(request.user, project_id).pk}, status=202
        )
    found = suspected_errors.list_errors(request.user, project_id)
    return Response({"doubts": list(map(suspected_errors.describe_error, found))})


@endpoint(
    GET=Call(
        "List machine labellings",
        description="""Gives each one's `id`, `corpus`, `job`, `state`, `error`, `rows`, the number
        `failed`, and `trained_on`, or for `llm` the model and prompt as `source`.
        """,
    ),
    POST=Call(
        "Label a corpus with the model",
        NewLabelling,
        reply=STARTED,
        description="It replaces that method's last labelling of the corpus. Nothing becomes gold.",
    ),
)
def labellings(request: ApiRequest, project_id: int) -> Response:
    found = labelling.labellings_of(request.user, project_id)
    if request.method == "GET":
        return Response(list(map(labelling.describe_labelling, found)))
    posted = validated(NewLabelling, request.data)
    made = labelling.label_corpus(request.user, project_id, posted.pop("corpus"), **posted)
    return Response({"id": made.pk, "job": made.job_id}, status=202)


@endpoint(GET=Call("Download a machine labelling", query=_RowFormat, reply=FILE))
def labelled_rows(request: ApiRequest, project_id: int, labelling_id: int) -> HttpResponseBase:
    """Each row has `machine_labelled`, `method` and `confidence`."""
    format = validated(_RowFormat, request.query_params)["as"]
    return labelling.download_labelling(request.user, project_id, labelling_id, format)


@endpoint(POST=Call("Send your own model's suggestions", OutsideSuggestions))
def suggestions(request: ApiRequest, project_id: int) -> Response:
    """Replies `{added, ignored}`. Repeats, and items that are no longer open, are ignored. If a row
    is invalid, all are refused with 400, and `invalid` gives the `row` (its number, from 1) and the
    `detail` of every invalid one. With `skip_invalid`, the others are stored, and the reply has
    that list too. A string with no span that occurs twice is placed nearest the mark's other spans,
    or else first. Projects of topics or candidate words take an imported file instead.
    """
    project_to_organize(request.user, project_id)
    posted = validated(OutsideSuggestions, request.data)
    added, ignored, errors = suggesting.post_suggestions(request.user, project_id, **posted)
    invalid = [{"row": error.line, "detail": error.render(gettext)} for error in errors]
    if posted["skip_invalid"]:
        return Response({"added": added, "ignored": ignored, "invalid": invalid})
    if invalid:
        return Response({"detail": invalid[0]["detail"], "invalid": invalid}, status=400)
    return Response({"added": added, "ignored": ignored})
