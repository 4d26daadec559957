"""The organizer's pending actions. They are found through indexes, so they are always current."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import QuerySet

from annotation.models import Assignment, Project
from annotation.queue.counts import open_skips
from annotation.queue.seats import THIRD, ActiveMembers, fully_excluded_sets

_SHOWN = 10


def pending_actions(project: Project) -> dict[str, Any]:
    skips = open_skips(project)
    stuck = {"annotator": 0, "third": 0}
    stuck_shown: list[tuple[int, str | None]] = []
    for seat, needs in ((1, "annotator"), (2, "annotator"), (THIRD, "third")):
        tickets = project.tickets.filter(seat=seat, lane__in=fully_excluded_sets(project, seat))
        stuck[needs] += tickets.count()
        first = tickets.order_by("lane", "position").values_list("item", flat=True)[:_SHOWN]
        stuck_shown += [(item, needs) for item in first]
    skipped = list(skips.values_list("item", "skip_reason"))
    skipped_items = sorted({item for item, _ in skipped})
    shown = dict(stuck_shown[:_SHOWN])
    shown |= {item: shown.get(item) for item in skipped_items[:_SHOWN]}
    reasons = Counter(sorted(reason for _, reason in skipped))
    return {
        "annotators": len(ActiveMembers(project).annotators),
        "annotators_needed": max(project.answers, 1 + bool(project.overlap)),
        "questions": project.questions.filter(replied_at=None).count(),
        "stuck": stuck,
        "skipped": len(skipped_items),
        "skip_reasons": [
            {"reason": reason, "count": count} for reason, count in reasons.most_common(_SHOWN)
        ],
        "held_up": _describe(project, shown, skips),
    }


def _describe(
    project: Project, needs: dict[int, str | None], skips: QuerySet[Assignment]
) -> list[dict[str, Any]]:
    by_item = defaultdict(list)
    for skip in skips.filter(item__in=needs).select_related("member__user").order_by("pk"):
        user = skip.member.user
        by_item[skip.item_id].append(
            {"username": user.username, "name": user.title, "reason": skip.skip_reason}
        )
    items = project.items.in_bulk(needs)
    return [
        {
            "id": pk,
            "item": items[pk].key,
            "text": items[pk].text,
            "needs": who,
            "skips": by_item[pk],
        }
        for pk, who in needs.items()
    ]
