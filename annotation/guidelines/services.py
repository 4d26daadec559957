"""Changing a guideline appends a version. The project's row is locked meanwhile."""

from collections.abc import Mapping
from functools import partial

from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotation import access
from annotation.access import locked_project
from annotation.guidelines import guideline_texts
from annotation.guidelines.defaults import LANGUAGES, default_texts
from annotation.guidelines.examples import ExampleIndex, with_example, without_examples
from annotation.kinds import Kind
from annotation.models import Guideline, Item, Project, Resolution
from baobian.audit import record
from baobian.errors import ConflictError, InputError, gettext_noop
from baobian.models import User
from baobian.stamps import require_unchanged

MAX_CHARACTERS = 50_000


def version_to_read(actor: User, project_id: int, version: str | None) -> tuple[Project, int]:
    """The requested version, or else the current one. Every member may read all versions."""
    project = access.project_for(actor, project_id)
    if not version:
        return project, project.guideline_version
    if version not in map(str, range(1, project.guideline_version + 1)):
        raise Http404
    return project, int(version)


@transaction.atomic
def save_guideline(
    actor: User, project_id: int, *, texts: Mapping[str, str], based_on: int
) -> Guideline:
    """A language missing from `texts` is kept, and a language with an empty text is removed."""
    project = locked_project(actor, project_id)
    if unknown := set(texts) - set(LANGUAGES):
        raise InputError(
            gettext_noop("“%(language)s” is not a supported language. Use one of: %(languages)s."),
            language=min(unknown),
            languages=", ".join(LANGUAGES),
        )
    old = guideline_texts(project)
    typed = {language: text.replace("\r\n", "\n").strip() for language, text in texts.items()}
    new = {language: text for language, text in (old | typed).items() if text}
    if new == old:
        return current_version(project)
    if based_on != project.guideline_version:
        raise ConflictError(
            gettext_noop("Version %(version)s was saved while you were editing."),
            version=project.guideline_version,
        )
    if not new:
        raise InputError(gettext_noop("The guideline needs a text in at least one language."))
    checks = project.items.filter(is_check=True)
    before, after = (set(ExampleIndex(texts.values()).among(checks)) for texts in (old, new))
    if revealed := after - before:
        raise InputError(
            gettext_noop(
                "%(item)s is a hidden check. Remove its example, or everyone will see its gold."
            ),
            item=checks.get(pk=min(revealed)).key,
        )
    # Drop an unedited default: its readers would get different rules from the edited text.
    # Version 1 is the default as it was worded when the project was created.
    defaults = guideline_texts(project, 1), default_texts(project.scheme)
    edited = {
        language: text
        for language, text in new.items()
        if text != old.get(language)
        or all(without_examples(text, language) != each[language] for each in defaults)
    }
    guideline = _append(actor, project, _within_limit(edited or new))
    message = gettext_noop("Saved version %(version)s of the guideline.")
    record(actor, message, project=project.pk, version=guideline.version)
    return guideline


@transaction.atomic
def add_example(
    actor: User, project_id: int, item_id: int, comment: str = "", seen: str | None = None
) -> Guideline:
    """Add the item's gold as an example in each language. `seen` stamps its round and gold."""
    project = locked_project(actor, project_id)
    # Locked, so that a concurrent change of its gold finds the example and corrects it.
    item = get_object_or_404(project.items.select_for_update(no_key=True), pk=item_id)
    require_unchanged(seen, item.round, item.gold_id)
    if not item.gold:
        raise InputError(gettext_noop("Only a settled item can be an example."))
    old = guideline_texts(project)
    new = {
        language: with_example(text, language, project, item, comment)
        for language, text in old.items()
    }
    # The example would also reveal the gold of an identical sentence that is a hidden check.
    identical_checks = project.items.filter(is_check=True, text=item.text).select_related("topic")
    if any(map(ExampleIndex(new.values()).includes, identical_checks)):
        raise InputError(
            gettext_noop(
                "A hidden check cannot be an example, because everyone would see its gold."
            )
        )
    if new == old:
        return current_version(project)
    guideline = _append(actor, project, _within_limit(new))
    message = gettext_noop("Added %(item)s to the guideline as an example, in version %(version)s.")
    record(actor, message, project=project.pk, item=item.key, version=guideline.version)
    return guideline


def update_examples(project: Project, former: Mapping[int, int]) -> None:
    """Update the examples of items whose gold changed.

    This runs after the commit, because the transaction holds item locks and the project's lock must
    be taken before those.
    """
    texts = project.guidelines.order_by("-version").values_list("texts", flat=True).first() or {}
    for item_id in ExampleIndex(texts.values()).among(Item.objects.filter(pk__in=former)):
        correct = partial(_correct_example, project.pk, item_id, former[item_id])
        transaction.on_commit(correct)


@transaction.atomic
def _correct_example(project_id: int, item_id: int, former_id: int) -> None:
    """The comment is removed, because it explained the former gold."""
    project = Project.objects.select_for_update(no_key=True).get(pk=project_id)
    item, old = project.items.get(pk=item_id), guideline_texts(project)
    if item.gold and item.gold.answer == Resolution.objects.get(pk=former_id).answer:
        return
    new = old | {
        language: with_example(text, language, project, item)
        for language, text in old.items()
        if ExampleIndex([text]).includes(item)
    }
    if new != old:
        actor = (item.gold and item.gold.ruled_by) or project.owner
        version = _append(actor, project, new).version
        message = (
            gettext_noop(
                "The gold of %(item)s changed, and so did its example: version %(version)s."
            )
            if item.gold
            else gettext_noop("%(item)s lost its gold, and so is no example: version %(version)s.")
        )
        record(actor, message, project=project.pk, item=item.key, version=version)


def copy_guideline(actor: User, project: Project, original: Project) -> None:
    """The caller is creating the project. Its first version stays the default."""
    texts = guideline_texts(original)
    if texts not in (guideline_texts(project), default_texts(original.scheme)):
        _append(actor, project, texts)


def follow_scheme(actor: User, project: Project, old: Kind) -> None:
    """A default that nobody edited changes with the scheme. The caller holds the project's lock."""
    texts = default_texts(project.scheme)
    if guideline_texts(project) == default_texts(old) != texts:
        message = gettext_noop("Saved version %(version)s of the guideline.")
        record(actor, message, project=project.pk, version=_append(actor, project, texts).version)


def current_version(project: Project) -> Guideline:
    """Stores the default if it is still the current text, so that upgrades cannot change it."""
    first = {"texts": default_texts(project.scheme), "author_id": project.owner_id}
    return project.guidelines.get_or_create(version=project.guideline_version, defaults=first)[0]


def _within_limit(texts: dict[str, str]) -> dict[str, str]:
    if max(map(len, texts.values())) > MAX_CHARACTERS:
        raise InputError(
            gettext_noop("A guideline can have at most %(most)s characters in each language."),
            most=MAX_CHARACTERS,
        )
    return texts


def _append(actor: User, project: Project, texts: dict[str, str]) -> Guideline:
    project.guideline_version = current_version(project).version + 1
    project.save(update_fields=["guideline_version"])
    return project.guidelines.create(version=project.guideline_version, texts=texts, author=actor)
