"""Start imports of existing labels, and decide whose answers an organizer may import."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import PurePath
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet

from annotation import access, hooks
from annotation.access import hold_project
from annotation.exchange.exporting import transfer_for
from annotation.formats import LABEL_SUFFIXES
from annotation.formats.label_names import meanings_for
from annotation.kinds import TRIPLE, Kind
from annotation.kinds.presets import PRESETS
from annotation.models import Member, Project
from annotation.models.exchange import Transfer
from baobian.accounts.access import people_managed_by, require_organizer
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import User
from baobian.uploads import stored
from baobian.validation import require_valid
from corpus.formats import SUFFIXES, check_source

LABELS_JOB = "labels"
MAX_PEOPLE = 1000
# Longer numbers, such as students', are people's own user names.
_TOOLS_NUMBER = re.compile("[0-9]{1,5}")
ALREADY_CONTINUED = gettext_noop(
    "This file has already been imported or read again, so nothing was done this time."
)


class ImportOptions(NamedTuple):
    """How to read a file. An empty value is detected automatically, or the user is asked for it."""

    use: str
    format: str = ""
    offsets: str = ""
    text_field: str = ""
    annotator: str = ""
    replace: bool = False
    mapping: Mapping[str, str] = {}
    people: Mapping[str, str] = {}
    label_column: str = ""
    # Keys to leave out, and codes of the report whose losses are accepted.
    ignore: Sequence[str] = ()
    pair_in_clause: bool = False
    id_column: str = ""
    encoding: str = ""
    separator: str = ""
    quoting: str = ""
    no_header: bool = False
    # Whether the job only says what it would do.
    preview: bool = False
    # The rest is for a new project.
    fields: Sequence[str] | None = None
    context: Sequence[str] = ()
    answers: int | None = None


def import_labels(actor: User, project_id: int, *, file: File, **choices: Any) -> Transfer:
    project = _project_to_fill(actor, project_id)
    return _queue(Transfer(actor=actor, project=project), project.kind, {"file": file}, choices)


def start_from_labels(
    actor: User,
    *,
    file: File,
    kind: str = "",
    name: str = "",
    texts: File | None = None,
    **choices: Any,
) -> Transfer:
    """Also creates a corpus and a project, whose scheme starts from this kind or preset.

    Without `kind`, the file decides. `texts` is for answer files that contain no texts.
    """
    require_organizer(actor)
    files = {"file": file} | ({"texts": texts} if texts else {})
    name = (name or PurePath(file.name or "").stem)[:200]
    return _queue(Transfer(actor=actor), kind, files, choices, new_name=name)


@transaction.atomic
def try_again(actor: User, transfer_id: int, **choices: Any) -> Transfer:
    """Read the file of a failed import or a preview again, without a second upload."""
    failed = Transfer.objects.select_for_update().get(pk=transfer_for(actor, transfer_id).pk)
    if "next" in failed.found:
        raise ConflictError(ALREADY_CONTINUED)
    if not (failed.job and can_go_on(failed)):
        raise ConflictError(gettext_noop("The file is no longer kept. Upload it again."))
    if failed.project_id:
        _project_to_fill(actor, failed.project_id)
    again = Transfer(actor=actor, project=failed.project, corpus_id=failed.corpus_id)
    again.file_name, again.uploads, failed.uploads = failed.file_name, failed.uploads, {}
    before = failed.job.parameters
    if is_proposal(failed):
        choices = {"preview": False, "fields": failed.found["proposal"]["fields"]} | choices
    offered = [each for *_, meanings in failed.found.get("names", ()) for each in meanings]
    offered += before["choices"]["mapping"].values()
    choices = before["choices"] | choices
    _queue(again, before["project_kind"], {}, choices, before["new_name"], offered)
    failed.found["next"] = again.pk
    failed.save()
    if is_preview(failed):
        failed.pages.all().delete()
    return again


def latest_after(actor: User, transfer: Transfer) -> Transfer:
    while "next" in transfer.found:
        transfer = transfer_for(actor, transfer.found["next"])
    return transfer


def is_preview(transfer: Transfer) -> bool:
    return bool(transfer.job and transfer.job.parameters["choices"].get("preview"))


def is_proposal(transfer: Transfer) -> bool:
    """Whether it is a preview that met no fault, and so can be confirmed."""
    job = transfer.job
    return bool(job and job.state == job.State.DONE and is_preview(transfer))


def can_go_on(transfer: Transfer) -> bool:
    job = transfer.job
    if not (job and transfer.uploads and (transfer.project_id or job.parameters["new_name"])):
        return False
    return job.state == job.State.FAILED or is_proposal(transfer)


def starting_kind(transfer: Transfer, name: str) -> Kind:
    if transfer.project:
        return transfer.project.scheme
    return PRESETS[name or transfer.found.get("kind") or TRIPLE.name].kind


def _project_to_fill(actor: User, project_id: int) -> Project:
    return require_fillable(access.project_to_organize(actor, project_id))


def require_fillable(project: Project) -> Project:
    if project.state not in (Project.State.OPEN, Project.State.PAUSED):
        raise ConflictError(gettext_noop("Labels can be added only to an open or paused project."))
    return project


def _queue(
    transfer: Transfer,
    kind: str,
    files: dict[str, File],
    choices: dict[str, Any],
    new_name: str = "",
    offered: Iterable[str] = (),
) -> Transfer:
    """`offered` are meanings that an earlier reading found, such as the file's own labels."""
    chosen, meanings = ImportOptions(**choices), meanings_for(starting_kind(transfer, kind))
    meanings += [each for each in dict.fromkeys(offered) if each not in meanings]
    if not new_name and (chosen.fields or chosen.context):
        raise InputError(gettext_noop("Fields and context are only for starting a new project."))
    if chosen.answers is not None:
        if not new_name:
            raise InputError(gettext_noop("The number of answers is only for a new project."))
        require_valid(Project, answers=chosen.answers)
    if wrong := set(chosen.mapping.values()) - set(meanings):
        raise InputError(
            gettext_noop("A name cannot be mapped to %(wrong)s. Use one of: %(meanings)s."),
            wrong=", ".join(sorted(wrong)),
            meanings=", ".join(meanings),
        )
    names = {role: PurePath(file.name or "").name for role, file in files.items()}
    for role, file in files.items():
        check_source(names[role], file.size, LABEL_SUFFIXES if role == "file" else SUFFIXES)
    with ExitStack() as stack:
        for role, file in files.items():
            transfer.uploads[role] = [names[role], stack.enter_context(stored(file))]
        transfer.file_name = transfer.uploads["file"][0][-255:]
        stack.enter_context(transaction.atomic())
        if transfer.project_id:
            # From here until the job ends, the project cannot be deleted.
            require_fillable(hold_project(transfer.project_id))
        transfer.job = start_job(
            transfer.actor,
            LABELS_JOB,
            transfer.file_name,
            choices=chosen._asdict(),
            project_kind=kind,
            new_name=new_name,
        )
        transfer.save()
    return transfer


