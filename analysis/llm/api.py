"""A project's use of the language model."""

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.response import Response

from analysis.llm import failures as failed
from analysis.llm import services
from analysis.llm import trials as tried
from analysis.models.llm import PromptVersion, Usage
from annotation.access import project_to_organize
from baobian.api.endpoints import STARTED, ApiRequest, Call, endpoint, validated
from baobian.fields import model_field
from baobian.paging import MAX_ID, numbered_page

_FAILURES_PER_PAGE = 1000


class Consent(serializers.Serializer):
    send_to = serializers.CharField(
        required=False,
        help_text="For `llm`: its address, to agree that the texts go there. Until you have "
        "agreed, the reply is 409 and names the address.",
    )


class Limits(serializers.Serializer):
    calls_at_once = model_field(Usage, "calls_at_once", required=False, help_text="For each job.")
    token_budget = model_field(
        Usage, "token_budget", required=False, help_text="For all of `llm`'s jobs together."
    )


class LlmSettings(Limits):
    instructions = model_field(
        PromptVersion, "instructions", required=False, help_text="Added after the guideline."
    )
    examples = model_field(PromptVersion, "examples", required=False, help_text="For each item.")
    reply_tokens = model_field(
        PromptVersion, "reply_tokens", required=False, help_text="The longest reply."
    )
    renew = serializers.BooleanField(
        required=False, help_text="Save a new version of the prompt even if nothing has changed."
    )


class NewTrial(Consent):
    version = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, required=False, help_text="An earlier prompt's version."
    )


class FailureQuery(serializers.Serializer):
    job = serializers.IntegerField(min_value=1, max_value=MAX_ID, required=False)
    page = serializers.IntegerField(min_value=1, default=1)


@endpoint(
    GET=Call(
        "Read a project's settings for the language model",
        description="""Gives the admin's `address` and `model`, or else the `error`. Also gives
        whether you have `agreed` to that address, `calls_at_once`, `token_budget`, `tokens_spent`,
        the `prompt` that the next job would use, and the saved `prompts`.
        """,
    ),
    POST=Call(
        "Change the prompt or the limits",
        LlmSettings,
        description="""Send only the settings to change. A changed prompt is saved as a new version.
        Replies as GET does.
        """,
    ),
)
def llm(request: ApiRequest, project_id: int) -> Response:
    project_to_organize(request.user, project_id)
    if request.method == "POST":
        services.change_settings(request.user, project_id, **validated(LlmSettings, request.data))
    return Response(services.describe_llm(request.user, project_id))


@endpoint(
    POST=Call("Agree to send a project's texts to the language model", Consent),
    DELETE="Withdraw that consent",
)
def consent(request: ApiRequest, project_id: int) -> Response:
    """Agreeing starts nothing but a model that is already in the seat. Withdrawing stops the jobs
    that are sending. Replies with the settings.
    """
    project_to_organize(request.user, project_id)
    if request.method == "DELETE":
        services.withdraw(request.user, project_id)
    else:
        send_to = validated(Consent, request.data).get("send_to", "")
        services.agree(request.user, project_id, send_to)
    return Response(services.describe_llm(request.user, project_id))


@endpoint(
    GET=Call(
        "List the trials of prompts",
        description="""Newest first. Gives each one's `id`, `job`, `state`, `error` and `prompt`.
        One that is done has `model`, `items`, `failed`, the number `scored` against gold, how many
        are `equal` to it, the `score`, the `tokens` that it paid for, and the estimated
        `pass_tokens` for `pass_items`. Trials with the same `gold` can be compared.
        """,
    ),
    POST=Call(
        "Try a prompt on 20 items",
        NewTrial,
        reply=STARTED,
        description="It uses settled items as far as there are any, and stores no suggestion.",
    ),
)
def trials(request: ApiRequest, project_id: int) -> Response:
    found = tried.trials_of(request.user, project_id)
    if request.method == "GET":
        return Response(list(map(tried.describe_trial, found)))
    made = tried.start_trial(request.user, project_id, **validated(NewTrial, request.data))
    return Response({"id": made.pk, "job": made.job_id}, status=202)


@endpoint(GET="Read a trial")
def trial(request: ApiRequest, project_id: int, trial_id: int) -> Response:
    """Adds the `system` message and the `rows`. Each has the item's `id` and `text`, the other
    `messages`, the `reply`, the `answer` or `error`, the `gold`, and whether they are `equal`.
    """
    found = get_object_or_404(tried.trials_of(request.user, project_id), pk=trial_id)
    more = {"system": found.prompt.system, "rows": tried.describe_rows(found)}
    return Response(tried.describe_trial(found) | more)


@endpoint(GET=Call("List the items that a method failed on", query=FailureQuery))
def failures(request: ApiRequest, project_id: int) -> Response:
    """Gives `count`, `pages`, and 1,000 `failures` a page, newest first. Each has the item's `id`,
    the `job`, its title as `work`, and the `error`.
    """
    project_to_organize(request.user, project_id)
    query = validated(FailureQuery, request.query_params)
    found = failed.list_failures(request.user, project_id, query.get("job"))
    page = numbered_page(found, _FAILURES_PER_PAGE, query["page"])
    rows = list(map(failed.describe_failure, page))
    return Response({"count": page.count, "pages": page.page_count, "failures": rows})
