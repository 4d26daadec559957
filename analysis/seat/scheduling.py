"""Decide when a built-in model needs a job. The sweep is cheap, and starts no idle jobs."""

from django.db import transaction
from django.db.models import QuerySet

from analysis.learning.priority import reserve_of
from analysis.learning.retraining import is_waiting_to_retry
from analysis.llm.consent import may_send
from analysis.method_settings.services import queue_for
from analysis.methods.llm import LLM
from analysis.models.seat import Seat
from annotation.models import Member, Project
from annotation.queue.audits import missed_audit_items
from annotation.queue.seats import FIRST, LATER, ActiveMembers, decode_excluded
from baobian.jobs.registry import MODELS
from baobian.jobs.services import start_job
from baobian.models import User

SEAT_JOB = "seat"


def working_models() -> QuerySet[Member]:
    members = Member.objects.filter(role=Member.Role.MODEL, is_active=True, user__is_active=True)
    return members.filter(project__state=Project.State.OPEN).exclude(method="")


def lead_of(project: Project) -> int:
    """The number of items that a model has had and no person yet."""
    lanes = list(map(str, ActiveMembers(project).every_model))
    return project.tickets.filter(seat=FIRST, lane__in=lanes).count()


def sweep_seats() -> None:
    for member in working_models().select_related("project"):
        seat = Seat.objects.select_related("job").filter(member=member).first()
        job, project = seat.job if seat else None, member.project
        if (job and job.is_active) or is_waiting_to_retry(job):
            continue
        if (member.method != LLM or may_send(project)) and _is_due(member):
            start_answering(project.owner, member)


@transaction.atomic
def start_answering(actor: User, member: Member) -> None:
    """Nothing is started beside an active job, or for a model that cannot work now."""
    if not working_models().select_for_update(no_key=True, of=["self"]).filter(pk=member.pk):
        return
    seat = Seat.objects.get_or_create(member=member)[0]
    if not (seat.job and seat.job.is_active):
        # People are waiting for it, so it does not queue behind the language model's passes.
        queue = MODELS if member.method == LLM else queue_for(member.method)
        project = member.project
        seat.job = start_job(
            actor, SEAT_JOB, project.name, project=project.pk, member=member.pk, queue=queue
        )
        seat.save(update_fields=["job"])


def _is_due(member: Member) -> bool:
    project = member.project
    if lead_of(project) >= reserve_of(project):
        return False
    tickets = project.tickets.filter(seat__in=[FIRST, LATER])
    if tickets.filter(lane="").exists():
        return True
    models = ActiveMembers(project).every_model
    lanes = tickets.values_list("lane", flat=True).distinct()
    has_ticket = any(models.isdisjoint(decode_excluded(lane)) for lane in lanes)
    return has_ticket or bool(missed_audit_items(member, 1))
