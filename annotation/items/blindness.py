"""An organizer who also labels must answer as blind as anyone else."""

from annotation.models import Assignment, Item, Project
from annotation.queue.checks import yet_to_calibrate
from baobian.models import User

_TAKING_ANSWERS = (Item.State.CALIBRATION, Item.State.OPEN, Item.State.THIRD)


class Blindfold:
    """Covers each item that still takes answers, even one they have answered and might revise."""

    def __init__(self, actor: User, project: Project) -> None:
        self.member = project.members.filter(user=actor, is_active=True).first()
        # Items that may have gold, but that the member holds or has yet to calibrate on.
        self.coming: set[int] = set()
        if not self.member:
            return
        own = self.member.assignments
        self.coming.update(own.filter(state=Assignment.State.LEASED).values_list("item", flat=True))
        if not self.member.is_calibrated:
            self.coming.update(yet_to_calibrate(self.member).values_list("pk", flat=True))

    def covers(self, item: Item) -> bool:
        return bool(self.member) and (item.state in _TAKING_ANSWERS or item.pk in self.coming)
