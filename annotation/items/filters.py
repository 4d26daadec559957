"""The filters that the page, the API and the bulk actions share."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from django.core.cache import cache

from annotation.models import Item, Member, Project
from annotation.titles import BASIS_NAMES
from baobian.errors import InputError, gettext_noop

_LONGEST = 200
_BOOLEANS = {"": False, "0": False, "false": False, "1": True, "true": True, "on": True}


@dataclass(frozen=True)
class Filters:
    q: str = ""
    label: str = ""
    state: str = ""
    basis: str = ""
    person: Member | None = None
    domain: str = ""
    flagged: bool = False
    skipped: bool = False
    stuck: bool = False
    check: bool = False

    @classmethod
    def read(cls, project: Project, given: Mapping[str, Any]) -> Self:
        """An invalid filter is rejected, because ignoring it would widen a bulk change."""
        choices = {
            "label": project.scheme.labels,
            "state": Item.State.values,
            "basis": BASIS_NAMES,
        }
        values: dict[str, Any] = {}
        for name, raw in given.items():
            if name not in FILTER_NAMES:
                raise InputError(
                    gettext_noop("“%(name)s” is not a filter. Use one of: %(names)s."),
                    name=name,
                    names=", ".join(FILTER_NAMES),
                )
            value: Any = str(raw).strip()
            if not isinstance(raw, str | int) or len(value) > _LONGEST or "\0" in value:
                value = None
            elif isinstance(getattr(cls, name), bool):
                value = _BOOLEANS.get(value.lower())
            elif not value:
                continue
            elif name == "person":
                value = project.members.filter(user__username=value).first()
            elif value not in choices.get(name, [value]):
                value = None
            if value is None:
                raise InputError(
                    gettext_noop("The filter “%(name)s” cannot be “%(value)s” in this project."),
                    name=name,
                    value=raw,
                )
            values[name] = value
        return cls(**values)


FILTER_NAMES = tuple(field.name for field in fields(Filters))


def domains_of(project: Project) -> list[str]:
    """Cached for ten minutes, because the query reads every document."""
    corpus = project.corpus
    domains = corpus.documents.values_list("domain", flat=True).distinct()
    key = f"domains:{corpus.pk}:{corpus.created_at.timestamp()}:{corpus.document_count}"
    found = cache.get_or_set(key, lambda: list(domains[:_LONGEST]), 600) or ()
    return sorted({*found, *project.topics.values_list("domain", flat=True)} - {""})
