"""Start imports of existing labels, and decide whose answers an organizer may import."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import PurePath
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction

from annotation import access, hooks
from annotation.access import hold_project
from annotation.exchange.exporting import transfer_for
from annotation.formats import LABEL_SUFFIXES
from annotation.formats.label_names import meanings_for
from annotation.kinds import Kind
from annotation.kinds.presets import PRESETS
from annotation.models import Member, Project
from annotation.models.exchange import Transfer
from baobian.accounts.access import people_managed_by, require_organizer
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import User
from baobian.uploads import stored
from corpus.formats import SUFFIXES, check_source

LABELS_JOB = "labels"
MAX_PEOPLE = 1000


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
    # The rest is for a new project. With `preview`, the job only proposes its scheme.
    fields: Sequence[str] | None = None
    context: Sequence[str] = ()
    preview: bool = False


def import_labels(actor: User, project_id: int, *, file: File, **choices: Any) -> Transfer:
    project = _project_to_fill(actor, project_id)
    return _queue(Transfer(actor=actor, project=project), project.kind, {"file": file}, choices)


def start_from_labels(
    actor: User, *, file: File, kind: str, name: str = "", texts: File | None = None, **choices: Any
) -> Transfer:
    """Also creates a corpus and a project, whose scheme starts from this kind or preset.

    `texts` is for answer files that contain no texts.
    """
    require_organizer(actor)
    files = {"file": file} | ({"texts": texts} if texts else {})
    name = (name or PurePath(file.name or "").stem)[:200]
    return _queue(Transfer(actor=actor), kind, files, choices, new_name=name)


@transaction.atomic
def try_again(actor: User, transfer_id: int, **choices: Any) -> Transfer:
    """Read the file of a failed import or a preview again, without a second upload."""
    failed = Transfer.objects.select_for_update().get(pk=transfer_for(actor, transfer_id).pk)
    if not (failed.job and can_go_on(failed)):
        raise ConflictError(gettext_noop("The file is no longer kept. Upload it again."))
    if failed.project_id:
        _project_to_fill(actor, failed.project_id)
    again = Transfer(actor=actor, project=failed.project, corpus_id=failed.corpus_id)
    again.file_name, again.uploads, failed.uploads = failed.file_name, failed.uploads, {}
    failed.save()
    before = failed.job.parameters
    if is_proposal(failed):
        choices = {"preview": False, "fields": failed.found["proposal"]["fields"]} | choices
    offered = [each for *_, meanings in failed.found.get("names", ()) for each in meanings]
    offered += before["choices"]["mapping"].values()
    return _queue(
        again, before["project_kind"], {}, before["choices"] | choices, before["new_name"], offered
    )


def is_proposal(transfer: Transfer) -> bool:
    job = transfer.job
    return bool(job and job.state == job.State.DONE and job.parameters["choices"].get("preview"))


def can_go_on(transfer: Transfer) -> bool:
    has_failed = transfer.job and transfer.job.state == transfer.job.State.FAILED
    return bool(transfer.uploads and (has_failed or is_proposal(transfer)))


def starting_kind(transfer: Transfer, name: str) -> Kind:
    return transfer.project.scheme if transfer.project else PRESETS[name].kind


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
    if not new_name and (chosen.fields or chosen.context or chosen.preview):
        raise InputError(
            gettext_noop("Fields, context and a preview are only for starting a new project.")
        )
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


def accounts_for(actor: User, names: Collection[str]) -> dict[str, User]:
    """An unknown name gets an unsaved account that cannot log in.

    Answers are imported only for accounts whose password the actor could already reset.
    """
    if len(names) > MAX_PEOPLE:
        raise InputError(
            gettext_noop("The file has more than %(most)s annotators."), most=MAX_PEOPLE
        )
    accounts, unmanaged = {}, []
    for name in names:
        account = User.objects.filter(username__iexact=User.normalize_username(name)).first()
        if not account:
            account = _inactive_account(actor, name)
        elif account != actor and not people_managed_by(actor).filter(pk=account.pk).exists():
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
