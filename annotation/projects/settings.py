"""Changing a project's settings. No change touches an answer, since answers store fixed names."""

from collections.abc import Collection, Mapping
from typing import Any
from unicodedata import normalize

from django.conf import settings as site_settings
from django.db import transaction
from django.utils import timezone, translation

from annotation.access import locked_project, require_prepared
from annotation.items.bulk_changes import apply_arbitration, set_checks
from annotation.kinds.answers import VOID
from annotation.models import Member, Project
from annotation.models.projects import WHO_ANSWERS
from annotation.projects.answerers import prepare_change, require_enough_people
from annotation.projects.scheme_changes import change_scheme
from annotation.titles import LABEL_NAMES
from baobian.audit import record
from baobian.errors import InputError, gettext_noop
from baobian.models import Job, User
from baobian.stamps import require_unchanged
from baobian.validation import require_valid

MAX_TITLE_LENGTH, MAX_REASONS = 30, 20

# A setting with few values has a message for each value, so that it can be translated whole.
_LOG_MESSAGES: dict[str, str | dict[object, str]] = {
    "name": gettext_noop("Renamed the project from “%(old)s” to “%(new)s”."),
    "lease_minutes": gettext_noop("Changed the lease from %(old)s to %(new)s minutes."),
    "check_every": gettext_noop("Changed the check rate from 1 in %(old)s to 1 in %(new)s."),
    "answers": gettext_noop("Changed the answers for each item from %(old)s to %(new)s."),
    "overlap": gettext_noop("Changed the overlap from %(old)s to %(new)s."),
    "audit_share": gettext_noop("Changed the audit share from %(old)s to %(new)s."),
    "unaided_share": gettext_noop("Changed the share without suggestions from %(old)s to %(new)s."),
    "allow_neutral": {
        True: gettext_noop("Allowed neutral marks."),
        False: gettext_noop("Stopped allowing neutral marks."),
    },
    "arbitration": {
        "vote": gettext_noop("Set disagreements to go to a third person."),
        "review": gettext_noop("Set disagreements to go straight to a ruling."),
    },
    "suggest_to": {
        "first": gettext_noop("Set suggestions to be shown to the first annotator."),
        "both": gettext_noop("Set suggestions to be shown to both annotators."),
        "nobody": gettext_noop("Set suggestions to be shown to nobody."),
    },
    "state": {
        "open": gettext_noop("Opened the project for work."),
        "paused": gettext_noop("Paused the project."),
        "archived": gettext_noop("Archived the project."),
    },
}
_WITH_MORE_ANSWERS = {
    ("arbitration", "vote"): gettext_noop("Set disagreements to be decided by the majority."),
    ("suggest_to", "both"): gettext_noop("Set suggestions to be shown to every annotator."),
}


@transaction.atomic
def change_settings(
    actor: User,
    project_id: int,
    *,
    labels: Collection[str] | None = None,
    reasons: Collection[str] = (),
    titles: Mapping[str, str] | None = None,
    scheme: object = None,
    seen: str | None = None,
    seen_scheme: str | None = None,
    **settings: Any,
) -> tuple[Project, Job | None]:
    """`labels` are enabled, `reasons` are added, and an empty title restores the default.

    `scheme` replaces the whole scheme. `seen` and `seen_scheme` are the stamps of the state and
    the scheme that a page showed. Also returns the job that redirects the waiting disagreements,
    if arbitration changed.
    """
    project = locked_project(actor, project_id)
    narrowed_at = project.narrowed_at
    changed = {name: new for name, new in settings.items() if new != getattr(project, name)}
    require_valid(Project, **changed)
    if any(len(title) > MAX_TITLE_LENGTH for title in [*reasons, *(titles or {}).values()]):
        message = gettext_noop("The name of a label or reason has %(most)s characters at most.")
        raise InputError(message, most=MAX_TITLE_LENGTH)
    if "state" in changed:
        require_unchanged(seen, project.state)
    if changed.keys() & {"state", "arbitration"}:
        require_prepared(project)
    _set_fields(actor, project, changed)
    if changed.get("allow_neutral") is False:
        project.narrowed_at = timezone.now()
    require_unchanged(seen_scheme, project.scheme_json)
    names = project.scheme.own_labels, project.reasons, project.titles
    if scheme is not None:
        change_scheme(actor, project, scheme)
    if labels is not None:
        _enable_labels(actor, project, labels)
    _add_reasons(actor, project, reasons)
    _set_titles(actor, project, titles or {})
    if names != (project.scheme.own_labels, project.reasons, project.titles):
        require_distinct_titles(project)
    offered = ("scheme_json", "hidden_labels", "added_reasons", "titles", "narrowed_at")
    project.save(update_fields=[*changed, *offered])
    if project.narrowed_at != narrowed_at:
        _end_impossible_checks(actor, project)
    return project, apply_arbitration(actor, project.pk) if "arbitration" in changed else None


