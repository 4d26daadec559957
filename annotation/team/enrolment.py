"""Create a whole class's accounts at once, or reset their passwords: all of them or none.

Both are planned first. The plan is shown as the preview, and its stamp proves that the plan carried
out is the one that the organizer confirmed.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.core.files import File
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from annotation import access, hooks
from annotation.access import locked_project
from annotation.models import Member, Project
from annotation.team.class_lists import (
    MAX_CLASS_LIST_BYTES,
    LeftOut,
    ListError,
    ParsedClassList,
    Person,
    read_class_file,
    read_pasted,
)
from baobian import audit
from baobian.accounts import passwords
from baobian.accounts.access import people_managed_by, require_organizer
from baobian.accounts.services import check_names
from baobian.errors import ConflictError, InputError, UserError, gettext_noop, located
from baobian.models import User
from baobian.stamps import require_unchanged, stamp
from corpus.formats import Source


class EnrolledPerson(NamedTuple):
    person: Person
    user: User
    is_new: bool = False
    # In the project that was chosen: "joins", "member" or "removed".
    membership: str | None = None
    # Set only if it was generated.
    password: str | None = None

    @property
    def is_known_by_name_alone(self) -> bool:
        return not (self.is_new or _is_number(self.user.username))


class Plan(NamedTuple):
    entries: list[EnrolledPerson]
    left_out: list[LeftOut]
    # The values that must be unchanged when the plan is carried out.
    facts: list[object]
    project: Project | None = None

    @property
    def stamp(self) -> str:
        return stamp(self.facts)


def projects_to_join(actor: User) -> QuerySet[Project]:
    projects = access.projects_of(actor).exclude(state=Project.State.ARCHIVED).order_by("-pk")
    return projects if actor.is_superuser else projects.filter(owner=actor)


def project_to_join(actor: User, project_id: int | None) -> Project | None:
    if project_id is None:
        return None
    if project := projects_to_join(actor).filter(pk=project_id).first():
        return project
    raise InputError(
        gettext_noop("You do not organize a project with the id %(id)s."), id=project_id
    )


def read_list(file: File | None = None, text: str = "") -> ParsedClassList:
    if bool(file) == bool(text.strip()):
        raise InputError(gettext_noop("Paste a list or choose a file, but not both."))
    if (file.size if file else len(text)) > MAX_CLASS_LIST_BYTES:
        raise InputError(
            gettext_noop("A list can be at most %(most)s MB."), most=MAX_CLASS_LIST_BYTES // 2**20
        )
    return read_class_file(Source(str(file.name), file.read())) if file else read_pasted(text)


def plan_enrolment(actor: User, listed: ParsedClassList, project: int | None = None) -> Plan:
    """Existing accounts are not changed, so the same list can be used again."""
    require_organizer(actor)
    joined = project_to_join(actor, project)
    members = dict(joined.members.values_list("user", "is_active")) if joined else {}

    def enter(person: Person, existing: User | None) -> EnrolledPerson:
        user = _known_account(actor, person, existing) if existing else _new_account(actor, person)
        # A member keeps their role, and a removed member is not added again.
        membership = {None: "joins", True: "member", False: "removed"}[members.get(user.pk)]
        return EnrolledPerson(person, user, not existing, membership if joined else None)

    entries = _entries(listed.people, enter)
    if joined:
        known = [each.user for each in entries if each.membership == "joins" and not each.is_new]
        with transaction.atomic():
            hooks.notify(hooks.BEFORE_JOINING, joined, known)
    facts = [(each.user.pk, each.user.title, each.membership) for each in entries]
    return Plan(entries, listed.left_out, [*facts, project], joined)


def enrol(
    actor: User,
    listed: ParsedClassList,
    project: int | None = None,
    role: str = Member.Role.ANNOTATOR,
    *,
    seen: str | None = None,
) -> Plan:
    plan = plan_enrolment(actor, listed, project)
    require_unchanged(seen, plan.facts)
    entries = [_with_password(each) if each.is_new else each for each in plan.entries]
    new = [each for each in entries if each.is_new]
    for entry, hashed in zip(new, _hashes(new), strict=True):
        entry.user.password = hashed
    try:
        with transaction.atomic():
            actor.refresh_from_db()
            require_organizer(actor)
            if project:
                locked_project(actor, project)
            if plan_enrolment(actor, listed, project).facts != plan.facts:
                raise _concurrent_change()
            if User.objects.bulk_create(each.user for each in new):
                message = gettext_noop("Created accounts from a list: %(count)s.")
                audit.record(actor, message, count=len(new))
            if plan.project:
                joining = [each.user for each in entries if each.membership == "joins"]
                _join(actor, plan.project, joining, role)
    except IntegrityError as error:
        raise _concurrent_change() from error
    return plan._replace(entries=entries)


def plan_reset(actor: User, listed: ParsedClassList) -> Plan:
    """Leaves out the people whose password the actor may not reset individually."""
    require_organizer(actor)
    managed = set(people_managed_by(actor).values_list("pk", flat=True))
    left_out = list(listed.left_out)

    def enter(person: Person, user: User | None) -> EnrolledPerson | None:
        if not user:
            reason = gettext_noop("Has no account")
        elif not _has_name(user, person):
            reason = gettext_noop("The account has another real name")
        elif user.pk not in managed:
            reason = gettext_noop("Not an account that you manage: ask an admin")
        elif not user.is_active:
            reason = gettext_noop("The account is deactivated")
        else:
            if person.password:
                passwords.check_strength(person.password, user)
            return EnrolledPerson(person, user)
        left_out.append(LeftOut(person.line, f"{person.username} {person.real_name}", reason))
        return None

    entries = _entries(listed.people, enter)
    return Plan(entries, sorted(left_out), [(each.user.pk, each.user.password) for each in entries])


def reset_passwords(actor: User, listed: ParsedClassList, *, seen: str) -> Plan:
    plan = plan_reset(actor, listed)
    require_unchanged(seen, plan.facts)
    entries = [_with_password(each) for each in plan.entries]
    hashes = _hashes(entries)
    with transaction.atomic():
        actor.refresh_from_db()
        require_unchanged(seen, plan_reset(actor, listed).facts)
        # In a fixed order, so that two lists cannot deadlock.
        for entry, hashed in sorted(zip(entries, hashes, strict=True), key=lambda e: e[0].user.pk):
            passwords.set_temporary_password(actor, entry.user, hashed)
    return plan._replace(entries=entries)


def _entries(
    people: Sequence[Person], enter: Callable[[Person, User | None], EnrolledPerson | None]
) -> list[EnrolledPerson]:
    existing = {user.username.lower(): user for user in User.objects.all()}
    entries, errors, lines = [], [], dict[str, int]()
    for person in people:
        name = person.username.lower()
        try:
            with located(line=person.line):
                if not name:
                    raise InputError(gettext_noop("The user name is missing."))
                if (first := lines.setdefault(name, person.line)) != person.line:
                    message = gettext_noop("“%(name)s” is also on line %(first)s.")
                    raise InputError(message, name=person.username, first=first)
                if entry := enter(person, existing.get(name)):
                    entries.append(entry)
        except UserError as error:
            errors.append(error)
    if errors:
        raise ListError(errors)
    return entries


def _new_account(actor: User, person: Person) -> User:
    user = User(
        username=person.username,
        real_name=person.real_name,
        created_by=actor,
        has_handed_password=True,
    )
    check_names(user)
    if person.password:
        passwords.check_strength(person.password, user)
    return user


def _known_account(actor: User, person: Person, user: User) -> User:
    """People share names, so an account made by someone else also needs a matching ID number.

    A self-registered account never matches: its owner could have chosen any number and name.
    """
    is_verified = user.created_by_id and person.real_name
    is_same = user.created_by_id == actor.pk or (is_verified and _is_number(user.username))
    if not (is_same and _has_name(user, person)):
        message = gettext_noop(
            "The account %(name)s exists and may belong to someone else. If it belongs to this "
            "person, remove the line and add them on the project's People page. If not, use another"
            " user name."
        )
        raise InputError(message, name=user.title)
    if not user.is_active:
        raise InputError(gettext_noop("“%(name)s” is deactivated."), name=person.username)
    return user


def _is_number(username: str) -> bool:
    return username.isascii() and any(map(str.isdigit, username))


def _has_name(user: User, person: Person) -> bool:
    listed, stored = ("".join(each.real_name.split()).casefold() for each in (person, user))
    return listed in ("", stored)


def _with_password(entry: EnrolledPerson) -> EnrolledPerson:
    return (
        entry if entry.person.password else entry._replace(password=passwords.generate_password())
    )


def _hashes(entries: Sequence[EnrolledPerson]) -> list[str]:
    """Slow, so it is done outside the transaction, which then checks the plan again."""
    return passwords.hash_list([each.password or each.person.password for each in entries])


def _concurrent_change() -> ConflictError:
    return ConflictError(
        gettext_noop("Some of these people were added just now. Send the list again.")
    )


def _join(actor: User, project: Project, people: Sequence[User], role: str) -> None:
    if Member.objects.bulk_create(Member(project=project, user=user, role=role) for user in people):
        message = gettext_noop("Added people from a list: %(count)s.")
        audit.record(actor, message, project=project.pk, count=len(people))
