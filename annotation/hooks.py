"""Where the apps above, which this one cannot import, add their own rules and follow-up work.

Each handler runs inside the caller's transaction, and refuses by raising a `UserError`.
"""

from collections.abc import Callable, Sequence

from annotation.models import Item, Project
from annotation.models.releases import Release
from baobian.models import User
from corpus.models import Document

BEFORE_JOINING: list[Callable[[Project, Sequence[User]], None]] = []
BEFORE_RESPLITTING: list[Callable[[Document], None]] = []
# Called for a project that was deleted, or whose preparation failed.
BEFORE_DELETING: list[Callable[[Project], None]] = []
AFTER_RELEASING: list[Callable[[Release], None]] = []
# Each says whether it has shown this person the item's gold as a suspected error.
SUSPECTS_GOLD: list[Callable[[User, Project, Item], bool]] = []
# Each returns safe HTML for the project list. It is called only for people who may make rulings.
PROJECT_CARD_BUTTONS: list[Callable[[User, Project], str]] = []


def notify(handlers: Sequence[Callable[..., None]], *arguments: object) -> None:
    for handler in handlers:
        handler(*arguments)
