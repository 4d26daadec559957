"""An item's gold, written out as a worked example.

Organizers edit the text freely, so an example is identified only by the text that it quotes.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from django.db.models import QuerySet
from django.db.models.functions import Left
from django.utils import translation
from django.utils.translation import gettext

from annotation.guidelines.markdown import escape
from annotation.kinds import Kind
from annotation.kinds.answers import NEGATIVE, NEUTRAL, POSITIVE, Answer, Mark, Values
from annotation.kinds.fields import Field
from annotation.models import Item, Project
from annotation.titles import field_title, shown_values
from corpus.queries import columns_of

_SIGNS = {POSITIVE: "＋", NEGATIVE: "－", NEUTRAL: "○"}
_MAX_QUOTE_LENGTH = 300
# Stored guidelines are searched for these headings, so they must not come from the translations.
_HEADINGS = {"zh-hans": "## 已定示例", "en": "## Worked examples"}
_EXAMPLE = re.compile(r"\n*^> (?P<quote>.*)\n\n- (?P<first>.*)(?:\n- .*)*", re.MULTILINE)


class ExampleIndex:
    """The examples found in some guideline texts."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.first_points: dict[str, set[str]] = defaultdict(set)
        for text in texts:
            for found in _EXAMPLE.finditer(text):
                self.first_points[found["quote"]].add(found["first"])

    def includes(self, item: Item) -> bool:
        """An item with a topic, a candidate word or context has that as its first point."""
        if not (points := self.first_points.get(_quote(item.text))):
            return False
        subject = escape(item.topic.query if item.topic else item.candidate_word or _context(item))
        named = (f": {subject}", f"：{subject}") if subject else ""
        return any(first.endswith(named) for first in points)

    def among(self, items: QuerySet[Item]) -> list[int]:
        if not self.first_points:
            return []
        rows = items.values_list("pk", Left("text", _MAX_QUOTE_LENGTH + 1))
        quoted = [pk for pk, text in rows.iterator() if _quote(text) in self.first_points]
        found = Item.objects.select_related("topic", "project").in_bulk(quoted).values()
        return [item.pk for item in found if self.includes(item)]


def examples_among(items: QuerySet[Item], project: Project) -> list[int]:
    """The items that are examples in any version, since members can read all versions."""
    versions = project.guidelines.values_list("texts", flat=True).iterator(20)
    return ExampleIndex(text for texts in versions for text in texts.values()).among(items)


def with_example(text: str, language: str, project: Project, item: Item, comment: str = "") -> str:
    """The text with the item's example added or updated, or removed if the item has no gold."""
    example = ""
    if item.gold:
        with translation.override(language):
            example = _example(project, item, project.scheme.load(item.gold.answer), comment)
    own = [each for each in _EXAMPLE.finditer(text) if ExampleIndex([each[0]]).includes(item)]
    if not own:
        heading = [] if _HEADINGS[language] in text else [_HEADINGS[language]]
        return "\n\n".join([text, *heading, example]) if example else text
    if example and f"{own[0][0].strip()}\n".startswith(f"{example}\n"):
        example = own[0][0].strip()  # Adding it again with no comment keeps the comment.
    for each in reversed(own):
        new = f"\n\n{example}" if example and each is own[0] else ""
        text = text[: each.start()] + new + text[each.end() :]
    return text.strip().removesuffix(f"\n\n{_HEADINGS[language]}")


def without_examples_of(text: str, project: Project, is_chosen: Callable[[Item], bool]) -> str:
    """Without each example whose quoted text is that of a chosen item."""
    ids = ExampleIndex([text]).among(project.items.all())
    quoted = Item.objects.select_related("topic", "project").in_bulk(ids).values()
    chosen = list(filter(is_chosen, quoted))
    return _EXAMPLE.sub(
        lambda each: "" if any(map(ExampleIndex([each[0]]).includes, chosen)) else each[0], text
    )


def without_examples(text: str, language: str) -> str:
    return text.partition(_HEADINGS[language])[0].strip()


def _example(project: Project, item: Item, gold: Answer, comment: str) -> str:
    points = []
    if item.topic:
        points.append(gettext("Topic: %(query)s") % {"query": item.topic.query})
    if item.candidate:
        points.append(gettext("Candidate: %(word)s") % {"word": item.text[slice(*item.candidate)]})
    kind = project.scheme
    if context := _context(item):
        points.append(gettext("Shown with: %(columns)s") % {"columns": context})
    points.append(" · ".join(project.title_of(name) for name in (gold.label, gold.reason) if name))
    points += _named(kind.fields, gold.values)
    points += (_mark(kind, mark) for mark in gold.marks)
    if not (gold.label or gold.values or gold.marks):
        points.append(gettext("Nothing marked"))
    listed = "\n".join(f"- {escape(point)}" for point in (*points, comment) if point.strip())
    return f"> {_quote(item.text)}\n\n{listed}"


def _mark(kind: Kind, mark: Mark) -> str:
    titles = {span.name: field_title(span) for span in kind.further_spans}
    signed = f"{' · '.join(filter(None, (mark.target, mark.text)))} {_SIGNS[mark.polarity]}"
    spans = (f"{titles[span.name]} {span.text}" for span in mark.spans)
    return " · ".join([signed.strip(), *spans, *_named(kind.mark_fields, mark.values)])


def _named(fields: Iterable[Field], values: Values) -> list[str]:
    return [f"{value.title} {value.text}" for value in shown_values(fields, values)]


def _context(item: Item) -> str:
    columns = columns_of([item.sentence_id], item.project.scheme.context).get(item.sentence_id, {})
    return " · ".join(text[:_MAX_QUOTE_LENGTH].strip() or "–" for text in columns.values())


def _quote(text: str) -> str:
    return escape(text[:_MAX_QUOTE_LENGTH] + "…" * (len(text) > _MAX_QUOTE_LENGTH))
