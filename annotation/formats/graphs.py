"""Marks as named spans with relations between them, as Label Studio, doccano and brat hold them.

A mark's head is its phrase, or else its target, or else an `Implicit` span over the whole text.
The head has the mark's values, and each further span points at it with the relation `Part`.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from annotation.formats.clauses import pairs_in_clauses
from annotation.formats.controls import (
    TEXT,
    VALUE,
    Control,
    as_names,
    controls_of,
    from_name,
    is_value,
    values_of,
)
from annotation.formats.interface import LabelRecord, ReadOptions
from annotation.formats.label_names import IGNORE, POLARITIES, POLARITY_NAMES
from annotation.formats.marks import spans_of, triples_of
from annotation.formats.offsets import SpanError
from annotation.kinds import MAX_MARKS, Kind, Row
from annotation.kinds.answers import Span
from baobian.errors import InputError, gettext_noop

IMPLICIT, PART = "Implicit", "Part"


class NamedSpan(NamedTuple):
    start: int
    end: int
    name: str
    # What an attribute, a choice or a number says of this span.
    attributes: tuple[Control, ...] = ()


class Relation(NamedTuple):
    source: Hashable
    destination: Hashable
    name: str


class Graph:
    """A node's key is its place in `nodes`, from 1."""

    def __init__(self) -> None:
        self.nodes: list[NamedSpan] = []
        self.relations: list[Relation] = []
        self._shared: dict[NamedSpan, int] = {}

    def add(self, node: NamedSpan) -> int:
        self.nodes.append(node)
        return len(self.nodes)

    def shared(self, node: NamedSpan) -> int:
        if node not in self._shared:
            self._shared[node] = self.add(node)
        return self._shared[node]


def span_aliases(kind: Kind) -> dict[str, str]:
    """Names for the further spans that any tool takes."""
    return {f"Span{number}": span.name for number, span in enumerate(kind.further_spans, 1)}


def pieces_of(mark: Row, kind: Kind, whole: Span) -> tuple[NamedSpan, Span | None, list[NamedSpan]]:
    """The head, the target if that is not the head, and the further spans."""
    values = list(controls_of(kind.mark_fields, mark)) if kind.mark_fields else []
    parts = []
    for part in kind.spans:
        span = mark.get(f"{part.name}_span")
        if not span and mark.get(part.name):
            values.append(Control(part.name, mark[part.name], TEXT))
        elif span and part in kind.further_spans:
            parts.append(NamedSpan(span[0], span[1], part.name))
    phrase, target = mark["phrase_span"], mark["target_span"]
    start, end = phrase or target or whole
    name = "Phrase" if phrase else "Target" if target else IMPLICIT
    linked = (target[0], target[1]) if phrase and target else None
    return NamedSpan(start, end, name, tuple(values)), linked, parts


def graph_of(row: Row, kind: Kind, *, has_attributes: bool = True) -> Graph:
    """The polarity is the name of the relation from the target, or else in the head's name.

    For a tool without attributes, each value is a further span on the head, named `NAME=VALUE`.
    """
    graph = Graph()
    for mark in triples_of(row):
        head, target, parts = pieces_of(mark, kind, (0, len(row["text"])))
        polarity = POLARITY_NAMES[mark["polarity"]]
        if not has_attributes and head.attributes:
            names = (name for control in head.attributes for name in as_names(control))
            parts += (NamedSpan(head.start, head.end, name) for name in names)
            head = head._replace(attributes=())
        source = target and graph.shared(NamedSpan(*target, "Target"))
        if not source:
            role = "" if head.name == "Phrase" else f"{head.name}##"
            head = head._replace(name=role + polarity.title())
        key = graph.add(head) if parts or head.attributes else graph.shared(head)
        if source:
            graph.relations.append(Relation(source, key, polarity))
        graph.relations += (Relation(graph.shared(part), key, PART) for part in parts)
    return graph


