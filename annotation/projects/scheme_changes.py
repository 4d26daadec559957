"""Changing a project's scheme: freely until work is stored, and then only by adding to it."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.utils import timezone

from annotation.access import require_prepared
from annotation.guidelines.services import follow_scheme
from annotation.kinds import Kind
from annotation.kinds.fields import Field, Option, SpanField
from annotation.kinds.schemes import check_change, scheme_of, with_scheme
from annotation.models import Project, Suggestion
from annotation.projects.dependents import has_work_after_locking, is_depended_on
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.models import Job, User

Part = Field | SpanField | Option

_ADDED = gettext_noop("Added to the scheme: %(names)s.")
_REMOVED = gettext_noop("Removed from the scheme: %(names)s.")
_HIDDEN = gettext_noop("Hid in the scheme: %(names)s.")
_CHANGED = gettext_noop("Changed in the scheme: %(names)s.")


def has_stored_answers(project: Project) -> bool:
    """Whether anything was stored under the scheme: answers, gold, suggestions or runs."""
    return is_depended_on(project) or Suggestion.objects.filter(item__project=project).exists()


def change_scheme(actor: User, project: Project, scheme: object) -> None:
    """The caller holds the project's lock, and saves the project."""
    old, new = project.scheme, with_scheme(project.kind, scheme)
    if scheme_of(new) == project.scheme_json:
        return
    require_prepared(project)
    if new.context != old.context:
        message = gettext_noop("%(where)s: it cannot change, because the items were made with it.")
        raise InputError(message, where="context")
    try:
        check_change(old, new)
    except InputError:
        if has_stored_answers(project) or has_work_after_locking(project):
            raise
        _require_no_job(project)
        # By this, an answer that waits for its item's lock sees that its scheme is gone.
        project.narrowed_at = timezone.now()
    before, after = dict(_parts(old)), dict(_parts(new))
    hidden = [name for name, part in after.items() if _is_newly_hidden(part, before.get(name))]
    if hidden:
        project.narrowed_at = timezone.now()
    project.scheme_json = scheme_of(new)
    _keep_label_settings(project, before, after)
    changed = [name for name in before if name in after and _own(before[name]) != _own(after[name])]
    changes = {
        _ADDED: [name for name in after if name not in before],
        _REMOVED: [name for name in before if name not in after],
        _HIDDEN: hidden,
        _CHANGED: [name for name in changed if name not in hidden],
    }
    if not any(changes.values()):
        record(actor, gettext_noop("Rearranged the scheme."), project=project.pk)
    for message, names in changes.items():
        if names:
            record(actor, message, project=project.pk, names=", ".join(names))
    follow_scheme(actor, project, old)


def _require_no_job(project: Project) -> None:
    """A job may have read the scheme, and be about to store answers or suggestions."""
    jobs = Job.objects.filter(state__in=Job.ACTIVE, parameters__project=project.pk)
    if jobs.exists() or project.transfers.filter(job__state__in=Job.ACTIVE).exists():
        raise ConflictError(
            gettext_noop("A job is working on this project. Wait until it has finished.")
        )


def _keep_label_settings(
    project: Project, before: Mapping[str, Part], after: Mapping[str, Part]
) -> None:
    """A label that is gone takes its settings along, and a label's newest title is shown."""
    kind = project.scheme
    hidden = set(project.hidden_labels) - set(kind.fixed_labels)
    project.hidden_labels = [label for label in kind.labels if label in hidden]
    if project.hidden_labels and not kind.marks_field and len(project.labels) < 2:
        project.hidden_labels = []

    def is_retitled(name: str) -> bool:
        old, new = before.get(f"labels.{name}"), after.get(f"labels.{name}")
        return bool(old and (not new or old.title != new.title))

    project.titles = {name: each for name, each in project.titles.items() if not is_retitled(name)}


def _parts(kind: Kind) -> Iterator[tuple[str, Part]]:
    """Each part, under the path that messages and the log give it."""
    for label in kind.own_labels or map(Option, kind.labels):
        yield f"labels.{label.name}", label
    for span in kind.mark_spans:
        yield f"spans.{span.name}", span
    for key in ("fields", "mark_fields"):
        for field in getattr(kind, key):
            yield f"{key}.{field.name}", field
            yield from ((f"{key}.{field.name}.options.{each.name}", each) for each in field.options)
            yield from ((f"{key}.{field.name}.rows.{each.name}", each) for each in field.rows)


def _is_newly_hidden(new: Part, old: Part | None) -> bool:
    return bool(new.hidden and old and not old.hidden)


def _own(part: Part) -> dict[str, Any]:
    """A part's settings, without the parts in it."""
    names = part.__dataclass_fields__.keys() - {"options", "rows"}
    return {name: getattr(part, name) for name in names}
