"""The menus of the item list's filters."""

from collections.abc import Iterable, Iterator, Mapping
from math import ceil
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from annotation.items.filters import Filters, domains_of
from annotation.items.value_filters import (
    AT_LEAST,
    AT_MOST,
    EQUAL,
    POLARITY,
    Condition,
    filtered_fields,
)
from annotation.kinds.fields import GRID, NUMBER, Field
from annotation.models import Item, Project
from annotation.titles import BASIS_NAMES, POLARITY_NAMES, field_title, option_title

_MAX_STEPS = 20
_MAX_CELLS = 1000
_SIGNS = {AT_LEAST: "≥", AT_MOST: "≤"}


class Menu(NamedTuple):
    name: str
    title: str
    chosen: str
    choices: Iterable[tuple[Any, Any]]


def filter_menus(project: Project, given: Mapping[str, Any], filters: Filters) -> Iterator[Menu]:
    members = project.members.select_related("user").order_by("user__username")
    domains = sorted({*domains_of(project), given.get("domain", "")} - {""})
    menus: dict[str, tuple[str, Any]] = {
        "state": (_("State"), Item.State.choices),
        "label": (_("Gold label"), [(one, project.title_of(one)) for one in project.scheme.labels]),
        "basis": (_("Basis"), BASIS_NAMES.items()),
        "person": (_("Answered by"), [(each.user.username, each.user.title) for each in members]),
        "domain": (_("Domain"), [(domain, domain) for domain in domains]),
    }
    for name, (title, choices) in menus.items():
        if choices:
            yield Menu(name, title, given.get(name, ""), choices)
    for name, fields in filtered_fields(project.scheme).items():
        for field in fields:
            own = [each for each in getattr(filters, name) if each.field == field]
            if own or project.scheme_json:
                yield from _field_menus(name, field, own)


def _field_menus(name: str, field: Field, own: list[Condition]) -> Iterator[Menu]:
    """Each condition of the address gets a menu, so that the next search keeps them all."""
    for sign in _SIGNS if field.type == NUMBER else [""]:
        title = f"{field_title(field)} {_SIGNS.get(sign, '')}".strip()
        offered = {str(each): _title(each) for each in _offered(field, sign)}
        for chosen in [str(each) for each in own if str(each) in offered] or [""]:
            yield Menu(name, title, chosen, offered.items())
        own = [each for each in own if str(each) not in offered]
    for each in own:
        title = f"{field_title(field)} {_SIGNS.get(each.sign, '')}".strip()
        yield Menu(name, title, str(each), [(str(each), _title(each))])


def _offered(field: Field, sign: str) -> Iterator[Condition]:
    if field.type == NUMBER:
        steps = (field.max - field.min) / field.step
        step = field.step * ceil(steps / _MAX_STEPS)
        for count in range(ceil((field.max - field.min) / step) + 1):
            yield Condition(field, "", sign, float(min(field.min + count * step, field.max)))
    elif field.type == GRID:
        is_short = len(field.rows) * len(field.options) <= _MAX_CELLS
        for row in (str(row.name) for row in field.rows):
            yield Condition(field, row)
            yield from (Condition(field, row, EQUAL, o.name) for o in field.options if is_short)
    else:
        yield from (Condition(field, "", EQUAL, option.name) for option in field.options)


def _title(condition: Condition) -> str:
    field, row, sign, value = condition
    titles = [option_title(field, each) for each in field.rows if each.name == row]
    if field.type == NUMBER and sign:
        titles.append(f"{value:.15g}")
    elif field is POLARITY and isinstance(value, int):
        titles.append(str(POLARITY_NAMES[value]))
    elif sign:
        titles += [option_title(field, each) for each in field.options if each.name == value]
    return " · ".join(titles) or _("Has a value")
