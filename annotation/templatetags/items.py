"""Display names for the values in an item's history."""

from collections.abc import Mapping

from django import template

from annotation.models import Item
from annotation.titles import BASIS_NAMES, source_title
from baobian.models import User

register = template.Library()
register.filter("source_name", source_title)


@register.filter
def state_name(state: str) -> str:
    return str(Item.State(state).label)


@register.filter
def basis_name(basis: str) -> str:
    return str(BASIS_NAMES[basis])


@register.filter
def person_name(row: Mapping[str, str]) -> str:
    return User(username=row["username"], real_name=row["real_name"]).title
