"""What a run got wrong, answer by answer."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import orjson

from analysis.scoring.claims import (
    ID,
    OPINION_LABELS,
    SCORE,
    SUBJECT,
    TARGET,
    VALUES,
    VERDICT,
    Claim,
)
from analysis.scoring.gold import Gold
from analysis.scoring.measures import COAE, ITEMS, MARKS, Key
from analysis.scoring.partial_credit import partial_matches, span_similarity
from analysis.scoring.runs import ParsedRun
from analysis.scoring.scores import Claims, scored_claims
from analysis.scoring.tallies import MarkKeys
from analysis.scoring.tracks import TrackType
from annotation.kinds.answers import VOID
from annotation.kinds.fields import GRID, Field
from baobian.errors import gettext_noop

MISTAKES = {
    "missed": gettext_noop("Missed"),
    "spurious": gettext_noop("Spurious"),
    "boundary": gettext_noop("Wrong boundary"),
    "polarity": gettext_noop("Wrong polarity"),
    "label": gettext_noop("Wrong label"),
    "value": gettext_noop("Wrong value"),
}
# In the key of a mark with a scheme, its values as JSON.
_REST = 4


class Mistake(NamedTuple):
    """`given` and `wanted` are a mark without offsets, or hold a `label`; or are None.

    For a whole item's wrong values they hold only the fields, and the rows of a grid, that differ.
    """

    kind: str
    id: str
    text: str
    domain: str
    topic: str
    given: dict[str, Any] | None
    wanted: dict[str, Any] | None


def list_mistakes(
    run: ParsedRun, gold: Gold, *, keep_implicit: bool = False, keep_neutral: bool = False
) -> Iterator[Mistake]:
    """Kind by kind, the run's best answers first. An answer that nobody judged is not listed."""
    claims = scored_claims(run, gold, keep_implicit, keep_neutral)
    found = _of_claims(gold, claims.get(MARKS, claims[COAE]))
    if ITEMS not in claims:
        return found
    order = list(MISTAKES)
    every = chain(found, _of_items(gold, claims[ITEMS]))
    return iter(sorted(every, key=lambda mistake: order.index(mistake.kind)))


def _of_claims(gold: Gold, sides: Claims) -> Iterator[Mistake]:
    track = gold.track
    relevant = [claim for claim in sides[1] if claim[SCORE]] if track.has_topics else sides[1]
    given, wanted = (dict.fromkeys(_answers(track, claims)) for claims in (sides[0], relevant))
    if gold.is_pooled:
        given = {key: None for key in given if key[:2] in gold.texts}
    for key in given.keys() & wanted.keys():
        del given[key], wanted[key]
    for kind, similarity in _confusions(track):
        for one, other, _ in list(partial_matches(given, wanted, similarity)):
            del given[one], wanted[other]
            # A TREC run gives no polarity, so it gives no wrong one.
            if kind and one[VERDICT] is not None and other[VERDICT] is not None:
                yield _mistake(gold, kind, one, other)
    yield from (_mistake(gold, "spurious", key, None) for key in given)
    yield from (_mistake(gold, "missed", None, key) for key in wanted)


def _of_items(gold: Gold, sides: Claims) -> Iterator[Mistake]:
    track, given = gold.track, {(claim[ID], claim[SUBJECT]): claim for claim in sides[0]}
    scores_labels = bool(track.scheme and track.scheme.scores_labels)
    for wanted in sides[1]:
        label = {"label": wanted[VERDICT]} if scores_labels else {}
        if not (found := given.get((wanted[ID], wanted[SUBJECT]))):
            if label or wanted[VALUES]:
                yield _placed(gold, "missed", wanted, None, label | wanted[VALUES])
            continue
        if scores_labels and found[VERDICT] != wanted[VERDICT]:
            yield _placed(gold, "label", wanted, {"label": found[VERDICT]}, label)
        one, other = _differences(track.row_kind.fields, found[VALUES], wanted[VALUES])
        if one and wanted[VERDICT] != VOID:
            yield _placed(gold, "value", wanted, one, other)