def _set_fields(actor: User, project: Project, changed: Mapping[str, Any]) -> None:
    prepare_change(project, changed)
    for name, new in changed.items():
        logged = _LOG_MESSAGES[name]
        message = logged if isinstance(logged, str) else logged[new]
        if changed.get("answers", project.answers) > 2:
            message = _WITH_MORE_ANSWERS.get((name, new), message)
        record(actor, message, project=project.pk, old=getattr(project, name), new=new)
        setattr(project, name, new)
    if changed.keys() & WHO_ANSWERS:
        roles = list(project.members.filter(is_active=True).values_list("role", flat=True))
        annotators = roles.count(Member.Role.ANNOTATOR)
        require_enough_people(project, annotators, Member.Role.MODEL in roles)
        project.members.exclude(audited_to=0).update(audited_to=0)


def _end_impossible_checks(actor: User, project: Project) -> None:
    """Everyone would fail a check whose gold uses something that is no longer offered."""
    impossible = []
    checks = project.items.filter(is_check=True).exclude(gold=None)
    for pk, text, gold in checks.values_list("pk", "text", "gold__answer").iterator():
        try:
            project.clean_answer(text, gold)
        except InputError:
            impossible.append(pk)
    if impossible:
        set_checks(actor, project.pk, impossible, False)


def _enable_labels(actor: User, project: Project, labels: Collection[str]) -> None:
    kind = project.scheme
    _require_known(labels, kind.labels)
    hidden = [label for label in kind.labels if label not in labels]
    if hidden == project.hidden_labels:
        return
    if needed := [label for label in kind.fixed_labels if label in hidden]:
        raise InputError(
            gettext_noop(
                "These labels are derived from the marks, so they cannot be disabled: %(labels)s."
            ),
            labels=", ".join(needed),
        )
    if kind.has_labels and not kind.fixed_labels and len(set(labels)) < min(2, len(kind.labels)):
        raise InputError(gettext_noop("At least two labels must be enabled."))
    if set(hidden) - set(project.hidden_labels):
        project.narrowed_at = timezone.now()
    project.hidden_labels = hidden
    message = gettext_noop("Set the labels on offer: %(labels)s.")
    record(actor, message, project=project.pk, labels=", ".join(project.labels))


def _add_reasons(actor: User, project: Project, reasons: Collection[str]) -> None:
    for reason in reasons:
        if VOID not in project.scheme.labels:
            raise InputError(gettext_noop("This kind of project has no void label."))
        if reason in project.reasons:
            continue
        if reason in LABEL_NAMES or reason in project.scheme.labels:
            raise InputError(gettext_noop("The name “%(name)s” is already in use."), name=reason)
        if len(project.reasons) >= MAX_REASONS:
            message = gettext_noop("A project can have at most %(most)s reasons.")
            raise InputError(message, most=MAX_REASONS)
        project.added_reasons.append(reason)
        message = gettext_noop("Added the void reason “%(name)s”.")
        record(actor, message, project=project.pk, name=reason)


def _set_titles(actor: User, project: Project, titles: Mapping[str, str]) -> None:
    _require_known(titles, [*project.scheme.labels, *project.reasons])
    for name, title in titles.items():
        if title != project.titles.get(name, ""):
            old = project.title_of(name)
            project.titles = {
                key: new for key, new in (project.titles | {name: title}).items() if new
            }
            message = gettext_noop("Renamed “%(old)s” to “%(new)s”.")
            record(actor, message, project=project.pk, old=old, new=project.title_of(name))


def require_distinct_titles(project: Project) -> None:
    """A custom title is shown in every language, so it must differ from each one's defaults."""
    for code, language in site_settings.LANGUAGES:
        with translation.override(code):
            titles = [project.title_of(name) for name in (*project.scheme.labels, *project.reasons)]
        folded = [normalize("NFKC", title).casefold().strip() for title in titles]
        for title, key in zip(titles, folded, strict=True):
            if folded.count(key) > 1:
                message = gettext_noop("The name “%(name)s” is already in use (%(language)s).")
                raise InputError(message, name=title, language=language)


def _require_known(names: Collection[str], known: Collection[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise InputError(
            gettext_noop("“%(label)s” is not a label here. Use one of: %(labels)s."),
            label=unknown[0],
            labels=", ".join(known),
        )
