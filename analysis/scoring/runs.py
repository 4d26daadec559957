"""The collection that a run is about, and a run that has passed the check."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple, Self

import orjson

from analysis.scoring.claims import ID, SUBJECT, Claim
from analysis.scoring.tracks import TRACKS, TrackType
from baobian.batching import without_garbage_collection


class CollectionDocument(NamedTuple):
    text: str = ""
    domain: str = ""


@dataclass(frozen=True)
class Collection:
    """An empty text is unknown, so nothing is checked against it."""

    sentences: Mapping[str, str] = field(default_factory=dict)
    documents: Mapping[str, CollectionDocument] = field(default_factory=dict)
    # Each topic's domain.
    topics: Mapping[str, str] = field(default_factory=dict)
    # A gold file names only part of the corpus, so other ids are then not errors.
    is_partial: bool = False


def document_of(sentence: str) -> str:
    """A sentence's id is DOCUMENT-NUMBER. Any other id is returned as it is."""
    document, _, number = sentence.rpartition("-")
    return document if document and number.isdecimal() else sentence


@dataclass
class ParsedRun:
    track_name: str
    # Best first.
    claims: list[Claim] = field(default_factory=list)
    # The sentences that it has a row for, with or without claims.
    answered: list[str] = field(default_factory=list)
    # For pooled words, each document's domain.
    domains: dict[str, str] = field(default_factory=dict)
    rows: int = 0
    # Where a scheme has own labels or fields, a claim for each whole item.
    items: list[Claim] = field(default_factory=list)

    @property
    def track(self) -> TrackType:
        """Without its scheme, which the gold has."""
        return TRACKS[self.track_name]

    def dumps(self) -> bytes:
        return orjson.dumps(self)

    @classmethod
    def loads(cls, data: bytes) -> Self:
        with without_garbage_collection():
            return cls(**orjson.loads(data))

    def rankings(self) -> dict[str, list[tuple[str, str]]]:
        """For each topic or domain, its distinct (topic or word, document) pairs, best first."""
        ranked, by_topic = defaultdict(list), self.track.has_topics
        for pair in dict.fromkeys(map(itemgetter(SUBJECT, ID), self.track.counted(self.claims))):
            ranked[pair[0] if by_topic else self.domains.get(pair[1], "")].append(pair)
        return ranked
