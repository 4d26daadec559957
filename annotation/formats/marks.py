"""Marks as other formats hold them: as triples, or as named spans with relations between them."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from annotation.formats.interface import LabelRecord, ReadOptions, Writing
from annotation.formats.label_names import IGNORE, NO_MARKS, POLARITIES, POLARITY_NAMES
from annotation.kinds import MAX_MARKS, Row
from annotation.kinds.answers import label_from_polarities
from baobian.errors import InputError, gettext_noop


def triples_of(row: Row) -> list[Row]:
    """An opinion word is a phrase without a target."""
    if words := row.get("words"):
        return [as_triple(word) for word in words]
    return row.get("triples") or []


def as_triple(word: Row) -> Row:
    return {
        "target": None,
        "target_span": None,
        "phrase": word.get("word"),
        "phrase_span": word.get("word_span"),
        "polarity": word.get("polarity"),
    }


def count_lost(row: Row, writing: Writing, *fields: str) -> None:
    for field in fields:
        if row.get(field):
            writing.tally.add(f"{field}s", row["id"])


def triples_only(
    rows: Iterable[Row], writing: Writing, *, implicit: bool
) -> Iterator[tuple[Row, list[Row]]]:
    """For formats without sentence labels, where a sentence without triples means no opinion."""
    for row in rows:
        triples = kept = triples_of(row)
        count_lost(row, writing, "note")
        if not implicit:
            kept = [triple for triple in triples if triple["target"]]
            writing.tally.add("implicit", row["id"], len(triples) - len(kept))
        label = row.get("label")
        if not kept and (triples or label not in ("none", None)):
            writing.tally.add("labels", row["id"])
            continue
        if label and label != label_from_polarities(triple["polarity"] for triple in kept):
            writing.tally.add("sentence_labels", row["id"])
        yield row, kept


class NamedSpan(NamedTuple):
    start: int
    end: int
    name: str
    # What an attribute or a choice says of this span.
    attributes: tuple[str, ...] = ()


class Relation(NamedTuple):
    source: Hashable
    destination: Hashable
    name: str


def graph_of(row: Row) -> tuple[dict[NamedSpan, int], list[Relation]]:
    """The polarity is the name of the relation, or of the phrase if there is no target."""
    nodes: dict[NamedSpan, int] = {}
    relations = []
    for triple in triples_of(row):
        polarity = POLARITY_NAMES[triple["polarity"]]
        start, end = triple["phrase_span"]
        if span := triple["target_span"]:
            source = nodes.setdefault(NamedSpan(span[0], span[1], "Target"), len(nodes) + 1)
            destination = nodes.setdefault(NamedSpan(start, end, "Phrase"), len(nodes) + 1)
            relations.append(Relation(source, destination, polarity))
        else:
            nodes.setdefault(NamedSpan(start, end, polarity.title()), len(nodes) + 1)
    return nodes, relations


def with_labels(
    entry: LabelRecord, labels: Sequence[object], options: ReadOptions, usual: str | None = None
) -> LabelRecord:
    """Add the one label that these names mean. Ignoring them all leaves the text unlabelled."""
    meanings = {options.names.label(name, usual) for name in labels}
    if len(found := meanings - {IGNORE, None}) > 1:
        raise InputError(
            gettext_noop("This row has several labels: %(labels)s. Map all but one to ignore."),
            labels=", ".join(map(str, labels)),
        )
    if found:
        entry.row["label"] = found.pop()
    elif meanings and not entry.is_labelled:
        options.report.add("ignored", entry.place)
    return entry


def with_graph(
    entry: LabelRecord,
    nodes: dict[Hashable, NamedSpan],
    relations: Iterable[Relation],
    options: ReadOptions,
) -> LabelRecord:
    if len(nodes) > 100 * MAX_MARKS:
        raise InputError(gettext_noop("An answer holds %(most)s marks at most."), most=MAX_MARKS)
    graph = _Graph(entry.text, nodes, options)
    triples = [triple for relation in relations if (triple := graph.along(relation))]
    triples += [triple for key in nodes if (triple := graph.alone(key))]
    if triples:
        entry.row["triples"] = triples
    return entry


def with_no_marks(entry: LabelRecord, options: ReadOptions) -> LabelRecord:
    if not entry.is_labelled and options.names.label(NO_MARKS) not in (IGNORE, None):
        return with_labels(entry, [NO_MARKS], options)
    return entry


class _Graph:
    def __init__(self, text: str, nodes: dict[Hashable, NamedSpan], options: ReadOptions) -> None:
        self.text, self.nodes, self.names = text, nodes, options.names
        self.meanings = {key: self.names.span(node.name) or IGNORE for key, node in nodes.items()}
        self.linked: set[Hashable] = set()

    def along(self, relation: Relation) -> Row | None:
        """A relation may be drawn either way. Two targets or two phrases give no triple."""
        if not (relation.source in self.nodes and relation.destination in self.nodes):
            raise InputError(gettext_noop("A relation points at a span that is not there."))
        target, phrase = sorted(relation[:2], key=lambda key: not self._is_target(key))
        if not self._is_target(target) or self._is_target(phrase):
            return None
        if self.meanings[phrase] == IGNORE:
            return None
        self.linked |= {target, phrase}
        polarity = self._polarity(phrase) or self._polarity(target)
        if relation.name and (not polarity or self.names.is_polarity(relation.name)):
            polarity = self.names.polarity(relation.name) or IGNORE
        return self._triple(target, phrase, polarity)

    def alone(self, key: Hashable) -> Row | None:
        if key in self.linked or self.meanings[key] == IGNORE:
            return None
        if self._is_target(key):
            return self._triple(key, None, self._polarity(key))
        return self._triple(None, key, self._polarity(key))

    def _is_target(self, key: Hashable) -> bool:
        return self.meanings[key].startswith("target")

    def _polarity(self, key: Hashable) -> str | None:
        if (named := self.meanings[key].removeprefix("target-")) in POLARITIES:
            return named
        attributes = self.nodes[key].attributes
        known = [name for name in attributes if self.names.is_polarity(name)]
        meanings = [self.names.polarity(name) or IGNORE for name in known or attributes]
        return meanings[0] if meanings else None

    def _triple(self, target: Hashable, phrase: Hashable, polarity: str | None) -> Row | None:
        if polarity == IGNORE:
            return None
        return {
            "target_span": None if target is None else list(self.nodes[target][:2]),
            "phrase_span": None if phrase is None else list(self.nodes[phrase][:2]),
            "polarity": POLARITIES.get(polarity or ""),
        }
