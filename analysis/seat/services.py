"""Put a built-in method in the model's seat. It leaves as any member does."""

from typing import Any

from django.db import transaction

from analysis.llm.consent import endpoint_or_none, may_send, require_consent
from analysis.method_settings.services import LLM_METHOD
from analysis.methods import Method, methods_serving
from analysis.methods.learned import LEARNED
from analysis.methods.llm import LLM
from analysis.methods.neural import NEURAL
from analysis.models.seat import Seat
from analysis.seat.scheduling import start_answering
from annotation.access import locked_project, project_to_organize, require_prepared
from annotation.models import Assignment, Member, Project
from annotation.projects.services import add_method
from baobian.errors import InputError, gettext_noop
from baobian.jobs.services import error_of
from baobian.models import User


def methods_for(project: Project) -> dict[str, Method]:
    """Those that can give a whole answer."""
    kind, barred = project.scheme, (LEARNED, NEURAL) if project.has_candidates else ()
    return ({LLM: LLM_METHOD} if endpoint_or_none() else {}) | {
        name: method
        for name, method in methods_serving(kind).items()
        if method not in barred and not method.leaves_out(kind)
    }


@transaction.atomic
def seat_method(actor: User, project_id: int, method: str, send_to: str = "") -> None:
    """For one that is already seated, this only starts its job, as after a failure."""
    project = locked_project(actor, project_id)
    require_prepared(project)
    if method == LLM:
        require_consent(actor, project, send_to)
    elif method not in (methods := methods_for(project)):
        message = gettext_noop("There is no method “%(name)s”. Use one of: %(methods)s.")
        raise InputError(message, name=method, methods=", ".join(methods) or LLM)
    start_answering(actor, add_method(actor, project_id, method))


def describe_seated(actor: User, project_id: int) -> list[dict[str, Any]]:
    project = project_to_organize(actor, project_id)
    members = project.members.filter(is_active=True).exclude(method="").order_by("pk")
    return [_describe(member) for member in members.select_related("user")]


def _describe(member: Member) -> dict[str, Any]:
    seat = Seat.objects.select_related("job").filter(member=member).first()
    job = seat and seat.job
    return {
        "method": member.method,
        "username": member.user.username,
        "answered": member.assignments.filter(judgment__isnull=False).count(),
        "failed": member.assignments.filter(state=Assignment.State.SKIPPED).count(),
        "may_answer": member.method != LLM or may_send(member.project),
        "job": job and {"id": job.pk, "state": job.state, "error": error_of(job)},
    }
