from annotation.models import exchange, invitations, releases  # noqa: F401
from annotation.models.items import Item, Occurrence, Resolution, Suggestion
from annotation.models.projects import Guideline, Member, Project, Topic
from annotation.models.work import Assignment, Judgment, Question, Ticket

__all__ = [
    "Assignment",
    "Guideline",
    "Item",
    "Judgment",
    "Member",
    "Occurrence",
    "Project",
    "Question",
    "Resolution",
    "Suggestion",
    "Ticket",
    "Topic",
]
