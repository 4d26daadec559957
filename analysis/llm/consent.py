"""No text leaves the server until its organizer has agreed to the address.

The caller has checked permission.
"""

from contextlib import suppress
from typing import Any

from analysis.methods.llm import Endpoint
from analysis.models.llm import Usage
from analysis.models.tracks import Track
from annotation.models import Project
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.models import User
from corpus.models import Corpus


class ConsentError(ConflictError):
    """`subject` names the texts that would be sent."""

    def __init__(self, endpoint: Endpoint, subject: str) -> None:
        message = gettext_noop(
            "This sends the texts of “%(name)s” to %(address)s. To agree, give that address as "
            "“send_to”."
        )
        super().__init__(message, name=subject, address=endpoint.base_url)
        self.endpoint, self.subject = endpoint, subject


def endpoint_or_none() -> Endpoint | None:
    with suppress(InputError):
        return Endpoint.from_environment()
    return None


def locked_usage(owner: Project | Track) -> Usage:
    """It is created on first use. The caller is in a transaction."""
    by: dict[str, Any] = {"project" if isinstance(owner, Project) else "track": owner}
    return Usage.objects.select_for_update(no_key=True).get_or_create(**by)[0]


def allows(usage: Usage, endpoint: Endpoint, corpus_id: int | None = None) -> bool:
    return usage.address == endpoint.base_url and corpus_id in (None, *usage.corpora)


def may_send(project: Project) -> bool:
    endpoint = endpoint_or_none()
    return bool(endpoint and Usage.objects.filter(project=project, address=endpoint.base_url))


def require_consent(
    actor: User, owner: Project | Track, send_to: str, corpus: Corpus | None = None
) -> Usage:
    """Record the consent if `send_to` gives it. A corpus goes together with the project's gold."""
    endpoint, usage = Endpoint.from_environment(), locked_usage(owner)
    is_new = not allows(usage, endpoint)
    names = [_name_of(owner)] if is_new else []
    if corpus and not allows(usage, endpoint, corpus.pk):
        names.append(corpus.name)
    # Someone who names another address must not have their texts sent to this one.
    if (names or send_to) and send_to != endpoint.base_url:
        raise ConsentError(endpoint, " + ".join(names) or _name_of(owner))
    if not names:
        return usage
    usage.corpora = [*([] if is_new else usage.corpora), *([corpus.pk] if corpus else [])]
    usage.address = endpoint.base_url
    usage.save(update_fields=["address", "corpora"])
    message = gettext_noop("Agreed to send the texts of “%(name)s” to %(address)s.")
    for name in names:
        record(actor, message, project=usage.project_id, name=name, address=usage.address)
    return usage


def withdraw_consent(actor: User, owner: Project | Track) -> None:
    """Jobs that are sending stop within a second."""
    if (usage := locked_usage(owner)).address:
        message = (
            gettext_noop("Withdrew the consent to send texts to %(address)s.")
            if usage.project_id
            else gettext_noop(
                "Withdrew the consent to send the texts of “%(name)s” to %(address)s."
            )
        )
        record(
            actor, message, project=usage.project_id, name=_name_of(owner), address=usage.address
        )
        Usage.objects.filter(pk=usage.pk).update(address="", corpora=[])


def _name_of(owner: Project | Track) -> str:
    return owner.name if isinstance(owner, Project) else f"{owner.campaign.name} · {owner.title}"
