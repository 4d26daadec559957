"""The filters that the page, the API and the bulk actions share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from django.core.cache import cache

from annotation.items.value_filters import Condition, filtered_fields, read_condition
from annotation.kinds.fields import Field
from annotation.models import Item, Member, Project
from annotation.titles import BASIS_NAMES
from baobian.errors import InputError, gettext_noop

_LONGEST = 200
_MAX_CONDITIONS = 60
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
    model_vote: bool = False
    field: tuple[Condition, ...] = ()
    mark: tuple[Condition, ...] = ()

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
            if name in REPEATED_FILTERS:
                values[name] = _conditions(name, raw, filtered_fields(project.scheme)[name])
                continue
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
                raise _invalid(name, raw)
            values[name] = value
        return cls(**values)


FILTER_NAMES = tuple(field.name for field in fields(Filters))
REPEATED_FILTERS = ("field", "mark")


def _conditions(name: str, raw: object, known: Sequence[Field]) -> tuple[Condition, ...]:
    texts: list[Any] = raw if isinstance(raw, list) else [raw]
    if not all(isinstance(text, str) for text in texts):
        raise _invalid(name, raw)
    if len(texts := [text.strip() for text in texts if text.strip()]) > _MAX_CONDITIONS:
        message = gettext_noop("Give the filter “%(name)s” %(most)s times at most.")
        raise InputError(message, name=name, most=_MAX_CONDITIONS)
    found = []
    for text in texts:
        if not (condition := read_condition(known, text)):
            raise _invalid(name, text)
        found.append(condition)
    return tuple(found)


def _invalid(name: str, value: object) -> InputError:
    message = gettext_noop("The filter “%(name)s” cannot be “%(value)s” in this project.")
    return InputError(message, name=name, value=value)


def domains_of(project: Project) -> list[str]:
    """Cached for ten minutes, because the query reads every document."""
    corpus = project.corpus
    domains = corpus.documents.values_list("domain", flat=True).distinct()
    key = f"domains:{corpus.pk}:{corpus.created_at.timestamp()}:{corpus.document_count}"
    found = cache.get_or_set(key, lambda: list(domains[:_LONGEST]), 600) or ()
    return sorted({*found, *project.topics.values_list("domain", flat=True)} - {""})