def _differences(
    fields: Iterable[Field], given: Mapping[str, Any], wanted: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A number is right within its tolerance, or if the gold has none."""
    ones, others = {}, {}
    for field in fields:
        one, other = given.get(field.name), wanted.get(field.name)
        cells = field.cells(one), field.cells(other)
        names = [
            name for name in cells[0] | cells[1] if not field.agrees(*(c.get(name) for c in cells))
        ]
        if names and (other is not None or field.options):
            if field.type == GRID:
                one, other = ({name: side.get(name) for name in names} for side in cells)
            ones[field.name], others[field.name] = one, other
    return ones, others


def _answers(track: TrackType, claims: Sequence[Claim]) -> Iterator[Key]:
    keys = MarkKeys(track.row_kind) if track.scheme and track.has_marks else None
    for claim in claims:
        if keys:
            key, phrase, target, _ = keys.spans(claim)
            yield key, phrase or None, claim[VERDICT], target or None, orjson.dumps(claim[VALUES])
        elif track.name != "sentence" or claim[VERDICT] in OPINION_LABELS:
            yield tuple(claim[:4])


def _confusions(track: TrackType) -> list[tuple[str, Callable[[Key, Key], float]]]:
    """The ways to pair a wrong answer with the gold's, in order. A pair with no kind is right."""
    kind = track.row_kind

    def same_strings(one: Key, other: Key) -> float:
        return (one[SUBJECT], one[TARGET]) == (other[SUBJECT], other[TARGET])

    def same_spans(one: Key, other: Key) -> float:
        further = (span.name for span in kind.further_spans)
        return same_strings(one, other) and all(
            _values(one).get(name) == _values(other).get(name) for name in further
        )

    def same_polarity(one: Key, other: Key) -> float:
        is_same = bool(kind.polarity_from) or one[VERDICT] == other[VERDICT]
        return is_same and same_spans(one, other)

    def agreeing(one: Key, other: Key) -> float:
        return same_polarity(one, other) and not any(
            _differences(kind.mark_fields, _values(one), _values(other))
        )

    def overlapping(one: Key, other: Key) -> float:
        """Words are paired across a whole document, so a shared character is not enough."""
        given, wanted = one[SUBJECT], other[SUBJECT]
        is_within = track.row_kind.has_targets or given in wanted or wanted in given
        return is_within and span_similarity(one, other)

    if track.scheme and track.has_marks:
        ways = agreeing, same_polarity, same_spans, overlapping
        return list(zip(("", "value", "polarity", "boundary"), ways, strict=True))
    found = [("label" if track.name == "emotion" else "polarity", same_strings)]
    return [*found, ("boundary", overlapping)] if track.has_marks else [*found]


def _mistake(gold: Gold, kind: str, given: Key | None, wanted: Key | None) -> Mistake:
    shown = (_shown(gold.track, key) for key in (given, wanted))
    return _placed(gold, kind, wanted or given or (), *shown)


def _placed(gold: Gold, kind: str, key: Key, *sides: dict[str, Any] | None) -> Mistake:
    track = gold.track
    text = gold.texts.get(key[:2] if gold.is_pooled else key[ID], "")
    topic = key[SUBJECT] if track.has_topics else ""
    domain = gold.domains.get(topic or key[ID], "")
    return Mistake(kind, key[ID], text, domain, topic, *sides)


def _shown(track: TrackType, key: Key | None) -> dict[str, Any] | None:
    if key is None:
        return None
    _, subject, verdict, target = key[:_REST]
    if not track.has_marks:
        return {"label": verdict}
    shown = {track.row_kind.span_field: subject, "polarity": verdict, **_values(key)}
    return {"target": target, **shown} if track.row_kind.has_targets else shown


def _values(key: Key) -> dict[str, Any]:
    return dict(orjson.loads(key[_REST])) if len(key) > _REST else {}
