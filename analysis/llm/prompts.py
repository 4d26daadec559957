"""A project's prompt: its versions, and the gold that it takes examples from."""

from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import QuerySet

from analysis.methods import llm
from analysis.methods.interface import Progress
from analysis.models.llm import PromptVersion, Usage
from analysis.samples import DEFAULT_TEXTS, item_rows, rows_of, sample, teaching_rows
from annotation.guidelines import guideline_markdown
from annotation.guidelines.examples import without_examples_of
from annotation.models import Item, Project
from annotation.queue.shares import in_audit, is_unaided
from baobian.errors import ConflictError, gettext_noop

CHOICES = ("instructions", "examples", "reply_tokens")
_COLUMNS = ("text", "pk", "key", "topic", "candidate", "gold__answer")


class Asked(NamedTuple):
    """A project's item, with what the model is shown of it. `gold` is never sent with it."""

    pk: int
    key: str
    item: llm.Item
    gold: dict[str, Any] | None


def newest_version(project: Project) -> PromptVersion | None:
    return PromptVersion.objects.filter(usage__project=project).order_by("version").last()


def stored_version(project: Project, version: int) -> PromptVersion:
    return PromptVersion.objects.get(usage__project=project, version=version)


def draft_version(project: Project, *, renews: bool = False, **changes: Any) -> PromptVersion:
    """The newest version if it is still true of the project, and otherwise the next, unsaved."""
    newest = newest_version(project)
    kept = {name: getattr(newest, name) for name in CHOICES} if newest else {}
    draft = PromptVersion(guideline_version=project.guideline_version, **kept | changes)
    draft.version = newest.version + 1 if newest else 1
    draft.system = _prompt(project, draft, ()).system
    is_same = all(getattr(newest, n, None) == getattr(draft, n) for n in (*CHOICES, "system"))
    return newest if newest and is_same and not renews else draft


def current_version(project: Project, usage: Usage, **options: Any) -> PromptVersion:
    """As `draft_version`, but saved. The caller holds the usage's lock."""
    if not (version := draft_version(project, **options)).pk:
        version.usage = usage
        version.save()
    return version


def source_of(endpoint: llm.Endpoint, version: PromptVersion) -> dict[str, Any]:
    """What is recorded with each answer."""
    return {"method": llm.LLM, "model": endpoint.model, "prompt": str(version.version)}


def prompt_of(project: Project, version: PromptVersion, gold: Iterable[Asked]) -> llm.Prompt:
    load = project.scheme.load
    examples = (llm.Example(each.item, load(each.gold)) for each in gold if each.gold)
    prompt = _prompt(project, version, examples)
    if prompt.system != version.system:
        message = gettext_noop(
            "The scheme or the labels have changed since version %(version)s of the prompt. Start "
            "again with the current prompt."
        )
        raise ConflictError(message, version=version.version)
    return prompt


def teaching_gold(project: Project, progress: Progress) -> Iterator[Asked]:
    """Nothing is read unless it is iterated."""
    rows = teaching_rows(project, *_COLUMNS, progress=progress)
    yield from _asked(project, sample(rows, itemgetter(0), DEFAULT_TEXTS, 0)[0])


def items_to_suggest(project: Project, progress: Progress) -> Iterator[Asked]:
    """The open ones, except those on which nobody would see a suggestion."""
    columns = (*_COLUMNS, "id", "former_id")
    rows = item_rows(project, *columns, progress=progress, state=Item.State.OPEN)
    aided = (row for *row, pk, former_id in rows if not is_unaided(project, former_id or pk))
    return _asked(project, aided)


def these_items(project: Project, items: QuerySet[Item]) -> list[Asked]:
    return list(_asked(project, rows_of(project, items, *_COLUMNS)))


def _asked(project: Project, rows: Iterable[Any]) -> Iterator[Asked]:
    topics: dict[int | None, Any] = {None: None}
    for text, pk, key, topic, candidate, gold in rows:
        if topic not in topics:
            topics[topic] = project.topics.values("query", "description", "narrative").get(pk=topic)
        yield Asked(pk, key, llm.Item(text, topics[topic], candidate and tuple(candidate)), gold)


def _prompt(
    project: Project, version: PromptVersion, examples: Iterable[llm.Example]
) -> llm.Prompt:
    whole = guideline_markdown(project, "zh-hans", version.guideline_version)
    # Audit items test the model, so it must not read their gold.
    guideline = without_examples_of(whole, project, lambda item: in_audit(project, item.share_key))
    instructions = version.instructions and f"# Further instructions\n\n{version.instructions}"
    return llm.Prompt(
        project.scheme,
        f"{guideline}\n\n{instructions}",
        examples,
        labels=project.labels,
        allow_neutral=project.allow_neutral,
        example_count=version.examples,
    )
