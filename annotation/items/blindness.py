"""Hides other people's answers from an organizer who also labels, so that they answer blind."""

from annotation.models import Assignment, Item, Project
from annotation.queue.checks import yet_to_calibrate
from baobian.models import User

_ANSWERABLE = (Item.State.CALIBRATION, Item.State.OPEN, Item.State.THIRD)


class HiddenItems:
    """Covers every item that still accepts answers, even one that they answered and may revise."""

    def __init__(self, actor: User, project: Project) -> None:
        self.project = project
        self.member = project.members.filter(user=actor, is_active=True).first()
        # Items that may have gold, but that the member holds or will get in calibration.
        self.upcoming: set[int] = set()
        if not self.member:
            return
        own = self.member.assignments
        self.upcoming.update(
            own.filter(state=Assignment.State.LEASED).values_list("item", flat=True)
        )
        if not self.member.is_calibrated:
            self.upcoming.update(yet_to_calibrate(self.member).values_list("pk", flat=True))

    def covers(self, item: Item) -> bool:
        return bool(self.member) and (item.state in _ANSWERABLE or item.pk in self.upcoming)