def with_graph(
    entry: LabelRecord,
    nodes: dict[Hashable, NamedSpan],
    relations: Iterable[Relation],
    options: ReadOptions,
) -> LabelRecord:
    if len(nodes) > 100 * MAX_MARKS:
        raise InputError(gettext_noop("An answer holds %(most)s marks at most."), most=MAX_MARKS)
    with spans_of(entry, options):
        if marks := _Marks(entry, nodes, options).read(relations):
            entry.row["triples"] = marks
    return entry


def _shape(mark: Row) -> str:
    """The one span that it has, if it lacks the other."""
    given = [role for role in ("phrase", "target") if mark[f"{role}_span"]]
    return given[0] if len(given) == 1 else ""


class _Marks:
    def __init__(
        self, entry: LabelRecord, nodes: dict[Hashable, NamedSpan], options: ReadOptions
    ) -> None:
        self.entry, self.nodes, self.kind, self.names = entry, nodes, options.kind, options.names
        self.further = {span.name.lower(): span.name for span in self.kind.further_spans}
        self.further |= {alias.lower(): name for alias, name in span_aliases(self.kind).items()}
        self.parts: dict[Hashable, list[NamedSpan]] = defaultdict(list)
        self.meanings: dict[Hashable, str] = {}
        self.linked: set[Hashable] = set()
        self.pairs_in_clause = options.pair_in_clause

    def read(self, relations: Iterable[Relation]) -> list[Row]:
        rest = [relation for relation in relations if not self._attach(relation)]
        self.meanings = {key: self._meaning(key) for key in self.nodes}
        marks = list(map(self._along, rest))
        if self.pairs_in_clause:
            marks += map(self._along, self._in_clauses())
        marks += map(self._alone, self.nodes)
        found = [mark for mark in marks if mark]
        if not self.kind.marks_field:
            return found
        return self._whole(found)

    def _in_clauses(self) -> list[Relation]:
        loose = {k: n[:2] for k, n in self.nodes.items() if k not in self.linked}
        loose = {key: span for key, span in loose.items() if self.meanings[key] != IGNORE}
        targets = {key: loose.pop(key) for key in list(loose) if self._is_target(key)}
        return [Relation(*pair, "") for pair in pairs_in_clauses(self.entry.text, targets, loose)]

    def _whole(self, marks: list[Row]) -> list[Row]:
        """A span that has no polarity is half of a mark, and its other half may lie about too."""
        halves: list[Row] = []
        whole: list[Row] = []
        for mark in marks:
            is_half = mark["polarity"] is None and self.kind.polarity_from not in mark
            (halves if is_half else whole).append(mark)
        if not halves:
            return marks
        shapes = {_shape(mark) for mark in marks}
        lacks_arrows = {"phrase", "target"} <= shapes
        for mark in marks if lacks_arrows else ():
            if _shape(mark) == "phrase":
                self._lose("unjoined", mark["phrase_span"])
        for mark in halves:
            if not (lacks_arrows and _shape(mark)):
                code = "no_polarity" if mark["phrase_span"] else "no_phrase"
                self._lose(code, mark["phrase_span"] or mark["target_span"])
        if lacks_arrows and self.kind.needs_phrase:
            return [mark for mark in whole if mark["phrase_span"]]
        return whole

    def _lose(self, code: str, span: Sequence[int] | None) -> None:
        self.entry.lose(code, self.entry.text[span[0] : span[1]] if span else "")

    def _attach(self, relation: Relation) -> bool:
        """Whether it joins a further span or a value to a mark."""
        if not (relation.source in self.nodes and relation.destination in self.nodes):
            raise SpanError(gettext_noop("A relation points at a span that is not there."))
        part, head = sorted(relation[:2], key=lambda key: not self._is_further(key))
        if relation.name != PART and not self._is_further(part):
            return False
        self.parts[head].append(self.nodes[part])
        self.linked.add(part)
        return True

    def _is_further(self, key: Hashable) -> bool:
        return bool(self.further) and str(self.nodes[key].name).lower() in self.further

    def _meaning(self, key: Hashable) -> str:
        if key in self.linked:
            if key in self.parts:
                self.entry.lose("keys", str(self.nodes[key].name))
            return IGNORE
        name = self.nodes[key].name
        if self._is_further(key):
            self._lose("unjoined", self.nodes[key][:2])
            return IGNORE
        return "target" if name == IMPLICIT else self.names.span(name) or IGNORE

    def _along(self, relation: Relation) -> Row | None:
        """A relation may be drawn either way. Two targets or two phrases give no triple."""
        target, phrase = sorted(relation[:2], key=lambda key: not self._is_target(key))
        if IGNORE in (self.meanings[target], self.meanings[phrase]):
            return None
        if not self._is_target(target) or self._is_target(phrase):
            self.entry.lose("unread", relation.name or "relation")
            return None
        self.linked |= {target, phrase}
        return self._mark({"phrase": phrase, "target": target}, relation.name)

    def _alone(self, key: Hashable) -> Row | None:
        if key in self.linked or self.meanings[key] == IGNORE:
            return None
        return self._mark({"target" if self._is_target(key) else "phrase": key})

    def _is_target(self, key: Hashable) -> bool:
        return self.meanings[key].startswith("target")

    def _mark(self, keys: dict[str, Hashable], relation: str = "") -> Row | None:
        mark: Row = {"target_span": None, "phrase_span": None}
        controls: list[Control] = []
        for role, key in keys.items():
            node = self.nodes[key]
            if str(node.name).partition("##")[0] != IMPLICIT:
                mark[f"{role}_span"] = [node.start, node.end]
            controls += node.attributes
            for start, end, name, _ in self.parts.get(key, ()):
                if "=" in name and name.lower() not in self.further:
                    controls.append(from_name(name)._replace(type=VALUE))
                    continue
                name = self.further.get(name.lower(), name)
                if mark.setdefault(f"{name}_span", [start, end]) != [start, end]:
                    self.entry.lose("keys", name)
        polarity, controls = self._polarity(keys.values(), controls, relation)
        if polarity == IGNORE:
            return None
        values = values_of(controls, self.kind.mark_fields)
        outside = {f"{span.name}_span": None for span in self.kind.spans if span.name in values}
        return values | outside | mark | {"polarity": POLARITIES.get(polarity or "")}

    def _polarity(
        self, keys: Iterable[Hashable], controls: list[Control], relation: str
    ) -> tuple[str | None, list[Control]]:
        """From the relation, a span's name or a choice. The other controls are given back."""
        names = self.names
        named = (self.meanings[key].removeprefix("target-") for key in keys)
        said: list[object] = [name for name in named if name in POLARITIES]
        choices = [each for each in controls if not is_value(each, self.kind.mark_fields)]
        is_linked = bool(relation) and names.is_polarity(relation)
        # Beside a polarity, the 1 of another choice is more likely a degree.
        known = [
            each
            for each in choices
            if len(each.options) == 1
            and names.is_polarity(each.options[0])
            and not ((said or is_linked) and each.options == ["1"])
        ]
        if not (said or is_linked or known):
            known = [each for each in choices if len(each.options) == 1][:1]
        given = [each.options[0] for each in known]
        if relation and (is_linked or not (said or given or self._is_plain(relation))):
            given.append(relation)
        polarities = {*map(str, said), *(names.polarity(name) or IGNORE for name in given)}
        if len(polarities) > 1:
            self.entry.lose("no_polarity", ", ".join(sorted(polarities)))
        polarity = IGNORE if len(polarities) > 1 else next(iter(polarities), None)
        return polarity, [each for each in controls if each not in known]

    def _is_plain(self, relation: str) -> bool:
        """Whether its name only says that it joins a target to a phrase."""
        return relation.lower() in ("opinion", "观点词")
