"""The audit items on which people overtook the models. They have no ticket that a model can take.

No index finds them, as the audit is drawn from a hash. So each model keeps the position up to
which none is left, and an idle model's requests cost nothing.
"""

from django.db.models import Exists, Max, OuterRef, Q

from annotation.models import Assignment, Item, Member
from annotation.queue.shares import is_audited

State, Purpose = Assignment.State, Assignment.Purpose
_SCANNED_AT_ONCE = 5000


def missed_audit_items(model: Member, count: int) -> list[int]:
    """Up to `count` that no model has had. It is asked once no ticket is left for this one."""
    project, row = model.project, Member.objects.filter(pk=model.pk)
    if not project.audit_share:
        return []
    start = done = row.values_list("audited_to", flat=True).first() or 0
    last = project.items.aggregate(last=Max("position"))["last"] or 0
    work = Assignment.objects.filter(item=OuterRef("pk"), round=OuterRef("round"))
    by_models = work.filter(purpose=Purpose.MODEL)
    # Imported gold and calibration items have no votes that a model's could be compared with.
    by_people = work.filter(purpose=Purpose.VOTE, state=State.COUNTED)
    unanswered = project.items.filter(
        Q(state=Item.State.OPEN) | Exists(by_people),
        ~Exists(by_models.exclude(state__in=[State.LEASED, State.EXPIRED])),
    ).annotate(is_held=Exists(by_models.filter(state=State.LEASED)))
    found, is_clear = list[int](), True
    for after in range(start, last, _SCANNED_AT_ONCE):
        end = min(after + _SCANNED_AT_ONCE, last)
        part = unanswered.filter(position__gt=after, position__lte=end).order_by("position")
        for pk, former, at, is_held in part.values_list("pk", "former_id", "position", "is_held"):
            if is_audited(project, former or pk):
                done, is_clear = at - 1 if is_clear else done, False
                found += [] if is_held else [pk]
        done = end if is_clear else done
        if len(found) >= count:
            break
    if done != start:
        row.filter(audited_to=start).update(audited_to=done)
    return found[:count]
