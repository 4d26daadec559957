"""Progress, agreement and each member's work."""

from inspect import cleandoc

from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.response import Response

from annotation import access
from annotation.statistics import services
from baobian.api.endpoints import ApiRequest, Call, View, endpoint, formats, validated
from baobian.downloads import table_download

_WorkFormat = formats("json", "csv", "xlsx")
_ABOUT_COUNTING = """A value that would divide by zero is null. Up to 10,000 items and 2,000
    answers, each request counts. Above that a job counts, and the reply is the last count:

    - `as_of`: when the count began. Until the first one ends it is null, and the status is 202.
    - `stored`: whether a job counted.
    - `counting`: whether a new count is running. Ask again until it is false.
    - `failed`: whether the last count failed.

    `GET` starts a new count once the last is 15 seconds old, or ten times as old as it took."""


class Period(serializers.Serializer):
    since = serializers.DateField(
        required=False, help_text="The first day, in the server's time zone."
    )
    until = serializers.DateField(required=False, help_text="The last day.")


def _statistics_view(part: str, subject: str, description: str) -> View:
    @endpoint(
        GET=Call(
            f"Read {subject}", description=f"{cleandoc(description)}\n\n{cleandoc(_ABOUT_COUNTING)}"
        ),
        POST=Call(
            f"Recount {subject}",
            description="In a large project, starts a new count at once. Replies as `GET` does.",
        ),
    )
    def view(request: ApiRequest, project_id: int) -> Response:
        again = request.method == "POST"
        found = services.statistics_for(request.user, project_id, part, again=again)
        return Response(found, status=200 if found["as_of"] else 202)

    return view


progress = _statistics_view(
    "progress",
    "a project's progress",
    """Replies with `items`, `states`, `bases`, the gold's `labels`, `domains`, `days`,
    `answers_a_day`, `answers_left` and `expected_finish`.""",
)
agreement = _statistics_view(
    "agreement",
    "the agreement between annotators",
    """Compares people's counted answers, without third answers that broke a tie. Replies with the
    groups `all`, `unaided` and `suggested` (someone saw a suggestion).
    Each has `n`, `raw`, `alpha`, `identical`,
    `marks`, `labels`, `confusion`, `specific` and `pairs`. Its `fields` and `mark_fields` have
    `n`, `raw`, `alpha` and `cells` (a grid's rows, or the options of `choices`) for each field.

    `pairs` has `n`, `raw`, `identical`, `kappa`, `marks`, `fields` and `mark_fields` for every
    two people who have answered. It starts with the lowest `kappa` and stops at 300;
    `pairs_in_all` counts them all.""",
)
people = _statistics_view(
    "people",
    "each person's statistics",
    """Replies with `check_items`, and `people`, each with `answers`, `skipped`,
    `median_seconds`, `partner`, `gold`, `gold_as_third`, `checks`, `checks_left` and
    `warnings`.""",
)
models = _statistics_view(
    "models",
    "each model's statistics",
    """Replies with `models`, each with `username`, `answers`, `sources`, `gold_helped`, its
    `agreement` with people, the `audit`, the people's answers `saved`, and the alternative
    annotator `test` for `experts`, `students` and `crowd`.""",
)
assistance = _statistics_view(
    "assistance",
    "the effect of suggestions",
    """Counts the same answers as agreement. Replies with `accepted` (answers that equal the
    suggestion shown), `seconds`, `paired_seconds`, `sway` and `gold`. `paired_seconds` and
    `sway` use the items on which some people, but not all, saw a suggestion. `sway` is how much
    more often that person gave the suggested answer.""",
)


@endpoint(GET="Count the organizer's pending actions")
def pending_actions(request: ApiRequest, project_id: int) -> Response:
    """Replies with the counts of `disputes`, `questions`, and `stuck` and `skipped` items, the
    `skip_reasons`, and the first few items that are `held_up`. These are always current.
    `harmful_models` names those whose audit shows harm, by the last count of `models/`.
    """
    return Response(services.pending_for(request.user, project_id))


@endpoint(GET=Call("Count each person's work", query=(Period, _WorkFormat)))
def work_done(request: ApiRequest, project_id: int) -> HttpResponseBase:
    """A row for each person, with their counted, calibration, check, late and withdrawn answers,
    the total, and their minutes on screen. An answer is dated by its first submission, and a
    revision adds nothing. The counts are always current.
    """
    project = access.project_to_organize(request.user, project_id)
    rows = services.work_done(request.user, project_id, **validated(Period, request.query_params))
    if (form := validated(_WorkFormat, request.query_params)["as"]) == "json":
        return Response([dict(zip(services.WORK_COLUMNS, row, strict=True)) for row in rows])
    return table_download(list(services.WORK_COLUMNS), rows, f"{project.name}-work", form)
