"""The parts of a scheme, so that a format can declare which of them it holds."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from annotation.kinds import Kind

# The first five are the scheme's own keys. The last two are marks that lack a usual span.
GROUPS = ("labels", "fields", "spans", "mark_fields", "context", "no_phrase", "outside")


class Part(NamedTuple):
    group: str
    name: str = ""
    type: str = ""

    def is_among(self, declared: Collection[str]) -> bool:
        """By its group, as `mark_fields`, its type, `mark_fields:choice`, or `spans.holder`."""
        ways = (self.group, f"{self.group}:{self.type}", f"{self.group}.{self.name}")
        return any(way in declared for way in ways)


def parts_of(kind: Kind) -> Iterator[Part]:
    """What the scheme adds to its kind."""
    if not set(kind.labels) <= set(kind.base.labels):
        yield Part("labels")
    yield from (Part("fields", field.name, field.type) for field in kind.fields)
    yield from (Part("spans", span.name) for span in kind.further_spans)
    yield from (Part("mark_fields", field.name, field.type) for field in kind.mark_fields)
    yield from (Part("context", name) for name in kind.context)
    if not kind.needs_phrase:
        yield Part("no_phrase")
    yield from (Part("outside", span.name) for span in kind.spans if span.outside)
