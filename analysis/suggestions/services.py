from typing import Any

from django.db import transaction

from analysis.llm.consent import endpoint_or_none, require_consent
from analysis.llm.prompts import current_version
from analysis.method_settings.services import LLM_METHOD, check_settings, queue_for
from analysis.methods import METHODS, Method, methods_serving
from analysis.methods.llm import LLM, Endpoint
from analysis.models import Preannotation
from annotation.access import locked_project, require_prepared
from annotation.models import Project
from annotation.queue.seats import ActiveMembers
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import Job, User

PREANNOTATE_JOB = "preannotate"


def methods_for(project: Project) -> dict[str, Method]:
    """The language model comes last, and only if the admin has set one."""
    return methods_serving(project.scheme) | ({LLM: LLM_METHOD} if endpoint_or_none() else {})


@transaction.atomic
def preannotate(
    actor: User, project_id: int, method: str = "", *, send_to: str = "", **options: Any
) -> Preannotation:
    """`options` are as for `check_settings`. An identical active pass is reused."""
    project = locked_project(actor, project_id)
    require_prepared(project)
    # The language model is never the default.
    if not (method := method or next(iter(methods_serving(project.scheme)), "")):
        raise InputError(gettext_noop("No method suggests answers for this kind of project."))
    methods = {LLM: LLM_METHOD} if method == LLM else methods_for(project)
    if method in METHODS and (refusal := METHODS[method].refusal(project.scheme)):
        raise refusal
    work = Preannotation(project=project, **check_settings(actor, methods, method, **options))
    if method == LLM:
        if ActiveMembers(project).models:
            message = gettext_noop("While a model is seated, nobody would see these suggestions.")
            raise ConflictError(message)
        version = current_version(project, require_consent(actor, project, send_to)).version
        work.parameters = {"model": Endpoint.from_environment().model, "prompt": version}
    for running in project.preannotations.filter(job__state__in=Job.ACTIVE):
        if _choices(running) == _choices(work):
            return running
    work.job = start_job(
        actor, PREANNOTATE_JOB, project.name, project=project.pk, queue=queue_for(method)
    )
    work.save()
    message = gettext_noop("Asked %(method)s for suggestions.")
    record(actor, message, project=project.pk, method=method)
    return work


def _choices(work: Preannotation) -> tuple[object, ...]:
    return work.method, work.parameters, work.seed, work.lexicon_ids
