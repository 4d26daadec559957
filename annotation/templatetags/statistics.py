"""Show a statistic that may be undefined."""

from django import template
from django.utils.translation import pgettext

register = template.Library()


@register.filter
def coefficient(value: float | None) -> str:
    return _undefined() if value is None else f"{value:z.2f}".replace("-", "−")


@register.filter
def percent(share: float | None) -> str:
    return _undefined() if share is None else f"{share:.1%}"


def _undefined() -> str:
    return pgettext("of a figure", "undefined")
