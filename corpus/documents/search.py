"""Substring search in any script, width or case.

The query is expanded to all its spellings, and the stored text is scanned. So no index has to be
built on import or kept current, and offsets refer to the original text.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product
from math import prod
from typing import NamedTuple

from django.db import connection
from django.db.models import BooleanField, Case, F, Func, Q, QuerySet, Value, When
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan, Regex

from baobian.errors import InputError, gettext_noop
from corpus.models import Corpus, Document, Sentence
from corpus.queries import documents_of
from corpus.text.folding import spellings

MAX_QUERY_LENGTH = 100
MAX_COUNTED = 1000
_CONTEXT = 30
# More plain strings than this take longer to find than one pattern.
_MAX_PREFILTERS = {"sqlite": 4, "postgresql": 2}
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Hit(NamedTuple):
    """Offsets are into the document. `sentence` and `number` say where the hit starts."""

    sentence: str
    number: int
    start: int
    end: int
    before: str
    match: str
    after: str


class Found(NamedTuple):
    document: Document
    hits: list[Hit]
    unshown: int


class Results(NamedTuple):
    """`total` counts the documents from `start` on, and stops just past `MAX_COUNTED`."""

    found: list[Found]
    total: int
    next_start: int | None

    def rows(self) -> Iterator[dict[str, object]]:
        for document, hits, _ in self.found:
            for hit in hits:
                yield {"document": document.key, "position": document.position, **hit._asdict()}


def search(
    corpus: Corpus,
    query: str,
    *,
    domain: str = "",
    medium: str = "",
    start: int = 0,
    documents: int = 25,
    hits_each: int | None = None,
) -> Results:
    """Up to `documents` documents that contain the query, starting at position `start`."""
    query = query.strip()
    if not 0 < len(query) <= MAX_QUERY_LENGTH or _UNSTORABLE.search(query + domain + medium):
        raise InputError(
            gettext_noop("Search for 1 to %(most)s characters of text."), most=MAX_QUERY_LENGTH
        )
    letters = [spellings(character) for character in query]
    within = documents_of(corpus).filter(position__gte=start)
    within = within.filter(Q(domain=domain) if domain else Q(), Q(medium=medium) if medium else Q())
    matching = _containing(within, letters).order_by("position").values_list("position", flat=True)
    positions = list(matching[: max(MAX_COUNTED, documents) + 1])
    shown = corpus.documents.filter(position__in=positions[:documents]).defer("columns")
    found = list(_locate(list(shown.order_by("position")), letters, hits_each))
    return Results(found, len(positions), next(iter(positions[documents:]), None))


def _containing(documents: QuerySet[Document], letters: list[str]) -> QuerySet[Document]:
    matches: Func | Regex = Regex(F("text"), _regex(letters))
    if connection.vendor == "sqlite":  # Its REGEXP would call Python for each row.
        matches = Func(Value(_glob(letters)), "text", function="GLOB", output_field=BooleanField())
    # Plain strings are found several times as fast as a pattern, so they go first.
    if not (prefilters := [_contains(substring) for substring in _prefilters(letters)]):
        return documents.filter(matches)
    return documents.filter(
        Case(When(Q(*prefilters, _connector=Q.OR), then=matches), default=False)
    )


def _contains(substring: str) -> Q:
    if (
        connection.vendor == "sqlite" and substring.isascii()
    ):  # There LIKE is quickest, for ASCII only.
        return Q(text__contains=substring)
    return Q(GreaterThan(StrIndex("text", Value(substring)), 0))


def _prefilters(letters: list[str]) -> list[str]:
    """All spellings of the part of the query that has the fewest, or none if they are too many."""
    parts = (letters[at : at + size] for size in (3, 2, 1) for at in range(len(letters)))
    part = min(parts, key=lambda each: (prod(map(len, each)), -len(each)))
    prefilters = ["".join(substring) for substring in product(*part)]
    return prefilters if len(prefilters) <= _MAX_PREFILTERS[connection.vendor] else []


def _regex(letters: list[str]) -> str:
    return "".join(f"[{re.escape(letter)}]" for letter in letters)


def _glob(letters: list[str]) -> str:
    """GLOB has no escapes. In a set, ] and - are literal when first (as here), and ^ when not."""
    sets = (f"[{letter[::-1] if letter[0] == '^' else letter}]" for letter in letters)
    return f"*{''.join(sets)}*"


def _locate(documents: list[Document], letters: list[str], most: int | None) -> Iterator[Found]:
    pattern, sentences = re.compile(_regex(letters)), defaultdict(list)
    rows = Sentence.objects.filter(document__in=documents).order_by("document", "number")
    for document_id, start, key, number in rows.values_list("document", "start", "key", "number"):
        sentences[document_id].append((start, key, number))
    for document in documents:
        text, matches, hits = document.text, pattern.finditer(document.text), []
        places = sentences[document.pk] or [(0, document.key, 1)]
        for match in islice(matches, most):
            start, end = match.span()
            _, key, number = places[max(bisect_right(places, start, key=lambda s: s[0]) - 1, 0)]
            before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
            hits.append(Hit(key, number, start, end, before, match[0], after))
        yield Found(document, hits, sum(1 for _ in matches))
