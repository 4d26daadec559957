"""A project's settings for the language model: the consent, the limits and the prompt."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext

from analysis.llm.consent import allows, locked_usage, require_consent, withdraw_consent
from analysis.llm.prompts import CHOICES, current_version, draft_version, newest_version
from analysis.methods.llm import Endpoint
from analysis.models.llm import Failure, PromptVersion, Usage
from annotation.access import locked_project, project_to_organize, require_prepared
from annotation.models import Project
from baobian.audit import record
from baobian.errors import InputError, gettext_noop
from baobian.models import User
from baobian.validation import require_valid

LIMITS = ("calls_at_once", "token_budget")


@transaction.atomic
def agree(actor: User, project_id: int, send_to: str) -> None:
    require_consent(actor, locked_project(actor, project_id), send_to)


@transaction.atomic
def withdraw(actor: User, project_id: int) -> None:
    withdraw_consent(actor, locked_project(actor, project_id))


@transaction.atomic
def change_settings(actor: User, project_id: int, *, renew: bool = False, **changes: Any) -> None:
    """Takes any of `LIMITS` and `CHOICES`. With `renew`, even the same prompt is a new version."""
    project = locked_project(actor, project_id)
    require_prepared(project)
    usage = locked_usage(project)
    if set_limits(usage, **{name: changes.pop(name) for name in LIMITS if name in changes}):
        message = gettext_noop(
            "Limited the language model to %(calls)s calls at once and %(tokens)s tokens."
        )
        limits = {"calls": usage.calls_at_once, "tokens": usage.token_budget}
        record(actor, message, project=project.pk, **limits)
    if changes or renew:
        require_valid(PromptVersion, **changes)
        if "instructions" in changes:
            changes["instructions"] = changes["instructions"].replace("\r\n", "\n").strip()
        before = newest_version(project)
        if (saved := current_version(project, usage, renews=renew, **changes)) != before:
            message = gettext_noop("Saved version %(version)s of the prompt.")
            record(actor, message, project=project.pk, version=saved.version)


def set_limits(usage: Usage, **limits: int) -> list[str]:
    """Returns the names of those that changed. The caller holds the usage's lock."""
    require_valid(Usage, **limits)
    changed = [name for name, value in limits.items() if getattr(usage, name) != value]
    for name in changed:
        setattr(usage, name, limits[name])
    usage.save(update_fields=changed)
    return changed


def describe_llm(actor: User, project_id: int) -> dict[str, Any]:
    project = project_to_organize(actor, project_id)
    usage = Usage.objects.filter(project=project).first() or Usage()
    try:
        endpoint, error = Endpoint.from_environment(), None
    except InputError as refusal:
        endpoint, error = None, refusal.render(gettext)
    versions = PromptVersion.objects.filter(usage__project=project).order_by("version")
    current = draft_version(project)
    return {
        "address": endpoint and endpoint.base_url,
        "model": endpoint and endpoint.model,
        "error": error,
        "agreed": bool(endpoint and allows(usage, endpoint)),
        **{name: getattr(usage, name) for name in (*LIMITS, "tokens_spent")},
        "prompt": _describe_version(current) | {"system": current.system},
        "prompts": list(map(_describe_version, versions.defer("system"))),
    }


def _describe_version(version: PromptVersion) -> dict[str, Any]:
    return {name: getattr(version, name) for name in ("version", *CHOICES, "guideline_version")}


@transaction.atomic
def delete_usage(project: Project) -> None:
    """The lock keeps a job from storing one more reply meanwhile."""
    for usage in Usage.objects.select_for_update().filter(project=project):
        usage.delete()
    Failure.objects.filter(project=project).delete()
