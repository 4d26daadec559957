"""The right answers, arranged so that many runs can be scored against them."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import orjson

from analysis.scoring.claims import Claim, Row, is_one_mark, read_id
from analysis.scoring.lines import TASK, grade_of
from analysis.scoring.runs import Collection, CollectionDocument, document_of
from analysis.scoring.tracks import OPINION_GAIN, RELEVANT_GAIN, TrackType
from annotation.kinds.cleaning import clean_span
from baobian.batching import without_garbage_collection
from baobian.errors import InputError, gettext_noop

_GAINS = {"irrelevant": 0, "none": RELEVANT_GAIN}
_EXCERPT = 200


@dataclass
class Gold:
    """An item is a sentence's id, or in pooled gold a document's id and a word or topic."""

    track: TrackType
    is_pooled: bool = False
    claims: list[Claim] = field(default_factory=list)
    # Where a scheme has own labels or fields, a claim for each whole item.
    items: list[Claim] = field(default_factory=list)
    # The text of each item that has gold.
    texts: dict[Any, str] = field(default_factory=dict)
    unresolved: set[Any] = field(default_factory=set)
    # The domain of each sentence; in pooled gold, of each document or topic.
    domains: dict[str, str] = field(default_factory=dict)
    # Each sentence's document.
    documents: dict[str, str] = field(default_factory=dict)
    # Set where only the right answers are listed, so that any other is wrong.
    lists_only_opinions: bool = False

    def collection(self) -> Collection:
        """As much of the corpus as the gold shows."""
        if self.track.has_topics:
            return Collection(topics=self.domains, is_partial=True)
        if self.is_pooled:
            documents = {
                key: CollectionDocument("", domain) for key, domain in self.domains.items()
            }
            return Collection(documents=documents, is_partial=True)
        return Collection(self.texts, is_partial=True)


def read_gold(
    track: TrackType,
    rows: Iterable[Row],
    unresolved: Iterable[Row] = (),
    *,
    topics: Mapping[str, str] | None = None,
    documents: Container[str] = (),
) -> Gold:
    """A topic that `topics` gives no domain takes the commonest among its judged documents."""
    reader = GoldReader(track, documents)
    with without_garbage_collection():
        for row in rows:
            reader.add(row)
        return reader.finish(unresolved, topics or {})


class GoldReader:
    def __init__(self, track: TrackType, documents: Container[str] = ()) -> None:
        self.track, self.gold, self.known = track, Gold(track, track.has_topics), documents
        self.topic_domains: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, row: Row) -> None:
        key, text, domain = read_id(row), row.get("text"), row.get("domain") or ""
        text, domain = text if type(text) is str else "", str(domain).strip()
        if self.track.has_topics:
            self._add_hit(key, text, domain, row)
            return
        is_candidate = bool(self.track.pooled and (row.get("candidate") or row.get(TASK)))
        if self.gold.texts and is_candidate != self.gold.is_pooled:
            message = gettext_noop("Give a candidate word in every row of the gold, or in none.")
            raise InputError(message)
        if is_candidate:
            self._add_candidate(self._document(key, row), text, domain, row)
        else:
            self._add_sentence(key, text, domain, row)

    def finish(self, unresolved: Iterable[Row], topics: Mapping[str, str]) -> Gold:
        gold = self.gold
        for topic, found in self.topic_domains.items():
            gold.domains[topic] = topics.get(topic) or min(found, key=lambda d: (-found[d], d))
        gold.unresolved = set(map(self._item, unresolved))
        if gold.is_pooled and gold.unresolved:
            # Beside one candidate, people may mark another whose own item is not settled.
            gold.claims = [claim for claim in gold.claims if claim[:2] not in gold.unresolved]
            gold.items = [claim for claim in gold.items if claim[:2] not in gold.unresolved]
            gold.texts = {k: text for k, text in gold.texts.items() if k not in gold.unresolved}
        return gold

    def _add_sentence(self, key: str, text: str, domain: str, row: Row) -> None:
        gold, track = self.gold, self.track
        if row.get(TASK) != "":
            if key in gold.texts and not (track.has_marks and is_one_mark(track.row_kind, row)):
                raise _repeated(key)
            if not text and row.get(track.row_kind.marks_field or ""):
                raise InputError(gettext_noop("This gold row has marks but no text. Add its text."))
            gold.claims += track.reader(track.row_kind, key, text, row)
            if track.item_reader and key not in gold.texts:
                gold.items.append(track.item_reader.read_item(key, row))
        gold.texts[key], gold.domains[key] = text, domain
        gold.documents[key] = self._document(key, row)

    def _add_candidate(self, key: str, text: str, domain: str, row: Row) -> None:
        """Every word that people marked in the context is gold, as in COAE2011."""
        gold = self.gold
        claims = self.track.reader(self.track.row_kind, key, text, row)
        gold.is_pooled, gold.domains[key] = True, domain
        gold.claims += claims
        gold.texts[key, _candidate(row)] = text or row.get("context", "")
        for claim in claims:
            gold.texts.setdefault(claim[:2], text)

    def _add_hit(self, key: str, text: str, domain: str, row: Row) -> None:
        [(_, topic, label, _, _)] = self.track.reader(self.track.row_kind, key, text, row)
        gain = grade_of(row.get("grade")) if label is None else _GAINS.get(label, OPINION_GAIN)
        if gain is None:
            raise InputError(gettext_noop("The answer has no label."))
        if (key, topic) in self.gold.texts:
            raise _repeated(key)
        self.topic_domains[topic][domain] += 1
        if gain >= 0:  # In qrels, a negative grade means unjudged.
            self.gold.claims.append((key, topic, label, None, gain))
            self.gold.texts[key, topic] = text[:_EXCERPT]
        if gain > 0 and self.track.item_reader:
            self.gold.items.append(self.track.item_reader.read_item(key, row, topic))

    def _item(self, row: Row) -> Any:
        key = read_id(row)
        if self.track.has_topics:
            return key, read_id(row, "topic")
        return (self._document(key, row), _candidate(row)) if self.gold.is_pooled else key

    def _document(self, key: str, row: Row) -> str:
        if row.get("document"):
            return read_id(row, "document")
        return key if key in self.known or row.get(TASK) == "1" else document_of(key)


def _candidate(row: Row) -> str:
    if row.get("word"):
        return read_id(row, "word")
    span = row.get("candidate")
    if type(span) is str:  # A table's cell.
        with suppress(orjson.JSONDecodeError):
            span = orjson.loads(span)
    found = clean_span(str(row.get("text") or ""), {"candidate_span": span}, "candidate")
    return found[0] if found else ""


def _repeated(key: str) -> InputError:
    return InputError(gettext_noop("The gold has two answers for “%(id)s”. Keep one."), id=key)
