"""Create a project, and manage its members."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404

from annotation import access, hooks
from annotation.access import hold_project
from annotation.guidelines.services import copy_guideline, current_version
from annotation.kinds import WORD, Kind
from annotation.kinds.presets import Preset, choose_scheme
from annotation.kinds.schemes import scheme_of, with_scheme
from annotation.models import Member, Project
from annotation.pairs import NewTopic, Pair
from annotation.projects.answerers import require_enough_people
from annotation.projects.filling import DocumentRange, store_pairs
from annotation.projects.settings import require_distinct_titles
from annotation.queue.leases import end_leases
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.jobs.services import start_job
from baobian.models import User
from baobian.validation import require_valid
from corpus.access import corpora_of
from corpus.models import Corpus, Subset
from corpus.queries import column_names, document_windows

PREPARE_JOB = "prepare"

_ROLE_MESSAGES = {
    Member.Role.ANNOTATOR.value: gettext_noop("Made %(name)s an annotator."),
    Member.Role.ARBITER.value: gettext_noop("Made %(name)s an arbiter."),
    Member.Role.MODEL.value: gettext_noop("Added %(name)s as a model."),
}


@transaction.atomic
def create_project(
    actor: User,
    *,
    name: str,
    corpus: int,
    kind: str = "",
    preset: str = "",
    scheme: object = None,
    copy_from: int | None = None,
    annotators: Collection[str],
    arbiters: Collection[str] = (),
    models: Collection[str] = (),
    subset: int | None = None,
    topics: Sequence[NewTopic] = (),
    pairs: Sequence[Pair] = (),
    depth: int | None = None,
    picked: Sequence[int] = (),
    scope: DocumentRange | None = None,
    **settings: Any,
) -> Project:
    """Queue the job that creates its items. When it ends, the project is open or deleted.

    `kind`, `preset` and `scheme` are as for `presets.choose_scheme`. The project `copy_from`
    takes the place of a preset, and also gives its label settings and its guideline.
    `topics`, `pairs` and `depth` are as for `filling.add_pairs`. The sentences whose primary keys
    are `picked` come first, so calibration is done on them.
    """
    require_valid(Project, **settings)
    original = None if copy_from is None else _project_to_copy(actor, copy_from)
    chosen = (
        _copied(original, kind, preset, scheme) if original else choose_scheme(kind, preset, scheme)
    )
    inherited = _label_settings(original, chosen.kind) if original else {}
    kind, settings = (
        chosen.kind.name,
        {"allow_neutral": chosen.allow_neutral} | inherited | settings,
    )
    source = _ready_corpus(actor, corpus)
    people = members_named(annotators, arbiters, models)
    project = Project(name=name, corpus=source, kind=kind, owner=actor, **settings)
    require_enough_people(project, len(people[Member.Role.ANNOTATOR]), bool(models))
    _refuse_organizers(project, people[Member.Role.MODEL])
    project.scheme_json = scheme_of(chosen.kind)
    project.subset = _subset(source, subset)
    _require_columns(project)
    if chosen.kind.own_labels:
        require_distinct_titles(project)
    project.has_candidates = kind == WORD.name and bool(pairs)
    parameters: dict[str, Any] = {"picked": list(picked)} if picked else {}
    if scope:
        parameters["scope"] = scope
    if project.holds_pairs:
        project.share_duplicates = False
        parameters = store_pairs(project, pairs, topics, depth)
    elif topics or pairs:
        raise InputError(
            gettext_noop("Topics are for retrieval projects, and candidates for word projects.")
        )
    project.job = start_job(actor, PREPARE_JOB, name, **parameters)
    project.save()
    current_version(project)
    message = gettext_noop("Created the project “%(name)s” on “%(corpus)s”.")
    record(actor, message, project=project.pk, name=name, corpus=project.subset or source)
    if original:
        copy_guideline(actor, project, original)
        message = gettext_noop("Copied the scheme and guideline of “%(name)s”.")
        record(actor, message, project=project.pk, name=original.name)
    for role, users in people.items():
        Member.objects.bulk_create(Member(project=project, user=user, role=role) for user in users)
        for user in users:
            record(actor, _ROLE_MESSAGES[role], project=project.pk, name=user.username)
    return project


def members_named(
    annotators: Collection[str], arbiters: Collection[str], models: Collection[str] = ()
) -> dict[Member.Role, list[User]]:
    if not annotators:
        raise InputError(
            gettext_noop("A project needs annotators. By default, two are needed to settle items.")
        )
    if both := set(annotators) & set(arbiters):
        raise InputError(
            gettext_noop("Nobody can be both annotator and arbiter: %(names)s."),
            names=", ".join(sorted(both)),
        )
    if both := set(models) & {*annotators, *arbiters}:
        raise InputError(
            gettext_noop("An account cannot be both a person and a model: %(names)s."),
            names=", ".join(sorted(both)),
        )
    return {
        Member.Role.ANNOTATOR: _people_named(annotators),
        Member.Role.ARBITER: _people_named(arbiters),
        Member.Role.MODEL: _people_named(models),
    }


def add_member(actor: User, project_id: int, username: str, role: str) -> Member:
    """Also changes a member's role, or restores a removed member."""
    project = access.project_to_organize(actor, project_id)
    [user] = _people_named([username])
    _refuse_organizers(project, [user] if role == Member.Role.MODEL else [])
    with transaction.atomic():
        hooks.notify(hooks.BEFORE_JOINING, project, [user])
        hold_project(project.pk)
        members = project.members.select_for_update(no_key=True)
        member, is_new = members.get_or_create(project=project, user=user, defaults={"role": role})
        changed_role = member.role != role
        if changed_role and Member.Role.MODEL in (role, member.role):
            _require_no_work(member)
        if is_new or changed_role or not member.is_active:
            member.role, member.is_active = role, True
            member.save(update_fields=["role", "is_active"])
            record(actor, _ROLE_MESSAGES[role], project=project.pk, name=username)
    if changed_role:
        end_leases(member.assignments.all())
    return member


