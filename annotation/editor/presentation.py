"""The context shown with an item's text. It never reveals why the person got the item."""

import zlib
from collections.abc import Sequence
from typing import Any, Protocol

from annotation.kinds import Kind
from annotation.models import Project, Topic
from corpus.models import Sentence
from corpus.queries import columns_of, contexts_of

_TOPIC_FIELDS = ("key", "query", "terms", "description", "narrative", "domain")


class ItemLike(Protocol):
    """An item, or a lease on one."""

    @property
    def key(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def sentence_id(self) -> int: ...
    @property
    def topic_id(self) -> int | None: ...
    @property
    def candidate(self) -> Any: ...


def present(
    items: Sequence[ItemLike], kind: Kind, *, in_context: bool = True
) -> list[dict[str, Any]]:
    """A retrieval item is its whole document, so it has a topic and no neighbours."""
    topics = _topics({item.topic_id for item in items if item.topic_id})
    sentences = [item.sentence_id for item in items if in_context and not item.topic_id]
    contexts = contexts_of(sentences) if sentences else {}
    columns = columns_of([item.sentence_id for item in items], kind.context)
    return [
        {"item": item.key, "text": item.text}
        | ({"topic": topics[item.topic_id]} if item.topic_id else {})
        | ({"candidate": item.candidate} if item.candidate else {})
        | ({"columns": columns.get(item.sentence_id, {})} if kind.context else {})
        | contexts.get(item.sentence_id, {})
        for item in items
    ]


def document_around(item: ItemLike) -> dict[str, Any]:
    sentence = Sentence.objects.select_related("document").get(pk=item.sentence_id)
    if item.topic_id:
        return {"id": sentence.document.key, "text": item.text, "span": None}
    span = [sentence.start, sentence.end]
    return {"id": sentence.document.key, "text": sentence.document.text, "span": span}


def edition_of(project: Project) -> int:
    """Changes with the scheme, labels and guideline, so that an open page can refresh them."""
    choices = project.hidden_labels, project.added_reasons, sorted(project.titles.items())
    switches = project.allow_neutral, project.guideline_version, project.calibration_ended
    return zlib.crc32(repr((choices, switches, *project.scheme_json.items())).encode())


def _topics(ids: set[int]) -> dict[int, dict[str, Any]]:
    topics = Topic.objects.filter(pk__in=ids) if ids else []
    return {topic.pk: {name: getattr(topic, name) for name in _TOPIC_FIELDS} for topic in topics}