def untied_numbers(
    project: Project | None, names: Iterable[str], choices: ImportOptions
) -> list[str]:
    """A tool's number for a person says nothing of who they are here, unless a member has it."""
    numbers = {name for name in names if _TOOLS_NUMBER.fullmatch(name)}
    numbers -= {*choices.people, choices.annotator}
    if numbers and project:
        numbers -= set(project.members.values_list("user__username", flat=True))
    return sorted(numbers, key=int)


def tieable_names(actor: User, project: Project | None) -> list[str]:
    """The user names to offer for a file's annotators, the project's members first."""
    names = people_managed_by(actor).order_by("username").values_list("username", flat=True)
    members = _members(project).values_list("username", flat=True)[:MAX_PEOPLE]
    return list(dict.fromkeys((*members, actor.username, *names[:MAX_PEOPLE])))


def _members(project: Project | None) -> QuerySet[User]:
    if not project:
        return User.objects.none()
    return User.objects.filter(memberships__project=project).order_by("username")


def accounts_for(actor: User, project: Project | None, names: Collection[str]) -> dict[str, User]:
    """An unknown name gets an unsaved account that cannot log in.

    Answers are imported only for the project's members, and for accounts whose password the actor
    could already reset.
    """
    if len(names) > MAX_PEOPLE:
        raise InputError(
            gettext_noop("The file has more than %(most)s annotators."), most=MAX_PEOPLE
        )
    accounts, unmanaged = {}, []
    allowed = _members(project), people_managed_by(actor)
    for name in names:
        account = User.objects.filter(username__iexact=User.normalize_username(name)).first()
        if not account:
            account = _inactive_account(actor, name)
        elif account != actor and not any(each.filter(pk=account.pk).exists() for each in allowed):
            unmanaged.append(name)
        accounts[name] = account
    if unmanaged:
        raise InputError(
            gettext_noop(
                "You do not manage these accounts: %(names)s. Import their answers under other "
                "names, or ask an admin to import them."
            ),
            names=", ".join(unmanaged),
        )
    if len({account.username.lower() for account in accounts.values()}) < len(accounts):
        raise InputError(gettext_noop("Two people's names differ only in case. Rename one."))
    return accounts


def _inactive_account(actor: User, name: str) -> User:
    account = User(username=User.normalize_username(name), is_active=False, created_by=actor)
    account.set_unusable_password()
    try:
        account.clean_fields()
    except ValidationError:
        raise InputError(
            gettext_noop("“%(name)s” is not a valid user name. Give this person another name."),
            name=name,
        ) from None
    return account


def enrol(project: Project, account: User, role: str) -> Member:
    """A person who is not a member yet becomes an inactive member, and so gains no access."""
    if not account.pk:
        account.save()
    hooks.notify(hooks.BEFORE_JOINING, project, [account])
    member, _ = project.members.get_or_create(
        user=account, defaults={"role": role, "is_active": False}
    )
    return member
