"""Questions about items. Only the person who asked and the organizers can see one."""

from django.db import transaction
from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotation import access
from annotation.access import hold_project
from annotation.editor.history import assignment_for
from annotation.models import Member, Question
from baobian import audit
from baobian.errors import InputError, gettext_noop
from baobian.models import User

MAX_TEXT_LENGTH = 2000


@transaction.atomic
def ask(actor: User, assignment_id: int, text: str) -> Question:
    """Repeating a question changes nothing, because the browser's outbox may send it twice."""
    hold_project(assignment_for(actor, assignment_id).member.project_id)
    # The project may have been deleted while we waited for the lock.
    assignment = assignment_for(actor, assignment_id)
    return assignment.questions.filter(text=text).first() or assignment.questions.create(
        project_id=assignment.member.project_id, text=text
    )


def asked_by(member: Member) -> QuerySet[Question]:
    """The latest replies first, then the unanswered questions."""
    own = Question.objects.filter(project=member.project_id, assignment__member=member)
    own = own.select_related("assignment__item").defer("assignment__item__text")
    return own.order_by(F("replied_at").desc(nulls_last=True), "-pk")


def list_questions(actor: User, project_id: int) -> QuerySet[Question]:
    """Unanswered questions come first, oldest first, then the latest replies."""
    questions = access.project_to_organize(actor, project_id).questions
    return questions.select_related(
        "assignment__item__topic", "assignment__member__user", "assignment__judgment", "replied_by"
    ).order_by(F("replied_at").desc(nulls_first=True), "pk")


def question_to_answer(actor: User, question_id: int) -> Question:
    question = get_object_or_404(Question, pk=question_id)
    access.project_to_organize(actor, question.project_id)
    return question


@transaction.atomic
def reply(actor: User, question_id: int, text: str) -> Question:
    """A second reply replaces the first, and shows as new."""
    question, text = question_to_answer(actor, question_id), text.strip()
    if not 0 < len(text) <= MAX_TEXT_LENGTH or "\0" in text:
        raise InputError(
            gettext_noop("A reply must be plain text of 1 to %(most)s characters."),
            most=MAX_TEXT_LENGTH,
        )
    if text != question.reply:
        question.reply, question.replied_by, question.replied_at = text, actor, timezone.now()
        question.save()
        message = gettext_noop("Replied to a question about %(item)s.")
        audit.record(actor, message, project=question.project_id, item=question.assignment.item.key)
    return question