@transaction.atomic
def add_method(actor: User, project_id: int, method: str) -> Member:
    """Make a built-in method a model of the project. The caller has checked that it exists.

    Its account has no password, and a name that nobody else can choose.
    """
    project = access.locked_project(actor, project_id)
    if not (member := project.members.filter(method=method).first()):
        user = User(username=f"{method}:{project.pk}")
        user.set_unusable_password()
        user.save()
        member = project.members.create(
            user=user, role=Member.Role.MODEL, method=method, is_active=False
        )
    add_member(actor, project_id, member.user.username, Member.Role.MODEL)
    return project.members.get(pk=member.pk)


def _refuse_organizers(project: Project, models: Collection[User]) -> None:
    if names := [user.username for user in models if access.organizes(user, project)]:
        message = gettext_noop(
            "An organizer of the project sees every answer and can rule, so cannot be a model: "
            "%(names)s. Give the model an account of its own."
        )
        raise InputError(message, names=", ".join(names))


def _require_no_work(member: Member) -> None:
    """Its answers would change from a person's to a model's, or back."""
    if member.method or member.assignments.exists():
        message = gettext_noop(
            "%(name)s has been given items, so it cannot change between a person and a model. "
            "Use another account."
        )
        raise ConflictError(message, name=member.user.username)


def remove_member(actor: User, project_id: int, username: str) -> None:
    """Their answers are kept and still count. Their leased items return to the queue."""
    project = access.project_to_organize(actor, project_id)
    member = get_object_or_404(project.members, user__username=username)
    with transaction.atomic():
        if project.members.filter(pk=member.pk, is_active=True).update(is_active=False):
            message = gettext_noop("Removed %(name)s from the project.")
            record(actor, message, project=project.pk, name=username)
    end_leases(member.assignments.all())


def _ready_corpus(actor: User, corpus_id: int) -> Corpus:
    """Locked, so that it is not deleted or re-split before the project is saved."""
    corpus = (
        corpora_of(actor).select_for_update(no_key=True, of=["self"]).filter(pk=corpus_id).first()
    )
    if not corpus:
        raise InputError(gettext_noop("You have no corpus with the id %(id)s."), id=corpus_id)
    if not corpus.is_ready:
        raise InputError(gettext_noop("The corpus is still being imported."))
    return corpus


def _project_to_copy(actor: User, project_id: int) -> Project:
    project = access.projects_of(actor).filter(pk=project_id).first()
    if not (project and access.organizes(actor, project)):
        raise InputError(gettext_noop("You organize no project with the id %(id)s."), id=project_id)
    return project


def _copied(original: Project, kind: str, preset: str, scheme: object) -> Preset:
    if preset or kind not in ("", original.kind):
        raise InputError(gettext_noop("A copy has the kind and preset of its original."))
    if scheme is None or isinstance(scheme, dict):
        scheme = original.scheme_json | (scheme or {})
    return Preset(original.kind, with_scheme(original.kind, scheme))


def _label_settings(original: Project, kind: Kind) -> dict[str, Any]:
    is_alike = kind.labels == original.scheme.labels
    named = {*kind.labels, *original.reasons}
    return {
        "allow_neutral": original.allow_neutral,
        "added_reasons": original.added_reasons,
        "hidden_labels": original.hidden_labels if is_alike else [],
        "titles": {name: title for name, title in original.titles.items() if name in named},
    }


def _require_columns(project: Project) -> None:
    """The first batch nearly always has them all. Some documents may lack a value."""
    wanted = project.scheme.context
    found: dict[str, None] = {}
    for window in document_windows(project.corpus, project.subset_id) if wanted else ():
        found |= dict.fromkeys(column_names(window))
        if found.keys() >= set(wanted):
            return
    if missing := [name for name in wanted if name not in found]:
        raise InputError(
            gettext_noop("context: the corpus has no column “%(name)s”. It has: %(names)s.")
            if found
            else gettext_noop("context: the corpus has no column “%(name)s”, only texts."),
            name=missing[0],
            names=", ".join(found),
        )


def _subset(corpus: Corpus, subset_id: int | None) -> Subset | None:
    if subset_id is None:
        return None
    if subset := corpus.subsets.filter(pk=subset_id).first():
        return subset
    raise InputError(gettext_noop("The corpus has no subset with the id %(id)s."), id=subset_id)


def _people_named(names: Collection[str]) -> list[User]:
    people = list(User.objects.filter(username__in=names, is_active=True).order_by("pk"))
    if missing := set(names) - {person.username for person in people}:
        raise InputError(
            gettext_noop("There is no active account named: %(names)s."),
            names=", ".join(sorted(missing)),
        )
    return people
