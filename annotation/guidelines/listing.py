"""The scheme's labels, spans and fields in Markdown, which end the guideline that people read."""

from collections.abc import Iterable, Iterator, Sequence

from django.utils.translation import gettext

from annotation.guidelines.markdown import escape
from annotation.kinds.fields import CHOICE, CHOICES, GRID, NUMBER, Field, Option
from annotation.models import Project
from annotation.titles import field_title, option_title


def list_scheme(project: Project) -> str:
    """What is hidden is left out. A kind without a scheme has nothing to list."""
    kind, blocks = project.scheme, []
    labels = [each for each in kind.own_labels or () if each.name in project.labels]
    if any(each.description for each in labels):
        named = [(project.title_of(str(each.name)), each.description) for each in labels]
        blocks += ["### " + gettext("Labels"), _listed(named)]
    for span in kind.spans:
        if span.description and not span.hidden:
            blocks += [f"### {escape(field_title(span))}", escape(span.description)]
    blocks += _fields(kind.mark_fields, gettext("For each mark"))
    blocks += _fields(kind.fields, gettext("For the whole item"))
    return "\n\n".join(["## " + gettext("What to fill in"), *blocks]) if blocks else ""


def _fields(fields: Iterable[Field], holder: str) -> Iterator[str]:
    for field in fields:
        if field.hidden:
            continue
        yield f"### {escape(field_title(field))}"
        optional = [] if field.required else [gettext("may be left empty")]
        yield " · ".join([holder, _rule(field), *optional])
        if field.description:
            yield escape(field.description)
        yield from (_options(field, each) for each in (field.rows, field.options) if each)


def _rule(field: Field) -> str:
    return {
        CHOICE: gettext("choose one"),
        CHOICES: gettext("choose all that apply"),
        GRID: gettext("choose one for each row that is mentioned"),
        NUMBER: gettext("a number from %(min)s to %(max)s") % {"min": field.min, "max": field.max},
    }[field.type]


def _options(field: Field, options: Iterable[Option]) -> str:
    shown = (each for each in options if not each.hidden)
    return _listed([(option_title(field, each), each.description) for each in shown])


def _listed(named: Sequence[tuple[str, str]]) -> str:
    if not any(description for _title, description in named):
        return " / ".join(escape(title) for title, _description in named)
    return "\n".join(f"- **{escape(title)}** {escape(text)}".strip() for title, text in named)
